/* An item as the core sees it. */
#ifndef IOT_ITEM_H
#define IOT_ITEM_H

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

#endif
