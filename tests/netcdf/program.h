/* What the programs of these tests share. They know nothing of iotimes. */
#ifndef PROGRAM_H
#define PROGRAM_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define EXPECT(expected, call) expect(expected, call, __LINE__)
#define OK(call) EXPECT(0, call)

static inline void expect(int expected, int got, int line)
{
    if (got != expected) {
        (void)fprintf(stderr, "line %d gave %d, not %d\n", line, got, expected);
        exit(1);
    }
}

static inline double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* The program's own timer: it has been in output since then. */
static inline void print_interval(double start)
{
    printf("%.6f %.6f\n", start, now());
    (void)fflush(stdout);
}

static inline void compute(void)
{
    nanosleep(&(struct timespec){0, 60000000}, NULL);
}

#endif
