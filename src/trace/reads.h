/* Reads that the program announces. One suspends the thread's open phase, and owns the time and the
 * bytes of the reads and watched calls that are nested in it. */
#ifndef IOT_READS_H
#define IOT_READS_H

#include "core/thread.h"

IOT_INLINE bool iot_read_is_open(const struct iot_output *output)
{
    return IOT_GET(output->phase) == IOT_READ && IOT_GET(output->opener) != IOT_BY_CALL;
}

/* The rest is for a thread that has one open. */

/* A watched call in it has read so many bytes. */
void iot_read_add(struct iot_thread *thread, uint64_t bytes);

/* The innermost has failed, and has no bytes. */
void iot_read_fail(struct iot_thread *thread);

/* A phase call has come before its end. */
IOT_COLD void iot_read_cut_short(struct iot_thread *thread, uint64_t now);

#endif
