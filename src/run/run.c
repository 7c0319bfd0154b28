/* The life of the process's one run: its start, changes of level, and its end. */
#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <string.h>

#include <iotimes.h>

#include "core/ranges.h"
#include "core/signals.h"
#include "core/usage.h"
#include "core/warn.h"
#include "gpu/gpu.h"
#include "node/member.h"
#include "profile/steps.h"
#include "run/manifest.h"
#include "run/outcome.h"
#include "run/ranks.h"
#include "run/run.h"
#include "run/watchdog.h"
#include "run/writer.h"
#include "summary/tree.h"
#include "trace/module.h"
#include "trace/phase.h"
#include "trace/waking.h"

iot_latch iot_run_lock;
struct iot_run iot_run;

static bool is_first(void)
{
    return iot_run.identity.rank == 0 && !iot_run.identity.child;
}

static void activate(void)
{
    bool traced = iot_run.tracing != IOT_NOT_TRACED;
    iot_run.active = true;
    iot_member_begin();
    iot_writer_start(iot_run.tracing, iot_run.plan.ranks.cap);
    if (!iot_run.identity.child)
        iot_watchdog_start(&iot_run.identity);
    if (!iot_run.identity.head && !iot_run.identity.with_mpi)
        iot_mode_change(0, IOT_MODE_HAND_OVER);
    if (traced && iot_settings.flush_ms == 0) {
        iot_mode_change(0, IOT_MODE_WRITE_THROUGH);
        iot_worker_sync();
    }
    bool will_record = iot_run.tracing == IOT_TRACED && !iot_signals_end_in_handler();
    struct iot_thread *thread = will_record ? iot_thread_attach() : NULL;
    if (thread)
        iot_queue_warm(&iot_trace_channel, &thread->trace);
    if (!iot_mode_forked())
        iot_gpu_start(is_first());
}

static struct iot_run_plan own_plan(void)
{
    return (struct iot_run_plan){iot_run.identity.name,
                                 {iot_settings.ranks, iot_settings.max_files},
                                 iot_settings.log,
                                 iot_settings.per_rank};
}

static void choose_ranks(void)
{
    struct iot_text chosen = {0};
    enum iot_rank_rule rule = (enum iot_rank_rule)iot_run.plan.ranks.choice.rule;
    bool may = !iot_run.identity.child || iot_run.peers;
    iot_run.tracing = IOT_NOT_TRACED;
    if (may && iot_ranks_choose(&iot_run.plan.ranks, iot_run.peers, iot_run.identity.rank,
                                iot_run.identity.size, &chosen))
        iot_run.tracing = iot_run.identity.child ? IOT_NOT_TRACED : IOT_TRACED;
    else if (may && rule == IOT_RANKS_NODE && !iot_run.peers)
        iot_run.tracing = IOT_TRACED_IF_CHOSEN;
    iot_manifest_set_ranks(rule, iot_run.plan.ranks.cap, &chosen);
    bool keeps =
        iot_run.tracing != IOT_NOT_TRACED || (rule == IOT_RANKS_SLOWEST && !iot_run.identity.child);
    if (rule == IOT_RANKS_SLOWEST)
        iot_channel_set_flow(&iot_trace_channel, IOT_FLOW_LATEST);
    else if (!keeps)
        iot_channel_set_flow(&iot_trace_channel, IOT_FLOW_CLOSED);
    iot_mode_change(IOT_MODE_TRACE, keeps ? IOT_MODE_TRACE : 0);
}

/* Collective. A rank that started alone is tied to its folder, so the rest move into the lowest
 * such rank's. One whose folder cannot be shared makes it now, and so leaves `latest` to the rest.
 */
static void agree_on_plan(void)
{
    struct iot_text early = {0};
    if (iot_run.state != IOT_RUN_NEW && iot_identity_can_share(&iot_run.identity, iot_run.peers))
        iot_text_add(&early, &iot_run.identity.name, sizeof iot_run.identity.name);
    else if (iot_run.state != IOT_RUN_NEW)
        iot_worker_sync();
    iot_tree_reduce(iot_run.peers, &early, iot_tree_keep_lowest, NULL);
    if (iot_run.state == IOT_RUN_NEW && early.length == sizeof iot_run.plan.name)
        memcpy(&iot_run.plan.name, early.data, early.length);
    iot_text_free(&early);
    iot_tree_broadcast(iot_run.peers, &iot_run.plan, sizeof iot_run.plan);
}

/* `group` tells the rank; iot_run.peers is the same, or NULL if communication is not allowed. A
 * child that was forked while the run was going has its parent's identity and plan. */
static void find_place(const struct iot_peers *group)
{
    struct iot_identity *identity = &iot_run.identity;
    if (iot_run.placed)
        return;
    iot_identity_find(identity, group, iot_run.peers != NULL);
    if (!identity->under_run && !group && !identity->child)
        iot_member_find_parent(identity);
    bool speaks = is_first() && (identity->head || identity->with_mpi);
    if (speaks)
        iot_settings_complain();
    if (speaks && !identity->connected && identity->size != 1 && !identity->name.token[0])
        iot_warn("this launcher does not tell its ranks that they are one job, so each makes a run "
                 "of its own; set IOTIMES_RUN_ID to have one");
    iot_run.plan = own_plan();
    iot_ranks_settle(&iot_run.plan.ranks, identity->size, iot_run.peers, speaks);
    agree_on_plan();
    identity->name = iot_run.plan.name;
    identity->clock_offset = iot_tree_clock_offset(iot_run.peers);
    iot_run.placed = true;
}

static void start(const struct iot_peers *group)
{
    iot_waking_is_over = true;
    find_place(group);
    iot_run.identity.defers = iot_run.defers;
    sigset_t previous;
    iot_signals_hold(&previous);
    iot_member_join(&iot_run.identity, iot_run.plan.log >= IOT_LOG_TOTALS, iot_run.plan.per_rank);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    if (iot_run.identity.size != 1)
        iot_warn_set_rank(iot_run.identity.rank);
    if (iot_run.plan.ranks.choice.rule == IOT_RANKS_NODE && !iot_run.peers &&
        !iot_member_keeper()) {
        if (is_first())
            iot_warn(
                "IOTIMES_RANKS=node needs iotimes_mpi_init, or IOTIMES_LOG at totals or above; "
                "using first");
        iot_run.plan.ranks.choice.rule = IOT_RANKS_FIRST;
    }
    choose_ranks();
    iot_phase_set_start(iot_clock_peek());

    iot_signals_hold(&previous);
    iot_writer_prepare(&iot_run.identity, false);
    iot_run.state = IOT_RUN_RUNNING;
    if (iot_mode_is_on() || iot_trace_channel.first)
        activate();
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
}

/* A process that has started alone, or even finished, keeps its folder and its trace. It still goes
 * through the collective steps of start(), which its peers may be in, and joins the summary. */
static void join(void)
{
    if (iot_run.peers->rank == 0 && iot_run.identity.rank != 0) {
        iot_warn("iotimes_init came before iotimes_mpi_init on a communicator's rank 0 that is not "
                 "the launcher's, so that communicator gets no summary and no run.json");
        /* In this process's folder, the peers' numbers belong to others. */
        struct iot_identity group;
        iot_identity_find(&group, iot_run.peers, true);
        iot_run.plan.name = group.name;
    } else if (iot_run.peers->rank != iot_run.identity.rank) {
        iot_warn("iotimes_init came before iotimes_mpi_init, so this process keeps the launcher's "
                 "rank for its files; in the summary it is rank %d",
                 iot_run.peers->rank);
    }
    agree_on_plan();
    iot_tree_clock_offset(iot_run.peers);
    struct iot_text chosen = {0};
    if (iot_run.plan.ranks.choice.rule == IOT_RANKS_NODE)
        iot_ranks_choose(&iot_run.plan.ranks, iot_run.peers, iot_run.peers->rank,
                         iot_run.peers->size, &chosen);
    iot_text_free(&chosen);
}

static struct iot_outcome_plan outcome_plan(const struct iot_peers *peers)
{
    int rank = peers ? peers->rank : iot_run.identity.rank;
    bool totals = iot_run.plan.log >= IOT_LOG_TOTALS;
    return (struct iot_outcome_plan){.rank = rank,
                                     .publish = totals && rank == 0 && is_first(),
                                     .per_rank = totals && iot_run.plan.per_rank,
                                     .clock_offset = iot_member_clock_offset(),
                                     .own_time = iot_run.own_time};
}

static void stop_recording(void)
{
    iot_gpu_collect(true);
    iot_watchdog_stop();
    if (iot_self)
        iot_ranges_end_all(iot_self);
    iot_mode_change(IOT_MODE_LEVEL | IOT_MODE_TRACE | IOT_MODE_WRITE_THROUGH | IOT_MODE_NVTX, 0);

    const struct iot_name *open_region = NULL;
    iot_lock();
    for (const struct iot_thread *thread = iot_threads(); thread; thread = thread->next)
        open_region = open_region ? open_region : iot_thread_open_region(thread);
    iot_unlock();
    iot_warn_open_region(open_region);
}

static void trace_slowest(uint64_t delay)
{
    struct iot_text chosen = {0};
    bool traced = iot_ranks_choose_highest(iot_run.peers, iot_run.plan.ranks.cap, delay, &chosen);
    iot_manifest_set_ranks(IOT_RANKS_SLOWEST, iot_run.plan.ranks.cap, &chosen);
    sigset_t previous;
    iot_signals_hold(&previous);
    if (traced && iot_run.active && !iot_run.identity.child)
        iot_writer_start(IOT_TRACED, iot_run.plan.ranks.cap);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
}

/* The collective part of the run's end. Returns whether the summary has all that there will be. */
static bool leave_peers(void)
{
    struct iot_outcome_plan plan = outcome_plan(iot_run.peers);
    struct iot_roll roll = iot_tree_call_roll(iot_run.peers, iot_member_has_company());
    bool gathers = roll.present == iot_run.peers->size;
    plan.blame = iot_run.plan.ranks.choice.rule == IOT_RANKS_SLOWEST;
    if (gathers && (plan.blame || iot_run.plan.log >= IOT_LOG_TOTALS)) {
        uint64_t delay = iot_outcome_gather(iot_run.peers, &plan);
        if (plan.blame)
            trace_slowest(delay);
    }
    iot_run.peers->disconnect(iot_run.peers);
    iot_run.peers = NULL;
    return gathers && !roll.flagged;
}

/* A process that has no part in the run may still be the last of its node to go. */
void iot_run_leave_idle(void)
{
    if (!iot_member_release(&iot_run.identity))
        return;
    iot_clock_start();
    iot_writer_prepare(&iot_run.identity, true);
    iot_writer_start(IOT_NOT_TRACED, 0);
    iot_writer_finish(IOT_UNENDED, false);
}

/* At exit it is never `collective`: the peers may be dead, or never come. Unless the tree has made
 * the summary, it is the last node that says how the run has ended. */
void iot_run_finish(bool collective, uint64_t now, enum iot_ending ending)
{
    struct iot_anchor end = iot_clock_anchor(now);
    stop_recording();
    iot_clock_stop(now);
    iot_run.state = IOT_RUN_FINISHED;

    bool summed = collective && leave_peers();
    if (!iot_run.active) {
        iot_run_leave_idle();
        return;
    }
    if (summed || !iot_member_keeper())
        iot_manifest_set_end(ending == IOT_FINISHED ? "finished" : "exited", end.ns);
    if (!summed && is_first() && iot_run.plan.log >= IOT_LOG_TOTALS)
        iot_outcome_note_overhead(iot_run.own_time);
    iot_writer_finish(ending, summed);
    iot_run.active = false;
    if (is_first() && iot_settings.print != IOT_PRINT_OFF)
        iotimes_print(iot_settings.print == IOT_PRINT_STDOUT ? stdout : stderr);
}

/* Runs `step` under the run's lock. After vfork that is the parent's. A
 * call from inside a step, by an MPI callback or a signal handler, would wait for itself. */
static int locked(void (*step)(void *), void *data)
{
    iot_mode_start();
    if (iot_latch_is_own(&iot_run_lock) || iot_mode_in_child())
        return 0;
    int saved = errno;
    int cancellation = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    while (!iot_latch_try(&iot_run_lock))
        poll(NULL, 0, 1);
    step(data);
    iot_latch_drop(&iot_run_lock);
    pthread_setcancelstate(cancellation, NULL);
    errno = saved;
    return 0;
}

void iot_run_start(void *peers)
{
    struct iot_peers *group = peers;
    if (iot_run.had_peers || (iot_run.state != IOT_RUN_NEW && !group))
        return;
    uint64_t before = iot_clock_monotonic();
    iot_clock_start();
    iot_run.unborn = false;
    iot_run.mpi_has_ended = group ? group->has_ended : iot_run.mpi_has_ended;
    if (group && group->connect && iot_settings.collective && group->connect(group))
        iot_run.peers = group;
    iot_run.had_peers = iot_run.peers != NULL;
    if (iot_run.state == IOT_RUN_NEW)
        start(group);
    else if (iot_run.peers)
        join();
    iot_run.own_time += iot_clock_monotonic() - before;
}

int iot_run_begin(struct iot_peers *peers)
{
    return locked(iot_run_start, peers);
}

/* With nothing recorded and no init there is no run to end, and an init may still come. */
static void finalize_step(void *unused)
{
    if (iot_run.unborn)
        return;
    if (iot_clock_started())
        iot_signals_note_end(false);
    if (iot_run.state == IOT_RUN_NEW && iot_clock_started())
        iot_run_start(unused);
    if (iot_run.state == IOT_RUN_RUNNING)
        iot_run_finish(iot_run.peers != NULL, iot_clock_now(), IOT_FINISHED);
    else if (iot_run.peers)
        leave_peers();
}

int iotimes_finalize(void)
{
    return locked(finalize_step, NULL);
}

static void withdraw_step(void *unused)
{
    (void)unused;
    if (iot_run.peers)
        iot_tree_withdraw(iot_run.peers);
    iot_run.peers = NULL;
}

void iotimes_module_withdraw(void)
{
    locked(withdraw_step, NULL);
}

static void summary_step(void *unused)
{
    (void)unused;
    if ((iot_run.state != IOT_RUN_RUNNING && !iot_run.peers) || iot_run.plan.log < IOT_LOG_TOTALS)
        return;
    struct iot_outcome_plan plan = outcome_plan(iot_run.peers);
    iot_outcome_gather(iot_run.peers, &plan);
    iot_worker_sync();
}

int iotimes_module_summary(void)
{
    return locked(summary_step, NULL);
}

static void level_step(void *data)
{
    const int *level = data;
    if (iot_run.state == IOT_RUN_FINISHED)
        return;
    iot_gpu_collect(false);
    sigset_t previous;
    iot_signals_hold(&previous);
    iot_threads_set_level((unsigned)*level);
    if (iot_run.state == IOT_RUN_RUNNING && !iot_run.active && *level > 0)
        activate();
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
}

int iotimes_set_level(int level)
{
    if (level >= 0 && level <= 2)
        return locked(level_step, &level);
    IOT_WARN_ONCE("iotimes_set_level(%d) is ignored: the levels are 0, 1 and 2", level);
    return -1;
}

int iotimes_level(void)
{
    iot_mode_start();
    return (int)(IOT_GET(iot_mode) & IOT_MODE_LEVEL);
}

/* A script that has run its programs is none itself, whatever it writes. */
static void matter_step(void *surely)
{
    bool is_script = iot_usage_has_children() || (!iot_waking_is_eager && iot_usage_had_children());
    if (!*(bool *)surely && (!iot_run.holds || is_script))
        return;
    iot_waking_is_over = true;
    if (iot_hooks.has_own_run && iot_hooks.has_own_run())
        return;
    iot_run.defers = iot_run.holds && iot_usage_had_children();
    iot_run_start(NULL);
}

/* Another thread may be in a step that waits for this one. */
void iot_run_matters(bool surely)
{
    if (!IOT_GET(iot_run_lock))
        locked(matter_step, &surely);
}
