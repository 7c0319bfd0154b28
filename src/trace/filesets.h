/* A fileset: the process's files of one pattern, and what it has done with them. Everything here
 * keeps errno, and may be called in a signal handler. */
#ifndef IOT_FILESETS_H
#define IOT_FILESETS_H

#include "core/cell.h"
#include "core/latch.h"
#include "core/pattern.h"
#include "trace/naming.h"

/* Calls that were only counted, and have no lines, spans or rounds. Times are nanoseconds. */
struct iot_counted {
    _Atomic uint64_t calls, time, bytes;
    _Atomic enum iot_api api;
};

/* It is never freed. */
struct iot_fileset {
    iot_latch latch;
    struct iot_pattern sums;   /* under the latch, but for its hash */
    char *location;            /* likewise: a file's real path, until its file system is known */
    struct iot_series *series; /* likewise: its rounds, or NULL */
    const struct iot_name *_Atomic name; /* in the totals, once it has had a plain file */
    atomic_bool counts;                  /* see IOT_PATTERN_COUNTED */
    atomic_uint asked;                   /* a bit for each API, and IOT_ASKED_LOCATION */
    _Atomic uint32_t latest_file;
    struct iot_counted counted[IOT_TRAFFIC_IN + 1][IOT_OPS];
    struct iot_fileset *next;
    size_t length;
    char text[];
};

enum { IOT_ASKED_LOCATION = 1 << IOT_APIS };

/* Writes a path's pattern, which is no longer, with no NUL, and returns its length. The `family` of
 * the numbers is its hash. */
size_t iot_fileset_pattern(char *pattern, const char *path, size_t length,
                           struct iot_numbers *numbers);

/* NULL if there is none. */
struct iot_fileset *iot_fileset_find(uint64_t hash);

/* Finds or makes one. NULL without memory. */
struct iot_fileset *iot_fileset_get(const char *pattern, size_t length, bool written);

/* The one row of the program's code, which is in no other figure. */
struct iot_fileset *iot_fileset_of_modules(void);

/* Every fileset, newest first. */
struct iot_fileset *iot_filesets(void);

/* Counts the file with that hash, unless it has been counted. */
void iot_fileset_note_file(struct iot_fileset *set, uint64_t hash);

IOT_INLINE void iot_traffic_add(struct iot_traffic *traffic, uint64_t ns, uint64_t bytes)
{
    traffic->calls++;
    traffic->time += ns;
    traffic->bytes += bytes;
}

/* Needs the latch. */
IOT_INLINE void iot_fileset_add(struct iot_fileset *set, enum iot_traffic_sort sort, uint64_t ns,
                                uint64_t bytes)
{
    iot_traffic_add(&set->sums.traffic[sort], ns, bytes);
}

/* The same, taking the latch. */
void iot_fileset_count(struct iot_fileset *set, enum iot_traffic_sort sort, uint64_t ns,
                       uint64_t bytes);

/* Looks up the file systems that are not known yet, in the table of mounts. */
void iot_filesets_locate(void);

/* What that rank has done with it so far. */
struct iot_pattern iot_fileset_sum(struct iot_fileset *set, int rank);

/* Sets their figures back to zero, but for the count of files. After a fork, no other thread holds
 * a latch any more. */
void iot_filesets_reset(bool forked);

#endif
