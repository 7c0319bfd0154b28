/* What the back end of a library does when the program opens a file through that. */
#ifndef IOT_FIRST_FILE_H
#define IOT_FIRST_FILE_H

#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "preload/bind/objects.h"
#include "trace/io.h"

/* True once for each flag, while the tracer is on. */
static inline bool iot_is_first_file(atomic_bool *seen)
{
    return iotimes_level() != 0 && !atomic_exchange(seen, true);
}

static inline void iot_start_run(void)
{
    if (!iot_program_has_own_run())
        iotimes_module_init();
}

/* The folder, since the file may be gone by the time that its file system is looked up. */
static inline void iot_describe_folder(const char *path)
{
    char folder[PATH_MAX];
    const char *slash = strrchr(path, '/');
    (void)snprintf(folder, sizeof folder, "%.*s.", slash ? (int)(slash + 1 - path) : 0, path);
    iotimes_module_describe_output(folder);
}

#endif
