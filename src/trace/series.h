/* A pattern's series of rounds. trace/rounds.h is the way in; this is for the files behind that. */
#ifndef IOT_SERIES_H
#define IOT_SERIES_H

#include "trace/rhythm.h"

/* It is never freed. It is under its set's latch. */
struct iot_series {
    struct iot_dump round;
    uint64_t serial; /* 0 before the first round */
    uint64_t ordinal;
    uint64_t ordinals; /* how many have been given */
    bool created;      /* the round has made a file */

    /* Calls that may be the start of the next round wait here for one that tells. */
    bool is_waiting;
    struct iot_dump waiting;

    struct iot_rhythm rhythm;
    bool has_begun_again; /* surely, and not only seemingly */
    bool had_hasty;       /* see note_beginning() */
    uint64_t longest_seeming;
    uint64_t tiny_records; /* in a row, each a round, and without a pause */
    uint64_t closed;       /* when, if a close was the latest thing to settle a file */
    uint64_t first_write;
    uint64_t wait_mark; /* of the latest wait that a round has had */
    uint64_t latest_write;
    uint64_t frame_start; /* when the round began to write, or to fill a buffer */
    uint64_t busy_before; /* the round's time in calls before that, if none came after it */
    uint64_t records;     /* how many of its writes were less than any buffer holds */
    bool by_files; /* of plain files: one has followed another, so pauses in them do not count */
    struct iot_dumps earlier;
};

/* The process's, and what the thread has yet to add to that, which is far less than a pause. */
extern IOT_HIDDEN _Atomic uint64_t iot_time_in_calls;
extern IOT_HIDDEN IOT_THREAD_LOCAL uint64_t iot_time_in_repeats;

IOT_INLINE uint64_t iot_idle_time(uint64_t time)
{
    return time - IOT_GET(iot_time_in_calls) - iot_time_in_repeats;
}

IOT_INLINE void iot_series_count_record(struct iot_series *series, uint64_t bytes)
{
    series->records += bytes < 4096;
}

/* The round has written the item, up to that time. */
void iot_series_note_write(struct iot_series *series, const struct iot_item *item, uint64_t time);

/* Gives the latest round, or a copy of it, what is known only at its end. */
void iot_series_finish(const struct iot_series *series, struct iot_dump *round);

#endif
