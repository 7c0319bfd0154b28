/* The life of the process's one run: its start, changes of level, and its end. */
#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <string.h>

#include <iotimes.h>

#include "core/latch.h"
#include "core/ranges.h"
#include "core/signals.h"
#include "core/warn.h"
#include "gpu/gpu.h"
#include "node/member.h"
#include "profile/steps.h"
#include "run/fork.h"
#include "run/manifest.h"
#include "run/outcome.h"
#include "run/ranks.h"
#include "run/run.h"
#include "run/watchdog.h"
#include "run/writer.h"
#include "summary/position.h"
#include "summary/tree.h"
#include "trace/module.h"
#include "trace/phase.h"

/* What rank 0 decides for all, because ranks that disagreed on it would wait for each other. */
struct plan {
    struct iot_run_name name;
    struct iot_rank_plan ranks;
    int log;
    int per_rank;
};

/* Guards `run`. Unlike iot_lock(), it is held across communication and waits. A latch names its
 * holder, so an exit() can tell that it has interrupted a step of its own thread, and take over.
 * Steps hold signals back for what it could not do again. */
static iot_latch run_lock;

static struct {
    enum { NEW, RUNNING, FINISHED } state;
    struct iot_identity identity;
    struct plan plan;
    struct iot_peers *peers; /* NULL unless they are connected */
    bool had_peers;
    bool placed; /* the identity and the plan are settled */
    bool (*mpi_has_ended)(void);
    enum iot_tracing tracing;
    bool active; /* the level has been above 0; until then no file is written */
    bool unborn; /* this is a forked child that has recorded nothing yet */
    bool holds;  /* this is the process that `iotimes run` became */
    uint64_t own_time;
} run;

static bool is_first(void)
{
    return run.identity.rank == 0 && !run.identity.child;
}

static void activate(void)
{
    bool traced = run.tracing != IOT_NOT_TRACED;
    run.active = true;
    iot_member_begin();
    iot_writer_start(run.tracing, run.plan.ranks.cap);
    if (!run.identity.child)
        iot_watchdog_start(&run.identity);
    if (!run.identity.head && !run.identity.with_mpi)
        iot_mode_change(0, IOT_MODE_HAND_OVER);
    if (traced && iot_settings.flush_ms == 0) {
        iot_mode_change(0, IOT_MODE_WRITE_THROUGH);
        iot_worker_sync();
    }
    bool will_record = run.tracing == IOT_TRACED && !iot_signals_end_in_handler();
    struct iot_thread *thread = will_record ? iot_thread_attach() : NULL;
    if (thread)
        iot_queue_warm(&iot_trace_channel, &thread->trace);
    if (!iot_mode_forked())
        iot_gpu_start(is_first());
}

static struct plan own_plan(void)
{
    return (struct plan){run.identity.name,
                         {iot_settings.ranks, iot_settings.max_files},
                         iot_settings.log,
                         iot_settings.per_rank};
}

static void choose_ranks(void)
{
    struct iot_text chosen = {0};
    enum iot_rank_rule rule = (enum iot_rank_rule)run.plan.ranks.choice.rule;
    bool may = !run.identity.child || run.peers;
    run.tracing = IOT_NOT_TRACED;
    if (may &&
        iot_ranks_choose(&run.plan.ranks, run.peers, run.identity.rank, run.identity.size, &chosen))
        run.tracing = run.identity.child ? IOT_NOT_TRACED : IOT_TRACED;
    else if (may && rule == IOT_RANKS_NODE && !run.peers)
        run.tracing = IOT_TRACED_IF_CHOSEN;
    iot_manifest_set_ranks(rule, run.plan.ranks.cap, &chosen);
    bool keeps =
        run.tracing != IOT_NOT_TRACED || (rule == IOT_RANKS_SLOWEST && !run.identity.child);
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
    if (run.state != NEW && iot_identity_can_share(&run.identity, run.peers))
        iot_text_add(&early, &run.identity.name, sizeof run.identity.name);
    else if (run.state != NEW)
        iot_worker_sync();
    iot_tree_reduce(run.peers, &early, iot_tree_keep_lowest, NULL);
    if (run.state == NEW && early.length == sizeof run.plan.name)
        memcpy(&run.plan.name, early.data, early.length);
    iot_text_free(&early);
    iot_tree_broadcast(run.peers, &run.plan, sizeof run.plan);
}

/* `group` tells the rank; run.peers is the same, or NULL if communication is not allowed. A child
 * that was forked while the run was going has its parent's identity and plan. */
static void find_place(const struct iot_peers *group)
{
    struct iot_identity *identity = &run.identity;
    if (run.placed)
        return;
    iot_identity_find(identity, group, run.peers != NULL);
    if (!identity->under_run && !group && !identity->child)
        iot_member_find_parent(identity);
    bool speaks = is_first() && (identity->head || identity->with_mpi);
    if (speaks)
        iot_settings_complain();
    if (speaks && !identity->connected && identity->size != 1 && !identity->name.token[0])
        iot_warn("this launcher does not tell its ranks that they are one job, so each makes a run "
                 "of its own; set IOTIMES_RUN_ID to have one");
    run.plan = own_plan();
    iot_ranks_settle(&run.plan.ranks, identity->size, run.peers != NULL, speaks);
    agree_on_plan();
    identity->name = run.plan.name;
    identity->clock_offset = iot_tree_clock_offset(run.peers);
    run.placed = true;
}

static void start(const struct iot_peers *group)
{
    find_place(group);
    sigset_t previous;
    iot_signals_hold(&previous);
    iot_member_join(&run.identity, run.plan.log >= IOT_LOG_TOTALS, run.plan.per_rank);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    if (run.identity.size != 1)
        iot_warn_set_rank(run.identity.rank);
    if (run.plan.ranks.choice.rule == IOT_RANKS_NODE && !run.peers && !iot_member_keeper()) {
        if (is_first())
            iot_warn(
                "IOTIMES_RANKS=node needs iotimes_mpi_init, or IOTIMES_LOG at totals or above; "
                "using first");
        run.plan.ranks.choice.rule = IOT_RANKS_FIRST;
    }
    choose_ranks();
    iot_phase_set_start(iot_clock_peek());

    iot_signals_hold(&previous);
    iot_writer_prepare(&run.identity, false);
    run.state = RUNNING;
    if (iot_mode_is_on() || iot_trace_channel.first)
        activate();
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
}

/* A process that has started alone, or even finished, keeps its folder and its trace. It still goes
 * through the collective steps of start(), which its peers may be in, and joins the summary. */
static void join(void)
{
    if (run.peers->rank == 0 && run.identity.rank != 0) {
        iot_warn("iotimes_init came before iotimes_mpi_init on a communicator's rank 0 that is not "
                 "the launcher's, so that communicator gets no summary and no run.json");
        /* In this process's folder, the peers' numbers belong to others. */
        struct iot_identity group;
        iot_identity_find(&group, run.peers, true);
        run.plan.name = group.name;
    } else if (run.peers->rank != run.identity.rank) {
        iot_warn("iotimes_init came before iotimes_mpi_init, so this process keeps the launcher's "
                 "rank for its files; in the summary it is rank %d",
                 run.peers->rank);
    }
    agree_on_plan();
    iot_tree_clock_offset(run.peers);
    struct iot_text chosen = {0};
    if (run.plan.ranks.choice.rule == IOT_RANKS_NODE)
        iot_ranks_choose(&run.plan.ranks, run.peers, run.peers->rank, run.peers->size, &chosen);
    iot_text_free(&chosen);
}

static struct iot_outcome_plan outcome_plan(const struct iot_peers *peers)
{
    int rank = peers ? peers->rank : run.identity.rank;
    bool totals = run.plan.log >= IOT_LOG_TOTALS;
    return (struct iot_outcome_plan){.rank = rank,
                                     .publish = totals && rank == 0 && is_first(),
                                     .per_rank = totals && run.plan.per_rank,
                                     .clock_offset = iot_member_clock_offset(),
                                     .own_time = run.own_time};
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
    bool traced = iot_ranks_choose_highest(run.peers, run.plan.ranks.cap, delay, &chosen);
    iot_manifest_set_ranks(IOT_RANKS_SLOWEST, run.plan.ranks.cap, &chosen);
    sigset_t previous;
    iot_signals_hold(&previous);
    if (traced && run.active && !run.identity.child)
        iot_writer_start(IOT_TRACED, run.plan.ranks.cap);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
}

/* The collective part of the run's end. Returns whether the summary has all that there will be. */
static bool leave_peers(void)
{
    struct iot_outcome_plan plan = outcome_plan(run.peers);
    struct iot_roll roll = iot_tree_call_roll(run.peers, iot_member_has_company());
    bool gathers = roll.present == run.peers->size;
    plan.blame = run.plan.ranks.choice.rule == IOT_RANKS_SLOWEST;
    if (gathers && (plan.blame || run.plan.log >= IOT_LOG_TOTALS)) {
        uint64_t delay = iot_outcome_gather(run.peers, &plan);
        if (plan.blame)
            trace_slowest(delay);
    }
    run.peers->disconnect(run.peers);
    run.peers = NULL;
    return gathers && !roll.flagged;
}

/* A process that has no part in the run may still be the last of its node to go. */
static void leave_idle(void)
{
    if (!iot_member_release(&run.identity))
        return;
    iot_clock_start();
    iot_writer_prepare(&run.identity, true);
    iot_writer_start(IOT_NOT_TRACED, 0);
    iot_writer_finish(IOT_UNENDED, false);
}

/* At exit it is never `collective`: the peers may be dead, or never come. Unless the tree has made
 * the summary, it is the last node that says how the run has ended. */
static void finish(bool collective, uint64_t now, enum iot_ending ending)
{
    struct iot_anchor end = iot_clock_anchor(now);
    stop_recording();
    iot_clock_stop(now);
    run.state = FINISHED;

    bool summed = collective && leave_peers();
    if (!run.active) {
        leave_idle();
        return;
    }
    if (summed || !iot_member_keeper())
        iot_manifest_set_end(ending == IOT_FINISHED ? "finished" : "exited", end.ns);
    if (!summed && is_first() && run.plan.log >= IOT_LOG_TOTALS)
        iot_outcome_note_overhead(run.own_time);
    iot_writer_finish(ending, summed);
    run.active = false;
    if (is_first() && iot_settings.print != IOT_PRINT_OFF)
        iotimes_print(iot_settings.print == IOT_PRINT_STDOUT ? stdout : stderr);
}

/* Runs `step` under the run's lock. After vfork that is the parent's. A
 * call from inside a step, by an MPI callback or a signal handler, would wait for itself. */
static int locked(void (*step)(void *), void *data)
{
    iot_mode_start();
    if (iot_latch_is_own(&run_lock) || iot_mode_in_child())
        return 0;
    int saved = errno;
    int cancellation = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    while (!iot_latch_try(&run_lock))
        poll(NULL, 0, 1);
    step(data);
    iot_latch_drop(&run_lock);
    pthread_setcancelstate(cancellation, NULL);
    errno = saved;
    return 0;
}

static void start_step(void *data)
{
    struct iot_peers *group = data;
    if (run.had_peers || (run.state != NEW && !group))
        return;
    uint64_t before = iot_clock_monotonic();
    iot_clock_start();
    run.unborn = false;
    run.mpi_has_ended = group ? group->has_ended : run.mpi_has_ended;
    if (group && group->connect && iot_settings.collective && group->connect(group))
        run.peers = group;
    run.had_peers = run.peers != NULL;
    if (run.state == NEW)
        start(group);
    else if (run.peers)
        join();
    run.own_time += iot_clock_monotonic() - before;
}

int iotimes_init(void)
{
    return locked(start_step, NULL);
}

int iotimes_module_start(struct iot_peers *peers)
{
    return locked(start_step, peers);
}

/* With nothing recorded and no init there is no run to end, and an init may still come. */
static void finalize_step(void *unused)
{
    if (run.unborn)
        return;
    if (iot_clock_started())
        iot_signals_note_end(false);
    if (run.state == NEW && iot_clock_started())
        start_step(unused);
    if (run.state == RUNNING)
        finish(run.peers != NULL, iot_clock_now(), IOT_FINISHED);
    else if (run.peers)
        leave_peers();
}

int iotimes_finalize(void)
{
    return locked(finalize_step, NULL);
}

static void last_word_step(void *unused)
{
    if (run.peers && run.plan.ranks.choice.rule == IOT_RANKS_SLOWEST) {
        finalize_step(unused);
    } else if (run.peers) {
        iot_tree_withdraw(run.peers);
        run.peers = NULL;
    }
}

void iotimes_module_last_word(void)
{
    locked(last_word_step, NULL);
}

static void summary_step(void *unused)
{
    (void)unused;
    if ((run.state != RUNNING && !run.peers) || run.plan.log < IOT_LOG_TOTALS)
        return;
    struct iot_outcome_plan plan = outcome_plan(run.peers);
    iot_outcome_gather(run.peers, &plan);
    iot_worker_sync();
}

int iotimes_module_summary(void)
{
    return locked(summary_step, NULL);
}

static void level_step(void *data)
{
    const int *level = data;
    if (run.state == FINISHED)
        return;
    iot_gpu_collect(false);
    sigset_t previous;
    iot_signals_hold(&previous);
    iot_threads_set_level((unsigned)*level);
    if (run.state == RUNNING && !run.active && *level > 0)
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

static void note_fork(void)
{
    IOT_SET(run_lock, 0);
    iot_fork_forget_parent();
    run.unborn = run.state != FINISHED;
    run.state = run.unborn ? NEW : FINISHED;
    run.identity.child = true;
    run.identity.head = run.identity.with_mpi = false;
    run.peers = NULL;
    run.mpi_has_ended = NULL;
    run.had_peers = run.active = run.holds = false;
}

static void start_child(void)
{
    locked(start_step, NULL);
}

__attribute__((constructor(101))) static void set_hooks(void)
{
    iot_hooks = (struct iot_hooks){note_fork, start_child, iot_member_hand_over};
}

/* The program may yet change its settings, and then has a run of its own. */
void iotimes_module_hold(void)
{
    int saved = errno;
    if (iot_identity_may_be_root() && !iot_clock_started()) {
        iot_mode_peek();
        iot_identity_find(&run.identity, NULL, false);
        run.holds = run.identity.under_run && run.identity.head && iot_settings.level > 0;
    }
    if (run.holds)
        iot_member_hold(&run.identity);
    errno = saved;
}

void iot_run_disown(void)
{
    run.state = FINISHED;
}

void iotimes_module_exec(void)
{
    if ((!run.holds && !iot_clock_started()) || iot_mode_in_child() || run.unborn ||
        !iot_lock_is_usable())
        return;
    int cancellation = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    if (run.state == NEW)
        iot_member_exec(&run.identity);
    else if (run.active)
        iot_writer_save();
    pthread_setcancelstate(cancellation, NULL);
}

/* Open MPI ends its ranks by _exit when it aborts, or loses its launcher. */
static enum iot_ending ending_at_exit(bool at_once)
{
    if (run.mpi_has_ended && run.mpi_has_ended())
        return IOT_FINISHED;
    struct iot_position position;
    iot_position_find(&position);
    bool in_output = strcmp(position.phase, "between") != 0 && strcmp(position.phase, "other") != 0;
    return position.mpi[0] || (in_output && iot_signals_end_in_handler()) ||
                   (at_once && run.mpi_has_ended)
               ? IOT_INTERRUPTED
               : IOT_EXITED;
}

void iotimes_module_exit(bool at_once)
{
    if ((!run.holds && !iot_clock_started()) || iot_mode_in_child() || run.unborn ||
        !iot_lock_is_usable())
        return;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, NULL);
    iot_signals_note_end(true);
    if (!iot_latch_is_own(&run_lock) && !iot_latch_try(&run_lock)) {
        /* Another thread is in a step, which may wait for its peers. All so far can be saved. */
        iot_writer_save();
        return;
    }
    if (iot_signals_end_in_handler())
        iot_latch_abandon();
    if (run.state == NEW) {
        run.peers = NULL;
        run.had_peers = false;
    }
    if (run.state == NEW && !iot_clock_started()) {
        run.state = FINISHED;
        leave_idle();
    } else if (run.state != FINISHED || run.active) {
        uint64_t now = iot_clock_peek();
        iot_clock_stop(now);
        start_step(NULL);
        finish(false, now, ending_at_exit(at_once));
    }
    iot_latch_drop(&run_lock);
}

/* A destructor runs after the program's own exit handlers, which may still record or finalize. */
__attribute__((destructor(101))) static void finish_at_exit(void)
{
    iotimes_module_exit(false);
}
