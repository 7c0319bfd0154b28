/* Phase calls: in bursts, flat out, and one at a time. */
#include <stdio.h>
#include <sys/resource.h>

#include <iotimes.h>

#include "cases.h"

enum { FLAT_OUT = 10000000 };

void write_field(const char *name)
{
    iotimes_field_begin(name, 25165824, 2097152);
    for (unsigned component = 0; component < 3; component++) {
        iotimes_component_prepare(component);
        iotimes_component_flush(component);
        iotimes_component_end(component);
    }
}

static double phase_calls(int calls)
{
    double start = now_ns();
    for (int i = 0; i < calls / 10; i++)
        write_field(i % 2 ? "E" : "B");
    return (now_ns() - start) / calls;
}

double phase_burst(void)
{
    double cost = phase_calls(BURST);
    iotimes_flush();
    return cost;
}

bool traced_bursts(void)
{
    iotimes_init();
    double cost = in_clocks(phase_burst, REPEATS);
    bool met = report_at_most("phase call, traced, bursts of 10,000", cost, 0.5, "clock");
    return trace_has((long)BURST * REPEATS) && met;
}

static bool ten_million_calls(void)
{
    pin();
    double clock = clock_cost();
    double start = now_ns();
    iotimes_init();
    phase_calls(FLAT_OUT);
    iotimes_finalize();
    *figure = (now_ns() - start) / FLAT_OUT / clock;
    return trace_has(FLAT_OUT);
}

/* The kernel's share: as many bytes as those lines have, straight from a buffer. */
static bool ten_million_lines(void)
{
    enum { LINE = 39, LINES = 5000 };
    static char lines[LINES][LINE];
    pin();
    double clock = clock_cost();
    double start = now_ns();
    FILE *file = fopen("bare.txt", "w");
    bool written = file && setvbuf(file, NULL, _IONBF, 0) == 0;
    for (int i = 0; written && i < FLAT_OUT / LINES; i++)
        written = fwrite(lines, sizeof lines, 1, file) == 1;
    written = file && fclose(file) == 0 && written;
    *figure = (now_ns() - start) / FLAT_OUT / clock;
    return remove("bare.txt") == 0 && written;
}

bool flat_out(void)
{
    enum { RUNS = 7 };
    double costs[2][RUNS];
    for (int i = 0; i < 2 * RUNS; i++) {
        if (!in_child(i % 2 ? ten_million_lines : ten_million_calls))
            return false;
        costs[i % 2][i / 2] = *figure;
    }
    bool met = report_at_most("10 million phase calls on one core, written", median(costs[0], RUNS),
                              2.0, "clock");
    report_figure("  write() of as many bytes, alone", median(costs[1], RUNS), "clock");
    return met;
}

bool untraced(void)
{
    be_untraced();
    iotimes_init();
    return report_at_most("phase call, untraced", in_clocks(phase_burst, REPEATS), 0.5, "clock");
}

static long waits(void)
{
    struct rusage usage;
    getrusage(RUSAGE_THREAD, &usage);
    return usage.ru_nvcsw;
}

static void work_for(double ns)
{
    static volatile char memory[4 << 20];
    for (double end = now_ns() + ns; now_ns() < end;)
        for (size_t i = 0; i < sizeof memory; i += 64)
            memory[i]++;
}

/* Each is timed by two readings of the clock, whose own cost is taken off. */
bool single_calls(void)
{
    enum { CALLS = 301 };
    iotimes_init();
    double costs[CALLS];
    double blanks[CALLS];
    long waited = 0;
    for (int i = 0; i < 2 * CALLS; i++) {
        work_for(2e6);
        long before = waits();
        now_ns();
        double start = now_ns();
        if (i % 2)
            iotimes_component_flush(0);
        (i % 2 ? costs : blanks)[i / 2] = now_ns() - start;
        waited += waits() - before;
    }
    report_figure("one phase call after 2 ms of other work",
                  (median(costs, CALLS) - median(blanks, CALLS)) / clock_cost(), "clock");
    return report_at_most("  times that the caller slept meanwhile", (double)waited, 0, "") &&
           trace_has(CALLS);
}

bool slowest_call(void)
{
    enum { BURSTS = 100 };
    iotimes_init();
    phase_burst();
    double slowest[2] = {0};
    long waited = 0;
    for (int burst = 0; burst < 2 * BURSTS; burst++) {
        long before = waits();
        for (int i = 0; i < BURST; i++) {
            double start = now_ns();
            if (burst % 2)
                iotimes_component_flush(0);
            double cost = now_ns() - start;
            slowest[burst % 2] = cost > slowest[burst % 2] ? cost : slowest[burst % 2];
        }
        waited += waits() - before;
        iotimes_flush();
    }
    report_figure("slowest phase call in a million", slowest[1] / 1000, "us");
    report_figure("  slowest of as many timings of nothing", slowest[0] / 1000, "us");
    return report_at_most("  times that the caller slept meanwhile", (double)waited, 0, "") &&
           trace_has((long)BURST * (BURSTS + 1));
}
