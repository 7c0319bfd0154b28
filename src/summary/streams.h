/* Settles which of a job's rounds are dumps, and which dumps are alike. docs/formats.md states the
 * rule. */
#ifndef IOT_STREAMS_H
#define IOT_STREAMS_H

#include "summary/job.h"

/* Times are in nanoseconds. */
struct iot_job_figures {
    uint64_t run_time;
    uint64_t output_time;
    uint64_t output_time_at_most;
    uint64_t read_time;
    uint64_t background_time;
    uint64_t program_time;
    uint64_t failed_time;
    uint64_t dumps;
    uint64_t unfinished_dumps;
    uint64_t failed_dumps;
    uint64_t failed_bytes; /* those that are still in the totals */
    uint64_t bytes;        /* this and the next come from the totals */
    uint64_t read_bytes;
};

/* Leaves the job with its dumps in the order of time, each with its `stream`, and its wall-clock
 * time as `busy`. */
struct iot_job_figures iot_streams_find(struct iot_job *job);

/* How many of those that an entry stands for neither failed nor are unfinished. */
IOT_INLINE uint64_t iot_dump_whole(const struct iot_dump *dump)
{
    return iot_excess(dump->count, dump->failed + (dump->flags & IOT_DUMP_UNFINISHED ? 1 : 0));
}

#endif
