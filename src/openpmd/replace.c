/* Follows the links of a file that is to be replaced, and hands on its permissions. */
#include "openpmd/replace.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

enum { MOST_LINKS = 40, LARGEST_ATTRIBUTE = 65536, MODE_BITS = 07777 };

bool iot_replace_follow(char path[PATH_MAX])
{
    /* The kernel refuses loops, and strangers' links in folders such as /tmp. */
    struct stat status;
    if (stat(path, &status) != 0 && errno != ENOENT)
        return false;
    for (int links = 0; links <= MOST_LINKS; links++) {
        char target[PATH_MAX];
        ssize_t length = readlink(path, target, sizeof target - 1);
        if (length < 0)
            return errno == EINVAL || errno == ENOENT;
        target[length] = '\0';
        char *place = target[0] == '/' ? path : strrchr(path, '/') + 1;
        errno = ENAMETOOLONG;
        if (place - path + length >= PATH_MAX)
            return false;
        memcpy(place, target, (size_t)length + 1);
    }
    errno = ELOOP;
    return false;
}

/* With a list, the mode's group bits are only its mask, so the mode alone would grant too much. */
static bool copy_access_list(const char *path, const char *old)
{
    static const char name[] = "system.posix_acl_access";
    char *list = malloc(LARGEST_ATTRIBUTE);
    if (!list)
        return false;
    ssize_t size = getxattr(old, name, list, LARGEST_ATTRIBUTE);
    bool copied = size > 0 ? setxattr(path, name, list, (size_t)size, 0) == 0
                           : getxattr(path, name, NULL, 0) <= 0 || removexattr(path, name) == 0;
    free(list);
    return copied;
}

bool iot_replace_inherit(const char *path, const char *old, mode_t extra)
{
    struct stat was;
    struct stat is;
    if (stat(old, &was) != 0 || !S_ISREG(was.st_mode))
        return true;
    if (!copy_access_list(path, old) || stat(path, &is) != 0)
        return false;
    mode_t mode = (was.st_mode & MODE_BITS) | extra;
    if (is.st_gid != was.st_gid && chown(path, (uid_t)-1, was.st_gid) != 0)
        mode &= ~(mode_t)(S_IRWXG | S_ISGID) | (mode & S_IRWXO) << 3;
    /* Only root can give a file away. */
    if (is.st_uid != was.st_uid && chown(path, was.st_uid, (gid_t)-1) != 0)
        mode &= ~(mode_t)S_ISUID;
    return (is.st_mode & MODE_BITS) == mode || chmod(path, mode) == 0;
}
