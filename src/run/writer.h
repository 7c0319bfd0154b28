/* What this process writes into the run's folder, all of it from the background thread. The calls
 * are made in this order, by one thread at a time. */
#ifndef IOT_WRITER_H
#define IOT_WRITER_H

#include "node/identity.h"
#include "summary/tally.h"

enum iot_document { IOT_DOCUMENT_SUMMARY, IOT_DOCUMENT_RANKS, IOT_DOCUMENTS };

enum iot_tracing {
    IOT_NOT_TRACED,
    IOT_TRACED,
    IOT_TRACED_IF_CHOSEN /* for its node, among so many */
};

/* `own` must stay. A process that is `idle` only closes its node. */
void iot_writer_prepare(const struct iot_identity *own, bool idle);

/* Starts writing: the trace, rank 0's files, and what goes to the node's board. It may be called
 * again, to add the trace. A process with nothing to write gets no thread. */
void iot_writer_start(enum iot_tracing wish, int cap);

/* Hands over a document, to replace its file. */
void iot_writer_post(enum iot_document document, struct iot_text *contents);

/* Brings all files up to date, the node's too, and waits for that. */
void iot_writer_save(void);

/* Completes the files, or gives up on a stalled disk with a warning. It is `summed` if the tree has
 * brought in all that its node's file could. */
void iot_writer_finish(enum iot_ending ending, bool summed);

/* In the child of a fork: the files are the parent's. */
void iot_writer_forget(void);

#endif
