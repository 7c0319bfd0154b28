/* When something was busy, as a list of bounded length. A full list merges the neighbours that have
 * least idle or least busy time, and keeps how much of each span was busy. Times are nanoseconds.
 */
#ifndef IOT_SPANS_H
#define IOT_SPANS_H

#include "core/base.h"

enum { IOT_SPAN_CAP = 2048 };

struct iot_span {
    uint64_t start;
    uint64_t end;
    /* These differ where spans with idle time in them were united: their busy times may have
     * coincided, or not. What the second has beyond the span's length lies in adjoining spans. */
    uint64_t busy;
    uint64_t busy_at_most;
};

/* Starts as {0}. */
struct iot_spans {
    struct iot_span *list;
    size_t count;
    size_t capacity;
    uint64_t slack; /* how much a span may hold of the lesser of idle and busy time */
};

IOT_INLINE struct iot_span iot_span_full(uint64_t start, uint64_t end)
{
    return (struct iot_span){start, end, end - start, end - start};
}

/* Merges the next span into the last, if the list would. What a span leaves open is the lesser of
 * its busy and its idle time. A reader that uses iot_span_read() may look on. */
IOT_INLINE bool iot_span_absorb(struct iot_span *last, struct iot_span next, uint64_t slack)
{
    if (next.end - last->start - last->busy - next.busy > slack &&
        last->busy_at_most + next.busy_at_most > slack)
        return false;
    __atomic_store_n(&last->end, next.end, __ATOMIC_RELAXED);
    __atomic_store_n(&last->busy_at_most, last->busy_at_most + next.busy_at_most, __ATOMIC_RELEASE);
    __atomic_store_n(&last->busy, last->busy + next.busy, __ATOMIC_RELEASE);
    return true;
}

IOT_INLINE struct iot_span iot_span_read(const struct iot_span *span)
{
    struct iot_span copy = {span->start, .busy = __atomic_load_n(&span->busy, __ATOMIC_ACQUIRE)};
    copy.busy_at_most = __atomic_load_n(&span->busy_at_most, __ATOMIC_ACQUIRE);
    copy.end = __atomic_load_n(&span->end, __ATOMIC_RELAXED);
    return copy;
}

/* Adds a span that begins no earlier than the last one ends. Keeps errno. */
void iot_spans_add(struct iot_spans *spans, struct iot_span span);

/* Makes `spans` the time in which it or `other` was busy. */
void iot_spans_unite(struct iot_spans *spans, const struct iot_spans *other);

/* The part of a span that lies between two times, if its busy time is spread evenly. */
struct iot_span iot_span_cut(struct iot_span span, uint64_t start, uint64_t end);

/* The busy time of those parts. */
uint64_t iot_spans_within(const struct iot_spans *spans, uint64_t start, uint64_t end);

/* The most busy time that can lie between two times, however it is spread. */
uint64_t iot_spans_touching(const struct iot_spans *spans, uint64_t start, uint64_t end);

IOT_INLINE uint64_t iot_spans_sum(const struct iot_spans *spans)
{
    return iot_spans_within(spans, 0, UINT64_MAX);
}

/* The busy time if as little as possible coincided. */
uint64_t iot_spans_at_most(const struct iot_spans *spans);

void iot_spans_free(struct iot_spans *spans);

#endif
