/* Reading a layout from the attribute lustre.lov, which other file systems refuse at once. */
#include "preload/libc/lustre.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/xattr.h>

enum {
    LONGEST = 65536,
    MAGIC_V1 = 0x0BD10BD0,
    MAGIC_V3 = 0x0BD30BD0,
    MAGIC_COMPOSITE = 0x0BD60BD0
};

struct layout {
    uint32_t magic, pattern;
    uint8_t object[16];
    uint32_t stripe_size;
    uint16_t stripe_count, generation;
};

/* Its components follow it. */
struct composite {
    uint32_t magic, size, generation;
    uint16_t flags, count;
    uint8_t rest[16];
};

struct component {
    uint32_t id, flags;
    uint64_t start, end;
    uint32_t offset; /* of its layout */
    uint8_t rest[20];
};

enum { INSTANTIATED = 0x10, ON_METADATA_SERVER = 0x100 };

/* The count is 0 where there is none. */
static struct layout layout_at(const char *data, size_t size, size_t offset)
{
    struct layout layout = {0};
    if (offset + sizeof layout <= size)
        memcpy(&layout, data + offset, sizeof layout);
    bool plain = layout.magic == MAGIC_V1 || layout.magic == MAGIC_V3;
    return plain && !(layout.pattern & ON_METADATA_SERVER) ? layout : (struct layout){0};
}

/* Of a composite layout, the last component that the file has grown into holds most of it. */
static struct layout find_layout(const char *data, size_t size)
{
    const struct composite *head = (const struct composite *)data;
    const struct component *components = (const struct component *)(head + 1);
    struct layout found = layout_at(data, size, 0);
    for (size_t i = 0; head->magic == MAGIC_COMPOSITE && i < head->count &&
                       sizeof *head + (i + 1) * sizeof *components <= size;
         i++)
        if (components[i].flags & INSTANTIATED)
            found = layout_at(data, size, components[i].offset);
    return found;
}

static void describe(struct iot_item *file, const char *key, unsigned number)
{
    char value[16];
    (void)snprintf(value, sizeof value, "%u", number);
    iotimes_io_describe(file, key, value);
}

void iot_lustre_describe(struct iot_item *file, int fd)
{
    int saved = errno;
    bool asks = iotimes_io_is_first(file, IOT_API_POSIX) && iotimes_module_launcher_rank() == 0;
    char *data =
        asks ? mmap(NULL, LONGEST, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
             : MAP_FAILED;
    if (data != MAP_FAILED) {
        ssize_t size = fgetxattr(fd, "lustre.lov", data, LONGEST);
        struct layout layout = find_layout(data, size > 0 ? (size_t)size : 0);
        if (layout.stripe_count) {
            describe(file, "stripe_count", layout.stripe_count);
            describe(file, "stripe_size", layout.stripe_size);
        }
        munmap(data, LONGEST);
    }
    errno = saved;
}
