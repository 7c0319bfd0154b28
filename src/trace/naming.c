/* The process's table of families. */
#include "trace/naming.h"

#include <errno.h>

#include "core/heap.h"
#include "core/mode.h"

enum { FAMILY_SLOTS = 2 * IOT_NAME_CAP };

static struct iot_family *_Atomic families[FAMILY_SLOTS];
static size_t family_count;

static struct iot_family *_Atomic *slot_of(uint64_t hash)
{
    for (size_t slot = hash % FAMILY_SLOTS;; slot = (slot + 1) % FAMILY_SLOTS) {
        const struct iot_family *family = families[slot];
        if (!family || family->first.family == hash)
            return &families[slot];
    }
}

/* A slot that was empty may since have been filled with another. */
static struct iot_family *find_family(uint64_t hash)
{
    struct iot_family *family = *slot_of(hash);
    return family && family->first.family == hash ? family : NULL;
}

/* Of a family that is only read, the words have to tell. */
static uint8_t kept_in(const struct iot_family *family)
{
    const struct iot_numbers *first = &family->first;
    return IOT_GET(family->written) ? IOT_GET(family->kept)
                                    : first->parts | (first->leaf & ~first->times);
}

/* Counts a new member, and returns the numbers to fold in its name. Needs the lock. */
static uint8_t add_member(const struct iot_numbers *numbers)
{
    struct iot_family *_Atomic *slot = slot_of(numbers->family);
    struct iot_family *family = *slot;
    if (!family) {
        if (family_count == IOT_NAME_CAP || !(family = iot_alloc(sizeof *family)))
            return 0;
        family->first = *numbers;
        family_count++;
        *slot = family;
    }
    family->varying |= iot_numbers_changed(family->first.values, numbers->values);
    return ++family->members <= IOT_FEW_MEMBERS
               ? 0
               : iot_numbers_to_fold(family->varying, kept_in(family), family->members,
                                     iot_name_count());
}

const struct iot_name *iot_naming_dataset(const char *path, size_t length,
                                          const struct iot_numbers *numbers,
                                          struct iot_family **family)
{
    size_t slot = 0;
    uint8_t mask = 0;
    uint32_t hash = iot_name_hash(IOT_KIND_DATASET, path, length);
    if (numbers->all && !iot_name_probe(IOT_KIND_DATASET, path, length, hash, &slot)) {
        int saved = errno;
        iot_lock();
        mask = add_member(numbers);
        iot_unlock();
        errno = saved;
    }
    *family = numbers->all ? find_family(numbers->family) : NULL;
    char folded[IOT_NAME_LENGTH];
    return iot_name_get(IOT_KIND_DATASET, folded, iot_numbers_fold(folded, path, length, mask));
}

uint8_t iot_naming_kept(const struct iot_name *name)
{
    const struct iot_family *family = find_family(iot_numbers_of(name->text, name->length).family);
    return family ? kept_in(family) : UINT8_MAX;
}
