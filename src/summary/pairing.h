/* Which dumps of the API are one, where threads or ranks have named files for them. docs/time.md
 * states the rule. */
#ifndef IOT_PAIRING_H
#define IOT_PAIRING_H

#include "core/dumps.h"

/* Gives the same `repeat` to those that are one. The list is sorted by key, then by source, and
 * then in each source's order. The sources are threads or processes of `one_rank`, or else ranks.
 */
void iot_pair_by_file(struct iot_dump *list, size_t count, bool one_rank);

#endif
