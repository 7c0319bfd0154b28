/* The rare part of queueing an event: a new block, or a new anchor. */
#include "trace/record.h"

struct iot_channel iot_trace_channel;
atomic_bool iot_trace_is_watched;

static void put_marker(struct iot_queue *queue, uint8_t line, struct iot_anchor anchor)
{
    struct iot_record *record = iot_queue_end(queue);
    *record = (struct iot_record){.ticks = anchor.ticks, .line = line, .count = 1};
    record->numbers[0] = anchor.ns;
    iot_block_commit(queue->tail, record->numbers + 1, 0);
}

/* Anchors travel with the events, and every block starts with one. So an event gets its true time
 * however long it waits, and whichever blocks before it are discarded. */
bool iot_record_prepare(struct iot_thread *thread, uint64_t now, size_t size)
{
    if (!iot_queue_reserve(&iot_trace_channel, &thread->trace, size + 2 * iot_record_size(1, 0))) {
        thread->anchor_due = 0;
        thread->calls.context = (struct iot_context){0};
        return false;
    }
    IOT_SET(thread->trace->main, thread->main);
    /* The blocks before this one may be discarded. */
    if (iot_trace_channel.flow == IOT_FLOW_LATEST)
        thread->calls.context = (struct iot_context){0};
    if (now >= thread->anchor_due) {
        thread->anchor = iot_clock_anchor(now);
        thread->anchor_due = thread->anchor.ticks + iot_clock_anchor_life();
    }
    put_marker(thread->trace, IOT_RECORD_ANCHOR, thread->anchor);
    if (thread->paused)
        put_marker(thread->trace, IOT_RECORD_PAUSE, thread->anchor);
    thread->paused = false;
    return true;
}
