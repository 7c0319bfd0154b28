/* Taking names apart at their numbers, and the process's table of families. */
#include "trace/naming.h"

#include <errno.h>

#include "core/heap.h"
#include "core/mode.h"

enum { FAMILY_SLOTS = 2 * IOT_NAME_CAP, WORD_SIZE = 16 };

static struct iot_family *_Atomic families[FAMILY_SLOTS];
static size_t family_count;

static uint64_t mix(uint64_t hash, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ (unsigned char)text[i]) * UINT64_C(0x100000001b3);
    return hash;
}

uint64_t iot_text_hash(const char *text, size_t length)
{
    return mix(UINT64_C(0xcbf29ce484222325), text, length);
}

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

static bool is_letter(char character)
{
    return (character | 32) >= 'a' && (character | 32) <= 'z';
}

/* Moves `*at` to the next number and returns its length, or to the end and returns 0. */
static size_t next_number(const char *text, size_t length, size_t *at)
{
    while (*at < length && !is_digit(text[*at]) && text[*at] != '#')
        ++*at;
    if (*at == length || text[*at] == '#')
        return *at < length;
    size_t end = *at;
    while (end < length && is_digit(text[end]))
        end++;
    return end - *at;
}

/* The end of the word before a number, in lower case, without a plural's s. */
static void word_before(const char *text, size_t at, char word[WORD_SIZE])
{
    if (at && !is_letter(text[at - 1]))
        at--;
    if (at && (text[at - 1] | 32) == 's')
        at--;
    size_t start = at;
    while (start && at - start < WORD_SIZE - 1 && is_letter(text[start - 1]))
        start--;
    for (; start < at; start++)
        *word++ = (char)(text[start] | 32);
    *word = '\0';
}

/* Short words have to match whole, since "covar" is no "var". */
static bool is_among(const char *word, const char *const *list)
{
    size_t length = strlen(word);
    for (; *list; list++) {
        size_t size = strlen(*list);
        if ((size == length || (size > 3 && size < length)) &&
            strcmp(word + length - size, *list) == 0)
            return true;
    }
    return false;
}

/* Whether the text between two numbers may make one of them. */
static bool joins_numbers(const char *text, size_t length)
{
    return length == 1 ? *text == '.' || *text == '_'
                       : length == 2 && (*text | 32) == 'e' && (text[1] == '-' || text[1] == '+');
}

struct iot_numbers iot_numbers_of(const char *text, size_t length)
{
    static const char *const times[] = {"step",  "time", "iter",     "iteration", "cycle",
                                        "frame", "snap", "snapshot", "dump",      NULL};
    static const char *const parts[] = {"block",  "level", "lev",       "patch", "part",  "type",
                                        "rank",   "proc",  "thread",    "tile",  "grid",  "domain",
                                        "specie", "chunk", "box",       "var",   "field", "zone",
                                        "blk",    "comp",  "component", NULL};
    struct iot_numbers numbers = {.family = iot_text_hash("", 0), .kin = iot_text_hash("", 0)};
    const char *slash = memrchr(text, '/', length);
    size_t done = 0;
    for (size_t i = 0, at = 0, size = 0; i < IOT_NUMBERS && (size = next_number(text, length, &at));
         i++, done = at += size) {
        uint8_t bit = (uint8_t)(1 << i);
        char word[WORD_SIZE];
        word_before(text, at, word);
        numbers.family = mix(mix(numbers.family, text + done, at - done), "#", 1);
        if (!i || !joins_numbers(text + done, at - done))
            numbers.kin = mix(mix(numbers.kin, text + done, at - done), "#", 1);
        for (size_t digit = 0; digit < size; digit++)
            numbers.values[i] = 10 * numbers.values[i] + (uint32_t)(text[at + digit] - '0');
        numbers.all |= bit;
        numbers.folded |= text[at] == '#' ? bit : 0;
        numbers.times |= is_among(word, times) ? bit : 0;
        numbers.parts |= is_among(word, parts) ? bit : 0;
        numbers.leaf |= !slash || text + at > slash ? bit : 0;
    }
    numbers.family = mix(numbers.family, text + done, length - done);
    numbers.kin = mix(numbers.kin, text + done, length - done);
    return numbers;
}

uint8_t iot_numbers_changed(const uint32_t one[IOT_NUMBERS], const uint32_t other[IOT_NUMBERS])
{
    unsigned changed = 0;
    for (unsigned i = 0; i < IOT_NUMBERS; i++)
        changed |= (unsigned)(one[i] != other[i]) << i;
    return (uint8_t)changed;
}

size_t iot_numbers_fold(char *to, const char *text, size_t length, uint8_t mask)
{
    char *end = to;
    size_t done = 0;
    for (size_t at = 0, size = 0; mask && (size = next_number(text, length, &at));
         at += size, mask >>= 1) {
        if (!(mask & 1))
            continue;
        end = mempcpy(end, text + done, at - done);
        *end++ = '#';
        done = at + size;
    }
    memcpy(end, text + done, length - done);
    return (size_t)(end - to) + length - done;
}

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
