/* IOTIMES_RANKS=node among ranks that do not communicate. For the background thread. */
#ifndef IOT_CHOICE_H
#define IOT_CHOICE_H

#include "node/keeper.h"

#define IOT_CHOICE_PREFIX ".traced-"

/* Whether `index` is among `count` picks that are spread evenly over `size` things. */
IOT_INLINE bool iot_is_spread(int index, int count, int size)
{
    int64_t pick = ((int64_t)index * count + size - 1) / size;
    return pick < count && pick * size / count == index;
}

enum iot_choice { IOT_UNDECIDED, IOT_CHOSEN, IOT_PASSED_OVER };

/* Whether this rank writes one of at most `cap` traces. That is open until the node's other ranks
 * have had a moment to come, or this one is at its `last` pass. */
enum iot_choice iot_choice_by_node(struct iot_keeper *keeper, int cap, bool last);

#endif
