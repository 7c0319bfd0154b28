/* For each byte on stdin, makes a burst of the named calls and answers with their nanoseconds. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../measure.h"
#include "work.h"

double values[ELEMENTS];

void need(int holds)
{
    if (holds)
        return;
    (void)fputs("a call has failed\n", stderr);
    exit(1);
}

static void *idle(void *unused)
{
    pause();
    return unused;
}

/* A second thread makes system calls dearer, whoever has started it. Most MPIs do. A further
 * argument leaves it out. */
int main(int argc, char **argv)
{
    const struct work *work = works;
    while (argc >= 2 && work->name && strcmp(work->name, argv[1]) != 0)
        work++;
    pthread_t thread;
    need(argc >= 2 && work->name && (argc > 2 || pthread_create(&thread, NULL, idle, NULL) == 0));
    work->begin();
    long calls = 0;
    for (char go = 0; read(STDIN_FILENO, &go, 1) == 1; calls += CALLS) {
        double start = now_ns();
        for (size_t i = 0; i < CALLS; i++)
            work->call(i);
        double ns = (now_ns() - start) / CALLS;
        need(write(STDOUT_FILENO, &ns, sizeof ns) == sizeof ns);
    }
    work->end();
    FILE *made = fopen("made.log", "w");
    need(made && fprintf(made, "%ld\n", calls) > 0 && fclose(made) == 0);
    return 0;
}
