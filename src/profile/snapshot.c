/* A sorted copy of the totals, which can be used without the lock. */

#include <iotimes.h>

#include "core/heap.h"
#include "core/sort.h"
#include "core/text.h"
#include "core/warn.h"
#include "profile/totals.h"

/* IOTIMES_ALL_THREADS, as an unsigned number, comes last. */
static int compare_totals(const void *left, const void *right)
{
    const struct iot_total *one = left;
    const struct iot_total *other = right;
    int order = iot_compare((unsigned)one->thread, (unsigned)other->thread);
    if (!order)
        order = iot_name_order(one->name, other->name);
    return order ? order : iot_compare(one->cell, other->cell);
}

static void copy_total(const struct iot_total *total, void *data)
{
    struct iot_total copy = *total;
    if (copy.thread != IOTIMES_ALL_THREADS)
        iot_text_add(data, &copy, sizeof copy);
    copy.thread = IOTIMES_ALL_THREADS;
    iot_text_add(data, &copy, sizeof copy);
}

bool iot_snapshot_take(struct iot_snapshot *snapshot)
{
    return iot_snapshot_take_at(snapshot, iot_moment());
}

bool iot_snapshot_take_at(struct iot_snapshot *snapshot, struct iot_moment moment)
{
    *snapshot = (struct iot_snapshot){.moment = moment};
    struct iot_text copies = {0};
    iot_lock();
    iot_totals_each(snapshot->moment, copy_total, &copies);
    iot_unlock();
    if (copies.failed) {
        iot_text_free(&copies);
        iot_warn_memory("this rank's totals cannot be read");
        return false;
    }
    struct iot_total *totals = (struct iot_total *)copies.data;
    size_t count = copies.length / sizeof *totals;
    if (count == 0)
        return true;
    iot_sort(totals, count, sizeof *totals, compare_totals);

    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (kept && compare_totals(&totals[kept - 1], &totals[i]) == 0) {
            iot_figures_add(&totals[kept - 1].figures, totals[i].figures);
            continue;
        }
        snapshot->sum_count += totals[i].thread == IOTIMES_ALL_THREADS;
        totals[kept++] = totals[i];
    }
    snapshot->totals = totals;
    snapshot->count = kept;
    snapshot->sums = totals + kept - snapshot->sum_count;
    return true;
}

void iot_snapshot_free(struct iot_snapshot *snapshot)
{
    iot_free(snapshot->totals);
    *snapshot = (struct iot_snapshot){0};
}

struct iot_figures iot_snapshot_find(const struct iot_snapshot *snapshot, enum iot_kind kind,
                                     const char *name, unsigned cell)
{
    for (size_t i = 0; i < snapshot->sum_count; i++) {
        const struct iot_total *total = &snapshot->sums[i];
        if (total->name->kind == kind && total->cell == cell &&
            strcmp(total->name->text, name) == 0)
            return total->figures;
    }
    return (struct iot_figures){0};
}
