/* Takes paths apart. It calls neither HDF5 nor the core. */
#include "preload/openpmd_path.h"

#include <stdio.h>
#include <string.h>

#define DIGITS "0123456789"

void iot_path_append(char *path, size_t size, const char *more)
{
    size_t length = strcmp(path, "/") == 0 ? 0 : strlen(path);
    while (*(more += strspn(more, "/")) && length + 2 < size) {
        size_t part = strcspn(more, "/");
        if (part != 1 || more[0] != '.') {
            size_t kept = length + part + 2 <= size ? part : size - length - 2;
            path[length++] = '/';
            memcpy(path + length, more, kept);
            length += kept;
            path[length] = '\0';
        }
        more += part;
    }
}

static bool read_number(const char *digits, size_t count, uint64_t *number)
{
    *number = 0;
    for (size_t i = 0; i < count; i++)
        if (__builtin_mul_overflow(*number, 10, number) ||
            __builtin_add_overflow(*number, digits[i] - '0', number))
            return false;
    return count > 0;
}

const char *iot_path_below(const char *path, const char *group)
{
    size_t length = strlen(group);
    return strncmp(path, group, length) == 0 && (path[length] == '/' || !path[length])
               ? path + length
               : NULL;
}

/* What follows "/data/<iteration>" in a path, or NULL if it does not start so. */
static const char *in_iteration(const char *path, uint64_t *iteration)
{
    const char *rest = iot_path_below(path, "/data");
    if (!rest || !*rest++)
        return NULL;
    size_t count = strspn(rest, DIGITS);
    return read_number(rest, count, iteration) ? iot_path_below(rest + count, "") : NULL;
}

/* Attributes may be written last, so until they are there the usual groups count. */
static const char *in_meshes(const char *rest, const struct iot_layout *layout)
{
    if (layout->meshes[0])
        return iot_path_below(rest, layout->meshes);
    return iot_path_below(rest, "/fields") ? iot_path_below(rest, "/fields")
                                           : iot_path_below(rest, "/meshes");
}

struct iot_meaning iot_path_meaning(const char *path, const struct iot_layout *layout, char *parts,
                                    size_t size)
{
    struct iot_meaning meaning = {.path = path[0] ? path : NULL, .kind = IOT_KIND_DATASET};
    const char *rest = in_iteration(path, &meaning.step);
    bool numbered = rest;
    if (!rest && !(layout->by_variables && (rest = iot_path_below(path, "/data"))))
        return meaning;
    const char *species =
        iot_path_below(rest, layout->particles[0] ? layout->particles : "/particles");
    const char *record = species ? species : in_meshes(rest, layout);
    meaning.in_step = numbered && layout->openpmd;
    if (!record || !*record++)
        return meaning;

    meaning.in_step = numbered;
    meaning.kind = species ? IOT_KIND_SPECIES : IOT_KIND_FIELD;
    meaning.name = parts;
    (void)snprintf(parts, size, "%s", record);
    char *slash = strchr(parts, '/');
    if (slash) {
        *slash = '\0';
        meaning.part = slash + 1;
    }
    return meaning;
}

void iot_layout_set(struct iot_layout *layout, const char *key, const char *text)
{
    if (strcmp(key, "openPMD") == 0) {
        layout->openpmd = true;
        return;
    }
    char *group = strcmp(key, "meshesPath") == 0 ? layout->meshes : layout->particles;
    group[0] = '\0';
    iot_path_append(group, IOT_LAYOUT_SIZE, text);
}
