/* Queues of records, each from one thread to the background thread. A queue is a list of blocks:
 * its thread fills the last and reuses those that have been read, with no lock. A channel is the
 * set of queues that feed one file. */
#ifndef IOT_QUEUE_H
#define IOT_QUEUE_H

#include "core/base.h"
#include "core/clock.h"

enum {
    IOT_BLOCK_SIZE = 16 * 1024 - 160, /* so that it takes 16 KiB of the heap */
    IOT_QUEUE_BLOCKS = 128,           /* a thread's cap: 2 MiB */
    IOT_HOLD_BLOCKS = 4096,           /* a channel's cap before the run starts: 64 MiB */
    IOT_ORPHAN_BLOCKS = 1024          /* the cap on what finished threads have left: 16 MiB */
};

/* What a full queue does. */
enum iot_flow {
    IOT_FLOW_HOLD,   /* the run has not started: it grows, up to the larger cap */
    IOT_FLOW_DRAIN,  /* it waits for the background thread, or drops records if that has stalled */
    IOT_FLOW_LATEST, /* it discards its oldest block */
    IOT_FLOW_CLOSED  /* nobody will read it */
};

struct iot_block {
    struct iot_block *_Atomic next;
    char *_Atomic end; /* of what it holds */
    size_t events;
    uint64_t dropped; /* the queue's count when this block was begun */
    _Alignas(8) char data[IOT_BLOCK_SIZE];
};

struct iot_queue {
    /* The filling thread's. */
    struct iot_block *tail;
    bool dropping;            /* nothing more goes into the tail, where it would precede the gap */
    struct iot_block *oldest; /* from here up to the head, blocks are free */
    size_t blocks;
    _Atomic uint64_t dropped;
    atomic_int number; /* from 0, in the order of the threads' first records; -1 until then */
    atomic_bool main;  /* that of the process's first thread */

    /* The reader's; but its thread's while that is `discarding` and finds the flow LATEST. */
    atomic_bool discarding;
    struct iot_block *_Atomic head;
    size_t offset;
    uint64_t dropped_seen;
    uint64_t discarded;
    struct iot_anchor anchor; /* for the sink to keep between passes */
    uint64_t previous;        /* likewise */
    bool has_previous;
    struct iot_runs *runs; /* likewise; it frees this */

    struct iot_channel *channel;
    struct iot_queue *_Atomic next;
    atomic_bool retired;
};

struct iot_channel {
    _Atomic enum iot_flow flow;
    struct iot_queue *_Atomic first;
    struct iot_queue *last;
    atomic_int numbered;
    atomic_size_t blocks;
    atomic_size_t orphan_blocks;
    _Atomic uint64_t dropped; /* by threads that could not have a queue */
};

/* Where a channel's records go. */
struct iot_sink {
    void (*records)(struct iot_queue *queue, const char *data, size_t size);
    void (*gap)(struct iot_queue *queue, bool discarded, uint64_t events);
    /* Or NULL. The queue has been read for this pass, and with `last` for good. */
    void (*drained)(struct iot_queue *queue, bool last);
};

/* Room for `size` bytes, a multiple of 8, at the end of `*queue`, which is made when it is NULL.
 * NULL when there is none; the event is then counted as dropped. Keeps errno. */
void *iot_queue_reserve(struct iot_channel *channel, struct iot_queue **queue, size_t size);

/* Where the next record goes. */
IOT_INLINE void *iot_queue_end(const struct iot_queue *queue)
{
    return IOT_GET(queue->tail->end);
}

/* Whether `size` more bytes fit into the block, from `end` on. */
IOT_INLINE bool iot_block_fits(const struct iot_block *block, const char *end, size_t size)
{
    return size <= IOT_BLOCK_SIZE && end <= block->data + IOT_BLOCK_SIZE - size;
}

/* Asks for a cache line that is soon to be filled. It was last the reader's, and may be far away.
 * Asking past the block's end does no harm. */
IOT_INLINE void iot_block_prefetch(const char *end)
{
#ifdef __x86_64__
    __asm__("prefetchw 256(%0)" : : "r"(end));
#else
    __builtin_prefetch(end + 256, 1);
#endif
}

/* Hands the reader what has been put into a queue's tail up to `end`, which is so many events. */
IOT_INLINE void iot_block_commit(struct iot_block *tail, void *end, size_t events)
{
    tail->events += events;
    atomic_store_explicit(&tail->end, end, memory_order_release);
}

/* Gives the calling thread's queue some free blocks, so that its first bursts allocate nothing. */
void iot_queue_warm(struct iot_channel *channel, struct iot_queue **queue);

/* The thread is done with `*queue`, which may be NULL. It is freed once it has been read. */
void iot_queue_retire(struct iot_queue **queue);

/* Changes the flow. Once it has been DRAIN it stays so. */
void iot_channel_set_flow(struct iot_channel *channel, enum iot_flow flow);

/* For the background thread, when the flow is DRAIN: reads what is there, and returns its size. */
size_t iot_channel_drain(struct iot_channel *channel, const struct iot_sink *sink);

#endif
