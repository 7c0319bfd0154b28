/* Which ranks write a trace. Nothing here ever chooses more than `cap`. */
#ifndef IOT_RANKS_H
#define IOT_RANKS_H

#include "core/settings.h"
#include "core/text.h"
#include "summary/peers.h"

/* Rank 0's settings, by which all ranks go where they can communicate. */
struct iot_rank_plan {
    struct iot_rank_choice choice;
    int cap;
};

const char *iot_ranks_rule_name(enum iot_rank_rule rule);

/* Replaces a rule that cannot be followed by `first`; with `warn`, says why. `size` 0 is unknown.
 */
void iot_ranks_settle(struct iot_rank_plan *plan, int size, const struct iot_peers *peers,
                      bool warn);

/* Whether `rank` is traced from the start; never under `slowest`, nor under `node` without `peers`.
 * On rank 0 the chosen ranks are added to `chosen`, as ints, and what is wrong with a list is
 * warned of. Collective under `node`.
 */
bool iot_ranks_choose(const struct iot_rank_plan *plan, struct iot_peers *peers, int rank, int size,
                      struct iot_text *chosen);

/* Whether this rank is among the `cap` with the highest scores. On rank 0 they are added to
 * `chosen`. Collective. */
bool iot_ranks_choose_highest(struct iot_peers *peers, int cap, uint64_t score,
                              struct iot_text *chosen);

#endif
