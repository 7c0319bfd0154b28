/* What the benchmarks share. */
#include "measure.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

double now_ns(void)
{
    static time_t origin; /* keeps whole nanoseconds within a double */
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    if (!origin)
        origin = now.tv_sec;
    return (double)(now.tv_sec - origin) * 1e9 + (double)now.tv_nsec;
}

double clock_cost(void)
{
    enum { READS = 10000 };
    struct timespec now;
    double start = now_ns();
    for (int i = 0; i < READS; i++)
        clock_gettime(CLOCK_MONOTONIC, &now);
    return (now_ns() - start) / READS;
}

static int compare(const void *left, const void *right)
{
    const double *one = left;
    const double *other = right;
    return (*one > *other) - (*one < *other);
}

double median(double *values, size_t count)
{
    qsort(values, count, sizeof *values, compare);
    return values[count / 2];
}

double in_clocks(double (*work)(void), size_t repeats)
{
    double *ratios = calloc(repeats, sizeof *ratios);
    if (!ratios)
        abort();
    for (size_t i = 0; i < repeats; i++) {
        double clock = clock_cost();
        ratios[i] = work() / clock;
    }
    double ratio = median(ratios, repeats);
    free(ratios);
    return ratio;
}

bool report_at_most(const char *what, double figure, double target, const char *unit)
{
    printf("%-52s %8.2f %-6s target %g%s\n", what, figure, unit, target,
           figure <= target ? "" : "  MISSED");
    (void)fflush(stdout);
    return figure <= target;
}

void report_figure(const char *what, double figure, const char *unit)
{
    printf("%-52s %8.2f %s\n", what, figure, unit);
    (void)fflush(stdout);
}

void pin(void)
{
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET((size_t)sched_getcpu(), &one);
    sched_setaffinity(0, sizeof one, &one);
}
