/* What this process writes into the run's folder, all of it from the background thread. The calls
 * are made in this order, by one thread at a time. */
#ifndef IOT_WRITER_H
#define IOT_WRITER_H

#include "node/identity.h"

enum iot_document { IOT_DOCUMENT_SUMMARY, IOT_DOCUMENT_RANKS, IOT_DOCUMENTS };

/* Fixes the output folder, whatever the working directory becomes. `own` must stay. */
void iot_writer_prepare(const struct iot_identity *own);

/* Starts writing: the trace if `traced`, and on rank 0 its files. It may be called again, to add
 * the trace. A process with nothing to write gets no thread. */
void iot_writer_start(bool traced);

/* Hands over a document, to replace its file. */
void iot_writer_post(enum iot_document document, struct iot_text *contents);

/* Completes the files, or gives up on a stalled disk with a warning. Unless it is NULL, `last_post`
 * runs on the background thread just before the documents are written for the last time. */
void iot_writer_finish(void (*last_post)(void));

#endif
