/* What a forked child must not take for its own. */
#ifndef IOT_FORK_H
#define IOT_FORK_H

/* Leaves the child with no totals, no open output, no files and no helper threads. It is called
 * while the child has one thread. */
void iot_fork_forget_parent(void);

#endif
