/* The calls on names and folders. Looking one up is reading, and changing one is output. That they
 * fail is usual, and loses nothing. */
#include <sys/types.h>

#include "preload/libc/paths.h"
#include "preload/libc/wrap.h"

IOT_OUTLINE struct iot_item *name_of(const char *path, enum iot_access access)
{
    char name[IOT_SHORT_PATH];
    return iotimes_io_plain(IOT_API_POSIX, iot_path_name(path, name), access, IOT_NAME, 0);
}

static struct iot_item *begin(struct iot_leaf *leaf, const char *path, enum iot_access access)
{
    int saved = errno;
    struct iot_item *name = NULL;
    if (iot_path_is_readable(path) && !iot_path_is_left_out(path))
        name = iot_path_role(path, access) == IOT_CODE
                   ? iotimes_io_plain(IOT_API_POSIX, path, access, IOT_CODE, 0)
                   : name_of(path, access);
    iotimes_io_enter_leaf(leaf, IOT_API_POSIX, IOT_OP_META, name, 0);
    errno = saved;
    return name;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): these arguments are lists */
#define CALL(name, parameters, arguments, access)                                                  \
    IOT_WRAP(int, name, parameters)                                                                \
    {                                                                                              \
        if (!IOT_IS_WATCHED())                                                                     \
            return IOT_NEXT(name) arguments;                                                       \
        struct iot_leaf leaf = {0};                                                                \
        struct iot_item *item = begin(&leaf, path, access);                                        \
        int result = IOT_NEXT(name) arguments;                                                     \
        iotimes_io_leave_leaf(&leaf, 0);                                                           \
        iotimes_io_release(item);                                                                  \
        return result;                                                                             \
    }
#define LOOK(name, parameters, arguments) CALL(name, parameters, arguments, IOT_TO_READ)
#define CHANGE(name, parameters, arguments) CALL(name, parameters, arguments, IOT_TO_UPDATE)
/* NOLINTEND(bugprone-macro-parentheses) */

#define PATH const char *path
#define AT int at, const char *path
#define OTHER const char *other

/* Programs that were built before glibc 2.33 call the forms with a version. */
#define FAMILY(bits)                                                                               \
    LOOK(stat##bits, (PATH, void *status), (path, status))                                         \
    LOOK(lstat##bits, (PATH, void *status), (path, status))                                        \
    LOOK(fstatat##bits, (AT, void *status, int flags), (at, path, status, flags))                  \
    LOOK(__xstat##bits, (int version, PATH, void *status), (version, path, status))                \
    LOOK(__lxstat##bits, (int version, PATH, void *status), (version, path, status))               \
    LOOK(__fxstatat##bits, (int version, AT, void *status, int flags),                             \
         (version, at, path, status, flags))                                                       \
    CHANGE(truncate##bits, (PATH, off_t size), (path, size))
FAMILY()
FAMILY(64)

// clang-format off
LOOK(statx, (AT, int flags, unsigned mask, void *status), (at, path, flags, mask, status))
LOOK(access, (PATH, int mode), (path, mode))
LOOK(faccessat, (AT, int mode, int flags), (at, path, mode, flags))

CHANGE(mkdir, (PATH, mode_t mode), (path, mode))
CHANGE(mkdirat, (AT, mode_t mode), (at, path, mode))
CHANGE(rmdir, (PATH), (path))
CHANGE(remove, (PATH), (path))
CHANGE(unlink, (PATH), (path))
CHANGE(unlinkat, (AT, int flags), (at, path, flags))
CHANGE(rename, (PATH, OTHER), (path, other))
CHANGE(renameat, (AT, int to, OTHER), (at, path, to, other))
CHANGE(renameat2, (AT, int to, OTHER, unsigned flags), (at, path, to, other, flags))
CHANGE(link, (PATH, OTHER), (path, other))
CHANGE(linkat, (AT, int to, OTHER, int flags), (at, path, to, other, flags))
CHANGE(symlink, (OTHER, PATH), (other, path))
CHANGE(symlinkat, (OTHER, AT), (other, at, path))
// clang-format on
