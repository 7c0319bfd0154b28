/* The public phase calls, and notes. */
#include <errno.h>
#include <stdarg.h>

#include <iotimes.h>

#include "core/warn.h"
#include "trace/dump_files.h"
#include "trace/phase.h"
#include "trace/reads.h"
#include "trace/telling.h"

static void begin_dump(struct iot_thread *thread, uint64_t now, uint64_t number)
{
    struct iot_output *output = &thread->output;
    IOT_SET(output->opener, IOT_BY_DUMP);
    output->patience = UINT64_MAX;
    output->dump = --output->dumps;
    output->tally = &output->dump_bytes;
    output->workers_before = iot_threads_worker_bytes();
    output->trouble = NULL;
    output->failed = false;
    IOT_SET(output->dump_bytes, 0);
    IOT_SET(output->names, 0);
    iot_thread_begin_meeting(thread, now);
    iot_activity_begin_dump(&thread->activity, number, iot_dial_read(&thread->dial, now));
}

static void fail_dump(struct iot_thread *thread)
{
    struct iot_output *output = &thread->output;
    if (IOT_GET(output->opener) != IOT_BY_DUMP)
        return;
    output->failed = true;
    iot_lower(&output->dump_bytes, iot_phase_discard(thread, output->dump));
}

void iot_phase_attend(struct iot_thread *thread, uint64_t now, enum iot_line line, uint64_t number)
{
    struct iot_output *output = &thread->output;
    if (!output->cell)
        iot_phase_first(thread, now);
    if (IOT_UNLIKELY(iot_read_is_open(output)))
        iot_read_cut_short(thread, now);
    bool begins = line == IOT_LINE_ITERATION_BEGIN;
    bool ends = line == IOT_LINE_ITERATION_END;
    if (!begins && !ends && IOT_GET(output->opener) == IOT_BY_DUMP)
        return;
    /* The program's own note, which may tell more, has had its chance. */
    if (IOT_UNLIKELY(output->trouble) && IOT_GET(output->opener) == IOT_BY_DUMP &&
        !output->failed) {
        fail_dump(thread);
        iot_tell_note(thread, now, output->trouble);
    }
    if (IOT_GET(thread->activity.file))
        iot_dump_files_end(thread, now);
    if (IOT_GET(output->opener) != IOT_BY_NOBODY)
        iot_thread_stop_output(thread, now, ends ? 0 : IOT_DUMP_UNFINISHED);
    /* What the lines have said of watched calls holds no longer. */
    thread->calls.context = (struct iot_context){0};
    thread->calls.left_file = 0;
    if (ends)
        return;
    if (begins) {
        begin_dump(thread, now, number);
        return;
    }
    iot_activity_switch(&thread->activity, IOT_WRITING, iot_dial_read(&thread->dial, now));
    /* A worker's rests of some tens of microseconds are not worth a span each. */
    IOT_SET(output->opener, IOT_BY_PHASE);
    output->patience = thread->mode & IOT_MODE_COUNTER ? iot_counter_moment() >> 14 : 0;
}

IOT_INLINE struct iot_event complete(const struct iot_output *output, struct iot_event event)
{
    if (event.line == IOT_LINE_ITERATION_CLOSE)
        event.numbers[0] = IOT_GET(output->iteration);
    if (event.line == IOT_LINE_SPECIES_FLUSH) {
        event.text = output->species;
        event.length = output->species_length;
    }
    return event;
}

IOT_OUTLINE int enter_any_mode(unsigned index, uint64_t first, uint64_t second, uint64_t third,
                               enum iot_line line)
{
    struct iot_thread *thread = iot_thread_enter();
    struct iot_event event = {line, index, {first, second, third}, "", 0, NULL};
    if (thread)
        iot_phase_enter(thread, iot_thread_now(thread), complete(&thread->output, event));
    return 0;
}

/* The usual case calls nothing, and so needs no stack frame. It changes nothing before it is sure
 * to get through, and otherwise starts over. */
IOT_INLINE int enter(struct iot_event event)
{
    struct iot_thread *thread = iot_self;
    if (IOT_LIKELY(iot_thread_is_plain(thread))) {
        iot_busy_begin();
        uint64_t now = iot_counter_read();
        event = complete(&thread->output, event);
        if (IOT_LIKELY(iot_phase_is_routine(&thread->output, now, event.line) &&
                       iot_record_quickly(thread, now, &event))) {
            iot_phase_switch(thread, now, event);
            iot_busy_end();
            return 0;
        }
        iot_busy_end();
    }
    if (!iot_mode_is_on())
        return 0;
    return enter_any_mode(event.index, event.numbers[0], event.numbers[1], event.numbers[2],
                          event.line);
}

/* Dumps have their fields and species in the same order, so the name is seldom looked up. */
IOT_INLINE const struct iot_name *guess_name(const struct iot_output *output, enum iot_kind kind,
                                             const char *text)
{
    const struct iot_row *row = IOT_GET(output->subject)->follower;
    return row && text && row->name->kind == kind && strcmp(row->name->text, text) == 0 ? row->name
                                                                                        : NULL;
}

/* A missing name must not leave the writes that follow to the previous field. */
IOT_OUTLINE void enter_looked_up(struct iot_thread *thread, enum iot_line line, const char *name,
                                 uint64_t bytes, uint64_t cells)
{
    struct iot_event event = {line, .numbers = {bytes, cells}, .text = name};
    struct iot_row *previous = IOT_GET(thread->output.subject);
    if (IOT_UNLIKELY(!event.text))
        iot_name_missing(line == IOT_LINE_FIELD_BEGIN ? "iotimes_field_begin"
                                                      : "iotimes_species_begin");
    event.text = event.text ? event.text : "(null)";
    event.length = iot_name_measure(event.text);
    event.name =
        iot_own_name(iot_name_get(iot_line_facts(event.line)->subject, event.text, event.length));
    iot_phase_enter(thread, thread->last, event);
    struct iot_row *row = IOT_GET(thread->output.subject);
    previous->follower = row->name == event.name ? row : NULL;
}

IOT_INLINE int enter_named(struct iot_event event, const char *name)
{
    struct iot_thread *thread = iot_thread_enter();
    if (!thread)
        return 0;
    uint64_t now = iot_thread_now(thread);
    event.text = name;
    event.name = guess_name(&thread->output, iot_line_facts(event.line)->subject, name);
    if (IOT_LIKELY(event.name))
        iot_phase_enter(thread, now, event);
    else
        enter_looked_up(thread, event.line, name, event.numbers[0], event.numbers[1]);
    return 0;
}

/* A line that always needs attention. */
IOT_INLINE int enter_attended(struct iot_event event)
{
    struct iot_thread *thread = iot_thread_enter();
    if (thread)
        iot_phase_enter(thread, iot_thread_now(thread), event);
    return 0;
}

IOT_OUTLINE int begin_iteration(uint64_t iteration)
{
    return enter_attended((struct iot_event){IOT_LINE_ITERATION_BEGIN, .numbers = {iteration}});
}

IOT_OUTLINE int end_iteration(void)
{
    return enter_attended((struct iot_event){.line = IOT_LINE_ITERATION_END});
}

int iotimes_iteration_begin(uint64_t iteration)
{
    return iot_mode_is_on() ? begin_iteration(iteration) : 0;
}

IOT_OUTLINE int begin_field(const char *name, uint64_t bytes, uint64_t cells)
{
    return enter_named((struct iot_event){IOT_LINE_FIELD_BEGIN, .numbers = {bytes, cells}}, name);
}

int iotimes_field_begin(const char *name, uint64_t bytes, uint64_t cells)
{
    return iot_mode_is_on() ? begin_field(name, bytes, cells) : 0;
}

int iotimes_component_prepare(unsigned component)
{
    return enter((struct iot_event){IOT_LINE_COMPONENT_PREPARE, .index = component});
}

int iotimes_component_flush(unsigned component)
{
    return enter((struct iot_event){IOT_LINE_COMPONENT_FLUSH, .index = component});
}

int iotimes_component_end(unsigned component)
{
    return enter((struct iot_event){IOT_LINE_COMPONENT_END, .index = component});
}

IOT_OUTLINE int begin_species(const char *name)
{
    return enter_named((struct iot_event){.line = IOT_LINE_SPECIES_BEGIN}, name);
}

int iotimes_species_begin(const char *name)
{
    return iot_mode_is_on() ? begin_species(name) : 0;
}

int iotimes_slice_prepare(unsigned slice, uint64_t bytes, uint64_t particles, uint64_t offset)
{
    return enter((struct iot_event){IOT_LINE_SLICE_PREPARE, .index = slice,
                                    .numbers = {bytes, particles, offset}});
}

int iotimes_slice_flush(unsigned slice)
{
    return enter((struct iot_event){IOT_LINE_SLICE_FLUSH, .index = slice});
}

int iotimes_slice_end(unsigned slice)
{
    return enter((struct iot_event){IOT_LINE_SLICE_END, .index = slice});
}

int iotimes_species_flush(void)
{
    return enter((struct iot_event){.line = IOT_LINE_SPECIES_FLUSH});
}

int iotimes_species_end(void)
{
    return enter((struct iot_event){.line = IOT_LINE_SPECIES_END});
}

int iotimes_iteration_close(void)
{
    return enter((struct iot_event){.line = IOT_LINE_ITERATION_CLOSE});
}

int iotimes_iteration_end(void)
{
    return iot_mode_is_on() ? end_iteration() : 0;
}

IOT_OUTLINE IOTIMES_PRINTF(1, 0) int note(const char *format, va_list arguments)
{
    struct iot_thread *thread = iot_thread_enter();
    if (thread && !format) {
        iot_name_missing("iotimes_event");
        return -1;
    }
    /* A rank without a trace spells only what may tell of a failure. */
    if (!thread ||
        !(thread->mode & IOT_MODE_TRACE || *format == '%' || *format == *IOT_OUTPUT_FAILED ||
          (*format == *IOT_READ_FAILED && iot_read_is_open(&thread->output))))
        return 0;
    uint64_t now = iot_thread_now(thread);

    int saved = errno;
    char text[IOT_NAME_LENGTH + 2]; /* one byte too many shows that it must be cut */
    int length = vsnprintf(text, sizeof text, format, arguments);
    errno = saved;
    if (length < 0) {
        IOT_WARN_ONCE("iotimes_event cannot format \"%.80s\"", format);
        return -1;
    }
    if (strncmp(text, IOT_OUTPUT_FAILED, strlen(IOT_OUTPUT_FAILED)) == 0)
        fail_dump(thread);
    if (iot_read_is_open(&thread->output) &&
        strncmp(text, IOT_READ_FAILED, strlen(IOT_READ_FAILED)) == 0)
        iot_read_fail(thread);
    iot_record(thread, now,
               (struct iot_event){IOT_LINE_NOTE, .text = text, .length = iot_name_measure(text)});
    return 0;
}

int iotimes_event(const char *format, ...)
{
    if (IOT_LIKELY(!iot_mode_is_on()))
        return 0;
    va_list arguments;
    va_start(arguments, format);
    int result = note(format, arguments);
    va_end(arguments);
    return result;
}
