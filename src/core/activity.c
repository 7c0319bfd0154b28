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
    if (before == IOT_READING)
        IOT_ADD(activity->dump_reading, time - since);
    iot_activity_begin(activity, doing, time);
    if (latched)
        iot_latch_drop(&activity->latch);
}

uint64_t iot_activity_dump_time(const struct iot_activity *activity, uint64_t time)
{
    uint64_t end = IOT_GET(activity->doing) == IOT_READING ? IOT_GET(activity->since) : time;
    return iot_excess(end, IOT_GET(activity->dump_start) + IOT_GET(activity->dump_reading));
}

void iot_activity_describe(const struct iot_activity *activity, struct iot_dump *dump)
{
    dump->number = IOT_GET(activity->number);
    dump->file = IOT_GET(activity->file);
    dump->names |= dump->file ? UINT64_C(1) << dump->file % 61 : 0;
    dump->start = IOT_GET(activity->dump_start);
    dump->last = dump->end = iot_max(dump->end, IOT_GET(activity->since));
    dump->busy = iot_activity_dump_time(activity, dump->end);
    dump->count = 1;
    dump->flags |= IOT_DUMP_NAMED;
}

void iot_activity_end_dump(struct iot_activity *activity, struct iot_dump *dump)
{
    iot_activity_describe(activity, dump);
    bool latched = iot_latch_take(&activity->latch);
    if (latched) {
        iot_spans_add(&activity->spans[IOT_GET(activity->doing)],
                      iot_span_full(IOT_GET(activity->since), dump->end));
        iot_dumps_add(&activity->dumps, dump);
    }
    IOT_SET(activity->in_dump, false);
    IOT_SET(activity->file, 0);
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
