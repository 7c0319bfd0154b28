/* Collective operations along a binomial tree rooted at rank 0. A rank talks to at most log2(size)
 * others, and takes its part whether or not it has the memory. With `peers` NULL they do nothing.
 */
#ifndef IOT_TREE_H
#define IOT_TREE_H

#include "core/text.h"
#include "summary/peers.h"

/* Adds to `out` the union of two values. `lower` comes from lower ranks. Either may be empty. */
typedef void iot_merge_fn(struct iot_text *out, const struct iot_text *lower,
                          const struct iot_text *higher, const void *data);

/* The merge that puts one value after the other, and so leaves them in rank order. */
iot_merge_fn iot_tree_concatenate;

/* The merge that leaves the value of the lowest rank that has one. */
iot_merge_fn iot_tree_keep_lowest;

/* Leaves the union of all ranks' values in rank 0's, and a part of it in the others'. */
void iot_tree_reduce(struct iot_peers *peers, struct iot_text *value, iot_merge_fn *merge,
                     const void *data);

void iot_tree_broadcast(struct iot_peers *peers, void *data, size_t size);
void iot_tree_broadcast_text(struct iot_peers *peers, struct iot_text *value);

struct iot_roll {
    int present;
    int flagged;
};

/* Counts the ranks. It does not wait for those that withdraw instead, which is their last call; all
 * others then find some missing. `peers` is not NULL for these two. */
struct iot_roll iot_tree_call_roll(struct iot_peers *peers, bool flag);
void iot_tree_withdraw(struct iot_peers *peers);

/* This rank's clock less rank 0's, in nanoseconds. */
int64_t iot_tree_clock_offset(struct iot_peers *peers);

#endif
