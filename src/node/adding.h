/* Adding up the seats of a board. */
#ifndef IOT_ADDING_H
#define IOT_ADDING_H

#include "node/board.h"

/* The node's tally. UNIX times on this node are `clock_offset` ahead of rank 0's. Needs the board's
 * `disk`. */
struct iot_tally iot_adding_all(struct iot_board *board, int64_t clock_offset);

/* Moves the rank's processes that have ended into one seat, once there are enough of them, so that
 * any number may come and go. */
void iot_adding_ended(struct iot_board *board, int rank);

#endif
