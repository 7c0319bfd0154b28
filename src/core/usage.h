/* The kernel's own count of what a process has written to storage, by whatever means. It counts
 * whole pages as they become dirty, and nothing in a file system that lies in memory. */
#ifndef IOT_USAGE_H
#define IOT_USAGE_H

#include "core/base.h"

struct iot_usage {
    bool known;       /* it is only counted under `iotimes run` */
    uint64_t written; /* without the next */
    uint64_t own;     /* by the background thread */
};

/* Counts from now on. In the child of a fork it counts anew, if the parent did. */
void iot_usage_begin(void);
void iot_usage_forget(void);

/* For the background thread, after it has written. */
void iot_usage_note_own(void);

/* With `family`, `written` has all of the children that have been waited for too. */
struct iot_usage iot_usage_read(bool family);

/* Whether the process has a child, and whether it has waited for one. */
bool iot_usage_has_children(void);
bool iot_usage_had_children(void);

#endif
