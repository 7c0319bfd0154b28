/* What the benchmarks share: timing, medians of interleaved repeats, and rows beside their targets.
 */
#ifndef MEASURE_H
#define MEASURE_H

#include <stdbool.h>
#include <stddef.h>

/* The monotonic clock in nanoseconds. */
double now_ns(void);

/* The cost of one clock_gettime(CLOCK_MONOTONIC) right now, in nanoseconds: the unit "clock". */
double clock_cost(void);

/* Keeps the process, with its threads and children, on the processor that it is on. */
void pin(void);

/* Sorts the values. */
double median(double *values, size_t count);

/* Runs `work`, which returns nanoseconds per call, in turn with clock_cost(), and gives the median
 * of their ratios. */
double in_clocks(double (*work)(void), size_t repeats);

/* Prints a figure beside the most that it may be, and returns whether it is within that. */
bool report_at_most(const char *what, double figure, double target, const char *unit);

/* Prints a figure that has no target. */
void report_figure(const char *what, double figure, const char *unit);

#endif
