/* Bringing the ranks' totals together, at the end of the run or when the program asks. */
#ifndef IOT_OUTCOME_H
#define IOT_OUTCOME_H

#include "summary/peers.h"

#include "core/base.h"

struct iot_outcome_plan {
    int rank;
    bool publish;  /* this process writes the result */
    bool per_rank; /* the same on all ranks, as is the next */
    bool blame;
    int64_t clock_offset;
    uint64_t own_time; /* what starting the run took, in nanoseconds */
};

/* Merges the totals of `peers`, or with NULL takes this rank's, and posts the summary. With
 * `blame`, returns by how many nanoseconds this rank seems to have delayed the others. Collective.
 */
uint64_t iot_outcome_gather(struct iot_peers *peers, const struct iot_outcome_plan *plan);

/* Gives run.json this rank's overhead, where there is no such merge. */
void iot_outcome_note_overhead(uint64_t own_time);

#endif
