/* iotimes_read_begin() and iotimes_read_end(). */
#include "trace/reads.h"

#include <iotimes.h>

#include "core/warn.h"
#include "trace/phase.h"
#include "trace/rounds.h"
#include "trace/telling.h"

enum { SIZED_DEPTH = 8 }; /* deeper reads count as part of the one around them */

struct read_size {
    uint64_t announced;
    uint64_t nested;
    bool failed;
};

struct reading {
    size_t depth;
    struct read_size sizes[SIZED_DEPTH];
    uint64_t start_ns;

    /* What the outermost has suspended. */
    enum iot_opener opener;
    enum iot_phase phase;
    struct iot_cell *cell;
    struct iot_row *subject;
    int64_t part;
    uint64_t patience;
    bool stood_in; /* see iot_calls::stand_in */
};

static struct reading *reading_of(const struct iot_thread *thread)
{
    return thread->extensions[IOT_EXTENSION_READS];
}

static struct read_size *innermost(struct reading *reading)
{
    return &reading->sizes[iot_min(reading->depth, SIZED_DEPTH) - 1];
}

void iot_read_add(struct iot_thread *thread, uint64_t bytes)
{
    innermost(reading_of(thread))->nested += bytes;
}

void iot_read_fail(struct iot_thread *thread)
{
    struct reading *reading = reading_of(thread);
    innermost(reading)->failed |= reading->depth <= SIZED_DEPTH;
}

static uint64_t bytes_of(struct read_size size)
{
    return size.failed ? 0 : size.announced ? size.announced : size.nested;
}

static void leave_nested(struct reading *reading)
{
    if (--reading->depth < SIZED_DEPTH)
        innermost(reading)->nested += bytes_of(reading->sizes[reading->depth]);
}

/* Only the program's own output goes on after the read. */
static void suspend_output(struct iot_thread *thread, uint64_t now, struct reading *reading)
{
    struct iot_output *output = &thread->output;
    if (!output->cell)
        iot_phase_first(thread, now);
    if (IOT_GET(output->opener) == IOT_BY_CALL || iot_output_rests(output))
        iot_thread_stop_output(thread, now, 0);
    bool resumes = IOT_GET(output->opener) != IOT_BY_NOBODY;
    reading->opener = IOT_GET(output->opener);
    reading->phase = resumes ? IOT_GET(output->phase) : IOT_BETWEEN;
    reading->cell = resumes ? output->cell : &output->iteration_row->cells[IOT_BETWEEN];
    reading->subject = IOT_GET(output->subject);
    reading->part = resumes ? IOT_GET(output->part) : IOT_NO_PART;
    reading->patience = output->patience;
    reading->stood_in = thread->calls.stand_in == IOT_GET(output->detours);
    thread->calls.context = (struct iot_context){0};
    thread->calls.left_file = 0;
}

static void begin_outermost(struct iot_thread *thread, struct reading *reading, const char *text,
                            uint64_t bytes)
{
    struct iot_output *output = &thread->output;
    uint64_t now = iot_thread_now(thread);
    size_t length = iot_name_measure(text);
    const struct iot_name *name = iot_name_get(IOT_KIND_FIELD, text, length);
    struct iot_row *row = iot_thread_row(thread, name);
    suspend_output(thread, now, reading);
    reading->start_ns = iot_dial_read(&thread->dial, now);
    iot_activity_switch(&thread->activity, IOT_READING, reading->start_ns);

    if (reading->opener == IOT_BY_NOBODY)
        IOT_SET(output->opener, IOT_BY_PHASE);
    output->patience = 0; /* so that a phase call finds it */
    atomic_store_explicit(&output->subject, row, memory_order_release);
    IOT_SET(output->part, IOT_NO_PART);
    iot_raise(&output->detours, 1);
    iot_raise(&row->cells[IOT_READ].calls, 1);
    iot_phase_open(output, &row->cells[IOT_READ], IOT_READ, now);
    iot_record(thread, now,
               (struct iot_event){IOT_LINE_READ_BEGIN, .numbers = {bytes}, .text = text,
                                  .length = length, .name = iot_own_name(name)});
    if (IOT_UNLIKELY(thread->mode & IOT_MODE_NVTX))
        iot_ranges_read(thread, text, bytes);
}

/* The bytes count only now, so a job that is killed in a read has no rate for it. */
static void end_outermost(struct iot_thread *thread, struct reading *reading, uint64_t now)
{
    struct iot_output *output = &thread->output;
    uint64_t bytes = bytes_of(reading->sizes[0]);
    uint64_t end = iot_max(iot_dial_read(&thread->dial, now), reading->start_ns);
    iot_raise(&output->cell->amount, bytes);
    iot_rounds_pass(end - reading->start_ns);
    iot_activity_switch(&thread->activity,
                        reading->opener == IOT_BY_NOBODY ? IOT_IDLE : IOT_WRITING, end);

    if (reading->phase == IOT_FLUSH)
        output->flush_start += now - IOT_GET(output->since);
    iot_phase_open(output, reading->cell, reading->phase, now);
    IOT_SET(output->opener, reading->opener);
    atomic_store_explicit(&output->subject, reading->subject, memory_order_release);
    IOT_SET(output->part, reading->part);
    output->patience = reading->patience;
    iot_raise(&output->detours, 1);
    if (reading->stood_in)
        thread->calls.stand_in = IOT_GET(output->detours);
    iot_tell_line(thread, now, IOT_LINE_READ_END, bytes);
    if (IOT_UNLIKELY(thread->mode & IOT_MODE_NVTX))
        iot_ranges_end(thread, IOT_RANGE_READ, NULL);
}

void iot_read_cut_short(struct iot_thread *thread, uint64_t now)
{
    struct reading *reading = reading_of(thread);
    IOT_WARN_ONCE("the read of \"%.200s\" has had no iotimes_read_end, and is counted up to the "
                  "thread's next phase call",
                  IOT_GET(thread->output.subject)->name->text);
    while (reading->depth > 1)
        leave_nested(reading);
    end_outermost(thread, reading, now);
}

/* A missing name must still pair with its end. */
int iotimes_read_begin(const char *name, uint64_t bytes)
{
    struct iot_thread *thread = iot_thread_enter();
    if (!thread || (!reading_of(thread) &&
                    !iot_thread_extend(thread, IOT_EXTENSION_READS, sizeof(struct reading))))
        return 0;
    if (!name)
        iot_name_missing(__func__);
    struct reading *reading = reading_of(thread);
    iot_busy_begin();
    bool nested = iot_read_is_open(&thread->output);
    reading->depth = nested ? reading->depth + 1 : 1;
    if (reading->depth <= SIZED_DEPTH)
        *innermost(reading) = (struct read_size){.announced = bytes};
    if (!nested)
        begin_outermost(thread, reading, name ? name : "(null)", bytes);
    iot_busy_end();
    return 0;
}

int iotimes_read_end(void)
{
    struct iot_thread *thread = iot_thread_enter();
    if (!thread || !iot_read_is_open(&thread->output))
        return 0;
    struct reading *reading = reading_of(thread);
    if (reading->depth > 1) {
        leave_nested(reading);
        return 0;
    }
    iot_busy_begin();
    end_outermost(thread, reading, iot_thread_now(thread));
    iot_busy_end();
    iot_thread_hand_over(thread, IOT_AFTER_OUTPUT);
    return 0;
}
