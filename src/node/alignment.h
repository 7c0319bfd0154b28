/* Aligning the clocks of ranks that do not communicate. For the background thread. */
#ifndef IOT_ALIGNMENT_H
#define IOT_ALIGNMENT_H

#include "node/keeper.h"

#define IOT_ALIGNMENT_PREFIX ".clock-"

/* The kernel's monotonic clock, which all processes of a node share. */
uint64_t iot_alignment_now(void);

/* Gives the board its base, if this rank can: it is connected, or came out of MPI_Init at `ready`.
 * It may wait for another process, for a second at most. */
void iot_alignment_settle(struct iot_keeper *keeper, uint64_t ready);

/* This process's clock less rank 0's, in nanoseconds; 0 while the board, which may be NULL, has no
 * base. */
int64_t iot_alignment_offset(const struct iot_board *board, const struct iot_identity *identity);

#endif
