/* The files that the program names for a dump of the API. The first one's pattern sets the dump's
 * stream. Each has the dump's time and bytes up to the next. */
#ifndef IOT_DUMP_FILES_H
#define IOT_DUMP_FILES_H

#include "core/thread.h"

/* The thread's open dump, which has a file, is about to end. */
void iot_dump_files_end(struct iot_thread *thread, uint64_t now);

#endif
