/* Finds and runs the commands. */
#include "job.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

int job_rank;
bool job_is_child;

void job_require(bool condition, const char *what)
{
    if (condition)
        return;
    (void)fprintf(stderr, "job: failed: %s\n", what);
    _exit(99);
}

long job_number(const char *value)
{
    char *end = NULL;
    long number = strtol(value, &end, 10);
    job_require(end != value, "a command needs a number");
    return number;
}

void job_sleep(long ms)
{
    struct timespec left = {ms / 1000, ms % 1000 * 1000000};
    while (nanosleep(&left, &left) != 0) {
    }
}

void job_threads(long count, void *(*body)(void *))
{
    pthread_t threads[1024];
    job_require(count <= 1024, "at most 1024 threads");
    for (long i = 0; i < count; i++)
        job_require(pthread_create(&threads[i], NULL, body, NULL) == 0, "start a thread");
    for (long i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
}

static bool is_mine(const char *selector)
{
    return selector[0] == 'c' ? job_is_child : job_number(selector) == job_rank;
}

const struct command *job_find(const char *word, const char **value)
{
    size_t length = strcspn(word, "=");
    *value = word[length] ? word + length + 1 : "";
    const struct command *tables[] = {record_commands,    misuse_commands, process_commands,
                                      interrupt_commands, inject_commands, malloc_commands,
                                      mpi_commands};
    for (size_t i = 0; i < sizeof tables / sizeof tables[0]; i++)
        for (const struct command *command = tables[i]; command && command->name; command++)
            if (strlen(command->name) == length && strncmp(command->name, word, length) == 0)
                return command;
    job_require(false, word);
    return NULL;
}

void job_run(const char *word)
{
    size_t length = strcspn(word, ":=");
    if (word[length] == ':') {
        if (!is_mine(word))
            return;
        word += length + 1;
    }
    const char *value = NULL;
    const struct command *command = job_find(word, &value);
    command->run(value);
}

/* A forked child drops what was its parent's, unfreed, since another thread may have been using it.
 */
int lsan_is_off(void) __asm__("__lsan_is_turned_off");
__attribute__((visibility("default"))) int lsan_is_off(void)
{
    return job_is_child;
}

int main(int argc, char **argv)
{
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    (void)setvbuf(stdout, NULL, _IOLBF, 0);
    for (int i = 1; i < argc; i++)
        job_run(argv[i]);
    return 0;
}
