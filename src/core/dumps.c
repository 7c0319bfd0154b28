/* Adding dumps up, and keeping their list short. */
#include "core/dumps.h"

#include "core/heap.h"
#include "core/signals.h"
#include "core/warn.h"

static void add_common(struct iot_dump *sum, const struct iot_dump *more)
{
    /* The choice must not depend on the order, or a stream's dumps would differ in it. */
    sum->file = iot_max(sum->file, more->file);
    sum->start = iot_min(sum->start, more->start);
    sum->end = iot_max(sum->end, more->end);
    sum->last = iot_max(sum->last, more->last);
    sum->busy += more->busy;
    sum->bytes += more->bytes;
    sum->writes += more->writes;
    sum->names |= more->names;
    sum->flags |= more->flags;
}

static uint64_t time_open(const struct iot_dump *dump)
{
    return dump->held + iot_excess(dump->closed, dump->start);
}

void iot_dump_append(struct iot_dump *sum, const struct iot_dump *more)
{
    sum->held = sum->count && more->count ? time_open(sum) + time_open(more) : sum->held;
    add_common(sum, more);
    /* The time between two dumps is not that of an open file. */
    sum->closed = sum->count && more->count ? 0 : iot_max(sum->closed, more->closed);
    sum->slowest += more->slowest;
    iot_meeting_append(&sum->meeting, &more->meeting);
    sum->count += more->count;
    sum->failed = iot_min(sum->failed + more->failed, sum->count);
    sum->ranks = (uint32_t)iot_max(sum->ranks, more->ranks);
}

void iot_dump_join(struct iot_dump *sum, const struct iot_dump *more)
{
    add_common(sum, more);
    sum->closed = iot_max(sum->closed, more->closed);
    sum->held = iot_max(sum->held, more->held);
    if (more->slowest > sum->slowest ||
        (more->slowest == sum->slowest && more->slowest_rank < sum->slowest_rank)) {
        sum->slowest = more->slowest;
        sum->slowest_rank = more->slowest_rank;
    }
    sum->count = iot_max(sum->count, more->count);
    sum->failed = iot_max(sum->failed, more->failed);
    iot_meeting_join(&sum->meeting, sum->ranks, &more->meeting, more->ranks);
    sum->ranks += more->ranks;
}

/* The entry among the first `count` that `next` is to be added to, or NULL. Dumps of several files
 * take turns, so it need not be the last. */
static struct iot_dump *find_sum(const struct iot_dumps *dumps, size_t count,
                                 const struct iot_dump *next)
{
    unsigned blur = dumps->blur;
    while (blur && count) {
        struct iot_dump *sum = &dumps->list[--count];
        if (iot_dump_key(sum, blur) != iot_dump_key(next, blur) ||
            ((sum->flags ^ next->flags) & IOT_DUMP_NAMED && blur <= 64))
            break;
        if (iot_dump_file(sum, blur) == iot_dump_file(next, blur))
            return sum;
    }
    return NULL;
}

static bool absorb(const struct iot_dumps *dumps, size_t count, const struct iot_dump *next)
{
    struct iot_dump *last = find_sum(dumps, count, next);
    if (!last)
        return false;
    /* Threads that have one number share that dump. */
    if (last->source != next->source && last->latest == next->number)
        iot_dump_join(last, next);
    else
        iot_dump_append(last, next);
    last->latest = next->latest;
    last->source = next->source;
    return true;
}

/* Ranks that make the same dumps shorten their lists alike. */
static void shorten(struct iot_dumps *dumps)
{
    while (dumps->count == dumps->capacity) {
        dumps->blur++;
        size_t kept = 1;
        for (size_t i = 1; i < dumps->count; i++)
            if (!absorb(dumps, kept, &dumps->list[i]))
                dumps->list[kept++] = dumps->list[i];
        dumps->count = kept;
    }
}

IOT_COLD static bool make_room(struct iot_dumps *dumps)
{
    if (dumps->capacity < IOT_DUMP_CAP) {
        size_t capacity = dumps->capacity ? 2 * dumps->capacity : 8;
        sigset_t previous;
        iot_signals_hold(&previous);
        struct iot_dump *list = iot_grow(dumps->list, capacity * sizeof *list);
        if (list) {
            dumps->list = list;
            dumps->capacity = capacity;
        }
        pthread_sigmask(SIG_SETMASK, &previous, NULL);
        if (list)
            return true;
    }
    if (dumps->capacity)
        shorten(dumps);
    else
        iot_warn_memory("some dumps are not counted");
    return dumps->capacity;
}

void iot_dumps_add(struct iot_dumps *dumps, struct iot_dump *dump)
{
    dump->latest = dump->count > 1 ? dump->latest : dump->number;
    if (absorb(dumps, dumps->count, dump))
        return;
    if (dumps->count < dumps->capacity || make_room(dumps))
        dumps->list[dumps->count++] = *dump;
}
