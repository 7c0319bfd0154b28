/* Finding a path among the mounted file systems. */
#include "core/mount.h"

#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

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

/* Like realpath, which takes memory from malloc for a long path. */
static bool resolve(const char *path, char real[PATH_MAX])
{
    int fd = open(path, O_PATH | O_CLOEXEC);
    if (fd < 0)
        return false;
    char link[32];
    (void)snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    ssize_t length = readlink(link, real, PATH_MAX - 1);
    close(fd);
    real[length > 0 ? length : 0] = '\0';
    return length > 0;
}

/* The mount's type, which its options follow. `mounts` is loaded if it is empty. */
static const char *find_mount(struct iot_text *mounts, const char *real)
{
    const char *type = "unknown";
    size_t longest = 1;
    if (!mounts->length)
        iot_text_load(mounts, "/proc/self/mounts");
    /* Each line is: device, mount point, type, options and more. Later mounts hide earlier. */
    for (const char *line = iot_text_string(mounts); line && (line = strchr(line, ' '));
         line = strchr(line, '\n')) {
        size_t length = mount_match(line + 1, real);
        if (length >= longest) {
            longest = length;
            type = strchr(line + 1, ' ') + 1;
        }
    }
    return type;
}

void iot_mount_look_up(struct iot_text *out, struct iot_text *mounts, const char *real)
{
    int cancellation = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    const char *type = find_mount(mounts, real);
    iot_text_add(out, type, strcspn(type, " "));
    pthread_setcancelstate(cancellation, NULL);
}

/* Adds the mount's type and options, with a space between them and a comma at each end of those. */
static void describe(struct iot_text *out, const char *path)
{
    char real[PATH_MAX];
    struct iot_text mounts = {0};
    const char *type = resolve(path, real) ? find_mount(&mounts, real) : "unknown";
    int length = (int)strcspn(type, " ");
    const char *options = type + length + (type[length] != '\0');
    iot_text_printf(out, "%.*s ,%.*s,", length, type, (int)strcspn(options, " "), options);
    iot_text_free(&mounts);
}

void iot_mount_type(struct iot_text *out, const char *path)
{
    struct iot_text mount = {0};
    describe(&mount, path);
    iot_text_add(out, mount.data, strcspn(iot_text_string(&mount), " "));
    iot_text_free(&mount);
}

bool iot_mount_has_locks(const char *path)
{
    static const char *const always[] = {"gpfs ", "ceph ", "ext2 ",  "ext3 ",  "ext4 ",
                                         "xfs ",  "zfs ",  "btrfs ", "tmpfs ", "overlay "};
    struct iot_text mount = {0};
    describe(&mount, path);
    const char *text = iot_text_string(&mount);
    bool has = (strncmp(text, "nfs", strlen("nfs")) == 0 && strstr(text, ",local_lock=none,")) ||
               (strncmp(text, "lustre ", strlen("lustre ")) == 0 && strstr(text, ",flock,"));
    for (size_t i = 0; i < IOT_COUNT(always); i++)
        has |= strncmp(text, always[i], strlen(always[i])) == 0;
    iot_text_free(&mount);
    return has;
}
