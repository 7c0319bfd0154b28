/* Adding to a list of spans, shortening it, and uniting two. */
#include "core/spans.h"

#include "core/heap.h"
#include "core/signals.h"
#include "core/warn.h"

static void shorten(struct iot_spans *spans)
{
    while (spans->count > spans->capacity / 4 * 3) {
        spans->slack = 2 * spans->slack + 1;
        size_t kept = 1;
        for (size_t i = 1; i < spans->count; i++)
            if (!iot_span_absorb(&spans->list[kept - 1], spans->list[i], spans->slack))
                spans->list[kept++] = spans->list[i];
        spans->count = kept;
    }
}

IOT_COLD static bool make_room(struct iot_spans *spans)
{
    if (spans->capacity < IOT_SPAN_CAP) {
        size_t capacity = spans->capacity ? 2 * spans->capacity : 16;
        sigset_t previous;
        iot_signals_hold(&previous);
        struct iot_span *list = iot_grow(spans->list, capacity * sizeof *list);
        if (list) {
            spans->list = list;
            spans->capacity = capacity;
        }
        pthread_sigmask(SIG_SETMASK, &previous, NULL);
        if (list)
            return true;
    }
    if (!spans->capacity)
        iot_warn_memory("some output time is missing");
    shorten(spans);
    return spans->capacity;
}

void iot_spans_add(struct iot_spans *spans, struct iot_span span)
{
    if (!span.busy_at_most ||
        (spans->count && iot_span_absorb(&spans->list[spans->count - 1], span, spans->slack)))
        return;
    if (spans->count < spans->capacity || make_room(spans))
        spans->list[spans->count++] = span;
}

/* How much of `busy` lies before `time`. Cuts are differences of this, so they lose nothing. */
static uint64_t busy_before(struct iot_span span, uint64_t busy, uint64_t time)
{
    if (time == span.end)
        return busy;
    if (busy == span.end - span.start)
        return time - span.start;
    return iot_min(busy, (uint64_t)((double)busy * (double)(time - span.start) /
                                    (double)(span.end - span.start)));
}

static uint64_t busy_between(struct iot_span span, uint64_t busy, uint64_t start, uint64_t end)
{
    return busy_before(span, busy, end) - busy_before(span, busy, start);
}

struct iot_span iot_span_cut(struct iot_span span, uint64_t start, uint64_t end)
{
    start = iot_max(start, span.start);
    end = iot_min(end, span.end);
    if (start >= end)
        return (struct iot_span){start, start, 0, 0};
    uint64_t busy = iot_min(busy_between(span, span.busy, start, end), end - start);
    return (struct iot_span){start, end, busy,
                             iot_max(busy_between(span, span.busy_at_most, start, end), busy)};
}

/* A place in a list, and the busy time of its span that has met none of the other list's yet. */
struct cursor {
    const struct iot_spans *spans;
    size_t at;
    uint64_t unmatched;
};

/* The list's next span, and the first time after `time` at which one begins or ends. */
static struct iot_span advance(struct cursor *cursor, uint64_t time, uint64_t *edge)
{
    const struct iot_spans *spans = cursor->spans;
    while (cursor->at < spans->count && spans->list[cursor->at].end <= time)
        cursor->at++;
    struct iot_span span =
        cursor->at < spans->count ? spans->list[cursor->at] : iot_span_full(UINT64_MAX, UINT64_MAX);
    if (span.start >= time)
        cursor->unmatched = span.start == time ? span.busy : 0;
    *edge = iot_min(*edge, span.start > time ? span.start : span.end);
    return span;
}

/* Busy times are taken to coincide wherever their spans let them. That is more than an even spread
 * gives, and the difference, `owed`, comes off the next pieces that have idle time. */
static struct iot_span unite_piece(struct iot_span one, struct iot_span two, uint64_t matched,
                                   uint64_t *owed)
{
    struct iot_span piece = one.busy_at_most ? one : two;
    uint64_t length = piece.end - piece.start;
    uint64_t less = iot_min(one.busy, two.busy);
    uint64_t more = iot_max(one.busy, two.busy);
    *owed = iot_excess(*owed + matched, less);
    uint64_t paid = more < length ? iot_min(*owed, more - less) : 0;
    *owed -= paid;
    piece.busy = more - paid;
    piece.busy_at_most =
        iot_min(one.busy_at_most + two.busy_at_most - (less == length ? length : 0), 2 * length);
    return piece;
}

void iot_spans_unite(struct iot_spans *spans, const struct iot_spans *other)
{
    if (!other->count || !spans->count || spans->list[spans->count - 1].end <= other->list->start) {
        for (size_t i = 0; i < other->count; i++)
            iot_spans_add(spans, other->list[i]);
        return;
    }
    struct iot_spans both = {0};
    struct cursor first = {spans, 0, 0};
    struct cursor second = {other, 0, 0};
    for (uint64_t time = 0, edge = 0, owed = 0; time != UINT64_MAX; time = edge) {
        edge = UINT64_MAX;
        struct iot_span one = advance(&first, time, &edge);
        struct iot_span two = advance(&second, time, &edge);
        uint64_t matched = iot_min(iot_min(first.unmatched, second.unmatched), edge - time);
        first.unmatched -= matched;
        second.unmatched -= matched;
        iot_spans_add(&both, unite_piece(iot_span_cut(one, time, edge),
                                         iot_span_cut(two, time, edge), matched, &owed));
    }
    iot_spans_free(spans);
    *spans = both;
}

/* The place of the first span that ends after `start`. */
static size_t search(const struct iot_spans *spans, uint64_t start)
{
    size_t low = 0;
    for (size_t high = spans->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (spans->list[middle].end <= start)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint64_t iot_spans_touching(const struct iot_spans *spans, uint64_t start, uint64_t end)
{
    uint64_t busy = 0;
    for (size_t i = search(spans, start); i < spans->count && spans->list[i].start < end; i++)
        busy += iot_min(spans->list[i].busy,
                        iot_min(end, spans->list[i].end) - iot_max(start, spans->list[i].start));
    return busy;
}

uint64_t iot_spans_within(const struct iot_spans *spans, uint64_t start, uint64_t end)
{
    uint64_t busy = 0;
    for (size_t i = search(spans, start); i < spans->count && spans->list[i].start < end; i++)
        busy += iot_span_cut(spans->list[i], start, end).busy;
    return busy;
}

uint64_t iot_spans_at_most(const struct iot_spans *spans)
{
    uint64_t total = 0;
    for (size_t i = 0; i < spans->count;) {
        struct iot_span run = spans->list[i];
        while (++i < spans->count && spans->list[i].start == run.end) {
            run.end = spans->list[i].end;
            run.busy_at_most += spans->list[i].busy_at_most;
        }
        total += iot_min(run.busy_at_most, run.end - run.start);
    }
    return total;
}

void iot_spans_free(struct iot_spans *spans)
{
    iot_free(spans->list);
    *spans = (struct iot_spans){0};
}
