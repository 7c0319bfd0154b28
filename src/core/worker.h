/* The background thread, and waiting for it without waiting for a dead disk. */
#ifndef IOT_WORKER_H
#define IOT_WORKER_H

#include "core/base.h"

enum iot_pass_result {
    IOT_PASS_QUIET,
    IOT_PASS_BUSY, /* there was a lot to write, so come back soon */
    IOT_PASS_LAST
};

/* One pass writes everything that was waiting when it began. */
typedef enum iot_pass_result iot_pass_fn(void);

/* From now on requests wait for the worker, which iot_worker_start() is about to start. */
void iot_worker_announce(void);

/* Runs `pass` every `period_ms`, and on request. Returns 0 or the reason that there is no thread;
 * then requests run the pass on the caller. So they do, with 0, if the run ends in a signal
 * handler. */
int iot_worker_start(iot_pass_fn *pass, unsigned period_ms);

/* Asks for a pass, and waits for it while it makes progress. False when there is no worker, or
 * after a second without progress, and from then on at once until that pass ends. Keeps errno. */
bool iot_worker_sync(void);

/* Whether passes run on a thread of their own. */
bool iot_worker_has_thread(void);

/* In the child of a fork, which has none of the library's threads. */
void iot_worker_forget(void);

/* Whether a caller has given up on the pass that is still running. */
bool iot_worker_stalled(void);

/* Whether the caller that last gave up found the thread waiting for a lock, and not for the disk.
 */
bool iot_worker_locked_out(void);

/* Waits for a pass that will be the last: `patience_ms` without progress, and 12 times that in all.
 * A signal handler gives a lock a second at most. Joins the thread. */
bool iot_worker_finish(unsigned patience_ms);

/* For the pass: the disk has answered. */
void iot_worker_progress(void);

/* For the pass: whether a caller waits for it. */
bool iot_worker_is_awaited(void);

/* For the pass: the processor time that the background thread has used, in nanoseconds. */
uint64_t iot_worker_cpu_time(void);

/* The time that callers have waited, in nanoseconds. */
uint64_t iot_worker_waited(void);

#endif
