/* The life of the process's one run: its start, changes of level, and its end. */
#include <errno.h>
#include <pthread.h>
#include <string.h>

#include <iotimes.h>

#include "core/ranges.h"
#include "core/signals.h"
#include "core/warn.h"
#include "gpu/gpu.h"
#include "profile/steps.h"
#include "run/manifest.h"
#include "run/outcome.h"
#include "run/ranks.h"
#include "run/watchdog.h"
#include "run/writer.h"
#include "summary/tree.h"
#include "trace/phase.h"

/* What rank 0 decides for all, because ranks that disagreed on it would wait for each other. */
struct plan {
    struct iot_run_name name;
    struct iot_rank_plan ranks;
    int log;
    int per_rank;
};

/* Guards `run`. Unlike iot_lock(), it is held across communication and waits. */
static pthread_mutex_t run_lock = PTHREAD_MUTEX_INITIALIZER;

static struct {
    enum { NEW, RUNNING, FINISHED } state;
    struct iot_identity identity;
    struct plan plan;
    struct iot_peers *peers; /* NULL unless they are connected */
    bool had_peers;
    bool traced;
    bool active; /* the level has been above 0; until then no file is written */
    bool summarised;
    uint64_t own_time;
} run;

static void activate(void)
{
    run.active = true;
    iot_writer_start(run.traced);
    iot_watchdog_start(&run.identity);
    if (run.traced && iot_settings.flush_ms == 0) {
        iot_mode_change(0, IOT_MODE_WRITE_THROUGH);
        iot_worker_sync();
    }
    bool will_record = run.traced && !iot_signals_end_in_handler();
    struct iot_thread *thread = will_record ? iot_thread_attach() : NULL;
    if (thread)
        iot_queue_warm(&iot_trace_channel, &thread->trace);
    iot_gpu_start(run.identity.rank == 0);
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
    run.traced =
        iot_ranks_choose(&run.plan.ranks, run.peers, run.identity.rank, run.identity.size, &chosen);
    enum iot_rank_rule rule = (enum iot_rank_rule)run.plan.ranks.choice.rule;
    iot_manifest_set_ranks(rule, run.plan.ranks.cap, &chosen);
    if (rule == IOT_RANKS_SLOWEST)
        iot_channel_set_flow(&iot_trace_channel, IOT_FLOW_LATEST);
    else if (!run.traced)
        iot_channel_set_flow(&iot_trace_channel, IOT_FLOW_CLOSED);
    iot_mode_change(IOT_MODE_TRACE, run.traced || rule == IOT_RANKS_SLOWEST ? IOT_MODE_TRACE : 0);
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

/* `group` tells the rank; run.peers is the same, or NULL if communication is not allowed. */
static void start(const struct iot_peers *group)
{
    iot_identity_find(&run.identity, group, run.peers != NULL);
    bool root = run.identity.rank == 0;
    if (run.identity.size != 1)
        iot_warn_set_rank(run.identity.rank);
    if (root)
        iot_settings_complain();
    run.plan = own_plan();
    iot_ranks_settle(&run.plan.ranks, run.identity.size, run.peers != NULL, root);
    agree_on_plan();
    run.identity.name = run.plan.name;
    run.identity.clock_offset = iot_tree_clock_offset(run.peers);
    choose_ranks();
    iot_phase_set_start(iot_clock_peek());

    iot_writer_prepare(&run.identity);
    run.state = RUNNING;
    if (iot_mode_is_on() || iot_trace_channel.first)
        activate();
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
                                     .publish = totals && rank == 0 && run.identity.rank == 0,
                                     .per_rank = totals && run.plan.per_rank,
                                     .clock_offset = run.identity.clock_offset,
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
    if (traced && run.active)
        iot_writer_start(true);
}

/* The collective part of the run's end. */
static void leave_peers(void)
{
    struct iot_outcome_plan plan = outcome_plan(run.peers);
    plan.blame = run.plan.ranks.choice.rule == IOT_RANKS_SLOWEST;
    if (plan.blame || run.plan.log >= IOT_LOG_TOTALS) {
        uint64_t delay = iot_outcome_gather(run.peers, &plan);
        if (plan.blame)
            trace_slowest(delay);
    }
    run.peers->disconnect(run.peers);
    run.peers = NULL;
}

static struct iot_outcome_plan lone_plan;

static void summarise_alone(void)
{
    iot_outcome_gather(NULL, &lone_plan);
}

/* At exit it is never `collective`: the peers may be dead, or never come. */
static void finish(bool collective, uint64_t now, const char *state)
{
    struct iot_anchor end = iot_clock_anchor(now);
    stop_recording();
    iot_clock_stop(now);
    run.state = FINISHED;

    /* An earlier summary of all ranks is worth more than a last one of this rank alone. */
    bool alone = !collective && !(run.summarised && run.peers);
    lone_plan = outcome_plan(NULL);
    if (collective)
        leave_peers();
    iot_manifest_set_end(state, end.ns);
    iot_writer_finish(alone && lone_plan.publish ? summarise_alone : NULL);
    if (run.identity.rank == 0 && iot_settings.print != IOT_PRINT_OFF && run.active)
        iotimes_print(iot_settings.print == IOT_PRINT_STDOUT ? stdout : stderr);
    run.active = false;
}

/* Runs `step` under the run's lock. A forked child has no run, and the lock may be stuck there. A
 * call from inside a step, by an MPI callback or a signal handler, would wait for itself. */
static int locked(void (*step)(void *), void *data)
{
    static IOT_THREAD_LOCAL volatile bool inside;
    iot_mode_start();
    if (inside || iot_mode_in_child())
        return 0;
    int saved = errno;
    int cancellation = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    inside = true;
    pthread_mutex_lock(&run_lock);
    step(data);
    pthread_mutex_unlock(&run_lock);
    inside = false;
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
    if (group && iot_settings.collective && group->connect(group))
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
    if (iot_clock_started())
        iot_signals_note_end(false);
    if (run.state == NEW && iot_clock_started())
        start_step(unused);
    if (run.state == RUNNING)
        finish(run.peers != NULL, iot_clock_now(), "finished");
    else if (run.peers)
        leave_peers();
}

int iotimes_finalize(void)
{
    return locked(finalize_step, NULL);
}

static void summary_step(void *unused)
{
    (void)unused;
    if ((run.state != RUNNING && !run.peers) || run.plan.log < IOT_LOG_TOTALS)
        return;
    struct iot_outcome_plan plan = outcome_plan(run.peers);
    iot_outcome_gather(run.peers, &plan);
    run.summarised = true;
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
    iot_threads_set_level((unsigned)*level);
    if (run.state == RUNNING && !run.active && *level > 0)
        activate();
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

/* A destructor runs after the program's own exit handlers, which may still record or finalize. */
__attribute__((destructor(101))) static void finish_at_exit(void)
{
    if (iot_mode_in_child() || !iot_clock_started() || !iot_lock_is_usable())
        return;
    iot_signals_note_end(true);
    if (pthread_mutex_trylock(&run_lock) != 0) {
        /* The exit has interrupted a collective call. The events can still be saved. */
        iot_worker_sync();
        return;
    }
    if (run.state != FINISHED) {
        uint64_t now = iot_clock_peek();
        iot_clock_stop(now);
        start_step(NULL);
        finish(false, now, "exited");
    }
    pthread_mutex_unlock(&run_lock);
}
