/* The process's one run, for the files of this folder. */
#ifndef IOT_RUN_H
#define IOT_RUN_H

#include "core/latch.h"
#include "run/ranks.h"
#include "run/writer.h"

/* What rank 0 decides for all, because ranks that disagreed on it would wait for each other. */
struct iot_run_plan {
    struct iot_run_name name;
    struct iot_rank_plan ranks;
    int log;
    int per_rank;
};

struct iot_run {
    enum { IOT_RUN_NEW, IOT_RUN_RUNNING, IOT_RUN_FINISHED } state;
    struct iot_identity identity;
    struct iot_run_plan plan;
    struct iot_peers *peers; /* NULL unless they are connected */
    bool had_peers;
    bool placed; /* the identity and the plan are settled */
    bool (*mpi_has_ended)(void);
    enum iot_tracing tracing;
    bool active; /* the level has been above 0; until then no file is written */
    bool unborn; /* this is a forked child that has recorded nothing yet */
    bool holds;  /* this is the process that `iotimes run` became */
    bool defers; /* see iot_identity */
    uint64_t own_time;
};

extern IOT_HIDDEN struct iot_run iot_run;

/* Guards it. Unlike iot_lock(), it is held across communication and waits. A latch names its
 * holder, so an exit() can tell that it has interrupted a step of its own thread, and take over.
 * Steps hold signals back for what it could not do again. */
extern IOT_HIDDEN iot_latch iot_run_lock;

/* These three need that lock. `peers` may be NULL. */
void iot_run_start(void *peers);
void iot_run_finish(bool collective, uint64_t now, enum iot_ending ending);
void iot_run_leave_idle(void);

/* Starts it, and takes the lock for that. */
int iot_run_begin(struct iot_peers *peers);

void iot_run_follow_forks(void);

/* See iot_hooks. */
void iot_run_matters(bool surely);

#endif
