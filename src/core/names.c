/* Adding to the table of names, and its limits. */
#include "core/names.h"

#include <errno.h>

#include "core/arena.h"
#include "core/mode.h"
#include "core/warn.h"

/* The library's own names, such as MPI categories, have room beside the program's. */
enum { OWN_NAME_CAP = 512, PHASE_LENGTH = 400 };

const struct iot_name *_Atomic iot_name_slots[IOT_NAME_SLOTS];

static atomic_uint program_names;
static atomic_uint own_names;

unsigned iot_name_count(void)
{
    return IOT_GET(program_names);
}

size_t iot_name_cut(const char *text)
{
    IOT_WARN_ONCE("names and notes are cut to %d bytes, such as \"%.40s...\"", IOT_NAME_LENGTH,
                  text);
    size_t length = IOT_NAME_LENGTH;
    while (length > IOT_NAME_LENGTH - 3 && ((unsigned char)text[length] & 0xc0) == 0x80)
        length--;
    return length;
}

/* Needs the lock. */
static const struct iot_name *insert(enum iot_kind kind, const char *text, size_t length,
                                     uint32_t hash, size_t slot)
{
    static struct iot_arena arena;
    struct iot_name *name = iot_arena_take(&arena, sizeof *name + length + 1);
    if (!name)
        return NULL;
    char *copy = memcpy(name + 1, text, length);
    copy[length] = '\0';
    *name = (struct iot_name){copy, (uint32_t)length, hash,
                              IOT_KINDS + IOT_GET(program_names) + IOT_GET(own_names), kind};
    atomic_store_explicit(&iot_name_slots[slot], name, memory_order_release);
    return name;
}

const struct iot_name *iot_name_add(enum iot_kind kind, const char *text, size_t length,
                                    uint32_t hash)
{
    const struct iot_name *catch_all = iot_name_of_kind(kind);
    if (length == catch_all->length && memcmp(text, catch_all->text, length) == 0)
        return catch_all;

    bool own = iot_kinds[kind].flags & IOT_KIND_OWN_NAMES;
    atomic_uint *count = own ? &own_names : &program_names;
    unsigned cap = own ? OWN_NAME_CAP : IOT_NAME_CAP;
    const struct iot_name *name = NULL;
    if (IOT_GET(*count) < cap) {
        int saved = errno;
        iot_lock();
        size_t slot = 0;
        name = iot_name_probe(kind, text, length, hash, &slot);
        if (!name && IOT_GET(*count) < cap && (name = insert(kind, text, length, hash, slot)))
            IOT_ADD(*count, 1);
        iot_unlock();
        errno = saved;
    }
    if (name)
        return name;
    if (IOT_GET(*count) < cap)
        iot_warn_memory("some totals are added up as (other)");
    else
        IOT_WARN_ONCE("totals keep %u names; further ones are added up as (other)", cap);
    return catch_all;
}

const struct iot_name *iot_name_get_with_phase(enum iot_kind kind, const char *text,
                                               const char *phase)
{
    size_t length = iot_name_measure(text);
    if (!phase)
        return iot_name_get(kind, text, length);
    char both[IOT_NAME_LENGTH + 1 + PHASE_LENGTH];
    size_t phase_length = strnlen(phase, PHASE_LENGTH);
    memcpy(both, text, length);
    both[length] = '\0';
    memcpy(both + length + 1, phase, phase_length);
    return iot_name_get(kind, both, length + 1 + phase_length);
}

void iot_name_missing(const char *call)
{
    IOT_WARN_ONCE("%s was given NULL for a name", call);
}
