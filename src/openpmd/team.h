/* The ranks that write a series, and how they come to agree on arguments and on failure.
 *
 * A failure is first noted on one rank, which still takes part in every collective call until the
 * next agreement makes it everyone's. The plugin communicates under the PMPI_ names, so that this
 * is not counted as the program's MPI time. */
#ifndef IOT_OPENPMD_TEAM_H
#define IOT_OPENPMD_TEAM_H

#include <stdbool.h>
#include <stdio.h>

#include <iotimes_openpmd.h>

struct iot_failure {
    int status;
    bool hearsay; /* it may only echo that of another rank, which knows the cause */
    char text[1024];
};

struct iot_team {
    MPI_Comm comm;
    int rank;
    int size;
    char subject[300];          /* what failures are about, such as "field E" */
    struct iot_failure failure; /* the first one */
    FILE *terms;                /* a line per value that must be the same on all ranks */
    char *terms_text;
    size_t terms_length;
};

/* Notes a failure of this rank unless there is one already. Returns false. */
bool iot_team_fail(struct iot_team *team, int status, const char *format, ...) IOTIMES_PRINTF(3, 4);

/* The same for a system call that set errno, which gives the status and the end of the text. */
bool iot_team_fail_errno(struct iot_team *team, const char *format, ...) IOTIMES_PRINTF(2, 3);

static inline bool iot_team_well(const struct iot_team *team)
{
    return team->failure.status == IOTIMES_OPENPMD_OK;
}

/* Gives all ranks the failure of the lowest that has one, hearsay last. True if none has.
 * Collective. */
bool iot_team_agree(struct iot_team *team);

/* Starts the terms of a public call. Its name is the first, so ranks in different calls notice. */
void iot_team_propose(struct iot_team *team, const char *call);

/* Adds a term, worded as "the type is float". */
void iot_team_term(struct iot_team *team, const char *format, ...) IOTIMES_PRINTF(2, 3);

/* Adds a term of numbers, and checks that they are finite. */
bool iot_team_term_numbers(struct iot_team *team, const char *what, const double *values,
                           unsigned count);

/* Ends the terms, and agrees: a rank whose terms differ from rank 0's has failed. Collective. */
bool iot_team_settle(struct iot_team *team);

/* Copies a caller's struct that begins with its size into ours. Members that the caller's release
 * lacks become 0. `least` is the struct's size in the first release. */
bool iot_team_import(struct iot_team *team, const char *what, void *ours, size_t size, size_t least,
                     const void *theirs);

#define IOT_SIZE_THROUGH(type, member) (offsetof(type, member) + sizeof(((type *)0)->member))

/* For a member of such a struct whose default is 1. */
static inline double iot_or_one(double value)
{
    return value == 0 ? 1 : value;
}

#endif
