/* What iotimes run adds to the environment. The rest stays as it is, and in its order. */
#ifndef IOT_TOOLS_RUN_ENVIRONMENT_H
#define IOT_TOOLS_RUN_ENVIRONMENT_H

#include <stdbool.h>

#include <iotimes_config.h>

/* Ends the process if memory has run out. */
void set_variable(const char *name, const char *format, ...) IOTIMES_PRINTF(2, 3);

/* Sets all that the modules need, and writes the first one's path into PATH_MAX bytes. False if
 * they cannot be used; one who `speaks` then says why. */
bool preload_modules(char *hdf5, bool mpi, bool speaks);

#endif
