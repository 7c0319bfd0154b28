/* What run.json says. The program's threads supply it, and the background thread writes it. */
#ifndef IOT_MANIFEST_H
#define IOT_MANIFEST_H

#include "node/identity.h"
#include "summary/streams.h"

/* The run's `totals`, and the caller's part of its `overhead`. Times are in nanoseconds. */
struct iot_run_figures {
    struct iot_job_figures job;
    uint64_t steps;
    uint64_t ranks;
    uint64_t calls;
    uint64_t caller_time;
};

/* `traced` holds ranks as ints, in any order; it is taken over. */
void iot_manifest_set_ranks(enum iot_rank_rule rule, int cap, struct iot_text *traced);
void iot_manifest_set_figures(struct iot_run_figures figures);

/* `end` is UNIX time in nanoseconds. */
void iot_manifest_set_end(const char *state, uint64_t end);

/* For the background thread: rewrites run.json if it is out of date. New values for old keys
 * are written at most once a second. */
void iot_manifest_write(const char *folder, const struct iot_identity *identity, uint64_t dropped,
                        bool last);

#endif
