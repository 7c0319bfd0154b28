/* Sharing the allowance among a run's files, without communication. */
#include "run/allowance.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

#include "core/mode.h"
#include "core/warn.h"
#include "core/worker.h"
#include "trace/format.h"

static const char *run_folder;
static uint64_t trace_limit;
static uint64_t steps_limit = UINT64_MAX;

/* Where nothing bounds the number of traces, ranks come in groups of 1, 2, 4 and so on. The k-th
 * gets 1 / (k + 1)(k + 2), and those fractions add up to less than 1. */
static uint64_t share_of_rank(uint64_t bytes, int rank)
{
    unsigned k = 63 - (unsigned)__builtin_clzll((uint64_t)rank + 1);
    return bytes / ((uint64_t)(k + 1) * (k + 2)) >> k;
}

/* Callers then do no more than those of a rank that is not traced. */
static void stop_tracing(void)
{
    iot_mode_change(IOT_MODE_TRACE | IOT_MODE_WRITE_THROUGH, 0);
    iot_allowance_spent();
}

void iot_allowance_begin(const char *folder, const struct iot_identity *identity)
{
    struct statvfs disk;
    bool known = statvfs(folder, &disk) == 0 && disk.f_blocks > 0;
    iot_worker_progress();
    if (!known)
        return;
    run_folder = folder;
    uint64_t all = (uint64_t)disk.f_bavail * disk.f_frsize / 10;
    int cap = iot_settings.max_files;
    int traces = identity->size && identity->size < cap ? identity->size : cap;
    /* steps.csv counts as one more trace, and exists twice while it gains a column. */
    uint64_t share = all / (traces == INT_MAX ? 2 : (uint64_t)traces + 1);
    steps_limit = share / 2;
    trace_limit = traces == INT_MAX ? share_of_rank(share, identity->rank) : share;
}

void iot_allowance_limit_trace(uint64_t bytes)
{
    if (run_folder)
        iot_format_limit(iot_excess(trace_limit, bytes), stop_tracing);
}

uint64_t iot_allowance_of_steps(void)
{
    return steps_limit;
}

/* Only one process can make the folder's mark. */
void iot_allowance_spent(void)
{
    char mark[2 * PATH_MAX];
    (void)snprintf(mark, sizeof mark, "%s/" IOT_ALLOWANCE_MARK, run_folder);
    bool first = mkdir(mark, 0777) == 0 || errno != EEXIST;
    iot_worker_progress();
    if (first)
        IOT_WARN_ONCE("the traces and steps.csv in %.1500s stop as each reaches its share of a "
                      "tenth of the space that was free; totals stay exact",
                      run_folder);
}
