/* When a thread was busy with output or with reading, and the dumps that it named through the API.
 * Times are UNIX nanoseconds. The thread changes this, and others read it, under its latch. */
#ifndef IOT_ACTIVITY_H
#define IOT_ACTIVITY_H

#include "core/dumps.h"
#include "core/latch.h"
#include "core/spans.h"

enum iot_doing { IOT_WRITING, IOT_READING, IOT_IDLE };

struct iot_activity {
    iot_latch latch;
    _Atomic enum iot_doing doing;
    _Atomic uint64_t since;
    struct iot_spans spans[IOT_IDLE];
    struct iot_dumps dumps;
    atomic_bool in_dump;
    _Atomic uint64_t number;
    _Atomic uint64_t file; /* see iot_dump; 0 outside dumps too */
    _Atomic uint64_t dump_start;
    _Atomic uint64_t dump_reading; /* the time of the reads in it that have ended */
};

/* Does nothing if the thread is doing that already. */
void iot_activity_switch(struct iot_activity *activity, enum iot_doing doing, uint64_t time);

/* The same for an idle thread. A reader looks at `doing` first, so a beginning needs no latch. */
IOT_INLINE void iot_activity_begin(struct iot_activity *activity, enum iot_doing doing,
                                   uint64_t time)
{
    IOT_SET(activity->since, iot_max(time, IOT_GET(activity->since)));
    atomic_store_explicit(&activity->doing, doing, memory_order_release);
}

/* The same for one that is `doing` that, and becomes idle. Nor does a span that only grows need it.
 */
IOT_INLINE void iot_activity_end(struct iot_activity *activity, enum iot_doing doing, uint64_t time)
{
    struct iot_spans *spans = &activity->spans[doing];
    uint64_t since = IOT_GET(activity->since);
    if (IOT_LIKELY(time >= since && spans->count &&
                   iot_span_absorb(&spans->list[spans->count - 1], iot_span_full(since, time),
                                   spans->slack)))
        iot_activity_begin(activity, IOT_IDLE, time);
    else
        iot_activity_switch(activity, IOT_IDLE, time);
}

/* An idle thread begins to write a dump. */
IOT_INLINE void iot_activity_begin_dump(struct iot_activity *activity, uint64_t number,
                                        uint64_t time)
{
    IOT_SET(activity->number, number);
    iot_activity_switch(activity, IOT_WRITING, time);
    IOT_SET(activity->dump_start, IOT_GET(activity->since));
    IOT_SET(activity->dump_reading, 0);
    atomic_store_explicit(&activity->in_dump, true, memory_order_release);
}

/* The open dump's time up to then, less its reads. */
uint64_t iot_activity_dump_time(const struct iot_activity *activity, uint64_t time);

/* Completes the entry of the open dump, which has its end, bytes, names, failure and flags. */
void iot_activity_describe(const struct iot_activity *activity, struct iot_dump *dump);

/* Ends the open dump with such an entry, and leaves the thread idle. */
void iot_activity_end_dump(struct iot_activity *activity, struct iot_dump *dump);

/* What the threads that have ended did. Each thread's dumps have a `source` of their own. A reader
 * takes its latch before any thread's. */
extern IOT_HIDDEN struct iot_activity iot_retired;

/* Moves an idle activity there, so that memory does not grow with the number of threads. */
void iot_activity_retire(struct iot_activity *activity);

#endif
