/* Changing what a thread is busy with. */
#include "core/activity.h"

#include "core/heap.h"

struct iot_activity iot_retired = {.doing = IOT_IDLE};

void iot_activity_switch(struct iot_activity *activity, enum iot_doing doing, uint64_t time)
{
    enum iot_doing before = IOT_GET(activity->doing);
    if (doing == before)
        return;
    uint64_t since = IOT_GET(activity->since);
    time = iot_max(time, since);
    bool latched = before != IOT_IDLE && iot_latch_take(&activity->latch);
    if (latched)
        iot_spans_add(&activity->spans[before], iot_span_full(since, time));
    iot_activity_begin(activity, doing, time);
    if (latched)
        iot_latch_drop(&activity->latch);
}

void iot_activity_describe(const struct iot_activity *activity, struct iot_dump *dump)
{
    dump->number = IOT_GET(activity->number);
    dump->start = IOT_GET(activity->since);
    dump->last = dump->end = iot_max(dump->end, dump->start);
    dump->busy = dump->end - dump->start;
    dump->count = 1;
    dump->flags |= IOT_DUMP_NAMED;
}

void iot_activity_end_dump(struct iot_activity *activity, struct iot_dump *dump)
{
    iot_activity_describe(activity, dump);
    bool latched = iot_latch_take(&activity->latch);
    if (latched) {
        iot_spans_add(&activity->spans[IOT_WRITING], iot_span_full(dump->start, dump->end));
        iot_dumps_add(&activity->dumps, dump);
    }
    IOT_SET(activity->in_dump, false);
    IOT_SET(activity->doing, IOT_IDLE);
    IOT_SET(activity->since, dump->end);
    if (latched)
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
    iot_free(dumps->list);
    *dumps = (struct iot_dumps){0};
    iot_latch_drop(&iot_retired.latch);
}
