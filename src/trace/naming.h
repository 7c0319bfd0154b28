/* The numbers in names and paths. Names that are equal but for their numbers are a family, and
 * those numbers that only count dumps or ranks are folded into '#'. */
#ifndef IOT_NAMING_H
#define IOT_NAMING_H

#include "core/names.h"

enum {
    IOT_NUMBERS = 8, /* further ones in a name are text */
    /* A family may keep any number of members apart while there are so few names in all. */
    IOT_FEW_NAMES = 3072,
    IOT_FEW_MEMBERS = 64
};

/* The masks have a bit for each number, the lowest for the first. */
struct iot_numbers {
    uint64_t family; /* a hash of the rest */
    uint64_t kin;    /* the same, with 1, 0.5, 0_5 and 5e-01 as one number each */
    uint32_t values[IOT_NUMBERS];
    uint8_t all;
    uint8_t folded; /* they are '#' already */
    uint8_t times;  /* they follow a word such as "step" */
    uint8_t parts;  /* they follow a word such as "block" */
    uint8_t leaf;   /* they stand after the last slash */
};

uint64_t iot_text_hash(const char *text, size_t length);

struct iot_numbers iot_numbers_of(const char *text, size_t length);

/* The numbers in which two members of a family differ. */
uint8_t iot_numbers_changed(const uint32_t one[IOT_NUMBERS], const uint32_t other[IOT_NUMBERS]);

/* Copies a text with '#' for those numbers, and returns its length. Adds no NUL. */
size_t iot_numbers_fold(char *to, const char *text, size_t length, uint8_t mask);

/* Which of the numbers that vary in a family to fold. */
IOT_INLINE uint8_t iot_numbers_to_fold(uint8_t varying, uint8_t kept, size_t members, size_t names)
{
    return names >= IOT_FEW_NAMES && members > IOT_FEW_MEMBERS ? varying : varying & ~kept;
}

/* What the process has seen of a family of datasets. It is never freed. */
struct iot_family {
    struct iot_numbers first;
    _Atomic uint8_t kept; /* they differ between names that one round wrote */
    atomic_bool written;
    uint8_t varying; /* this and the next are under the lock */
    size_t members;
};

/* The name under which a dataset is totalled, which is folded once its family is large. Gives the
 * family too, or NULL if the path has no numbers. */
const struct iot_name *iot_naming_dataset(const char *path, size_t length,
                                          const struct iot_numbers *numbers,
                                          struct iot_family **family);

/* The numbers in a dataset's name that tell its family's members apart within a dump. */
uint8_t iot_naming_kept(const struct iot_name *name);

#endif
