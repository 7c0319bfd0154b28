/* What makes renaming over a file look like writing into it. Nothing here is collective, and a
 * call that returns false has set errno. */
#ifndef IOT_OPENPMD_REPLACE_H
#define IOT_OPENPMD_REPLACE_H

#include <limits.h>
#include <stdbool.h>
#include <sys/types.h>

/* Turns a path that has a slash into that of the file which its links lead to, existing or not. */
bool iot_replace_follow(char path[PATH_MAX]);

/* Gives a new file the mode, access list, group and owner of the old one, if there is one, and the
 * `extra` bits. Where the group cannot be kept, the new group gets no more than everyone. */
bool iot_replace_inherit(const char *path, const char *old, mode_t extra);

#endif
