/* Where the iotimes command and its parts are. Each `path` has room for PATH_MAX bytes. */
#ifndef IOT_TOOLS_PARTS_H
#define IOT_TOOLS_PARTS_H

#include <stdbool.h>

enum part { PART_DATA, PART_HELPER, PART_MODULE, PART_PYTHON };

/* The command's own file, with no link in its path. */
bool find_self(char *path);

/* False if there is no such file; `path` then tells where it was installed. */
bool find_part(char *path, enum part part, const char *name);

#endif
