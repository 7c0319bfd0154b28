/* The cost of the core's calls, through the shared library. A process has one run, so each case
 * gets a child. Traces go to real files, whose lines are counted. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <iotimes.h>

#include "cases.h"

char names[NAMES][24];
double *figure;

bool in_child(bool (*run)(void))
{
    pid_t child = fork();
    if (child == 0)
        exit(run() ? 0 : 1);
    int status = 0;
    return waitpid(child, &status, 0) == child && status == 0;
}

bool trace_has(long events)
{
    iotimes_finalize();
    FILE *trace = fopen(TRACE_PATH, "r");
    long lines = 0;
    char line[256] = "";
    while (trace && fgets(line, sizeof line, trace))
        lines += line[0] >= '0' && line[0] <= '9';
    if (trace)
        (void)fclose(trace);
    (void)remove(TRACE_PATH);
    if (lines != events || !strstr(line, "dropped=0"))
        printf("LOST EVENTS: the trace has %ld of %ld\n", lines, events);
    return lines == events;
}

void be_untraced(void)
{
    setenv("PMI_RANK", "1", 1);
    setenv("PMI_SIZE", "2", 1);
    setenv("IOTIMES_RANKS", "0", 1);
}

int main(void)
{
    figure = mmap(NULL, sizeof *figure, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (figure == MAP_FAILED)
        return 1;
    for (int i = 0; i < NAMES; i++)
        (void)snprintf(names[i], sizeof names[i], "solver_part_%d", i);
    Dl_info library;
    if (dladdr(iotimes_version(), &library))
        printf("library: %s\n", library.dli_fname);
    double costs[REPEATS];
    for (int i = 0; i < REPEATS; i++)
        costs[i] = clock_cost();
    report_figure("clock: one clock_gettime(CLOCK_MONOTONIC)", median(costs, REPEATS), "ns");

    bool (*const cases[])(void) = {start_and_end, traced_bursts,   untraced,     level_zero,
                                   regions,       two_threads,     single_calls, slowest_call,
                                   traced_memory, untraced_memory, flat_out};
    bool met = true;
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++)
        met &= in_child(cases[i]);
    return met ? 0 : 1;
}
