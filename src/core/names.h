/* The process's table of names. Looking one up takes no lock; a name is never freed. */
#ifndef IOT_NAMES_H
#define IOT_NAMES_H

#include <string.h>

#include "core/base.h"
#include "core/kinds.h"

enum {
    IOT_NAME_LENGTH = 4095, /* longer names and notes are cut */
    IOT_NAME_CAP = 4096,    /* of the program's own names, over all kinds */
    IOT_NAME_SLOTS = 8192
};

struct iot_name {
    const char *text; /* for some totals a second string, their phase, follows its NUL */
    uint32_t length;  /* of both */
    uint32_t hash;
    uint32_t id; /* dense, from 0 */
    enum iot_kind kind;
};

extern IOT_HIDDEN const struct iot_name *_Atomic iot_name_slots[IOT_NAME_SLOTS];

/* The kind's catch-all: "(other)", or "" for a kind without names. */
const struct iot_name *iot_name_of_kind(enum iot_kind kind);

IOT_INLINE bool iot_name_is_catch_all(const struct iot_name *name)
{
    return name->id < IOT_KINDS;
}

/* How many names of the program's there are. */
unsigned iot_name_count(void);

IOT_COLD size_t iot_name_cut(const char *text);
IOT_COLD const struct iot_name *iot_name_add(enum iot_kind kind, const char *text, size_t length,
                                             uint32_t hash);

/* How much of `text` counts: all, or a whole number of UTF-8 characters, with a warning. */
IOT_INLINE size_t iot_name_measure(const char *text)
{
    size_t length = strlen(text);
    return IOT_UNLIKELY(length > IOT_NAME_LENGTH) ? iot_name_cut(text) : length;
}

/* Up to 8 bytes as a word, without reading past them. Equal lengths give equal words only for equal
 * bytes. */
IOT_INLINE uint64_t iot_name_word(const char *text, size_t length)
{
    if (length >= 4) {
        uint32_t first = 0;
        uint32_t last = 0;
        memcpy(&first, text, 4);
        memcpy(&last, text + length - 4, 4);
        return (uint64_t)first << 32 | last;
    }
    const unsigned char *bytes = (const unsigned char *)text;
    return length ? (uint64_t)bytes[0] << 16 | (uint64_t)bytes[length / 2] << 8 | bytes[length - 1]
                  : 0;
}

IOT_INLINE uint32_t iot_name_hash(enum iot_kind kind, const char *text, size_t length)
{
    const uint64_t odd = UINT64_C(0x9e3779b97f4a7c15);
    uint64_t hash = length << 8 | kind;
    for (; length > 8; length -= 8, text += 8) {
        hash = (hash ^ iot_name_word(text, 8)) * odd;
        hash ^= hash >> 32;
    }
    hash ^= iot_name_word(text, length);
    return (uint32_t)((hash ^ hash >> 29) * odd >> 40);
}

/* Most names are short, and calling memcmp would cost more than comparing them. */
IOT_INLINE bool iot_name_equal(const char *one, const char *other, size_t length)
{
    for (; length > 8; length -= 8, one += 8, other += 8)
        if (iot_name_word(one, 8) != iot_name_word(other, 8))
            return false;
    return iot_name_word(one, length) == iot_name_word(other, length);
}

/* The name, or NULL; then `*slot` is where it would go. */
IOT_INLINE const struct iot_name *iot_name_probe(enum iot_kind kind, const char *text,
                                                 size_t length, uint32_t hash, size_t *slot)
{
    for (*slot = hash % IOT_NAME_SLOTS;; *slot = (*slot + 1) % IOT_NAME_SLOTS) {
        const struct iot_name *name =
            atomic_load_explicit(&iot_name_slots[*slot], memory_order_acquire);
        if (!name || (name->hash == hash && name->length == length && name->kind == kind &&
                      iot_name_equal(name->text, text, length)))
            return name;
    }
}

/* Finds or adds a name. Past the cap, or without memory, it gives the kind's catch-all. */
IOT_INLINE const struct iot_name *iot_name_get(enum iot_kind kind, const char *text, size_t length)
{
    uint32_t hash = iot_name_hash(kind, text, length);
    size_t slot = 0;
    const struct iot_name *name = iot_name_probe(kind, text, length, hash, &slot);
    return IOT_UNLIKELY(!name) ? iot_name_add(kind, text, length, hash) : name;
}

/* The same for a name with a phase of its own, or with `phase` NULL without one. */
const struct iot_name *iot_name_get_with_phase(enum iot_kind kind, const char *text,
                                               const char *phase);

/* The phase of one of a name's cells. */
const char *iot_name_phase(const struct iot_name *name, unsigned cell);

/* The order of summary.csv: by kind, then by text, with a kind's catch-all last. */
int iot_name_order(const struct iot_name *one, const struct iot_name *other);

/* A total that could not be measured has this and the reason as its phase, and no figures. */
#define IOT_UNAVAILABLE "unavailable: "

IOT_INLINE bool iot_name_is_unavailable(const struct iot_name *name)
{
    return strncmp(iot_name_phase(name, 0), IOT_UNAVAILABLE, strlen(IOT_UNAVAILABLE)) == 0;
}

/* Warns, once, that `call` was given NULL for a name. */
IOT_COLD void iot_name_missing(const char *call);

#endif
