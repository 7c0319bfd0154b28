/* Watched calls that lie directly in a dump which the program began on their thread. The program's
 * phases own the time and the bytes; these calls add what the program has not said. */
#ifndef IOT_INSIDE_H
#define IOT_INSIDE_H

#include "core/thread.h"

/* In a dump that has begun no field or species, a write stands in for one. */
void iot_inside_enter(struct iot_thread *thread, struct iot_call *call);

/* A call that loses data fails the dump, when that ends. */
void iot_inside_leave(struct iot_thread *thread, const struct iot_call *call, uint64_t now,
                      bool failed);

#endif
