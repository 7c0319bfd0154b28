/* The calls through which a program reads its own totals. */
#include <errno.h>

#include <iotimes.h>

#include "core/warn.h"
#include "profile/steps.h"
#include "profile/totals.h"

struct query {
    enum iot_kind kind;
    const char *name;
    size_t length;
    const char *phase;
    struct iot_figures sum;
};

static double seconds(uint64_t ns)
{
    return (double)ns / (double)IOT_NS_PER_S;
}

static bool is_named(const struct iot_name *name, const char *text, size_t length)
{
    return strncmp(name->text, text, length) == 0 && name->text[length] == '\0';
}

static void add_match(const struct iot_total *total, void *data)
{
    struct query *query = data;
    if (iot_kind_shown(total->name->kind, total->cell) == query->kind &&
        (!query->name || is_named(total->name, query->name, query->length)) &&
        (!query->phase || strcmp(iot_name_phase(total->name, total->cell), query->phase) == 0))
        iot_figures_add(&query->sum, total->figures);
}

struct iot_figures iot_totals_sum(const char *kind, const char *name, const char *phase)
{
    int saved = errno;
    struct query query = {iot_kind_find(kind), name, name ? iot_name_measure(name) : 0, phase, {0}};
    struct iot_moment moment = iot_moment();
    iot_lock();
    iot_totals_each(moment, add_match, &query);
    iot_unlock();
    errno = saved;
    return query.sum;
}

double iotimes_total_seconds(const char *kind, const char *name, const char *phase)
{
    return seconds(iot_totals_sum(kind, name, phase).time);
}

uint64_t iotimes_total_calls(const char *kind, const char *name, const char *phase)
{
    return iot_totals_sum(kind, name, phase).calls;
}

double iotimes_region_seconds(const char *name)
{
    if (!name)
        iot_name_missing(__func__);
    return name ? iotimes_total_seconds("region", name, NULL) : 0;
}

uint64_t iotimes_region_calls(const char *name)
{
    if (!name)
        iot_name_missing(__func__);
    return name ? iotimes_total_calls("region", name, NULL) : 0;
}

static bool find_step(const struct iot_step_history *history, uint64_t number, uint64_t *ticks)
{
    uint64_t count = history ? atomic_load(&history->count) : 0;
    for (uint64_t age = 1; age <= count && age <= IOT_STEP_HISTORY; age++) {
        size_t place = (count - age) % IOT_STEP_HISTORY;
        if (IOT_GET(history->steps[place].number) == number) {
            *ticks = IOT_GET(history->steps[place].ticks);
            return true;
        }
    }
    return false;
}

double iotimes_step_seconds(uint64_t step)
{
    uint64_t ticks = 0;
    iot_lock();
    const struct iot_thread *thread = iot_threads();
    while (thread && !find_step(thread->history, step, &ticks))
        thread = thread->next;
    iot_unlock();
    return thread ? seconds(iot_clock_ns(ticks, iot_clock_rate())) : 0;
}

uint64_t iotimes_step_counted(const char *name)
{
    if (!name) {
        iot_name_missing(__func__);
        return 0;
    }
    size_t length = iot_name_measure(name);
    uint64_t sum = 0;
    iot_lock();
    for (const struct iot_thread *thread = iot_threads(); thread; thread = thread->next)
        for (const struct iot_row *row = thread->first_row; row; row = row->next)
            if (row->name->kind == IOT_KIND_COUNT && is_named(row->name, name, length))
                sum += IOT_GET(row->latest);
    iot_unlock();
    return sum;
}

static struct iotimes_stat publish(const struct iot_total *total)
{
    enum iot_kind kind = iot_kind_shown(total->name->kind, total->cell);
    bool counts = iot_kinds[kind].flags & IOT_KIND_COUNTS;
    return (struct iotimes_stat){
        .size = sizeof(struct iotimes_stat),
        .kind = iot_kinds[kind].label,
        .name = total->name->text,
        .phase = iot_name_phase(total->name, total->cell),
        .thread = total->thread,
        .calls = total->figures.calls,
        .bytes = counts ? 0 : total->figures.amount,
        .count = counts ? total->figures.amount : 0,
        .seconds = seconds(total->figures.time),
        .self_seconds = kind == IOT_KIND_REGION ? seconds(total->figures.extra) : 0,
    };
}

int iotimes_visit(iotimes_visitor *visitor, void *data)
{
    if (!visitor) {
        IOT_WARN_ONCE("iotimes_visit was given NULL for a visitor");
        return -1;
    }
    int saved = errno;
    struct iot_snapshot snapshot;
    int result = iot_snapshot_take(&snapshot) ? 0 : -1;
    for (size_t i = 0; i < snapshot.count && result == 0; i++) {
        struct iotimes_stat stat = publish(&snapshot.totals[i]);
        result = visitor(&stat, data);
    }
    iot_snapshot_free(&snapshot);
    errno = saved;
    return result;
}
