/* The quick path of watched calls. Small writes and reads come in bursts, and all that was decided
 * for one holds for the next: its row, its round and the lines before it. So for a moment after a
 * call, one that repeats it only moves the figures on. It changes nothing until it is sure to get
 * through, and either end of a call may take the full path instead. The thread is busy. */
#ifndef IOT_REPEAT_H
#define IOT_REPEAT_H

#include "trace/calls.h"
#include "trace/phase.h"
#include "trace/rounds.h"

/* Whether the thread, which may be NULL, may be about to repeat itself. */
IOT_INLINE bool iot_repeat_is_likely(const struct iot_thread *thread, enum iot_api api,
                                     enum iot_op op, const struct iot_item *item)
{
    if (!thread)
        return false;
    const struct iot_repeat *repeat = &thread->calls.context.repeat;
    return repeat->item == item && repeat->index == iot_api_cell(api, op) &&
           repeat->mode == IOT_GET(iot_mode) && thread->calls.depth == 0;
}

/* If that was so, enters the call at depth 1, or returns false. */
IOT_INLINE bool iot_repeat_enter(struct iot_thread *thread, enum iot_api api, enum iot_op op,
                                 struct iot_item *item, uint64_t bytes)
{
    const struct iot_repeat *repeat = &thread->calls.context.repeat;
    struct iot_output *output = &thread->output;
    uint64_t now = iot_counter_read();
    bool writes = op == IOT_OP_WRITE;
    struct iot_event write = {IOT_LINE_COMPONENT_WRITE, .numbers = {bytes}, "0", 1};
    struct iot_event read = {IOT_LINE_COMPONENT_READ, .numbers = {bytes}, "0", 1};
    if (IOT_UNLIKELY(now >= repeat->until) || !(writes ? iot_record_quickly(thread, now, &write)
                                                       : iot_record_quickly(thread, now, &read)))
        return false;
    uint64_t start = iot_dial_read_soon(&thread->dial, now);
    thread->calls.depth = 1;
    thread->calls.open[0] =
        (struct iot_call){item, NULL, repeat->cell, now, start, 0, bytes, api, op};
    iot_activity_begin(&thread->activity, writes ? IOT_WRITING : IOT_READING, start);
    iot_phase_count(repeat->cell, writes ? now - output->flush_end : 0);
    output->flush_start = writes ? now : output->flush_start;
    IOT_SET(output->opener, IOT_BY_CALL);
    iot_raise(&output->detours, 1);
    iot_phase_open(output, repeat->cell, writes ? IOT_FLUSH : IOT_READ, now);
    return true;
}

/* Leaves a call that was entered so, if it has moved what it said, or returns false. */
IOT_INLINE bool iot_repeat_leave(struct iot_thread *thread, int64_t result)
{
    struct iot_calls *calls = &thread->calls;
    const struct iot_repeat *repeat = &calls->context.repeat;
    const struct iot_call *call = calls->open;
    struct iot_output *output = &thread->output;
    uint64_t bytes = (uint64_t)result;
    if (IOT_UNLIKELY((repeat->mode != IOT_GET(iot_mode)) | (calls->depth != 1) | (result < 0) |
                     (repeat->cell != call->cell)))
        return false;
    uint64_t now = iot_counter_read();
    struct iot_event moved = {IOT_LINE_MOVED, .numbers = {bytes}};
    struct iot_event back = {.line = IOT_LINE_BACK_IN_PROGRAM};
    if (IOT_UNLIKELY(now >= repeat->until))
        return false;
    if (bytes != call->bytes) {
        if (!iot_record_quickly(thread, now, &moved))
            return false;
        calls->open->bytes = bytes;
    }
    if (!iot_record_quickly(thread, now, &back))
        return false;

    uint64_t end = iot_dial_read_soon(&thread->dial, now);
    struct iot_cell *between = &output->iteration_row->cells[IOT_BETWEEN];
    calls->depth = 0;
    iot_raise(&repeat->layer->calls, 1);
    iot_watch_add(&repeat->layer->time, iot_excess(now - call->start, call->inner));
    iot_raise(&repeat->layer->amount, bytes);
    iot_raise(&call->cell->amount, bytes);
    iot_raise(&between->calls, 1);
    iot_phase_open(output, between, IOT_BETWEEN, now);
    IOT_SET(output->opener, IOT_BY_NOBODY);
    if (call->op == IOT_OP_WRITE) {
        output->flush_end = iot_api_can_meet(call->api) ? now : output->flush_end;
        output->flush_bytes = bytes;
    }
    calls->left = now;
    calls->left_ns = end;
    iot_activity_end(&thread->activity, call->op == IOT_OP_WRITE ? IOT_WRITING : IOT_READING, end);
    iot_rounds_repeat(call->item->facts.file, call->op, call->start_ns, end, bytes);
    iot_thread_hand_over(thread, IOT_AFTER_CALL);
    return true;
}

#endif
