/* Where this process is, as any of its threads can see it. */
#ifndef IOT_POSITION_H
#define IOT_POSITION_H

#include "summary/tally.h"

/* A number that changes with every phase call and watched call. */
uint64_t iot_position_mark(void);

/* One that changes with every call that is recorded. */
uint64_t iot_position_fine_mark(void);

/* The bytes that it has written. */
uint64_t iot_position_bytes(void);

/* Fills in all but the times, which it gives in ticks, and returns the whole name. It allocates
 * nothing, and takes the lock. */
const struct iot_name *iot_position_find(struct iot_position *position);

#endif
