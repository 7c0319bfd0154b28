/* Changing what a thread is busy with. */
#include "core/activity.h"

#include <stdlib.h>

struct iot_activity iot_retired = {.doing = IOT_IDLE};

void iot_activity_switch(struct iot_activity *activity, enum iot_doing doing, uint64_t time)
{
    enum iot_doing before = IOT_GET(activity->doing);
    if (doing == before)
        return;
    uint64_t since = IOT_GET(activity->since);
    time = iot_max(time, since);
    /* A reader looks at `doing` first, so a beginning needs no latch. */
    bool latched = before != IOT_IDLE && iot_latch_take(&activity->latch);
    if (latched)
        iot_spans_add(&activity->spans[before], iot_span_full(since, time));
    IOT_SET(activity->since, time);
    atomic_store_explicit(&activity->doing, doing, memory_order_release);
    if (latched)
        iot_latch_drop(&activity->latch);
}

void iot_activity_begin_dump(struct iot_activity *activity, uint64_t number, uint64_t time)
{
    if (!iot_latch_take(&activity->latch))
        return;
    activity->open =
        (struct iot_dump){.number = number, .start = time, .count = 1, .flags = IOT_DUMP_NAMED};
    iot_latch_drop(&activity->latch);
}

struct iot_dump iot_activity_dump(const struct iot_activity *activity, struct iot_dump outcome)
{
    outcome.number = activity->open.number;
    outcome.start = activity->open.start;
    outcome.last = outcome.end = iot_max(outcome.end, outcome.start);
    outcome.busy = outcome.end - outcome.start;
    outcome.count = activity->open.count;
    outcome.flags |= activity->open.flags;
    return outcome;
}

void iot_activity_end_dump(struct iot_activity *activity, struct iot_dump outcome)
{
    if (!activity->open.count || !iot_latch_take(&activity->latch))
        return;
    outcome = iot_activity_dump(activity, outcome);
    iot_dumps_add(&activity->dumps, &outcome);
    activity->open.count = 0;
    iot_latch_drop(&activity->latch);
}

void iot_activity_retire(struct iot_activity *activity)
{
    static uint32_t sources;
    if (!iot_latch_take(&iot_retired.latch))
        return;
    for (size_t doing = 0; doing < IOT_IDLE; doing++) {
        iot_spans_unite(&iot_retired.spans[doing], &activity->spans[doing]);
        iot_spans_free(&activity->spans[doing]);
    }
    struct iot_dumps *dumps = &activity->dumps;
    iot_retired.dumps.blur = (uint16_t)iot_max(iot_retired.dumps.blur, dumps->blur);
    sources++;
    for (size_t i = 0; i < dumps->count; i++) {
        dumps->list[i].source = sources;
        iot_dumps_add(&iot_retired.dumps, &dumps->list[i]);
    }
    free(dumps->list);
    *dumps = (struct iot_dumps){0};
    iot_latch_drop(&iot_retired.latch);
}
