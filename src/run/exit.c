/* The run where the process itself begins and ends: its start under `iotimes run`, an exec, and its
 * exit. */
#include <errno.h>

#include "core/signals.h"
#include "core/usage.h"
#include "node/member.h"
#include "run/run.h"
#include "summary/position.h"
#include "trace/module.h"
#include "trace/waking.h"

/* The program may yet change its settings, and then has a run of its own. */
void iotimes_module_hold(void)
{
    int saved = errno;
    iot_usage_begin();
    if (iot_identity_may_be_root() && !iot_clock_started()) {
        iot_mode_peek();
        iot_identity_find(&iot_run.identity, NULL, false);
        iot_run.holds =
            iot_run.identity.under_run && iot_run.identity.head && iot_settings.level > 0;
    }
    if (iot_run.holds)
        iot_member_hold(&iot_run.identity);
    errno = saved;
}

/* Whether the process has anything to do at its end. Only then can its lock be stuck. */
static bool is_involved(void)
{
    return !iot_mode_in_child() &&
           (((iot_run.holds || iot_clock_started()) && !iot_run.unborn) ||
            iot_waking_has_moved()) &&
           iot_lock_is_usable();
}

/* For a process whose run has not started: whether it has anything for one. With only plain files,
 * it has had too little to be taken for its rank's program. */
static bool has_figures(void)
{
    bool plain = iot_run.unborn || !iot_clock_started() || iot_waking_is_all();
    iot_run.defers = plain;
    return !plain || iot_waking_has_moved();
}

void iotimes_module_exec(void)
{
    if (!is_involved())
        return;
    int cancellation = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    if (iot_run.state == IOT_RUN_NEW && iot_waking_has_moved() && has_figures() &&
        !iot_signals_in_handler(false))
        iot_run_begin(NULL);
    if (iot_run.state == IOT_RUN_NEW)
        iot_member_exec(&iot_run.identity);
    else if (iot_run.active)
        iot_writer_save();
    pthread_setcancelstate(cancellation, NULL);
}

/* Open MPI ends its ranks by _exit when it aborts, or loses its launcher. */
static enum iot_ending ending_at_exit(bool at_once)
{
    if (iot_run.mpi_has_ended && iot_run.mpi_has_ended())
        return IOT_FINISHED;
    struct iot_position position;
    iot_position_find(&position);
    bool in_output = strcmp(position.phase, "between") != 0 && strcmp(position.phase, "other") != 0;
    return position.mpi[0] || (in_output && iot_signals_end_in_handler()) ||
                   (at_once && iot_run.mpi_has_ended)
               ? IOT_INTERRUPTED
               : IOT_EXITED;
}

void iotimes_module_exit(bool at_once)
{
    if (!is_involved())
        return;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, NULL);
    iot_signals_note_end(true);
    if (!iot_latch_is_own(&iot_run_lock) && !iot_latch_try(&iot_run_lock)) {
        /* Another thread is in a step, which may wait for its peers. All so far can be saved. */
        iot_writer_save();
        return;
    }
    if (iot_signals_end_in_handler())
        iot_latch_abandon();
    if (iot_run.state == IOT_RUN_NEW) {
        iot_run.peers = NULL;
        iot_run.had_peers = false;
    }
    if (iot_run.state == IOT_RUN_NEW && !has_figures()) {
        iot_run.state = IOT_RUN_FINISHED;
        iot_run_leave_idle();
    } else if (iot_run.state != IOT_RUN_FINISHED || iot_run.active) {
        iot_clock_start();
        uint64_t now = iot_clock_peek();
        iot_clock_stop(now);
        iot_run_start(NULL);
        iot_run_finish(false, now, ending_at_exit(at_once));
    }
    iot_latch_drop(&iot_run_lock);
}
