/* The folders that libraries have claimed for their own threads: see iotimes_io_claim(). */
#ifndef IOT_CLAIMS_H
#define IOT_CLAIMS_H

#include "trace/item.h"

/* The set of the claimed folder that has the path, or NULL; always that on the process's first
 * thread. A `queue` that is not NULL starts as NULL, and gets the claim's, held. */
struct iot_fileset *iot_claims_find(const char *path, struct iot_item **queue);

#endif
