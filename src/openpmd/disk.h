/* An iteration's file as the operating system sees it: its names, its space and its publication.
 *
 * HDF5 and MPI-IO can hang when a write fails on some ranks only. So what can be known beforehand
 * is found out here, with plain system calls. */
#ifndef IOT_OPENPMD_DISK_H
#define IOT_OPENPMD_DISK_H

#include <limits.h>

#include "openpmd/partial.h"
#include "openpmd/team.h"

struct iot_disk {
    char folder[PATH_MAX];
    char pattern[NAME_MAX + 1]; /* without the folder */
    char final[PATH_MAX];       /* after following links */
    char place[PATH_MAX];       /* its folder */
    char temporary[PATH_MAX];
    struct iot_claim claim; /* rank 0's; the others have a copy */
    uint64_t reserved;      /* the size that the file may reach */
    _Atomic bool allocated; /* on rank 0: all of that is set aside on the disk */
    int descriptor;         /* of the temporary file on rank 0, or -1 */
};

/* Whether an errno is one with which a disk refuses a write. */
bool iot_disk_is_write_error(int error);

/* Checks a pattern and splits it. */
bool iot_disk_parse(struct iot_disk *disk, struct iot_team *team, const char *pattern);

/* Makes the folder, clears it of dead jobs' files, and checks that all ranks see the same one.
 * Collective, and agrees. */
bool iot_disk_visit(struct iot_disk *disk, struct iot_team *team);

/* Names an iteration's files, and checks that they can be written. Collective, and agrees. */
bool iot_disk_prepare(struct iot_disk *disk, struct iot_team *team, uint64_t iteration,
                      bool keep_existing);

/* Makes sure that the temporary file can grow by `bytes`. Collective, and agrees. */
bool iot_disk_reserve(struct iot_disk *disk, struct iot_team *team, uint64_t bytes, bool allocate);

/* Checks that the disk is not full, unless the file's space is safe. Collective, and agrees. */
bool iot_disk_check_room(const struct iot_disk *disk, struct iot_team *team);

/* Renames the closed file, or removes it after a failure on any rank. Collective, and agrees. */
bool iot_disk_finish(struct iot_disk *disk, struct iot_team *team, bool sync, bool keep_existing);

/* The rest is for one rank alone, and any thread. */

/* Writes a small file beside the temporary one. Returns 0 or an errno. */
int iot_disk_probe(const struct iot_disk *disk);

/* Adds to a failure for lack of space the partial files that may be to blame. */
void iot_disk_explain(const struct iot_disk *disk, struct iot_failure *failure);

/* Removes the iteration's files before the job is ended. */
void iot_disk_abandon(const struct iot_disk *disk);

#endif
