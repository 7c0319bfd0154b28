/* The end of a node, and with the last node's the end of the run. For the background thread. */
#ifndef IOT_CLOSING_H
#define IOT_CLOSING_H

#include "node/keeper.h"

/* For the last process on a board. Leaves the node's last file, and if no other node is still at
 * work, turns the files of all into the summary. */
void iot_closing_run(struct iot_keeper *keeper);

#endif
