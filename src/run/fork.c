/* The run in a forked child. */
#include "core/worker.h"
#include "node/handing.h"
#include "node/member.h"
#include "run/run.h"
#include "run/watchdog.h"
#include "trace/phase.h"
#include "trace/rounds.h"

/* A forked child keeps its names, handles and open regions, and counts from the fork. */
static void forget_parent(void)
{
    iot_worker_forget();
    iot_watchdog_forget();
    iot_writer_forget();
    iot_member_forget();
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
    iotimes_init();
}

void iot_run_follow_forks(void)
{
    iot_hooks = (struct iot_hooks){note_fork, start_child, iot_handing_after};
}
