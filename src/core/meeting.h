/* Who kept the others waiting. docs/findings.md states the rule, and tools/awk/model/waits.awk has
 * it for traces. Times are nanoseconds. */
#ifndef IOT_MEETING_H
#define IOT_MEETING_H

#include "core/base.h"

/* The wait for a rank that came to a place `lag` after the others, and stayed `gain` less. Only if
 * the two are alike did they all leave together. */
IOT_INLINE double iot_meeting_wait(double lag, double gain)
{
    double wait = lag < gain ? lag : gain;
    return wait > 0 && wait >= 0.6 * (lag + gain - wait) ? wait : 0;
}

/* One rank's part in a dump. */
struct iot_rank_times {
    uint64_t stay;   /* in calls of output or MPI: all but the program's own time */
    uint64_t waited; /* of that, in MPI */
    uint64_t end;
};

/* The ranks of a dump. While a rank records, it adds only to `longest`. */
struct iot_meeting {
    struct iot_rank_times longest; /* of the rank that waited longest */
    struct iot_rank_times last; /* of the one that would have ended last, had no call taken time */
    uint64_t lags;              /* the sum of how much later that is than each other rank */
    uint64_t last_rank;
};

/* Makes what a rank has recorded a meeting of that one. */
void iot_meeting_seal(struct iot_meeting *meeting, uint64_t end, int rank);

/* Adds other ranks; each side has so many. */
void iot_meeting_join(struct iot_meeting *sum, uint32_t ranks, const struct iot_meeting *more,
                      uint32_t more_ranks);

/* Adds a later dump of the same ranks. */
void iot_meeting_append(struct iot_meeting *sum, const struct iot_meeting *more);

/* How long MPI saw others wait for `last_rank`. */
uint64_t iot_meeting_delay(const struct iot_meeting *meeting, uint32_t ranks);

#endif
