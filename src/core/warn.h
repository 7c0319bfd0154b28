/* Warnings on stderr. */
#ifndef IOT_WARN_H
#define IOT_WARN_H

#include <iotimes_config.h>

#include "core/base.h"

/* From now on, warnings say which rank they come from. */
void iot_warn_set_rank(int rank);

/* The output folder, for warnings to name. `path` must stay. */
void iot_warn_set_folder(const char *path);
const char *iot_warn_folder(void);

/* Like strerror, but never translated, which would need malloc. */
const char *iot_warn_reason(int error);

/* Writes a finished line to stderr. False when that has taken nothing for a second, as a pipe does
 * whose reader has stalled; a closed one loses the line and harms nothing. */
bool iot_warn_line(const char *line, size_t length);

/* Prints one line with one system call, so that ranks do not interleave. Keeps errno. */
IOT_COLD void iot_warn(const char *format, ...) IOTIMES_PRINTF(1, 2);

/* Warns the first time that this place in the code is reached. */
#define IOT_WARN_ONCE(...)                                                                         \
    do {                                                                                           \
        static atomic_bool warned;                                                                 \
        if (!IOT_GET(warned) && !atomic_exchange(&warned, true))                                   \
            iot_warn(__VA_ARGS__);                                                                 \
    } while (0)

/* The process's one warning that memory ran out, which says what is lost. */
IOT_COLD void iot_warn_memory(const char *lost);

#endif
