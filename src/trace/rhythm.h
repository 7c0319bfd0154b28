/* The rule for when what is written to files of one pattern begins again. docs/time.md states
 * it. Times here are the process's idle time: nanoseconds that were spent in no watched call. */
#ifndef IOT_RHYTHM_H
#define IOT_RHYTHM_H

#include "core/dumps.h"
#include "trace/item.h"

enum iot_verdict {
    IOT_GOES_ON,
    IOT_SEEMS_TO_BEGIN, /* it may also be the next piece of the same dump */
    IOT_BEGINS
};

/* What is remembered of kindred names, of a step, or of a dimension along which a file grows. */
struct iot_memory {
    uint64_t key; /* 0 in an empty slot */
    uint64_t round;
    uint64_t file; /* the hash of its path */
    uint64_t time;
    uint64_t settles;
    uint64_t record;
    uint32_t values[IOT_NUMBERS];
};

/* Starts as {0}. */
struct iot_rhythm {
    struct iot_memory *memories;
    size_t memory_count;
    size_t memory_capacity;

    uint64_t file; /* the latest that began to be written */
    struct iot_numbers file_numbers;
    uint8_t pieces;    /* its numbers that have turned out to count the pieces of a dump */
    bool needs_pause;  /* its records have turned out to be the pieces of a dump */
    size_t open_files; /* of the round */
    uint64_t settles;  /* counts flushes and closes */

    uint64_t kin; /* of the latest write, and when that ended */
    uint64_t wrote_at;
    uint64_t wrote_settles;
    uint64_t longest_inside; /* the round's longest pause */
    uint64_t between;        /* the pause before the latest round that surely began */
};

/* The round as far as the rule needs it. */
struct iot_round_so_far {
    uint64_t serial;
    uint64_t writes;
    uint64_t length;
};

/* The pause since the latest write. */
IOT_INLINE uint64_t iot_rhythm_pause(const struct iot_rhythm *rhythm, uint64_t time)
{
    return (int64_t)(time - rhythm->wrote_at) > 0 ? time - rhythm->wrote_at : 0;
}

/* Judges a file that is created, or written for the first time since it was opened. */
enum iot_verdict iot_rhythm_judge_file(const struct iot_rhythm *rhythm,
                                       struct iot_round_so_far round, const struct iot_item *file,
                                       uint64_t time);

/* Judges more of a plain file that has been written before. */
enum iot_verdict iot_rhythm_judge_record(const struct iot_rhythm *rhythm,
                                         struct iot_round_so_far round, uint64_t time);

/* Judges an object that is defined or written. */
enum iot_verdict iot_rhythm_judge_name(const struct iot_rhythm *rhythm,
                                       struct iot_round_so_far round, const struct iot_item *item,
                                       uint64_t time);

/* Whether the item's record lies well before the round's. */
bool iot_rhythm_goes_back(const struct iot_rhythm *rhythm, uint64_t round,
                          const struct iot_item *item);

/* Notes that the round has written the item, or made the container, up to `time`. */
void iot_rhythm_note(struct iot_rhythm *rhythm, uint64_t round, const struct iot_item *item,
                     uint64_t time);

/* The memory with that key, which is zeroed if it is new. NULL without memory. Past a limit, all
 * are forgotten. */
struct iot_memory *iot_rhythm_remember(struct iot_rhythm *rhythm, uint64_t key);

#endif
