/* The table of filesets, and their figures. */
#include "trace/filesets.h"

#include <errno.h>

#include "core/heap.h"
#include "core/mode.h"
#include "core/mount.h"
#include "core/warn.h"
#include "trace/module.h"

enum { SLOTS = 2048, SEEN_SLOTS = 16384, SEEN_TRIES = 8 };

static struct iot_fileset *_Atomic slots[SLOTS];
static struct iot_fileset *_Atomic newest;
static atomic_size_t counts[2]; /* by whether they began as written */

static _Atomic uint32_t seen[SEEN_SLOTS]; /* the files that have been counted */

/* Codes number their ranks' files as in ".wfc3" and ".f00001", so a last digit is a number unless
 * it is known to be a format's. */
static bool is_format(const char *dot, const char *end)
{
    static const char known[] =
        ".h4.h5.he5.hdf4.hdf5.nc3.nc4.bp3.bp4.bp5.bz2.lz4.mp4.f90.f03.f08.ex2"
        ".grb2.grib2.xdmf2.xdmf3.sqlite3.";
    const char *found = memmem(known, sizeof known, dot, (size_t)(end - dot));
    return dot[1] >= 'A' && dot[1] != '_' && !strchr(dot, '/') &&
           (end[-1] > '9' || (found && found[end - dot] == '.'));
}

static size_t without_partial_mark(const char *path, size_t length)
{
    size_t mark = strlen(IOT_PARTIAL_MARK);
    size_t name = iot_excess(length, mark + IOT_TOKEN_LENGTH);
    return name && memcmp(path + name, IOT_PARTIAL_MARK, mark) == 0 ? name : length;
}

/* Of very many numbers, the last ones matter. */
size_t iot_fileset_pattern(char *pattern, const char *path, size_t length,
                           struct iot_numbers *numbers)
{
    length = without_partial_mark(path, length);
    const char *end = path + length;
    const char *dot = memrchr(path, '.', length);
    const char *stop = dot && is_format(dot, end) ? dot : end;
    const char *start = path;
    for (const char *slash = path; slash;) {
        start = slash;
        *numbers = iot_numbers_of(start, (size_t)(stop - start));
        slash =
            numbers->all == UINT8_MAX ? memchr(start + 1, '/', (size_t)(stop - start - 1)) : NULL;
    }
    char *to = mempcpy(pattern, path, (size_t)(start - path));
    to += iot_numbers_fold(to, start, (size_t)(stop - start), UINT8_MAX);
    to = mempcpy(to, stop, (size_t)(end - stop));
    numbers->family = iot_text_hash(pattern, (size_t)(to - pattern));
    return (size_t)(to - pattern);
}

static struct iot_fileset *_Atomic *slot_of(uint64_t hash)
{
    for (size_t slot = hash % SLOTS;; slot = (slot + 1) % SLOTS) {
        const struct iot_fileset *set = slots[slot];
        if (!set || set->sums.hash == hash)
            return &slots[slot];
    }
}

/* A slot that was empty may since have been filled with another. */
struct iot_fileset *iot_fileset_find(uint64_t hash)
{
    struct iot_fileset *set = *slot_of(hash);
    return set && set->sums.hash == hash ? set : NULL;
}

static struct iot_fileset *add(const char *pattern, size_t length, atomic_size_t *count)
{
    uint64_t hash = iot_text_hash(pattern, length);
    struct iot_fileset *set = iot_fileset_find(hash);
    if (set)
        return set;
    int saved = errno;
    iot_lock();
    struct iot_fileset *_Atomic *slot = slot_of(hash);
    if (!(set = *slot) && (set = iot_alloc(sizeof *set + length + 1))) {
        size_t cut = iot_excess(length, sizeof set->sums.text - 1);
        memcpy(set->text, pattern, set->length = length);
        memcpy(set->sums.text, pattern + cut, length - cut);
        set->sums.hash = hash;
        set->next = newest;
        newest = *slot = set;
        if (count)
            ++*count;
    }
    iot_unlock();
    errno = saved;
    if (!set)
        iot_warn_memory("some calls are not recorded");
    return set;
}

struct iot_fileset *iot_fileset_get(const char *pattern, size_t length, bool written)
{
    bool full = counts[written] >= (written ? IOT_PATTERN_CAP : IOT_INPUT_PATTERN_CAP);
    if (!full || iot_fileset_find(iot_text_hash(pattern, length)))
        return add(pattern, length, &counts[written]);
    return add(IOT_OTHER_PATTERNS, strlen(IOT_OTHER_PATTERNS), NULL);
}

struct iot_fileset *iot_fileset_of_modules(void)
{
    return add("(modules)", strlen("(modules)"), NULL);
}

struct iot_fileset *iot_filesets(void)
{
    return newest;
}

/* Once the table is crowded, a file that is not in it counts again when it comes back. */
static bool is_new(uint32_t key)
{
    for (uint32_t i = 0; i < SEEN_TRIES; i++) {
        uint32_t there = 0;
        if (atomic_compare_exchange_strong(&seen[(key / 2 + i) % SEEN_SLOTS], &there, key))
            return true;
        if (there == key)
            return false;
    }
    return true;
}

void iot_fileset_note_file(struct iot_fileset *set, uint64_t hash)
{
    uint32_t brief = (uint32_t)((hash ^ hash >> 29) * UINT64_C(0x9e3779b97f4a7c15) >> 32) | 1;
    if (atomic_exchange(&set->latest_file, brief) == brief || !is_new(brief) ||
        !iot_latch_take(&set->latch))
        return;
    set->sums.files += iot_pattern_sample(&set->sums, brief);
    iot_latch_drop(&set->latch);
}

void iot_fileset_count(struct iot_fileset *set, enum iot_traffic_sort sort, uint64_t ns,
                       uint64_t bytes)
{
    if (!iot_latch_take(&set->latch))
        return;
    iot_fileset_add(set, sort, ns, bytes);
    iot_latch_drop(&set->latch);
}

void iot_filesets_locate(void)
{
    struct iot_text mounts = {0};
    for (struct iot_fileset *set = newest; set; set = set->next) {
        if (!iot_latch_take(&set->latch))
            continue;
        char *location = set->location;
        set->location = NULL;
        iot_latch_drop(&set->latch);
        struct iot_text type = {0};
        if (location)
            iot_mount_look_up(&type, &mounts, location);
        if (type.length && iot_latch_take(&set->latch)) {
            iot_pattern_describe(&set->sums, "file_system", type.data);
            iot_latch_drop(&set->latch);
        }
        iot_text_free(&type);
        iot_free(location);
    }
    iot_text_free(&mounts);
}

struct iot_pattern iot_fileset_sum(struct iot_fileset *set, int rank)
{
    struct iot_pattern sums = {0};
    if (!iot_latch_take(&set->latch))
        return sums;
    sums = set->sums;
    sums.flags |= set->series ? IOT_PATTERN_WRITTEN : 0;
    iot_latch_drop(&set->latch);

    sums.flags |= IOT_GET(set->counts) ? IOT_PATTERN_COUNTED : 0;
    sums.aggregator_list[0] = sums.aggregators ? (uint32_t)rank + 1 : 0;
    for (size_t sort = 0; sort < IOT_TRAFFICS; sort++) {
        struct iot_traffic *traffic = &sums.traffic[sort];
        for (size_t op = 0; sort < IOT_COUNT(set->counted) && op < IOT_OPS; op++) {
            traffic->calls += IOT_GET(set->counted[sort][op].calls);
            traffic->time += IOT_GET(set->counted[sort][op].time);
            traffic->bytes += IOT_GET(set->counted[sort][op].bytes);
        }
        traffic->slowest = traffic->time;
        traffic->slowest_rank = (uint64_t)rank;
        sums.ranks |= traffic->calls > 0;
    }
    return sums;
}

void iot_filesets_reset(bool forked)
{
    for (struct iot_fileset *set = newest; set; set = set->next) {
        if (forked)
            IOT_SET(set->latch, 0);
        if (!iot_latch_take(&set->latch))
            continue;
        memset(set->sums.traffic, 0, sizeof set->sums.traffic);
        set->sums.aggregators = 0;
        iot_latch_drop(&set->latch);
        for (size_t i = 0; i < IOT_COUNT(set->counted) * IOT_OPS; i++) {
            struct iot_counted *counted = &set->counted[i / IOT_OPS][i % IOT_OPS];
            IOT_SET(counted->calls, 0);
            IOT_SET(counted->time, 0);
            IOT_SET(counted->bytes, 0);
        }
    }
}
