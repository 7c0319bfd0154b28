/* A program that makes the calls that a script lists, so that tests can be short shell files.
 *
 * Commands end at a newline or `;`, and words at a space. A command is a call without its
 * `iotimes_`, and then its arguments: NULL is the null pointer and %XX a byte. There are also:
 *
 *   clock      use a clock that starts at 1716472984000 ms and moves only by `+`
 *   +MS        move that clock, by a number that may have decimals or be negative
 *   sleep MS   sleep
 *   @RANK ...  make the command on that rank only
 *
 * These play a back end, whose calls take 1 ms. After their arguments may come the bytes that they
 * move after all, `hangs`, or another word to make them fail:
 *
 *   watch                          before all else
 *   takes MS                       calls take so long from now on
 *   independent REASON             the latest write was not collective
 *   kill                           end by SIGKILL
 *   file N                         choose one of 8 places for an open file
 *   create|update|input PATH       open a file there
 *   sync, close, attribute         calls on the file
 *   group|define PATH              make a container or a dataset
 *   write|read|nest PATH BYTES     STEP:NAME is a field in a step, and STEP:NAME:PART a species;
 *                                  `nest` has calls inside
 *   name PATH                      name the latest dataset whose path was NULL
 *   queue|batch PATH BYTES         defer bytes, which a write has counted or not
 *   complete MS [unfinished]       move them
 *
 * Calls that read something print it, and `status` prints what the previous call returned. */
#ifndef DRIVE_H
#define DRIVE_H

#include <stdbool.h>

/* Runs the script in `argv[1]`, or in the file named by `argv[2]` after -f. `more` is asked about
 * the commands that are not known here, and may be NULL. Returns the exit status. */
int drive(char **argv, int rank, bool (*more)(char **words));

/* For drive-io.c. */
void drive_advance(const char *ms);
bool drive_io(char **words);

#endif
