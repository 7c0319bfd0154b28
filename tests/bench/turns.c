/* turns MEASURE COMMAND... runs shell commands, each in a folder named for its place, and
 * prints what the others cost beyond the first, as a median. The measure is
 *   calls    clocks for each call, where the commands run a program of work/, and take turns
 *   process  percent of processor time, from start to end */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "measure.h"

/* Where a process lies in memory moves its figure, so there are several of each. */
enum { MOST = 8, PROCESSES = 7, BURSTS = 21, RUNS = 41, SECONDS = 90 };

static double figures[MOST][PROCESSES * BURSTS];

static void need(bool holds, const char *command)
{
    if (holds)
        return;
    (void)fprintf(stderr, "failed: %s\n", command);
    exit(1);
}

/* It reads and writes `channel`, unless that is negative. */
static pid_t start(const char *command, size_t place, int channel)
{
    pid_t child = fork();
    if (child)
        return child;
    const char folder[] = {(char)('0' + place), '\0'};
    (void)mkdir(folder, 0777);
    if (channel >= 0)
        need(dup2(channel, STDIN_FILENO) >= 0 && dup2(channel, STDOUT_FILENO) >= 0, command);
    if (chdir(folder) == 0)
        execl("/bin/sh", "sh", "-c", command, NULL);
    _exit(127);
}

/* Returns its processor time. */
static double finish(pid_t child, const char *command)
{
    int status = 0;
    struct rusage usage = {0};
    need(wait4(child, &status, 0, &usage) == child && status == 0, command);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1e6 +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

static void time_calls(char **commands, size_t count, size_t first)
{
    pid_t children[MOST];
    int channels[MOST][2];
    for (size_t i = 0; i < count; i++) {
        need(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, channels[i]) == 0, commands[i]);
        children[i] = start(commands[i], i, channels[i][1]);
        close(channels[i][1]);
    }
    for (size_t burst = first; burst < first + BURSTS; burst++) {
        double clock = clock_cost();
        double ns[MOST] = {0};
        for (size_t i = 0; i < count; i++) {
            need(write(channels[i][0], "", 1) == 1 &&
                     read(channels[i][0], &ns[i], sizeof *ns) == sizeof *ns,
                 commands[i]);
            figures[i][burst] = (ns[i] - ns[0]) / clock;
        }
    }
    for (size_t i = 0; i < count; i++) {
        close(channels[i][0]);
        finish(children[i], commands[i]);
    }
}

/* They share one core, so that all feel the same changes in its speed. */
static void time_processes(char **commands, size_t count, size_t run)
{
    pid_t children[MOST];
    double times[MOST];
    for (size_t i = 0; i < count; i++)
        children[i] = start(commands[i], i, -1);
    for (size_t i = 0; i < count; i++) {
        times[i] = finish(children[i], commands[i]);
        figures[i][run] = 100 * (times[i] / times[0] - 1);
    }
}

int main(int argc, char **argv)
{
    need(argc > 3 && argc - 2 <= MOST, "usage: turns calls|process COMMAND COMMAND...");
    size_t count = (size_t)argc - 2;
    bool calls = strcmp(argv[1], "calls") == 0;
    size_t repeats = calls ? PROCESSES * BURSTS : RUNS;
    pin();
    size_t done = 0;
    for (double end = now_ns() + SECONDS * 1e9; done < repeats && now_ns() < end;
         done += calls ? BURSTS : 1)
        (calls ? time_calls : time_processes)(argv + 2, count, done);
    for (size_t i = 1; i < count; i++)
        printf("%.2f%c", median(figures[i], done), i + 1 < count ? ' ' : '\n');
    return 0;
}
