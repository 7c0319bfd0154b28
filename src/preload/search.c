/* Repeats the shell's search for a program. */
#include "preload/search.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool iot_search_folder(char *path, const char *name, const char *folder)
{
    bool whole = name[0] == '/' || (strcmp(folder, ".") == 0 && strchr(name, '/'));
    struct stat file;
    return snprintf(path, PATH_MAX, "%s%s%s", whole ? "" : folder, whole ? "" : "/", name) <
               PATH_MAX &&
           stat(path, &file) == 0 && S_ISREG(file.st_mode) && access(path, X_OK) == 0;
}

bool iot_search_list(char *path, const char *name, const char *list, const char *folder)
{
    for (const char *at = list;; at++) {
        int length = (int)strcspn(at, ":");
        char entry[PATH_MAX];
        if (snprintf(entry, sizeof entry, "%.*s%s%s", length, at, length ? "/" : "", name) <
                PATH_MAX &&
            iot_search_folder(path, entry, folder))
            return true;
        at += length;
        if (!*at)
            return false;
    }
}

bool iot_search_program(char *path, const char *name, const char *folder)
{
    if (strchr(name, '/'))
        return iot_search_folder(path, name, folder);
    const char *list = getenv("PATH");
    return iot_search_list(path, name, list ? list : "/usr/local/bin:/usr/bin:/bin", folder);
}
