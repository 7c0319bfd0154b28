/* What run.json says. The program's threads supply it, and the background thread writes it. */
#ifndef IOT_MANIFEST_H
#define IOT_MANIFEST_H

#include "node/identity.h"
#include "summary/streams.h"

/* Times are in nanoseconds. */
struct iot_run_totals {
    struct iot_job_figures job;
    uint64_t steps;
    uint64_t ranks;
};

/* What the last node knows of the run. */
struct iot_run_end {
    struct iot_run_totals totals;
    const char *state;
    uint64_t time;
    uint64_t size;
};

/* The words of another command than this process's. They must stay. */
void iot_manifest_set_command(char *const *command);

/* `traced` holds ranks as ints, in any order; it is taken over. */
void iot_manifest_set_ranks(enum iot_rank_rule rule, int cap, struct iot_text *traced);
void iot_manifest_set_totals(struct iot_run_totals totals);

/* The program's calls, and the nanoseconds that they and the run have taken from it. */
void iot_manifest_set_overhead(uint64_t calls, uint64_t time);

/* `end` is UNIX time in nanoseconds. */
void iot_manifest_set_end(const char *state, uint64_t end);

/* For the background thread: rewrites run.json if it is out of date. New values for old keys
 * are written at most once a second. */
void iot_manifest_write(const char *folder, const struct iot_identity *identity, uint64_t dropped,
                        bool last);

/* For the background thread: adds the end of the run to the run.json that another process may have
 * left, or else writes one. False if that failed. */
bool iot_manifest_amend(const char *folder, const struct iot_identity *identity,
                        const struct iot_run_end *end);

#endif
