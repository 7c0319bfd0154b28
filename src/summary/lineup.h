/* Which rounds of two sets of ranks are the same dump. */
#ifndef IOT_LINEUP_H
#define IOT_LINEUP_H

#include "core/dumps.h"

/* Sorts one pattern's dumps, and gives those that have no name a place in `stream`: the same if
 * they are the same dump. Of more than two sources, that is their number. */
void iot_line_up(struct iot_dump *list, size_t count);

#endif
