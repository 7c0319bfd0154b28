/* From this rank's totals to the run's summary, and the figures of run.json. */
#include "run/outcome.h"

#include "core/settings.h"
#include "core/signals.h"
#include "core/worker.h"
#include "run/manifest.h"
#include "run/writer.h"
#include "summary/folding.h"
#include "summary/summary_csv.h"
#include "summary/tally.h"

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

static void note_overhead(const struct iot_snapshot *snapshot, uint64_t own_time)
{
    uint64_t calls = count_calls(snapshot);
    iot_manifest_set_overhead(calls, estimate_cost(calls) + iot_worker_waited() + own_time);
}

void iot_outcome_note_overhead(uint64_t own_time)
{
    struct iot_snapshot snapshot;
    if (iot_snapshot_take(&snapshot))
        note_overhead(&snapshot, own_time);
    iot_snapshot_free(&snapshot);
}

static void publish(const struct iot_text *summary, struct iot_job *job,
                    const struct iot_snapshot *snapshot, uint64_t own_time)
{
    struct iot_text csv = {0};
    struct iot_run_totals totals = {iot_tally_csv(&csv, summary, job),
                                    iot_snapshot_find(snapshot, IOT_KIND_STEP, "step", 0).calls,
                                    job->facts.ranks};
    iot_writer_post(IOT_DOCUMENT_SUMMARY, &csv);
    note_overhead(snapshot, own_time);
    iot_manifest_set_totals(totals);
}

uint64_t iot_outcome_gather(struct iot_peers *peers, const struct iot_outcome_plan *plan)
{
    struct iot_snapshot snapshot;
    iot_snapshot_take(&snapshot);
    struct iot_tally tally = {0};
    struct iot_text own = {0};
    if (snapshot.count) {
        /* This takes latches, which the summary of an exit() would need again. */
        sigset_t previous;
        iot_signals_hold(&previous);
        iot_tally_of_process(&tally, &snapshot, plan->rank, plan->clock_offset);
        pthread_sigmask(SIG_SETMASK, &previous, NULL);
        iot_tally_summary(&own, &tally);
    }
    struct iot_text all = {.failed = own.failed};
    if (own.failed)
        iot_text_free(&own);
    iot_text_add(&all, own.data, own.length);
    iot_tree_reduce(peers, &all, iot_folding_merge, NULL);
    iot_job_reduce(peers, &tally.job);

    if (plan->per_rank) {
        struct iot_text rows = {0};
        iot_text_put(&rows, plan->rank == 0 ? IOT_RANKS_CSV_HEADER : "");
        iot_summary_rank_csv(&rows, &own, plan->rank);
        iot_tree_reduce(peers, &rows, iot_tree_concatenate, NULL);
        if (plan->publish && rows.length)
            iot_writer_post(IOT_DOCUMENT_RANKS, &rows);
        iot_text_free(&rows);
    }
    /* Without the memory for any totals, an earlier summary is better than an empty one. */
    if (plan->publish && all.length && tally.job.facts.ranks)
        publish(&all, &tally.job, &snapshot, plan->own_time);

    uint64_t delay = 0;
    if (plan->blame) {
        iot_tree_broadcast_text(peers, &all);
        iot_tree_broadcast_text(peers, &tally.job.dumps);
        delay = iot_max(iot_summary_delay(&own, &all), iot_job_delay(&tally.job.dumps, plan->rank));
    }
    iot_text_free(&all);
    iot_text_free(&own);
    iot_tally_free(&tally);
    iot_snapshot_free(&snapshot);
    return delay;
}
