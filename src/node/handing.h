/* Handing this process's tally over to its seat on the board. */
#ifndef IOT_HANDING_H
#define IOT_HANDING_H

#include "node/board.h"

/* All three must stay until the end. Before this, the other calls do nothing. */
void iot_handing_begin(struct iot_board *board, struct iot_seat *seat,
                       const struct iot_identity *identity);

/* In a forked child: the seat is the parent's. */
void iot_handing_forget(void);

/* For the program's threads in a process that may be ended without warning: does it now, as far as
 * that stays cheap. */
void iot_handing_after(enum iot_occasion occasion);

/* For the background thread: does it if that is due, or `now`; and for the last time. */
void iot_handing_tend(bool now);
void iot_handing_end(void);

#endif
