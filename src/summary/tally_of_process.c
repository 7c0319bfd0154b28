/* Collects this process's tally. */
#include "summary/folding.h"
#include "summary/position.h"
#include "trace/naming.h"

/* A job that hangs or dies in a write has not written it. */
static uint64_t bytes_under_way(const struct iot_name *name)
{
    uint64_t bytes = 0;
    for (const struct iot_thread *thread = iot_threads(); thread; thread = thread->next) {
        uint64_t own = iot_output_bytes_under_way(&thread->output);
        bytes += own && atomic_load(&thread->output.subject)->name == name ? own : 0;
    }
    return bytes;
}

/* Of a name's phases only `setup` has recorded its lead. Each of the next begins where one ends. */
void iot_summary_of_rank(struct iot_text *out, const struct iot_snapshot *snapshot, int rank)
{
    uint64_t lead = 0;
    for (size_t i = 0; i < snapshot->sum_count; i++) {
        const struct iot_total *total = &snapshot->sums[i];
        struct iot_figures figures = total->figures;
        if (iot_kinds[total->name->kind].flags & IOT_KIND_OUTPUT && total->cell <= IOT_OTHER) {
            figures.extra += i && total[-1].name == total->name ? lead : 0;
            lead = figures.extra + figures.time;
            if (total->cell == IOT_FLUSH)
                figures.amount = iot_excess(figures.amount, bytes_under_way(total->name));
        }
        struct iot_entry entry = iot_entry_of_rank(total->cell, figures, rank);
        if (total->name->kind == IOT_KIND_DATASET)
            entry.kept = iot_naming_kept(total->name);
        iot_summary_put(out, entry, total->name);
    }
}

static void find_position(struct iot_position *position, const struct iot_job *job,
                          int64_t clock_offset)
{
    struct iot_dial dial = {0};
    iot_position_find(position);
    uint64_t *times[] = {&position->since, &position->mpi_since};
    for (size_t i = 0; i < IOT_COUNT(times); i++)
        *times[i] = *times[i] ? iot_dial_read(&dial, *times[i]) - (uint64_t)clock_offset : 0;
    position->since = iot_max(position->since, job->facts.start);
}

void iot_tally_of_process(struct iot_tally *tally, const struct iot_snapshot *snapshot, int rank,
                          int64_t clock_offset)
{
    iot_text_add(&tally->ranks, &(struct iot_rank){(uint64_t)rank, .flags = IOT_RANK_RECORDED},
                 sizeof(struct iot_rank));
    tally->ranks.failed |= !snapshot->count;
    if (tally->ranks.failed)
        return;
    iot_job_of_rank(&tally->job, snapshot->moment, rank, clock_offset);
    iot_tally_measure(tally);
    struct iot_rank *own = iot_tally_ranks(tally);
    own->times[IOT_RUN_TOTAL] = iot_snapshot_find(snapshot, IOT_KIND_RUN, "", IOT_RUN_TOTAL).time;
    own->steps = iot_snapshot_find(snapshot, IOT_KIND_STEP, "step", 0).calls;
    find_position(&own->position, &tally->job, clock_offset);

    struct iot_snapshot rest = *snapshot;
    for (; rest.sum_count && rest.sums->name->kind == IOT_KIND_RUN; rest.sum_count--)
        rest.sums++;
    iot_summary_of_rank(&tally->summary, &rest, rank);
    iot_folding_of_rank(&tally->summary);
}
