/* This process on its node's board. */
#ifndef IOT_MEMBER_H
#define IOT_MEMBER_H

#include "node/keeper.h"

/* For the process that `iotimes run` became, as it starts: holds the board, so that what its
 * children leave there stays. This takes no thread, no descriptor and no file. */
void iot_member_hold(const struct iot_identity *identity);

/* Makes the identity that of a child, if the process descends from one that records with the same
 * launcher and settings. */
void iot_member_find_parent(struct iot_identity *identity);

/* Takes a seat, and settles the identity's `child` and `rank`. `identity` must stay. With `shares`,
 * the process's tally will go to the board. */
void iot_member_join(struct iot_identity *identity, bool shares, bool per_rank);

/* Its level is above 0. */
void iot_member_begin(void);

/* In a forked child: the seats are the parent's. */
void iot_member_forget(void);

/* Whether the rank's tally is more than this process's, or may become so. */
bool iot_member_has_company(void);

/* For a process without a background thread that ends: gives up its seats. True if it was the last
 * on the board, and so has to close it. */
bool iot_member_release(const struct iot_identity *identity);

/* For such a process before an exec: writes the node's file, if that would else be the only copy.
 */
void iot_member_exec(const struct iot_identity *identity);

/* The rest is for the background thread. The keeper is NULL if the process shares nothing. */
struct iot_keeper *iot_member_keeper(void);

/* Comes first. `quiet` is for a process that has no file of its own. */
void iot_member_settle(bool quiet);

/* Its clock less rank 0's. */
int64_t iot_member_clock_offset(void);

/* Hands over the tally when that is due, and keeps the node's file if nobody else does. With `now`,
 * as before an exec, it waits for neither. */
void iot_member_tend(bool now);

/* Hands over the last tally. True if no process is left on the board, so that it is to be closed.
 */
bool iot_member_leave(enum iot_ending ending, bool summed);

/* Comes last, after any closing. */
void iot_member_go(void);

#endif
