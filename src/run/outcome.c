/* From this rank's totals to the run's summary, and the figures of run.json. */
#include "run/outcome.h"

#include "core/settings.h"
#include "core/worker.h"
#include "run/manifest.h"
#include "run/writer.h"
#include "summary/folding.h"
#include "summary/summary_csv.h"

/* A rank's totals of the kind `run` are wall-clock times, where its threads' would add up. */
static void summarise_rank(struct iot_text *out, struct iot_snapshot snapshot,
                           const struct iot_job *own, int rank)
{
    struct iot_job copy = {0};
    struct iot_text packed = {0};
    iot_job_pack(&packed, own);
    iot_job_add_packed(&copy, &packed);
    iot_text_free(&packed);
    struct iot_job_figures figures = iot_streams_find(&copy);
    iot_job_free(&copy);

    const struct iot_figures rows[IOT_RUN_PHASES] = {
        [IOT_RUN_TOTAL] = iot_snapshot_find(&snapshot, IOT_KIND_RUN, "", IOT_RUN_TOTAL),
        [IOT_RUN_OUTPUT] = {figures.dumps + figures.unfinished_dumps, .time = figures.output_time},
        [IOT_RUN_READ] = {.time = figures.read_time},
        [IOT_RUN_BACKGROUND] = {.time = figures.background_time}};
    for (unsigned cell = 0; cell < IOT_RUN_PHASES; cell++)
        if (rows[cell].calls || rows[cell].time)
            iot_summary_put(out, iot_entry_of_rank(cell, rows[cell], rank),
                            iot_name_of_kind(IOT_KIND_RUN));
    for (; snapshot.sum_count && snapshot.sums->name->kind == IOT_KIND_RUN; snapshot.sum_count--)
        snapshot.sums++;
    iot_summary_of_rank(out, &snapshot, rank);
    iot_folding_of_rank(out);
}

/* A dump that failed on some ranks only still has the others' bytes in the totals. */
static void add_bytes(struct iot_job_figures *figures, const struct iot_text *summary)
{
    size_t offset = 0;
    for (const struct iot_entry *entry = NULL; (entry = iot_summary_next(summary, &offset));) {
        if (iot_kinds[entry->kind].flags & IOT_KIND_OUTPUT) {
            figures->bytes += entry->cell == IOT_FLUSH ? entry->amount : 0;
            figures->read_bytes += entry->cell == IOT_READ ? entry->amount : 0;
        }
    }
    figures->bytes = iot_excess(figures->bytes, figures->failed_bytes);
}

static uint64_t count_calls(const struct iot_snapshot *snapshot)
{
    uint64_t calls = 0;
    for (size_t i = 0; i < snapshot->sum_count; i++) {
        const struct iot_name *name = snapshot->sums[i].name;
        if (snapshot->sums[i].cell >= IOT_PHASES)
            continue;
        bool once = iot_kinds[name->kind].flags & IOT_KIND_OUTPUT || name->kind == IOT_KIND_COUNT;
        bool twice = name->kind >= IOT_KIND_STEP ||
                     (name->kind == IOT_KIND_MPI && strcmp(name->text, "total") == 0);
        calls += snapshot->sums[i].figures.calls * (once ? 1 : twice ? 2 : 0);
    }
    return calls;
}

/* A call costs somewhat less than one clock_gettime, so that is timed, here and now. */
static uint64_t estimate_cost(uint64_t calls)
{
    enum { READS = 64, TRIES = 3 };
    uint64_t quickest = UINT64_MAX;
    for (int attempt = 0; attempt < TRIES; attempt++) {
        uint64_t start = iot_clock_monotonic();
        uint64_t end = start;
        for (int i = 0; i < READS; i++)
            end = iot_clock_monotonic();
        quickest = end - start < quickest ? end - start : quickest;
    }
    return (uint64_t)((double)calls * (double)quickest / READS);
}

static void publish(const struct iot_text *summary, struct iot_job *job,
                    const struct iot_snapshot *snapshot, uint64_t own_time)
{
    struct iot_run_figures figures = {
        .job = iot_streams_find(job),
        .ranks = job->facts.ranks,
        .steps = iot_snapshot_find(snapshot, IOT_KIND_STEP, "step", 0).calls,
        .calls = count_calls(snapshot),
    };
    figures.caller_time = estimate_cost(figures.calls) + iot_worker_waited() + own_time;
    add_bytes(&figures.job, summary);

    struct iot_text csv = {0};
    iot_summary_csv(&csv, summary);
    iot_job_csv(&csv, job, &figures.job);
    iot_writer_post(IOT_DOCUMENT_SUMMARY, &csv);
    iot_manifest_set_figures(figures);
}

uint64_t iot_outcome_gather(struct iot_peers *peers, const struct iot_outcome_plan *plan)
{
    struct iot_snapshot snapshot;
    iot_snapshot_take(&snapshot);
    struct iot_job job = {0};
    struct iot_text own = {0};
    if (snapshot.count) {
        iot_job_of_rank(&job, snapshot.moment, plan->rank, plan->clock_offset);
        summarise_rank(&own, snapshot, &job, plan->rank);
    }
    struct iot_text all = {.failed = own.failed};
    if (own.failed)
        iot_text_free(&own);
    iot_text_add(&all, own.data, own.length);
    iot_tree_reduce(peers, &all, iot_folding_merge, NULL);
    iot_job_reduce(peers, &job);

    if (plan->per_rank) {
        struct iot_text rows = {0};
        iot_summary_rank_csv(&rows, &own, plan->rank);
        iot_tree_reduce(peers, &rows, iot_tree_concatenate, NULL);
        if (plan->publish && rows.length)
            iot_writer_post(IOT_DOCUMENT_RANKS, &rows);
        iot_text_free(&rows);
    }
    /* Without the memory for any totals, an earlier summary is better than an empty one. */
    if (plan->publish && all.length && job.facts.ranks)
        publish(&all, &job, &snapshot, plan->own_time);

    uint64_t delay = 0;
    if (plan->blame) {
        iot_tree_broadcast_text(peers, &all);
        delay = iot_summary_delay(&own, &all);
    }
    iot_text_free(&all);
    iot_text_free(&own);
    iot_job_free(&job);
    iot_snapshot_free(&snapshot);
    return delay;
}
