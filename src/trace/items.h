/* Items as the core sees them. */
#ifndef IOT_ITEMS_H
#define IOT_ITEMS_H

#include "core/latch.h"
#include "trace/filesets.h"
#include "trace/io.h"
#include "trace/naming.h"

/* Bytes that a later call will move. */
struct iot_share {
    struct iot_item *item; /* held */
    uint64_t bytes;
    enum iot_op op;
    bool counted;
};

struct iot_shares {
    struct iot_item *holder; /* while a call moves them */
    size_t count;
    size_t capacity;
    struct iot_share list[];
};

enum iot_use { IOT_UNUSED, IOT_ONLY_READ, IOT_CHANGED };

struct iot_item {
    struct iot_item_facts facts;
    atomic_size_t holds;
    uint64_t serial;
    enum iot_api api;
    enum iot_kind kind; /* IOT_KIND_ITERATION for all that has no data of its own */
    bool unnamed;
    bool in_step;
    uint64_t step;
    struct iot_record_place position;
    const struct iot_name *name; /* in the totals */
    const struct iot_name *own;  /* the same if that is `text`, else NULL */
    const char *text;            /* its name in a trace */
    size_t length;
    const char *part;
    size_t part_length;
    uint64_t hash; /* of a file's path, or of an object's kind and text */
    struct iot_numbers numbers;
    struct iot_family *family;
    struct iot_shares *_Atomic deferred;

    /* Of a file. */
    enum iot_access access;
    _Atomic enum iot_use use;
    atomic_size_t handles;
    atomic_bool shared;       /* several ranks have opened it together */
    _Atomic uint64_t ordered; /* how many calls it has had whose order matters then */
    enum iot_role role;
    uint64_t size;             /* when it was opened, if it is a plain one */
    _Atomic uint64_t buffered; /* see iotimes_io_buffer() */
    struct iot_fileset *set;
    struct iot_series *series; /* NULL if it makes no dump */
    uint64_t first_round;      /* the serial of the first that had it; under the series' latch */
    bool step_begins;          /* see iotimes_io_step() */
    uint64_t step_round;       /* the serial of the round that has its latest step, or 0 */
};

IOT_INLINE bool iot_item_is_file(const struct iot_item *item)
{
    return item->facts.file == item;
}

/* For iotimes_io_plain(). A file that is IOT_BENEATH is given its `set`. */
struct iot_item *iot_item_plain(enum iot_api api, const char *path, enum iot_access access,
                                enum iot_role role, struct iot_fileset *set, size_t size);

/* Takes what is deferred on a holder, or NULL. */
struct iot_shares *iot_shares_take(struct iot_item *holder);

/* Frees shares, after deferring them again if `holder` is not NULL. */
void iot_shares_drop(struct iot_shares *shares, struct iot_item *holder);

/* In the child of a fork: gives up the table of handles if another thread was changing it. */
void iot_handles_recover(void);

#endif
