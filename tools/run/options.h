/* The command line of iotimes run. */
#ifndef IOT_TOOLS_RUN_OPTIONS_H
#define IOT_TOOLS_RUN_OPTIONS_H

#include <stdbool.h>

struct options {
    char **command; /* the program and its arguments */
    bool mpi;
    bool inherited; /* MPI starts this for a process that is under iotimes run: see handover.h */
};

/* Puts the options that are settings into the environment. If there is nothing to run, as after
 * --help or a mistake, `command` is NULL and the exit status is returned. */
int read_options(struct options *options, char **words);

#endif
