/* Finds the runs of small watched calls among a thread's records, and folds them. Everything else
 * passes unchanged. Only the background thread calls this. */
#ifndef IOT_RUNS_H
#define IOT_RUNS_H

#include "core/queue.h"

typedef void iot_records_fn(struct iot_queue *queue, const char *data, size_t size);

/* Takes a queue's next records. It hands them on to `put`, but may keep the latest calls. */
void iot_runs_take(struct iot_queue *queue, const char *data, size_t size, iot_records_fn *put);

/* Hands on all that is kept. The latest call has its own lines, whether or not it has returned. */
void iot_runs_flush(struct iot_queue *queue);

/* The same, before a gap or at the queue's end. What the records have said so far is forgotten. */
void iot_runs_forget(struct iot_queue *queue);

#endif
