/* The program that iotimes run is to become. */
#ifndef IOT_TOOLS_RUN_PROGRAM_H
#define IOT_TOOLS_RUN_PROGRAM_H

#include <stdbool.h>

enum { STATUS_NOT_EXECUTABLE = 126, STATUS_NOT_FOUND = 127 };

/* Writes its file's path, which has a slash, into PATH_MAX bytes. Returns 0, or else says what is
 * wrong and returns one of those. One that MPI meant to start is also looked for where Open MPI
 * looks. */
int find_program(char *path, const char *name, bool by_mpi);

/* False if the dynamic linker may load no module into it. It says so, since then none can. */
bool can_be_watched(const char *path);

#endif
