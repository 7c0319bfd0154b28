/* Partial files: whose they are, and what becomes of those that killed jobs have left.
 *
 * While a job writes <name>.partial-<token>, its rank 0 locks the empty file
 * .iotimes-<scope>-<token> beside it. A lock that is free proves the job dead, but only to someone
 * who would have seen it, and file systems can keep locks to one node or drop those of a node that
 * they cannot reach. So the scope names the running kernel and the mount. Nothing here is
 * collective. */
#ifndef IOT_OPENPMD_PARTIAL_H
#define IOT_OPENPMD_PARTIAL_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

#include "trace/module.h"

struct iot_claim {
    char token[IOT_TOKEN_LENGTH + 1];
    char path[PATH_MAX]; /* of the locked file, or "" */
    int descriptor;      /* -1 in a copy on another rank */
};

/* Picks a token for a partial file in a folder, which ends in a slash. False sets errno. */
bool iot_partial_claim(struct iot_claim *claim, const char *folder);

/* For when the partial file is gone, or is to be kept. Accepts a claim that is zeroed or over. */
void iot_partial_release(struct iot_claim *claim);

/* Removes a token's partial file, and those that were made beside it. */
void iot_partial_remove(const char *folder, const char *token);

/* Removes the partial files of jobs that are proved dead. */
void iot_partial_sweep(const char *folder);

/* Appends to a message the folder's partial files, if there are any besides those of `token`. */
void iot_partial_name_others(const char *folder, const char *token, char *text, size_t size);

#endif
