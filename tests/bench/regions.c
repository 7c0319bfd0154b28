/* Regions by name, on one thread and on two. */
#include <pthread.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <iotimes.h>

#include "cases.h"

static int names_in_use = 1;

double region_burst(void)
{
    double start = now_ns();
    for (int i = 0, name = 0; i < BURST / 2; i++, name = name + 1 < names_in_use ? name + 1 : 0) {
        iotimes_region_begin(names[name]);
        iotimes_region_end(names[name]);
    }
    return (now_ns() - start) / BURST;
}

bool regions(void)
{
    iotimes_init();
    bool met = report_at_most("region begin or end, 1 name", in_clocks(region_burst, REPEATS), 0.6,
                              "clock");
    names_in_use = NAMES;
    return report_at_most("region begin or end, 1,000 names", in_clocks(region_burst, REPEATS), 1.2,
                          "clock") &&
           met;
}

/* Each thread's cost is in its own clocks, since a core's speed varies. */
static void *region_thread(void *cost)
{
    *(double *)cost = in_clocks(region_burst, REPEATS);
    return NULL;
}

/* The second process: it measures once for each byte that it is sent. */
static bool serve(int channel)
{
    iotimes_init();
    for (char token = 0; read(channel, &token, 1) == 1;) {
        region_thread(figure);
        if (write(channel, &token, 1) != 1)
            return false;
    }
    return true;
}

/* Two cores may share their execution units. What that costs is seen with two processes, which
 * have nothing of the library's in common. */
bool two_threads(void)
{
    enum { ROUNDS = 15 };
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
        return false;
    pid_t child = fork();
    if (child == 0)
        _exit(close(ends[0]) != 0 || setenv("IOTIMES_RUN_ID", "apart", 1) != 0 || !serve(ends[1]));
    iotimes_init();
    double threads[ROUNDS];
    double processes[ROUNDS];
    bool ran = child > 0;
    for (int round = 0; ran && round < ROUNDS; round++) {
        double alone = 0;
        double costs[3] = {0};
        char token = 0;
        pthread_t other;
        region_thread(&alone);
        ran = pthread_create(&other, NULL, region_thread, &costs[0]) == 0;
        region_thread(&costs[1]);
        ran = ran && pthread_join(other, NULL) == 0 && write(ends[0], &token, 1) == 1;
        region_thread(&costs[2]);
        ran = ran && read(ends[0], &token, 1) == 1;
        threads[round] = (costs[0] + costs[1]) / 2 / alone;
        processes[round] = (costs[2] + *figure) / 2 / alone;
    }
    close(ends[0]);
    if (waitpid(child, NULL, 0) != child || !ran)
        return false;
    bool met = report_at_most("the same, 1 name, from 2 threads, to 1 thread",
                              median(threads, ROUNDS), 1.1, "times");
    report_figure("  from 2 processes, to 1", median(processes, ROUNDS), "times");
    return met;
}
