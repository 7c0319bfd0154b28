/* IOTIMES_STALL_S: a thread that says where a stalled rank is. It is not the writer's thread, which
 * the same dead disk may be holding. */
#ifndef IOT_WATCHDOG_H
#define IOT_WATCHDOG_H

#include "node/identity.h"

/* Does nothing unless the setting asks for it. `identity` must stay. */
void iot_watchdog_start(const struct iot_identity *own);
void iot_watchdog_stop(void);

/* In the child of a fork, which has no such thread. */
void iot_watchdog_forget(void);

#endif
