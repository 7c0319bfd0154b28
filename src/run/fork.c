/* A forked child keeps its names, handles and open regions, and counts from the fork. */
#include "run/fork.h"

#include "core/worker.h"
#include "node/member.h"
#include "profile/totals.h"
#include "run/watchdog.h"
#include "run/writer.h"
#include "trace/phase.h"
#include "trace/rounds.h"

void iot_fork_forget_parent(void)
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
