/* The program's own NVTX ranges. */
#include <iotimes.h>

#include "core/ranges.h"

int iotimes_range_begin(const char *name)
{
    struct iot_thread *thread = iot_thread_enter();
    if (thread && !name) {
        iot_name_missing(__func__);
        return -1;
    }
    if (thread && thread->mode & IOT_MODE_NVTX)
        iot_ranges_begin(thread, IOT_RANGE_PLAIN, NULL, "", name);
    return 0;
}

int iotimes_range_end(void)
{
    if (iot_self && iot_self->mode & IOT_MODE_NVTX)
        iot_ranges_end(iot_self, IOT_RANGE_PLAIN, NULL);
    else
        iot_mode_rest(IOTIMES_RANGES_);
    return 0;
}
