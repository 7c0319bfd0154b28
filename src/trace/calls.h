/* A thread's stack of open calls. Beneath it lies the open phase, whose name gets each call's own
 * time, by API and operation. */
#ifndef IOT_CALLS_H
#define IOT_CALLS_H

#include "core/thread.h"

IOT_COLD struct iot_cell *iot_row_add_layer(struct iot_row *row, unsigned index);

/* The row's cell with that iot_api_cell(). Never NULL. */
IOT_INLINE struct iot_cell *iot_row_layer(struct iot_row *row, unsigned index)
{
    for (struct iot_layer *layer = IOT_GET(row->layers); layer; layer = layer->next)
        if (layer->index == index)
            return &layer->cell;
    return iot_row_add_layer(row, index);
}

/* Moves all that a row holds to another of its thread's. Neither may have the open phase. */
void iot_row_move(struct iot_row *from, struct iot_row *to);

/* Whether a call that begins now is nested in a phase, the program's or a watched call's. */
IOT_INLINE bool iot_call_is_nested(const struct iot_thread *thread)
{
    return IOT_GET(thread->output.opener) != IOT_BY_NOBODY && !iot_output_rests(&thread->output);
}

/* NULL when the stack is full. */
IOT_INLINE struct iot_call *iot_call_push(struct iot_thread *thread, enum iot_api api,
                                          enum iot_op op, uint64_t now)
{
    if (IOT_UNLIKELY(thread->calls.depth == IOT_CALL_DEPTH))
        return NULL;
    /* A signal handler's calls go above it. */
    struct iot_call *call = &thread->calls.open[thread->calls.depth++];
    atomic_signal_fence(memory_order_seq_cst);
    call->shares = NULL;
    call->cell = NULL;
    call->start = now;
    call->inner = 0;
    call->api = api;
    call->op = op;
    return call;
}

/* Ends the call of that depth, with any above it, and returns its start. */
IOT_INLINE uint64_t iot_call_pop(struct iot_thread *thread, int depth, uint64_t now, uint64_t bytes)
{
    const struct iot_call *call = &thread->calls.open[depth - 1];
    uint64_t ticks = iot_excess(now, call->start);
    uint64_t start = call->start;
    uint64_t own = iot_excess(ticks, call->inner);
    unsigned index = iot_api_cell(call->api, call->op);
    thread->calls.waited += call->api == IOT_API_MPI || call->api == IOT_API_MPI_IO ? own : 0;
    atomic_signal_fence(memory_order_seq_cst);
    thread->calls.depth = depth - 1;
    if (depth > 1)
        thread->calls.open[depth - 2].inner += ticks;
    else if (iot_phase_is_programs(IOT_GET(thread->output.phase)))
        thread->calls.stayed += ticks;
    if (iot_call_is_nested(thread)) {
        struct iot_cell *cell = iot_row_layer(iot_output_row(&thread->output), index);
        iot_raise(&cell->calls, 1);
        iot_watch_add(&cell->time, own);
        iot_raise(&cell->amount, bytes);
    } else if (now + ticks / 2 > thread->calls.wait.until) {
        thread->calls.wait = (struct iot_wait){ticks, now + ticks / 2};
    }
    return start;
}

/* iotimes_io_enter() and iotimes_io_leave(), for a thread that is busy already. */
int iot_io_enter(struct iot_thread *thread, uint64_t now, enum iot_api api, enum iot_op op,
                 struct iot_item *item, uint64_t bytes);
void iot_io_leave(int depth, int64_t result);

#endif
