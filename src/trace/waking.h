/* Every process reads and writes files, and most are no part of a simulation. So a watched process
 * sleeps at first: its calls on plain files are only counted. It wakes, and records, when it
 * changes something or reads data; and it starts its run only once it has done enough to be taken
 * for its rank's program. docs/files.md states the rule. Everything here keeps errno. */
#ifndef IOT_WAKING_H
#define IOT_WAKING_H

#include "core/thread.h"
#include "trace/item.h"

enum { IOT_LITTLE_BYTES = 64 * 1024 };

/* Whether there is nothing left to decide: the run has started, or that is left to the program. */
extern IOT_HIDDEN atomic_bool iot_waking_is_over;

/* Whether its first change is enough, if it is the job's main process. Set by a constructor. */
extern IOT_HIDDEN bool iot_waking_is_eager;

/* Before such a call: the thread that is to record it, or NULL if it is only to be counted. */
IOT_COLD struct iot_thread *iot_waking_judge(enum iot_op op, const struct iot_item *file,
                                             uint64_t bytes);

/* After one that was only counted. */
void iot_waking_note(enum iot_op op, uint64_t bytes);

/* After a write of data that has moved so many bytes more than was expected. */
void iot_waking_reweigh(uint64_t bytes);

/* Whether the process has data to account for, seen or not. */
bool iot_waking_has_moved(void);

/* Whether it has recorded nothing but calls on plain files. */
bool iot_waking_is_all(void);

/* In the child of a fork, which sleeps again. */
void iot_waking_forget(void);

#endif
