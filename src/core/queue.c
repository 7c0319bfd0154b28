/* Queues of records: growing them, what happens when they are full, and reading them. */
#include "core/queue.h"

#include <errno.h>
#include <sched.h>
#include <string.h>

#include "core/heap.h"
#include "core/mode.h"
#include "core/warn.h"
#include "core/worker.h"

enum { WARM_BLOCKS = 32, PAGE_SIZE = 4096 };

static struct iot_block *allocate_block(struct iot_queue *queue)
{
    struct iot_block *block = iot_alloc(sizeof *block);
    if (block) {
        queue->blocks++;
        atomic_fetch_add(&queue->channel->blocks, 1);
    }
    return block;
}

static void free_block(struct iot_queue *queue, struct iot_block *block)
{
    queue->blocks--;
    atomic_fetch_sub(&queue->channel->blocks, 1);
    iot_free(block);
}

static void clear_block(struct iot_block *block, uint64_t dropped)
{
    IOT_SET(block->next, NULL);
    IOT_SET(block->end, block->data);
    block->events = 0;
    block->dropped = dropped;
}

/* Unlinks and frees a retired queue. Needs the lock. */
static void remove_queue(struct iot_queue *queue)
{
    struct iot_channel *channel = queue->channel;
    struct iot_queue *before = NULL;
    for (struct iot_queue *other = channel->first; other != queue; other = other->next)
        before = other;
    atomic_store(before ? &before->next : &channel->first, queue->next);
    if (channel->last == queue)
        channel->last = before;

    atomic_fetch_sub(&channel->orphan_blocks, queue->blocks);
    for (struct iot_block *block = queue->oldest, *next = NULL; block; block = next) {
        next = IOT_GET(block->next);
        free_block(queue, block);
    }
    iot_free(queue);
}

/* Frees the oldest retired queues, unread, down to `blocks`. Needs the lock, and no reader. */
static void shed_orphans(struct iot_channel *channel, size_t blocks)
{
    for (struct iot_queue *queue = channel->first, *next = NULL;
         queue && IOT_GET(channel->orphan_blocks) > blocks; queue = next) {
        next = queue->next;
        if (queue->retired)
            remove_queue(queue);
    }
}

static bool may_add_queue(struct iot_channel *channel)
{
    switch (IOT_GET(channel->flow)) {
    case IOT_FLOW_HOLD:
        return IOT_GET(channel->blocks) < IOT_HOLD_BLOCKS;
    case IOT_FLOW_DRAIN:
        return IOT_GET(channel->orphan_blocks) < IOT_ORPHAN_BLOCKS || iot_worker_sync();
    default:
        return true;
    }
}

static struct iot_queue *add_queue(struct iot_channel *channel)
{
    if (!may_add_queue(channel))
        return NULL;
    struct iot_queue *queue = iot_alloc(sizeof *queue);
    if (queue) {
        queue->channel = channel;
        queue->tail = allocate_block(queue);
    }
    if (!queue || !queue->tail) {
        iot_free(queue);
        iot_warn_memory("events are dropped");
        return NULL;
    }
    clear_block(queue->tail, 0);
    queue->head = queue->oldest = queue->tail;
    queue->number = -1;

    iot_lock();
    atomic_store(channel->last ? &channel->last->next : &channel->first, queue);
    channel->last = queue;
    iot_unlock();
    return queue;
}

/* A block that has been read, or NULL. What the queue took beyond its cap is given back. */
static struct iot_block *reuse_block(struct iot_queue *queue)
{
    const struct iot_block *head = atomic_load_explicit(&queue->head, memory_order_acquire);
    while (queue->oldest != head) {
        struct iot_block *block = queue->oldest;
        queue->oldest = IOT_GET(block->next);
        if (queue->blocks <= IOT_QUEUE_BLOCKS || queue->oldest == head)
            return block;
        free_block(queue, block);
    }
    return NULL;
}

static void discard_head(struct iot_queue *queue)
{
    atomic_store(&queue->discarding, true);
    if (queue->channel->flow == IOT_FLOW_LATEST && queue->head != queue->tail) {
        queue->discarded += queue->head->events;
        queue->head = queue->head->next;
    }
    atomic_store(&queue->discarding, false);
}

static struct iot_block *obtain_block(struct iot_queue *queue)
{
    struct iot_block *block = reuse_block(queue);
    if (block)
        return block;
    enum iot_flow flow = queue->channel->flow;
    bool may_grow = flow == IOT_FLOW_HOLD ? IOT_GET(queue->channel->blocks) < IOT_HOLD_BLOCKS
                                          : queue->blocks < IOT_QUEUE_BLOCKS;
    if (may_grow && (block = allocate_block(queue)))
        return block;

    if (flow == IOT_FLOW_LATEST)
        discard_head(queue);
    else if (flow == IOT_FLOW_DRAIN)
        iot_worker_sync();
    block = reuse_block(queue);
    if (!block && may_grow)
        iot_warn_memory("events are dropped");
    return block;
}

static bool make_room(struct iot_queue *queue, size_t size)
{
    if (!queue->dropping && iot_block_fits(queue->tail, iot_queue_end(queue), size))
        return true;
    struct iot_block *block = obtain_block(queue);
    if (!block)
        return false;
    clear_block(block, IOT_GET(queue->dropped));
    atomic_store_explicit(&queue->tail->next, block, memory_order_release);
    queue->tail = block;
    queue->dropping = false;
    return true;
}

static void warn_of_drop(const struct iot_channel *channel)
{
    if (channel->flow == IOT_FLOW_HOLD && IOT_GET(channel->blocks) >= IOT_HOLD_BLOCKS)
        IOT_WARN_ONCE("events are dropped, because iotimes_init has not been called yet and "
                      "there is no more room to keep them");
    else if (iot_worker_stalled() && iot_worker_locked_out())
        IOT_WARN_ONCE("the thread that writes into %.1500s waits for a lock and a buffer is full, "
                      "so events are dropped and counted until it goes on; totals stay exact",
                      iot_warn_folder());
    else if (iot_worker_stalled())
        IOT_WARN_ONCE("the disk under %.1500s has stalled and a buffer is full, so events are "
                      "dropped and counted until it recovers; totals stay exact",
                      iot_warn_folder());
}

void *iot_queue_reserve(struct iot_channel *channel, struct iot_queue **queue, size_t size)
{
    if (channel->flow == IOT_FLOW_CLOSED) {
        iot_queue_retire(queue);
        return NULL;
    }
    int saved = errno;
    if (!*queue)
        *queue = add_queue(channel);
    bool found = *queue && make_room(*queue, size);
    errno = saved;

    if (*queue && IOT_GET((*queue)->number) < 0)
        IOT_SET((*queue)->number, atomic_fetch_add(&channel->numbered, 1));
    if (found)
        return iot_queue_end(*queue);
    if (*queue)
        (*queue)->dropping = true;
    atomic_fetch_add(*queue ? &(*queue)->dropped : &channel->dropped, 1);
    warn_of_drop(channel);
    return NULL;
}

void iot_queue_warm(struct iot_channel *channel, struct iot_queue **queue)
{
    if (!*queue)
        *queue = add_queue(channel);
    while (*queue && (*queue)->blocks < WARM_BLOCKS) {
        struct iot_block *block = allocate_block(*queue);
        if (!block)
            return;
        for (size_t at = 0; at < IOT_BLOCK_SIZE; at += PAGE_SIZE)
            ((volatile char *)block->data)[at] = 0;
        IOT_SET(block->next, (*queue)->oldest);
        (*queue)->oldest = block;
    }
}

void iot_queue_retire(struct iot_queue **queue)
{
    if (!*queue)
        return;
    struct iot_channel *channel = (*queue)->channel;
    int saved = errno;
    iot_lock();
    atomic_fetch_add(&channel->orphan_blocks, (*queue)->blocks);
    (*queue)->retired = true;
    if (channel->flow == IOT_FLOW_CLOSED || channel->flow == IOT_FLOW_LATEST)
        shed_orphans(channel, channel->flow == IOT_FLOW_LATEST ? IOT_ORPHAN_BLOCKS : 0);
    iot_unlock();
    *queue = NULL;
    errno = saved;
}

void iot_channel_set_flow(struct iot_channel *channel, enum iot_flow flow)
{
    iot_lock();
    if (channel->flow != IOT_FLOW_DRAIN)
        channel->flow = flow;
    if (channel->flow == IOT_FLOW_CLOSED)
        shed_orphans(channel, 0);
    iot_unlock();
}

static void report_drops(struct iot_queue *queue, const struct iot_sink *sink, uint64_t dropped)
{
    if (dropped > queue->dropped_seen) {
        sink->gap(queue, false, dropped - queue->dropped_seen);
        queue->dropped_seen = dropped;
    }
}

/* Reads at most as much as the queue can have held at the start, so that a thread which refills it
 * as fast cannot keep the others waiting. */
static size_t drain_queue(struct iot_queue *queue, const struct iot_sink *sink)
{
    size_t blocks = 0;
    while (atomic_load(&queue->discarding))
        sched_yield();
    struct iot_block *block = IOT_GET(queue->head);
    for (const struct iot_block *ahead = block; (ahead = atomic_load(&ahead->next));)
        blocks++;

    if (queue->discarded)
        sink->gap(queue, true, queue->discarded);
    queue->discarded = 0;
    for (size_t total = 0;;) {
        report_drops(queue, sink, block->dropped);
        size_t used =
            (size_t)(atomic_load_explicit(&block->end, memory_order_acquire) - block->data);
        if (used > queue->offset)
            sink->records(queue, block->data + queue->offset, used - queue->offset);
        total += used - queue->offset;
        queue->offset = used;
        if (blocks-- == 0)
            return total;
        block = IOT_GET(block->next);
        queue->offset = 0;
        atomic_store_explicit(&queue->head, block, memory_order_release);
    }
}

size_t iot_channel_drain(struct iot_channel *channel, const struct iot_sink *sink)
{
    iot_lock();
    const struct iot_queue *newest = channel->last;
    iot_unlock();

    size_t total = 0;
    for (struct iot_queue *queue = newest ? channel->first : NULL, *next = NULL; queue;
         queue = next) {
        next = queue == newest ? NULL : queue->next;
        bool retired = queue->retired;
        /* Read first, so that what was recorded before these drops is written before their gap. */
        uint64_t dropped = atomic_load(&queue->dropped);
        total += drain_queue(queue, sink);
        report_drops(queue, sink, dropped);
        if (sink->drained)
            sink->drained(queue, retired);
        if (retired) {
            iot_lock();
            remove_queue(queue);
            iot_unlock();
        }
    }
    return total;
}
