/* Finds the command's parts: in a build tree, in an installation that was moved, or where they were
 * installed. */
#include "parts.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

/* The first two count from the folder above the command's. */
static const struct {
    const char *built, *moved, *installed;
} folders[] = {
    [PART_DATA] = {"tools", "share/iotimes", IOT_PKGDATADIR},
    [PART_HELPER] = {"tools", "libexec/iotimes", IOT_PKGLIBEXECDIR},
    [PART_MODULE] = {".libs", "lib/iotimes", IOT_PKGLIBDIR},
    [PART_PYTHON] = {"python", IOT_PYTHONDIR_IN_PREFIX, IOT_PYTHONDIR},
};

bool find_self(char *path)
{
    const char *started = (const char *)getauxval(AT_EXECFN);
    return started && realpath(started, path);
}

static bool has(char *path, const char *top, const char *folder, const char *name)
{
    return snprintf(path, PATH_MAX, "%s%s/%s", top, folder, name) < PATH_MAX &&
           access(path, F_OK) == 0;
}

bool find_part(char *path, enum part part, const char *name)
{
    char top[PATH_MAX];
    if (find_self(top)) {
        *strrchr(top, '/') = '\0';
        char *slash = strrchr(top, '/');
        bool built = slash && strcmp(slash, "/tools") == 0;
        if (slash)
            slash[1] = '\0';
        if (slash && has(path, top, built ? folders[part].built : folders[part].moved, name))
            return true;
    }
    return has(path, "", folders[part].installed, name);
}
