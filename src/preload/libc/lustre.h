/* How a file is striped on Lustre. */
#ifndef IOT_LIBC_LUSTRE_H
#define IOT_LIBC_LUSTRE_H

#include "trace/io.h"

/* Notes it for the file's pattern, if this is rank 0 and the pattern's first. It comes just before
 * the file is closed, since a layout grows with its file. Keeps errno. */
void iot_lustre_describe(struct iot_item *file, int fd);

#endif
