/* When one or more ranks wrote and read, and their dumps and rounds. It merges over ranks as totals
 * do, and its size is bounded. Times are UNIX nanoseconds on rank 0's clock. */
#ifndef IOT_JOB_H
#define IOT_JOB_H

#include "core/pattern.h"
#include "profile/totals.h"
#include "summary/tree.h"

enum iot_job_spans {
    IOT_JOB_OUTPUT,
    IOT_JOB_FOREGROUND, /* the output of the ranks' first threads */
    IOT_JOB_READING,
    IOT_JOB_SPANS
};

struct iot_job_facts {
    uint64_t ranks;
    uint64_t start;
    uint64_t end;
    uint64_t failed_calls;
    uint64_t children; /* processes that recorded, and have no trace whatever their rank */
    uint64_t metered;  /* processes that have the next two: see core/usage.h */
    uint64_t kernel_bytes;
    uint64_t own_bytes;
};

/* Starts as {0}. */
struct iot_job {
    struct iot_job_facts facts;
    struct iot_spans spans[IOT_JOB_SPANS];
    struct iot_text dumps;    /* an array of iot_dump */
    struct iot_text patterns; /* an array of iot_pattern */
};

IOT_INLINE struct iot_dump *iot_job_dumps(const struct iot_job *job)
{
    return (struct iot_dump *)job->dumps.data;
}

IOT_INLINE size_t iot_job_dump_count(const struct iot_job *job)
{
    return job->dumps.length / sizeof(struct iot_dump);
}

IOT_INLINE struct iot_pattern *iot_job_patterns(const struct iot_job *job)
{
    return (struct iot_pattern *)job->patterns.data;
}

IOT_INLINE size_t iot_job_pattern_count(const struct iot_job *job)
{
    return job->patterns.length / sizeof(struct iot_pattern);
}

/* Empty for 0. */
const char *iot_job_pattern(const struct iot_job *job, uint64_t hash);

/* Fills an empty job with this process's part, as of `moment`. */
void iot_job_of_rank(struct iot_job *job, struct iot_moment moment, int rank, int64_t clock_offset);

/* Adds up the job's dumps that have the same key and `source`, and then joins those of different
 * sources, which may all be of `one_rank`. It leaves them sorted by pattern, at most IOT_DUMP_CAP
 * of each. */
void iot_job_match_dumps(struct iot_job *job, bool one_rank);

void iot_job_pack(struct iot_text *out, const struct iot_job *job);

/* Adds other ranks. Bytes that are no packed job add nothing. */
void iot_job_add_packed(struct iot_job *job, const struct iot_text *packed);

/* Adds another process of the job's one rank, which began no earlier. Its rounds of a pattern
 * follow the job's if it wrote them afterwards, and are else paired with them. */
void iot_job_add_process(struct iot_job *job, struct iot_job *later);

/* Adds other ranks. */
void iot_job_add(struct iot_job *job, const struct iot_job *more);

/* Leaves the whole job in rank 0's. Collective. */
void iot_job_reduce(struct iot_peers *peers, struct iot_job *job);

/* How long MPI saw the others wait for that rank, in a job's `dumps`. */
uint64_t iot_job_delay(const struct iot_text *dumps, int rank);

void iot_job_free(struct iot_job *job);

#endif
