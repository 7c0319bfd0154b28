/* How often a node's file is written. */
#ifndef IOT_PACE_H
#define IOT_PACE_H

#include "core/base.h"

enum { IOT_WRITES_PER_S = 20 }; /* for the whole job */

#define IOT_LEAST_PERIOD_NS (IOT_NS_PER_S / 2)

/* A node's share of the job's writes, as the time for each. It goes by its share of the job's
 * ranks, unless the folder was `listed` and showed that far fewer nodes take part. */
IOT_INLINE uint64_t iot_pace(uint64_t size, uint64_t local, uint64_t listed)
{
    uint64_t pace = iot_max(size, local) * (IOT_NS_PER_S / IOT_WRITES_PER_S) / iot_max(local, 1);
    uint64_t seen = listed * (IOT_NS_PER_S / IOT_WRITES_PER_S);
    return listed && seen < pace / 2 ? seen : pace;
}

#endif
