/* Turns queued events into the lines of a trace. Only the background thread calls this. */
#ifndef IOT_FORMAT_H
#define IOT_FORMAT_H

#include "core/base.h"

/* Takes whole lines. */
typedef void iot_lines_fn(const char *lines, size_t size);

/* Before the trace begins: it is to stop, with a mark, before it has so many bytes. `stop` is
 * then called. Its header, that mark and its end are written in any case. */
void iot_format_limit(uint64_t bytes, void (*stop)(void));

/* Starts the trace with its two header lines. `identity` is what follows the format. */
void iot_format_begin(iot_lines_fn *write, const char *identity);

/* Writes the events that wait, and returns the size that they had in their queues. With `last` it
 * ends the trace. Small watched calls may wait for the next pass, unless a caller awaits this one.
 */
size_t iot_format_pending(bool last);

/* The events dropped so far. */
uint64_t iot_format_dropped(void);

#endif
