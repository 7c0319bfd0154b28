/* Ends a job whose ranks are stuck in HDF5 or MPI-IO after a failed write.
 *
 * Both libraries can leave a collective call early on the rank whose write failed, which then waits
 * in another one. No rank comes back, so a thread has to look on. Time alone never ends a job:
 * it takes a sign of failure and then a file that has stopped changing, or proof that no rank is
 * writing. Nothing here is collective. */
#ifndef IOT_OPENPMD_WATCHDOG_H
#define IOT_OPENPMD_WATCHDOG_H

#include <pthread.h>

#include "openpmd/disk.h"

enum iot_call_kind {
    IOT_CALL_STURDY, /* after a failure, ranks are more likely slow than stuck, and get more time */
    IOT_CALL_FRAGILE, /* a failure is likely to leave ranks stuck */
    IOT_CALL_METADATA /* fragile until the rank is back, and open to a roll call: see roll.h */
};

/* What the watchdog knows about a call. */
struct iot_watched {
    uint64_t serial; /* changes when a call starts or is over */
    bool open;       /* ranks may be in it */
    enum iot_call_kind kind;
    long thread;               /* the kernel's id of the caller, for metadata */
    const volatile int *error; /* the caller's errno, or NULL once this rank has come back */
    struct iot_failure failure;
};

struct iot_watchdog {
    const struct iot_disk *disk; /* NULL when there is no thread */
    int rank;
    int ranks;
    pthread_t thread;
    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t wake;
    bool stopping;
    struct iot_watched call;
};

/* Starts the thread for an iteration, or notes a failure. */
void iot_watchdog_start(struct iot_watchdog *watchdog, struct iot_team *team,
                        const struct iot_disk *disk);

/* Accepts a watchdog that was not started. */
void iot_watchdog_stop(struct iot_watchdog *watchdog);

/* Comes before a collective call that may write, and right after an agreement, so that no rank is
 * merely late. It clears errno. */
void iot_watchdog_enter(struct iot_watchdog *watchdog, enum iot_call_kind kind);

/* This rank has come back from the call, with the team's failure if it has one. */
void iot_watchdog_return(struct iot_watchdog *watchdog, const struct iot_team *team);

/* All ranks have come back. */
void iot_watchdog_leave(struct iot_watchdog *watchdog);

#endif
