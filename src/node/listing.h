/* The names in a folder. */
#ifndef IOT_LISTING_H
#define IOT_LISTING_H

#include "core/base.h"

/* False if it cannot be listed to its end. */
bool iot_folder_each(const char *folder, void (*visit)(const char *name, void *data), void *data);

#endif
