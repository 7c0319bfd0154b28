/* Finding a path among the mounted file systems. */
#include "node/mount.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* The length of `point`, a mount point as the kernel escapes it, if `path` lies under it; else 0.
 */
static size_t mount_match(const char *point, const char *path)
{
    size_t length = 0;
    for (; *point != ' '; length++) {
        int byte = (unsigned char)*point++;
        if (byte == '\\' && strspn(point, "01234567") >= 3) {
            byte = (point[0] - '0') << 6 | (point[1] - '0') << 3 | (point[2] - '0');
            point += 3;
        }
        if (!byte || (char)byte != path[length])
            return 0;
    }
    return length == 1 || path[length] == '/' || !path[length] ? length : 0;
}

void iot_mount_type(struct iot_text *out, const char *path)
{
    char real[PATH_MAX];
    struct iot_text mounts = {0};
    const char *type = "unknown";
    size_t longest = 1;
    if (realpath(path, real) && iot_text_load(&mounts, "/proc/self/mounts")) {
        /* Each line is: device, mount point, type, and more. Later mounts hide earlier ones. */
        for (const char *line = iot_text_string(&mounts); line && (line = strchr(line, ' '));
             line = strchr(line, '\n')) {
            size_t length = mount_match(line + 1, real);
            if (length >= longest) {
                longest = length;
                type = strchr(line + 1, ' ') + 1;
            }
        }
    }
    iot_text_add(out, type, strcspn(type, " "));
    iot_text_free(&mounts);
}
