/* Telling children that a signal is about to end them. Both calls take no lock, and are safe in a
 * signal handler. */
#ifndef IOT_NOTICE_H
#define IOT_NOTICE_H

#include "node/board.h"

/* Gives the process with that id, or the group as kill() reads it, a moment to save what would be
 * lost with it. Any process may call this. */
void iot_notice_give(int pid);

/* Whether a process that is no mere child records, and so will keep the node's file. */
bool iot_notice_has_survivor(const struct iot_board *board);

#endif
