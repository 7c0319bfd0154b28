/* A growing byte buffer, and the quoting of CSV and JSON. */
#include "core/text.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "core/heap.h"

void iot_text_free(struct iot_text *text)
{
    iot_free(text->data);
    *text = (struct iot_text){0};
}

/* Room for `length` more bytes and a NUL, or NULL. */
static char *reserve(struct iot_text *text, size_t length)
{
    if (text->failed)
        return NULL;
    size_t needed = text->length + length + 1;
    if (needed > text->capacity) {
        char *data = iot_grow(text->data, needed + needed / 2 + 64);
        if (!data) {
            text->failed = true;
            return NULL;
        }
        text->data = data;
        text->capacity = iot_room(data);
    }
    return text->data + text->length;
}

static void commit(struct iot_text *text, char *end)
{
    *end = '\0';
    text->length = (size_t)(end - text->data);
}

void iot_text_add(struct iot_text *text, const void *bytes, size_t length)
{
    char *to = length ? reserve(text, length) : NULL;
    if (to)
        commit(text, mempcpy(to, bytes, length));
}

void iot_text_put(struct iot_text *text, const char *string)
{
    iot_text_add(text, string, strlen(string));
}

void iot_text_printf(struct iot_text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *to = length > 0 ? reserve(text, (size_t)length) : NULL;
    if (!to)
        return;
    va_start(arguments, format);
    commit(text, to + vsnprintf(to, (size_t)length + 1, format, arguments));
    va_end(arguments);
}

const char *iot_text_string(const struct iot_text *text)
{
    return text->data ? text->data : "";
}

static bool load(struct iot_text *text, const char *path)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    char piece[1024];
    ssize_t length = 0;
    while ((length = read(fd, piece, sizeof piece)) > 0 || (length < 0 && errno == EINTR))
        iot_text_add(text, piece, length > 0 ? (size_t)length : 0);
    close(fd);
    return length == 0 && !text->failed;
}

bool iot_text_load(struct iot_text *text, const char *path)
{
    int cancellation = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    bool loaded = load(text, path);
    pthread_setcancelstate(cancellation, NULL);
    return loaded;
}

void iot_text_seconds(struct iot_text *text, uint64_t ns)
{
    char *to = reserve(text, 21);
    if (to)
        commit(text, iot_spell_fixed(to, ns, 9));
}

void iot_text_number(struct iot_text *text, uint64_t number)
{
    char *to = reserve(text, 20);
    if (to)
        commit(text, iot_spell_number(to, number));
}

void iot_text_escaped(struct iot_text *text, const char *string, size_t length)
{
    char *to = reserve(text, 4 * length);
    if (to)
        commit(text, iot_spell_escaped(to, string, length));
}

void iot_text_csv(struct iot_text *text, const char *string)
{
    /* Spreadsheets in decimal-comma locales split at semicolons. */
    bool quoted = strpbrk(string, "\",;\t\r\n") != NULL;
    if (quoted)
        iot_text_put(text, "\"");
    if (*string && strchr("=+-@'\t\r", *string))
        iot_text_put(text, "'");
    for (; *string; string++)
        iot_text_add(text, *string == '"' ? "\"\"" : string, *string == '"' ? 2 : 1);
    if (quoted)
        iot_text_put(text, "\"");
}

/* The length of the well-formed UTF-8 character at `bytes`, or 0. */
static size_t character_length(const unsigned char *bytes)
{
    if (bytes[0] < 0x80)
        return 1;
    if (bytes[0] < 0xc2 || bytes[0] > 0xf4)
        return 0;
    size_t length = bytes[0] < 0xe0 ? 2 : bytes[0] < 0xf0 ? 3 : 4;
    /* These bounds rule out overlong forms, surrogates and anything past U+10FFFF. */
    unsigned lowest = bytes[0] == 0xe0 ? 0xa0 : bytes[0] == 0xf0 ? 0x90 : 0x80;
    unsigned highest = bytes[0] == 0xed ? 0x9f : bytes[0] == 0xf4 ? 0x8f : 0xbf;
    if (bytes[1] < lowest || bytes[1] > highest)
        return 0;
    for (size_t i = 2; i < length; i++)
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
    return length;
}

void iot_text_json(struct iot_text *text, const char *string)
{
    iot_text_put(text, "\"");
    for (const unsigned char *at = (const unsigned char *)string; *at;) {
        size_t length = character_length(at);
        if (length == 0)
            iot_text_put(text, "\\ufffd");
        else if (*at == '"' || *at == '\\')
            iot_text_printf(text, "\\%c", *at);
        else if (*at < ' ')
            iot_text_printf(text, "\\u%04x", *at);
        else
            iot_text_add(text, at, length);
        at += length ? length : 1;
    }
    iot_text_put(text, "\"");
}
