/* The cases of calls.c, and what they share. Each runs in a process of its own, prints its rows and
 * returns whether their targets are met. */
#ifndef CASES_H
#define CASES_H

#include "measure.h"

enum { BURST = 10000, REPEATS = 101, NAMES = 1000 };

#define TRACE_PATH "iotimes-out/latest/trace.0.txt"

extern char names[NAMES][24];
extern double *figure; /* shared, for a child to leave its result in */

bool in_child(bool (*run)(void));
void be_untraced(void);

/* Ends the run, and checks that the trace has every event. The file is large, so it is removed. */
bool trace_has(long events);

/* Ten calls, as a code makes them for a vector field. */
void write_field(const char *name);

/* These give nanoseconds per call. */
double phase_burst(void);
double region_burst(void);

bool traced_bursts(void);
bool untraced(void);
bool flat_out(void);
bool single_calls(void);
bool slowest_call(void);
bool level_zero(void);
bool regions(void);
bool two_threads(void);
bool traced_memory(void);
bool untraced_memory(void);
bool start_and_end(void);

#endif
