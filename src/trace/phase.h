/* What a phase line does to its thread: the fast path of every phase call. With a constant line,
 * all that does not apply to it is compiled away. */
#ifndef IOT_PHASE_H
#define IOT_PHASE_H

#include "core/ranges.h"
#include "trace/record.h"

/* The thread has no open phase: opens `between` as of `now`, for the call to end. */
IOT_COLD void iot_phase_first(struct iot_thread *thread, uint64_t now);

/* Follows the thread's activity and its dump through a phase line that may change them. */
void iot_phase_attend(struct iot_thread *thread, uint64_t now, enum iot_line line, uint64_t number);

/* Takes the bytes that the dump with that serial has written on this thread out of the totals, and
 * returns them. */
uint64_t iot_phase_discard(struct iot_thread *thread, uint64_t dump);

/* Leads count from here, a moment that the ranks share, and not from each one's first call. */
void iot_phase_set_start(uint64_t ticks);

/* Adds `now` to the lead of a name's `setup`, or of an `open` or `close`. */
void iot_phase_arrive(struct iot_cell *cell, uint64_t now);

/* Keeps a species' name, which need not be in the table of names. */
IOT_COLD void iot_phase_keep_species(struct iot_thread *thread, const char *text, size_t length);

/* For iot_event::name: a catch-all is not the text's own entry. */
IOT_INLINE const struct iot_name *iot_own_name(const struct iot_name *name)
{
    return IOT_UNLIKELY(iot_name_is_catch_all(name)) ? NULL : name;
}

/* Notes that the open dump has the row. True the first time. */
IOT_INLINE bool iot_phase_touch(const struct iot_output *output, struct iot_row *row)
{
    if (row->dump == output->dump)
        return false;
    row->dump = output->dump;
    row->bytes_before = IOT_GET(row->cells[IOT_FLUSH].amount);
    return true;
}

IOT_INLINE void iot_phase_begin_subject(struct iot_thread *thread, uint64_t now,
                                        struct iot_event event)
{
    struct iot_output *output = &thread->output;
    enum iot_kind kind = iot_line_facts(event.line)->subject;
    struct iot_row *row = output->iteration_row;
    if (kind != IOT_KIND_ITERATION) {
        const struct iot_name *name = event.name ? event.name : iot_name_of_kind(kind);
        row = iot_thread_row(thread, name);
        if (kind == IOT_KIND_SPECIES) {
            output->species = name->text;
            output->species_length = name->length;
            if (IOT_UNLIKELY(!event.name))
                iot_phase_keep_species(thread, event.text, event.length);
        }
    }
    if (iot_phase_touch(output, row) && kind != IOT_KIND_ITERATION) {
        IOT_SET(output->names, IOT_GET(output->names) | UINT64_C(1) << row->name->hash % 64);
        iot_phase_arrive(&row->cells[IOT_SETUP], now);
    }
    atomic_store_explicit(&output->subject, row, memory_order_release);
    output->field_bytes = event.line == IOT_LINE_FIELD_BEGIN ? event.numbers[0] : 0;
    output->slice_bytes = 0;
    IOT_SET(output->begun_bytes, 0);
    if (event.line == IOT_LINE_ITERATION_BEGIN) {
        IOT_SET(output->iteration, event.numbers[0]);
        IOT_SET(output->has_iteration, true);
    }
}

/* The bytes that a flush line adds to its subject's total. A field's all go to its first flush. */
IOT_INLINE uint64_t iot_phase_take_bytes(struct iot_output *output, struct iot_event event)
{
    uint64_t bytes = output->field_bytes + event.numbers[0];
    output->field_bytes = 0;
    if (event.line == IOT_LINE_SLICE_FLUSH) {
        bytes += output->slice_bytes;
        output->slice_bytes = 0;
    }
    return bytes;
}

IOT_INLINE bool iot_phase_has_index(enum iot_line line)
{
    return (line >= IOT_LINE_COMPONENT_PREPARE && line <= IOT_LINE_COMPONENT_END) ||
           (line >= IOT_LINE_SLICE_PREPARE && line <= IOT_LINE_SLICE_END);
}

/* Ends the open phase, which there must be, and opens the one that has this cell. */
IOT_INLINE void iot_phase_open(struct iot_output *output, struct iot_cell *cell,
                               enum iot_phase phase, uint64_t now)
{
    iot_watch_stop(&output->cell->time, now);
    iot_watch_start(&cell->time, now);
    output->cell = cell;
    IOT_SET(output->phase, phase);
    IOT_SET(output->since, now);
}

/* Whether the line needs no iot_phase_attend(). */
IOT_INLINE bool iot_phase_is_routine(const struct iot_output *output, uint64_t now,
                                     enum iot_line line)
{
    return line != IOT_LINE_ITERATION_BEGIN && line != IOT_LINE_ITERATION_END &&
           now - output->flush_end < output->patience;
}

/* What a phase line does to the totals and the thread's place. Returns the line's bytes. */
IOT_INLINE uint64_t iot_phase_switch(struct iot_thread *thread, uint64_t now,
                                     struct iot_event event)
{
    const struct iot_line_facts *facts = iot_line_facts(event.line);
    struct iot_output *output = &thread->output;
    if (IOT_GET(output->phase) == IOT_FLUSH) {
        output->flush_end = now;
        thread->calls.stayed += now - output->flush_start;
    }
    if (facts->subject != IOT_SAME_SUBJECT)
        iot_phase_begin_subject(thread, now, event);

    uint64_t bytes = facts->phase == IOT_FLUSH     ? iot_phase_take_bytes(output, event)
                     : facts->phase <= IOT_PREPARE ? event.numbers[0]
                                                   : 0;
    if (event.line == IOT_LINE_SLICE_PREPARE)
        output->slice_bytes = bytes;
    if (event.line == IOT_LINE_SLICE_PREPARE || event.line == IOT_LINE_SLICE_FLUSH ||
        event.line == IOT_LINE_SPECIES_FLUSH)
        IOT_SET(output->begun_bytes, 0);
    struct iot_row *row =
        facts->phase >= IOT_OPEN ? output->iteration_row : IOT_GET(output->subject);
    struct iot_cell *cell = &row->cells[facts->phase];
    if (facts->phase == IOT_OTHER && IOT_UNLIKELY(IOT_GET(output->opener) == IOT_BY_PHASE))
        cell = &output->iteration_row->cells[IOT_BETWEEN]; /* see iot_output_rests() */
    else
        iot_raise(&cell->calls, 1);
    if (facts->phase == IOT_OPEN || facts->phase == IOT_CLOSE)
        iot_phase_arrive(cell, now);
    if (facts->phase == IOT_FLUSH) {
        output->flush_bytes = bytes;
        output->flush_start = now;
        iot_raise(&cell->amount, bytes);
        iot_raise(output->tally, bytes);
        iot_raise(&output->begun_bytes, bytes);
    }
    iot_phase_open(output, cell, facts->phase, now);
    IOT_SET(output->part, iot_phase_has_index(event.line) ? (int64_t)event.index : IOT_NO_PART);
    return bytes;
}

/* All that a phase line does, in any mode. */
IOT_INLINE void iot_phase_enter(struct iot_thread *thread, uint64_t now, struct iot_event event)
{
    iot_busy_begin();
    now = iot_thread_advance(thread, now); /* a signal handler may have recorded since */
    if (IOT_UNLIKELY(!iot_phase_is_routine(&thread->output, now, event.line)))
        iot_phase_attend(thread, now, event.line, event.numbers[0]);
    uint64_t bytes = iot_phase_switch(thread, now, event);
    iot_raise(&thread->output.detours, 1);
    iot_record(thread, now, event);
    if (IOT_UNLIKELY(thread->mode & IOT_MODE_NVTX))
        iot_ranges_phase(thread, iot_line_facts(event.line)->phase == IOT_SETUP ? event.text : NULL,
                         event.line == IOT_LINE_COMPONENT_FLUSH ? 0 : bytes);
    iot_busy_end();
    if (iot_line_facts(event.line)->phase == IOT_OTHER || event.line == IOT_LINE_ITERATION_END)
        iot_thread_hand_over(thread, event.line == IOT_LINE_ITERATION_END ||
                                             IOT_GET(thread->output.opener) != IOT_BY_DUMP
                                         ? IOT_AFTER_OUTPUT
                                         : IOT_AFTER_CALL);
}

#endif
