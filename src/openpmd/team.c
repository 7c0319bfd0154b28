/* Failures, and the agreement of all ranks on them and on their arguments. */
#include "openpmd/team.h"

#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static void note_failure(struct iot_team *team, int status, const char *cause, const char *format,
                         va_list arguments) IOTIMES_PRINTF(4, 0);

static void note_failure(struct iot_team *team, int status, const char *cause, const char *format,
                         va_list arguments)
{
    if (!iot_team_well(team))
        return;
    char detail[600];
    vsnprintf(detail, sizeof detail, format, arguments);
    snprintf(team->failure.text, sizeof team->failure.text, "rank %d: %s%s%s%s%.80s", team->rank,
             team->subject, team->subject[0] ? ": " : "", detail, cause[0] ? ": " : "", cause);
    for (char *c = team->failure.text; *c; c++)
        if ((unsigned char)*c < ' ')
            *c = ' ';
    team->failure.status = status;
    team->failure.hearsay = false;
}

bool iot_team_fail(struct iot_team *team, int status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    note_failure(team, status, "", format, arguments);
    va_end(arguments);
    return false;
}

static int status_of_errno(int error)
{
    switch (error) {
    case ENOSPC:
    case EDQUOT:
    case EFBIG:
        return IOTIMES_OPENPMD_NO_SPACE;
    case EACCES:
    case EPERM:
    case EROFS:
        return IOTIMES_OPENPMD_DENIED;
    case ENOMEM:
        return IOTIMES_OPENPMD_NO_MEMORY;
    default:
        return IOTIMES_OPENPMD_IO;
    }
}

bool iot_team_fail_errno(struct iot_team *team, const char *format, ...)
{
    int error = errno;
    va_list arguments;
    va_start(arguments, format);
    note_failure(team, status_of_errno(error), strerror(error), format, arguments);
    va_end(arguments);
    return false;
}

bool iot_team_agree(struct iot_team *team)
{
    int none = 2 * team->size;
    int mine = iot_team_well(team) ? none : team->rank + (team->failure.hearsay ? team->size : 0);
    int first = 0;
    PMPI_Allreduce(&mine, &first, 1, MPI_INT, MPI_MIN, team->comm);
    if (first == none)
        return true;
    PMPI_Bcast(&team->failure, sizeof team->failure, MPI_BYTE, first % team->size, team->comm);
    return false;
}

void iot_team_propose(struct iot_team *team, const char *call)
{
    team->subject[0] = '\0';
    team->terms_text = NULL;
    team->terms_length = 0;
    team->terms = open_memstream(&team->terms_text, &team->terms_length);
    if (!team->terms)
        iot_team_fail_errno(team, "cannot compare arguments");
    iot_team_term(team, "the call is %s", call);
}

void iot_team_term(struct iot_team *team, const char *format, ...)
{
    if (!team->terms)
        return;
    va_list arguments;
    va_start(arguments, format);
    vfprintf(team->terms, format, arguments);
    va_end(arguments);
    fputc('\0', team->terms);
}

bool iot_team_term_numbers(struct iot_team *team, const char *what, const double *values,
                           unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        if (!isfinite(values[i]))
            return iot_team_fail(team, IOTIMES_OPENPMD_INVALID, "%s is not finite", what);
    if (!team->terms)
        return false;
    fprintf(team->terms, "%s is", what);
    /* Adding 0 turns -0 into 0. */
    for (unsigned i = 0; i < count; i++)
        fprintf(team->terms, "%s %.17g", i ? "," : "", values[i] + 0.0);
    fputc('\0', team->terms);
    return true;
}

/* FNV-1a, cut to 63 bits so that it can be negated. */
static int64_t hash_terms(const struct iot_team *team)
{
    uint64_t hash = UINT64_C(14695981039346656037);
    for (size_t i = 0; i < team->terms_length; i++)
        hash = (hash ^ (unsigned char)team->terms_text[i]) * UINT64_C(1099511628211);
    return (int64_t)(hash >> 1);
}

/* Goes through rank 0's terms one by one, and fails the ranks that have another. Collective. */
static void find_difference(struct iot_team *team)
{
    size_t at = 0;
    for (;;) {
        const char *mine = at < team->terms_length ? team->terms_text + at : "";
        char theirs[8192];
        snprintf(theirs, sizeof theirs, "%s", mine);
        PMPI_Bcast(theirs, sizeof theirs, MPI_CHAR, 0, team->comm);
        if (strcmp(mine, theirs) != 0)
            iot_team_fail(team, IOTIMES_OPENPMD_INVALID, "%.280s, but on rank 0 %.280s",
                          mine[0] ? mine : "there are fewer arguments",
                          theirs[0] ? theirs : "there are fewer arguments");
        if (!theirs[0])
            return;
        at += strlen(mine) + 1;
    }
}

bool iot_team_settle(struct iot_team *team)
{
    if (team->terms && fclose(team->terms) != 0)
        iot_team_fail_errno(team, "cannot compare arguments");
    team->terms = NULL;

    int64_t hash = iot_team_well(team) ? hash_terms(team) : 0;
    int64_t mine[3] = {!iot_team_well(team), hash, -hash};
    int64_t most[3];
    PMPI_Allreduce(mine, most, 3, MPI_INT64_T, MPI_MAX, team->comm);
    bool failed = most[0] != 0;
    bool differ = most[1] != -most[2];
    if (differ && !failed)
        find_difference(team);
    free(team->terms_text);
    team->terms_text = NULL;
    return !(failed || differ) || iot_team_agree(team);
}

bool iot_team_import(struct iot_team *team, const char *what, void *ours, size_t size, size_t least,
                     const void *theirs)
{
    memset(ours, 0, size);
    if (!theirs)
        return iot_team_fail(team, IOTIMES_OPENPMD_INVALID, "the %s is NULL", what);
    size_t given = *(const size_t *)theirs;
    if (given < least || given > 65536)
        return iot_team_fail(team, IOTIMES_OPENPMD_INVALID,
                             "the size of the %s struct is %zu: set it to the struct's sizeof",
                             what, given);
    for (size_t i = size; i < given; i++)
        if (((const char *)theirs)[i] != 0)
            return iot_team_fail(team, IOTIMES_OPENPMD_INVALID,
                                 "the %s struct uses members that release %s does not have", what,
                                 IOTIMES_VERSION_STRING);
    memcpy(ours, theirs, given < size ? given : size);
    return true;
}
