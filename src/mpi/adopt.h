/* How the MPI wrappers start the run of a program that does not start one itself. Like
 * trace/module.h, this is exported but not installed. */
#ifndef IOT_ADOPT_H
#define IOT_ADOPT_H

#include <stdbool.h>

#include <iotimes_config.h>

/* Starts the run, unless the program has its `own_run`. It communicates only if IOTIMES_RANKS is
 * slowest, and otherwise lasts past MPI_Finalize with `until_exit`. Later calls do nothing. */
IOTIMES_API void iotimes_module_mpi_adopt(bool own_run, bool until_exit);

#endif
