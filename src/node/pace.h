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

/* A large file takes long to add up and write, and a program that is ending waits for that. */
IOT_INLINE uint64_t iot_pace_of_size(uint64_t bytes)
{
    enum { BYTES_PER_S = 1000000 };
    return iot_min(bytes * (IOT_NS_PER_S / BYTES_PER_S), 2 * IOT_NS_PER_S);
}

#endif
