/* Taking names apart at their numbers. */
#include "trace/naming.h"

enum { WORD_SIZE = 16 };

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
