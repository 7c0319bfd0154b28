/* Whether a preloaded module can work with the core that the process has. */
#ifndef IOT_PRELOAD_CORE_H
#define IOT_PRELOAD_CORE_H

#include <stdbool.h>

/* NULL if it can, else the reason. Until that is known, no iotimes_module_ call may be made. */
const char *iot_core_trouble(void);

static inline bool iot_core_is_usable(void)
{
    return !iot_core_trouble();
}

#endif
