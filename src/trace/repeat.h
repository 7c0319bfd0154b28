/* The quick path of watched calls. Small writes and reads come in bursts, and all that the full
 * path has decided for an item holds for a moment: its row, its round and its line. So a call that
 * repeats one of the burst only moves the figures on. Either end of it may take the full path
 * instead. The thread is busy. */
#ifndef IOT_REPEAT_H
#define IOT_REPEAT_H

#include "trace/calls.h"
#include "trace/phase.h"
#include "trace/series.h"
#include "trace/telling.h"

enum { IOT_REPEATS = 128, IOT_REPEAT_PART = 24 };

/* What was decided for one operation on one item. */
struct iot_repeat {
    uint64_t key;   /* from iot_repeat_key() */
    uint64_t burst; /* its `since` */
    uint64_t until;
    enum iot_phase phase;
    enum iot_doing doing;
    struct iot_row *row;
    struct iot_cell *cell;
    struct iot_cell *layer;
    struct iot_cell *prepare; /* gets the time before the call, unless it is NULL */
    struct iot_fileset *set;
    struct iot_traffic *traffic;
    struct iot_series *series; /* NULL unless the call belongs to a round */
    uint64_t subject;
    size_t line_size;
    uint64_t line[(sizeof(struct iot_record) + IOT_REPEAT_PART) / sizeof(uint64_t) + 1];
};

/* After a write or read has succeeded on the full path, before its phase ends. */
void iot_repeat_allow(struct iot_thread *thread, const struct iot_call *call, uint64_t now);

/* After any other call. */
IOT_INLINE void iot_burst_end(struct iot_thread *thread)
{
    thread->calls.context.burst = (struct iot_burst){0};
}

/* The lines of the open call, where they are more than a copy. */
void iot_repeat_tell_entry(struct iot_thread *thread, const struct iot_repeat *repeat);
void iot_repeat_tell_return(struct iot_thread *thread, uint64_t bytes);

IOT_INLINE uint64_t iot_repeat_key(const struct iot_item *item, enum iot_api api, enum iot_op op)
{
    return item->serial << 16 | (uint64_t)(api << 8 | op);
}

IOT_INLINE struct iot_repeat *iot_repeat_of(const struct iot_thread *thread,
                                            const struct iot_item *item)
{
    struct iot_repeat *repeats = thread->extensions[IOT_EXTENSION_REPEATS];
    return &repeats[item->serial % IOT_REPEATS];
}

IOT_INLINE void iot_repeat_copy_line(struct iot_thread *thread, const struct iot_repeat *repeat,
                                     uint64_t now, uint64_t bytes)
{
    char *end = iot_record_room(thread, now, sizeof(struct iot_record) + sizeof repeat->line);
    if (IOT_UNLIKELY(!end || thread->calls.context.subject != repeat->subject)) {
        iot_repeat_tell_entry(thread, repeat);
        return;
    }
    if (repeat->prepare)
        end = iot_record_write(end, now, (struct iot_event){.line = IOT_LINE_PREPARED});
    struct iot_record *record = memcpy(end, repeat->line, sizeof repeat->line);
    record->ticks = now;
    record->numbers[0] = bytes;
    iot_block_commit(thread->trace->tail, end + repeat->line_size, repeat->prepare ? 2 : 1);
}

/* Enters the call at depth 1, or changes nothing and returns false. The thread may be NULL. */
IOT_INLINE bool iot_repeat_enter(struct iot_thread *thread, enum iot_api api, enum iot_op op,
                                 struct iot_item *item, uint64_t bytes)
{
    if (!thread || thread->calls.depth || thread->calls.context.burst.mode != IOT_GET(iot_mode) + 1)
        return false;
    struct iot_calls *calls = &thread->calls;
    struct iot_output *output = &thread->output;
    const struct iot_repeat *repeat = iot_repeat_of(thread, item);
    if (repeat->key != iot_repeat_key(item, api, op) || repeat->burst != calls->context.burst.since)
        return false;
    uint64_t now = iot_counter_read();
    if (IOT_UNLIKELY(now >= repeat->until || now < thread->last || now < calls->wait.until))
        return false;

    thread->last = output->flush_start = now;
    uint64_t gap = 0;
    uint64_t start = calls->left_ns;
    if (repeat->prepare) {
        gap = now - calls->left;
        iot_raise(&repeat->prepare->calls, 1);
        iot_watch_add(&repeat->prepare->time, gap);
    } else {
        start = iot_dial_read_soon(&thread->dial, now);
    }
    calls->context.burst.open = repeat;
    calls->waited = 0;
    calls->depth = 1;
    calls->open[0] = (struct iot_call){item, NULL, repeat->cell, now, start, 0, bytes, api, op};
    iot_activity_begin(&thread->activity, repeat->doing, start);
    iot_raise(&repeat->cell->calls, 1);
    iot_watch_add(&output->cell->time, 0 - gap);
    atomic_store_explicit(&output->subject, repeat->row, memory_order_release);
    IOT_SET(output->opener, IOT_BY_CALL);
    iot_phase_open(output, repeat->cell, repeat->phase, now);
    if (thread->mode & IOT_MODE_TRACE)
        iot_repeat_copy_line(thread, repeat, now, bytes);
    return true;
}

/* The time of the round's latest write is left as it was, which is as near. */
IOT_INLINE void iot_repeat_add(struct iot_thread *thread, const struct iot_repeat *repeat,
                               uint64_t time, uint64_t end, uint64_t bytes)
{
    iot_time_in_repeats += time;
    if (IOT_UNLIKELY(!iot_latch_take(&repeat->set->latch)))
        return;
    iot_traffic_add(repeat->traffic, time, bytes);
    struct iot_series *series = repeat->series;
    if (series) {
        struct iot_dump *round = &series->round;
        round->last = iot_max(round->last, end);
        round->end = iot_max(round->end, end);
        round->busy += time;
        round->meeting.longest.stay += time;
        if (thread->calls.waited)
            round->meeting.longest.waited += iot_clock_ns(thread->calls.waited, thread->dial.rate);
        round->writes++;
        round->bytes += bytes;
        iot_series_count_record(series, bytes);
        if (IOT_UNLIKELY(series->serial != thread->calls.context.burst.round))
            iot_burst_end(thread);
    }
    iot_latch_drop(&repeat->set->latch);
}

/* Leaves a call that was entered so, or changes nothing and returns false. */
IOT_INLINE bool iot_repeat_leave(struct iot_thread *thread, int64_t result)
{
    struct iot_calls *calls = &thread->calls;
    const struct iot_repeat *repeat = calls->context.burst.open;
    const struct iot_call *call = calls->open;
    struct iot_output *output = &thread->output;
    uint64_t bytes = (uint64_t)result;
    if (!repeat || IOT_UNLIKELY(calls->depth != 1 || result < 0 ||
                                calls->context.burst.mode != IOT_GET(iot_mode) + 1))
        return false;
    uint64_t now = iot_counter_read();
    if (IOT_UNLIKELY(now >= repeat->until || now < thread->last))
        return false;

    uint64_t end = iot_dial_read_soon(&thread->dial, now);
    uint64_t own = iot_excess(now - call->start, call->inner);
    struct iot_cell *between = &output->iteration_row->cells[IOT_BETWEEN];
    calls->context.burst.open = NULL;
    calls->depth = 0;
    calls->waited += call->api == IOT_API_MPI_IO ? own : 0;
    thread->last = calls->left = output->flush_end = now;
    calls->left_ns = end;
    output->flush_bytes = bytes;
    iot_raise(&repeat->layer->calls, 1);
    iot_watch_add(&repeat->layer->time, own);
    iot_raise(&repeat->layer->amount, bytes);
    iot_raise(&call->cell->amount, bytes);
    iot_raise(&between->calls, 1);
    iot_phase_open(output, between, IOT_BETWEEN, now);
    IOT_SET(output->opener, IOT_BY_NOBODY);
    iot_activity_end(&thread->activity, repeat->doing, end);
    iot_repeat_add(thread, repeat, end - call->start_ns, end, bytes);
    if (thread->mode & IOT_MODE_TRACE &&
        IOT_UNLIKELY(
            bytes != call->bytes ||
            !iot_record_try(thread, now, &(struct iot_event){.line = IOT_LINE_BACK_IN_PROGRAM})))
        iot_repeat_tell_return(thread, bytes);
    iot_thread_hand_over(thread, IOT_AFTER_CALL);
    return true;
}

#endif
