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
    struct iot_dump open; /* its count is 0 when there is none */
};

/* Does nothing if the thread is doing that already. */
void iot_activity_switch(struct iot_activity *activity, enum iot_doing doing, uint64_t time);

void iot_activity_begin_dump(struct iot_activity *activity, uint64_t number, uint64_t time);

/* Ends the open dump, if any. `outcome` has its end, bytes, names, failure and further flags. */
void iot_activity_end_dump(struct iot_activity *activity, struct iot_dump outcome);

/* The open dump with that outcome. Needs the latch. */
struct iot_dump iot_activity_dump(const struct iot_activity *activity, struct iot_dump outcome);

/* What the threads that have ended did. Each thread's dumps have a `source` of their own. A reader
 * takes its latch before any thread's. */
extern IOT_HIDDEN struct iot_activity iot_retired;

/* Moves an idle activity there, so that memory does not grow with the number of threads. */
void iot_activity_retire(struct iot_activity *activity);

#endif
