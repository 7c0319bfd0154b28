/* A tally: all that is known of one or more ranks, at one moment. Processes hand theirs to their
 * node, nodes keep theirs in files, and the sum of all gives the summary. Times are nanoseconds. */
#ifndef IOT_TALLY_H
#define IOT_TALLY_H

#include "summary/streams.h"
#include "summary/summary.h"

/* Where a process is. The words are those of the manual. */
struct iot_position {
    char phase[16];
    char kind[16];
    char mpi[16];       /* the category of its open MPI call, or empty */
    char name[200];     /* its start, if it is longer */
    uint64_t part;      /* plus one, or 0 */
    uint64_t iteration; /* likewise */
    uint64_t writes;
    uint64_t since; /* UNIX time, as is the next */
    uint64_t mpi_since;
};

/* Node files have these numbers. The worst of a rank's processes counts. */
enum iot_ending {
    IOT_UNENDED,
    IOT_FINISHED,
    IOT_EXITED,
    IOT_INTERRUPTED, /* it exited in the middle of something, as a time limit's handler makes it */
    IOT_DIED
};

enum {
    IOT_RANK_RECORDED = 1,     /* a process has, and not only stood by as a shell does */
    IOT_RANK_BUSY = 2,         /* such a one is alive */
    IOT_RANK_OVER = 4,         /* the process from which its others descend has ended */
    IOT_RANK_INNER = 8,        /* its launcher was started by the run's first process */
    IOT_RANK_OUTLIVED = 16,    /* children of a process that has ended may yet record */
    IOT_RANK_UNFINALIZED = 32, /* it has exited without MPI_Finalize */
};

struct iot_rank {
    uint64_t rank;
    uint64_t size;
    uint64_t origin; /* tells it from the rank of this number in another run */
    uint64_t flags;
    uint64_t ending;
    uint64_t pid; /* of a process that is alive, or 0 */
    uint64_t born;
    uint64_t times[IOT_RUN_PHASES]; /* wall-clock times, where its threads' would add up */
    uint64_t dumps;
    uint64_t steps;
    struct iot_position position;
};

/* Starts as {0}. */
struct iot_tally {
    struct iot_text ranks;   /* an array of iot_rank, in order */
    struct iot_text summary; /* without the kind `run`, which the ranks have */
    struct iot_job job;
    struct iot_text listing; /* an array of iot_listed, each followed by its text */
};

/* A rank's rows of ranks.csv. Their text is padded to 8 bytes. */
struct iot_listed {
    uint64_t rank;
    uint64_t length;
};

IOT_INLINE struct iot_rank *iot_tally_ranks(const struct iot_tally *tally)
{
    return (struct iot_rank *)tally->ranks.data;
}

IOT_INLINE size_t iot_tally_count(const struct iot_tally *tally)
{
    return tally->ranks.length / sizeof(struct iot_rank);
}

/* Whether memory ran out for some of it. */
IOT_INLINE bool iot_tally_failed(const struct iot_tally *tally)
{
    return tally->ranks.failed || tally->summary.failed || tally->listing.failed ||
           tally->job.dumps.failed || tally->job.patterns.failed;
}

void iot_tally_free(struct iot_tally *tally);

/* Fills an empty tally with this process's totals, as those of `rank`. */
void iot_tally_of_process(struct iot_tally *tally, const struct iot_snapshot *snapshot, int rank,
                          int64_t clock_offset);

/* Sets the times and dumps of a tally's one rank from its job. */
void iot_tally_measure(struct iot_tally *tally);

/* Adds `more` and frees it. A rank may be in both, as with two of its processes. */
void iot_tally_add(struct iot_tally *sum, struct iot_tally *more);

/* Adds what is known of another process of that rank. */
void iot_tally_add_rank(struct iot_rank *sum, const struct iot_rank *more);

/* Adds up many tallies of different ranks, in time n log n. Starts as {0}. */
struct iot_pile {
    struct iot_tally levels[24];
    uint32_t count;
};

/* Frees `more`. */
void iot_pile_add(struct iot_pile *pile, struct iot_tally *more);

/* Empties the pile. */
struct iot_tally iot_pile_sum(struct iot_pile *pile);

/* Adds up many processes of one rank. Whether a round is the next dump depends on all that came
 * before it, so those are taken in turn. Totals and spans, which are the bulk, are not. Starts as
 * {0}.
 */
struct iot_kin {
    struct iot_pile totals;
    struct iot_tally rest;
    bool several;
};

/* Frees `more`. */
void iot_kin_add(struct iot_kin *kin, struct iot_tally *more);

/* Empties the kin. */
struct iot_tally iot_kin_sum(struct iot_kin *kin);

/* Adds the whole summary, with the kind `run`, to an empty text. */
void iot_tally_summary(struct iot_text *out, const struct iot_tally *tally);

/* Adds to the listing. */
void iot_tally_list(struct iot_tally *tally, uint64_t rank, const char *rows, size_t length);

/* Adds ranks.csv, if there is a listing. */
void iot_tally_ranks_csv(struct iot_text *out, const struct iot_tally *tally);

/* Adds summary.csv for such a whole summary and its job, whose streams it finds. */
struct iot_job_figures iot_tally_csv(struct iot_text *out, const struct iot_text *summary,
                                     struct iot_job *job);

/* Whether every rank has ended in order, but for children that have outlived it. */
bool iot_tally_is_over(const struct iot_tally *tally);

/* The size of the job, as far as its ranks know. */
uint64_t iot_tally_size(const struct iot_tally *tally);

#endif
