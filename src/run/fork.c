/* The run in a forked child. */
#include "core/usage.h"
#include "core/worker.h"
#include "node/handing.h"
#include "node/member.h"
#include "run/run.h"
#include "run/watchdog.h"
#include "trace/items.h"
#include "trace/phase.h"
#include "trace/rounds.h"
#include "trace/waking.h"

/* A forked child keeps its names, handles and open regions, and counts from the fork. */
static void forget_parent(void)
{
    iot_worker_forget();
    iot_watchdog_forget();
    iot_writer_forget();
    iot_member_forget();
    iot_usage_forget();
    iot_waking_forget();
    iot_filesets_reset(true);
    if (!iot_clock_started())
        return;
    uint64_t now = iot_clock_peek();
    iot_threads_forget_parent(now);
    iot_totals_reset(0, IOT_KINDS, now);
    iot_phase_set_start(now);
    iot_rounds_forget();
    iot_handles_recover();
}

static void note_fork(void)
{
    IOT_SET(iot_run_lock, 0);
    forget_parent();
    iot_run.unborn = iot_run.state != IOT_RUN_FINISHED;
    iot_run.state = iot_run.unborn ? IOT_RUN_NEW : IOT_RUN_FINISHED;
    iot_run.identity.child = true;
    iot_run.identity.head = iot_run.identity.with_mpi = false;
    iot_run.peers = NULL;
    iot_run.mpi_has_ended = NULL;
    iot_run.had_peers = iot_run.active = iot_run.holds = false;
}

static void start_child(void)
{
    iot_run_begin(NULL);
}

void iot_run_follow_forks(void)
{
    iot_hooks.forked = note_fork;
    iot_hooks.records = start_child;
    iot_hooks.hand_over = iot_handing_after;
    iot_hooks.matters = iot_run_matters;
}
