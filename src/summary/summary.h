/* A summary: the totals of one or more ranks, as a sorted run of entries in one buffer. It is sent,
 * merged and printed in that form. */
#ifndef IOT_SUMMARY_H
#define IOT_SUMMARY_H

#include "profile/totals.h"
#include "summary/tree.h"

struct iot_extreme {
    uint64_t value;
    int64_t rank;
};

/* Times are in nanoseconds. Its name's text follows it, with a NUL, padded to 8 bytes. */
struct iot_entry {
    uint16_t kind;
    uint16_t cell;
    uint16_t length;
    uint8_t catch_all;
    uint8_t mixed; /* different names were added up in a merge, so its extremes mean nothing */
    uint32_t ranks;
    uint32_t kept; /* of a dataset: the numbers in its name that are not to be folded */
    uint64_t calls;
    uint64_t amount;
    double time_sum; /* 100,000 ranks' nanoseconds would overflow an integer in two days */
    double extra_sum;
    struct iot_extreme min_time, max_time, min_amount, max_amount, max_extra;
    uint64_t min_time_extra; /* of the rank that had min_time */
    uint64_t min_time_amount;
};

/* The entry at `*offset`, which is moved past it. NULL at the end, or where the bytes are no entry.
 */
const struct iot_entry *iot_summary_next(const struct iot_text *summary, size_t *offset);

struct iot_name iot_entry_name(const struct iot_entry *entry);

/* The order of entries in a summary. */
int iot_entry_order(const struct iot_entry *one, const struct iot_entry *other);

/* Adds an entry with those figures under that name. */
void iot_summary_put(struct iot_text *out, struct iot_entry entry, const struct iot_name *name);

/* Adds the figures of other ranks. */
void iot_entry_combine(struct iot_entry *sum, const struct iot_entry *more);

/* Adds more figures of the one rank that `sum` has. */
void iot_entry_add_same_rank(struct iot_entry *sum, const struct iot_entry *more);

/* The entry of one rank's figures. */
struct iot_entry iot_entry_of_rank(unsigned cell, struct iot_figures figures, int64_t rank);

/* Adds one rank's totals to an empty summary. */
void iot_summary_of_rank(struct iot_text *out, const struct iot_snapshot *snapshot, int rank);

/* Keeps the first IOT_NAME_CAP names, which are therefore complete however the merges are grouped,
 * and adds up the rest as "(other)". `data` is NULL, or points to a bool: whether a rank may be in
 * both. */
iot_merge_fn iot_summary_merge;

/* The bytes that were written, or read. */
uint64_t iot_summary_bytes(const struct iot_text *summary, enum iot_phase phase);

/* How long, in nanoseconds, the rank with the summary `own` seems to have delayed the others. */
uint64_t iot_summary_delay(const struct iot_text *own, const struct iot_text *all);

#endif
