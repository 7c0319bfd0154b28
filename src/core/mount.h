/* Which file system a path lies in. Asking touches it, so this is not for the program's threads. */
#ifndef IOT_MOUNT_H
#define IOT_MOUNT_H

#include "core/text.h"

/* Adds the type of the file system that holds `path`, such as "lustre", or "unknown". */
void iot_mount_type(struct iot_text *out, const char *path);

/* The same for a path without links, which touches nothing. `mounts` starts as {0}, and keeps the
 * table of mounts for the next call. */
void iot_mount_look_up(struct iot_text *out, struct iot_text *mounts, const char *real);

/* Whether a lock on a file there is known to be seen by every host that sees the file. */
bool iot_mount_has_locks(const char *path);

#endif
