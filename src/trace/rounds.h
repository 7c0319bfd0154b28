/* Rounds: the outermost calls that write to files of one pattern, up to where that begins again.
 * Which rounds are dumps is settled at the end, over all ranks (summary/streams.h). Times are UNIX
 * nanoseconds. Everything here keeps errno. */
#ifndef IOT_ROUNDS_H
#define IOT_ROUNDS_H

#include "core/dumps.h"
#include "trace/item.h"

/* Gives a new file, which has its numbers and its set, that set's series of rounds. */
void iot_rounds_adopt(struct iot_item *file);

/* Where a call belongs. */
struct iot_place {
    uint64_t round; /* its serial; 0 if that is not known yet */
    uint64_t ordinal;
    uint64_t step;
    const char *pattern;
    bool named;
    bool newly_named;
    bool under_way; /* its step had begun before the call */
    bool joined;    /* the earlier rounds have turned out to be one */
    bool apart;
};

/* A call on an item of a file that is written begins. */
struct iot_place iot_rounds_begin(struct iot_item *item, enum iot_op op, uint64_t time);

/* What a call did. */
struct iot_deed {
    enum iot_op op;
    uint64_t start;
    uint64_t end;
    uint64_t bytes;
    bool failed;
    bool fatal;   /* its failure is the whole round's */
    bool in_vain; /* it has opened nothing, and that is no failure */
    struct iot_rank_times times;
    uint64_t wait_before; /* in MPI, just before it */
    uint64_t wait_mark;   /* tells that wait from others */
    uint64_t buffered;    /* since when a write's bytes have been gathering, or 0 */
};

/* It ends, and is added to the file's set. Returns the round's serial if it has failed, else 0. */
uint64_t iot_rounds_end(struct iot_item *item, struct iot_deed deed);

/* So many bytes of the file's failed round have been taken out of the totals. */
void iot_rounds_discard(const struct iot_item *file, uint64_t bytes);

/* What an unnamed object has written turns out to be this item's. */
struct iot_place iot_rounds_name(struct iot_item *item, uint64_t time);

/* A call that belongs to no round has taken so long. */
void iot_rounds_pass(uint64_t ns);

/* Hands over the set's rounds, if it has any: the earlier ones, and the latest. */
typedef void iot_rounds_fn(uint64_t pattern, const struct iot_dumps *earlier,
                           const struct iot_dump *latest, void *data);
void iot_rounds_visit(struct iot_fileset *set, iot_rounds_fn *visit, void *data);

/* In the child of a fork: the rounds so far are the parent's. */
void iot_rounds_forget(void);

/* How many writes, flushes and closes have failed. */
uint64_t iot_rounds_failed_calls(void);

#endif
