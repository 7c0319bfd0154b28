/* A growing byte buffer, and the locale-independent spellings that the files use. */
#ifndef IOT_TEXT_H
#define IOT_TEXT_H

#include <iotimes_config.h>

#include "core/base.h"

/* Starts as {0}. When memory runs out, `failed` is set and later additions are ignored, so callers
 * check once, at the end. `data` is NULL or ends in a NUL that `length` does not count. */
struct iot_text {
    char *data;
    size_t length;
    size_t capacity;
    bool failed;
};

void iot_text_free(struct iot_text *text);
void iot_text_add(struct iot_text *text, const void *bytes, size_t length);
void iot_text_put(struct iot_text *text, const char *string);
void iot_text_printf(struct iot_text *text, const char *format, ...) IOTIMES_PRINTF(2, 3);

/* The contents as a string; empty when there are none. */
const char *iot_text_string(const struct iot_text *text);

/* Adds a small file's contents, such as one under /proc. False when it cannot be read. */
bool iot_text_load(struct iot_text *text, const char *path);

void iot_text_number(struct iot_text *text, uint64_t number);

/* Adds nanoseconds as seconds with nine decimals. */
void iot_text_seconds(struct iot_text *text, uint64_t ns);

/* Adds a CSV field that a spreadsheet keeps as text. */
void iot_text_csv(struct iot_text *text, const char *string);

/* Adds a JSON string. Bytes that are not UTF-8 become U+FFFD. */
void iot_text_json(struct iot_text *text, const char *string);

/* Adds a name as traces spell it. */
void iot_text_escaped(struct iot_text *text, const char *string, size_t length);

/* Continues a hash, from 0 at first. Files hold its values, so it never changes. */
IOT_INLINE uint64_t iot_hash_add(uint64_t hash, const void *bytes, size_t length)
{
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * UINT64_C(0x100000001b3) + 1;
    return hash;
}

/* The functions below write at `to`, add no NUL, and return the end. */

/* Writes at most 20 bytes. */
char *iot_spell_number(char *to, uint64_t number);

/* Writes `number` / 10^`decimals`: at most 21 bytes. */
char *iot_spell_fixed(char *to, uint64_t number, unsigned decimals);

/* Writes UNIX nanoseconds as 2024-05-23T14:03:04.135Z, with 1 to 9 decimals: at most 30 bytes. */
char *iot_spell_date(char *to, uint64_t ns, unsigned decimals);

/* Writes users' text so that it stays within one trace line: at most 4 bytes for each. */
char *iot_spell_escaped(char *to, const char *bytes, size_t length);

#endif
