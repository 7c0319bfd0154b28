/* A cell: the running totals of one phase of one name on one thread. Its thread writes it without a
 * lock, and any thread may read it. */
#ifndef IOT_CELL_H
#define IOT_CELL_H

#include "core/base.h"

/* IOT_ADD() and its opposite for a word of a cell. On x86-64 one instruction does it, where gcc
 * would make three of an atomic load and store; these sums are a quarter of a call. */
#ifdef __x86_64__
IOT_INLINE void iot_raise(_Atomic uint64_t *word, uint64_t amount)
{
    __asm__("addq %1, %0" : "+m"(*(uint64_t *)word) : "er"(amount));
}

IOT_INLINE void iot_lower(_Atomic uint64_t *word, uint64_t amount)
{
    __asm__("subq %1, %0" : "+m"(*(uint64_t *)word) : "er"(amount));
}
#else
#define iot_raise(word, amount) IOT_ADD(*(word), amount)
#define iot_lower(word, amount) IOT_ADD(*(word), 0 - (amount))
#endif

/* A stopwatch in one word, so that a reader can never see half an update. It holds twice its ticks;
 * while it runs, twice (its ticks less the time of the start), plus 1. */
typedef _Atomic uint64_t iot_watch;

IOT_INLINE void iot_watch_start(iot_watch *watch, uint64_t now)
{
    iot_lower(watch, 2 * now - 1);
}

IOT_INLINE void iot_watch_stop(iot_watch *watch, uint64_t now)
{
    iot_raise(watch, 2 * now - 1);
}

IOT_INLINE void iot_watch_add(iot_watch *watch, uint64_t ticks)
{
    iot_raise(watch, 2 * ticks);
}

IOT_INLINE bool iot_watch_runs(const iot_watch *watch)
{
    return IOT_GET(*watch) & 1;
}

IOT_INLINE uint64_t iot_watch_read(const iot_watch *watch, uint64_t now)
{
    uint64_t word = IOT_GET(*watch);
    if (word & 1)
        word += 2 * now - 1;
    /* Another thread may have started the watch just after `now` was read. */
    return (int64_t)word < 0 ? 0 : word / 2;
}

struct iot_figures {
    uint64_t calls;
    uint64_t time;
    uint64_t extra;  /* a region's self time, or an output phase's lead */
    uint64_t amount; /* bytes, or a count */
};

struct iot_cell {
    _Atomic uint64_t calls;
    iot_watch time;
    iot_watch extra;
    _Atomic uint64_t amount;
    /* A reset notes the figures here, under the lock, and so never races with the cell's thread. */
    struct iot_figures at_reset;
};

IOT_INLINE struct iot_figures iot_cell_since_start(const struct iot_cell *cell, uint64_t now)
{
    return (struct iot_figures){IOT_GET(cell->calls), iot_watch_read(&cell->time, now),
                                iot_watch_read(&cell->extra, now), IOT_GET(cell->amount)};
}

/* The figures since the last reset, with times in ticks. Needs the lock. */
IOT_INLINE struct iot_figures iot_cell_read(const struct iot_cell *cell, uint64_t now)
{
    struct iot_figures all = iot_cell_since_start(cell, now);
    const struct iot_figures *base = &cell->at_reset;
    return (struct iot_figures){
        iot_excess(all.calls, base->calls), iot_excess(all.time, base->time),
        iot_excess(all.extra, base->extra), iot_excess(all.amount, base->amount)};
}

IOT_INLINE void iot_figures_add(struct iot_figures *sum, struct iot_figures more)
{
    sum->calls += more.calls;
    sum->time += more.time;
    sum->extra += more.extra;
    sum->amount += more.amount;
}

#endif
