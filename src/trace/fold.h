/* A fold: the sums of a thread's small watched calls, which stand in a trace for their lines. */
#ifndef IOT_FOLD_H
#define IOT_FOLD_H

#include "trace/record.h"

/* The lines that a call can have and still be folded, in the order in which they come. */
enum iot_slot {
    IOT_SLOT_FILE,
    IOT_SLOT_ROUND,
    IOT_SLOT_STEP,
    IOT_SLOT_PREPARED,
    IOT_SLOT_SUBJECT,
    IOT_SLOT_ENTRY,
    IOT_SLOT_MOVED,
    IOT_SLOT_RETURN,
    IOT_SLOT_REASON,
    IOT_SLOTS
};

/* Those of one call, and the earlier ones that still hold for it. An empty slot has NULL and 0.
 * Lines with equal hashes say the same, but for their times and bytes. */
struct iot_call_lines {
    const struct iot_record *lines[IOT_SLOTS];
    uint64_t hashes[IOT_SLOTS];
};

/* Times are ticks. */
struct iot_small_call {
    uint64_t bytes;
    uint64_t time;
    uint64_t before; /* since the previous call returned */
    bool placed;     /* it has a file and a round of its own, being in no dump of the API */
};

enum { IOT_FOLD_SUMS = 2048, IOT_FOLD_TEXT = 256 * 1024 };

/* Of calls that are alike. */
struct iot_fold_sum {
    struct iot_call_lines like;
    uint64_t key;
    uint64_t calls;
    struct iot_small_call total;
    uint32_t turn; /* its place among the sums of writes */
    uint16_t indexed_at;
    bool writes;
};

/* What precedes `sums` starts as 0. */
struct iot_fold {
    uint64_t calls;
    uint64_t writes;
    size_t count;
    size_t text_used;
    uint32_t turns; /* how many of the sums are of writes */
    uint32_t next_turn;
    bool mixed;      /* the writes did not take turns */
    unsigned spares; /* how many folds may still end early, to keep the order of writes */
    uint16_t index[2 * IOT_FOLD_SUMS];
    struct iot_fold_sum sums[IOT_FOLD_SUMS];
    _Alignas(8) char text[IOT_FOLD_TEXT];
};

/* False if the fold has to end first. An empty one takes any call. */
bool iot_fold_add(struct iot_fold *fold, const struct iot_call_lines *call,
                  const struct iot_small_call *small);

/* Whether its lines are far fewer than the calls'. */
bool iot_fold_pays(const struct iot_fold *fold);

/* Where a fold's lines go. `place` is asked to say which file and round the next ones are in. */
struct iot_fold_sink {
    void (*line)(void *data, const struct iot_record *record);
    void (*place)(void *data, const struct iot_call_lines *call);
    void *data;
};

/* Hands over the lines, without their time, and empties the fold. `rate` is that of the ticks. */
void iot_fold_end(struct iot_fold *fold, double rate, const struct iot_fold_sink *sink);

#endif
