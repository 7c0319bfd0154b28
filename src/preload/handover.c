/* Variables as one word: commas part them, and all but plain characters are written as %XX. */
#include "preload/handover.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-";
static const char digits[] = "0123456789ABCDEF";

static bool starts(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static bool is_ours(const char *entry)
{
    return (starts(entry, "IOTIMES_") || starts(entry, "IOT_")) && strchr(entry, '=') &&
           !starts(entry, IOT_LAUNCHER "=");
}

static void put_entry(FILE *out, const char *entry)
{
    for (; *entry; entry++)
        (void)fprintf(out, strchr(plain, *entry) ? "%c" : "%%%02X", (unsigned char)*entry);
    (void)fputc(',', out);
}

char *iot_handover_pack(const char *option, const char *extra)
{
    char *word = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&word, &size);
    if (!out)
        return NULL;
    (void)fputs(option, out);
    for (char **entry = environ; entry && *entry; entry++)
        if (is_ours(*entry))
            put_entry(out, *entry);
    if (extra)
        put_entry(out, extra);
    bool failed = ferror(out);
    if (fclose(out) == 0 && !failed)
        return word;
    free(word);
    return NULL;
}

/* Decodes one entry, and returns what follows its comma, or NULL. */
static const char *take_entry(char *to, const char *from)
{
    for (; *from && *from != ','; from++) {
        if (*from != '%') {
            *to++ = *from;
        } else if (strspn(from + 1, digits) >= 2) {
            *to++ = (char)strtol((char[]){from[1], from[2], '\0'}, NULL, 16);
            from += 2;
        } else {
            return NULL;
        }
    }
    *to = '\0';
    return *from ? from + 1 : NULL;
}

static bool set_entry(char *entry, bool replace)
{
    char *equals = strchrnul(entry, '=');
    if (!is_ours(entry))
        return false;
    *equals = '\0';
    return setenv(entry, equals + 1, replace) == 0;
}

bool iot_handover_unpack(const char *packed, bool replace)
{
    char *entry = malloc(strlen(packed) + 1);
    bool good = entry != NULL;
    while (good && *packed) {
        packed = take_entry(entry, packed);
        good = packed && set_entry(entry, replace);
    }
    free(entry);
    return good;
}
