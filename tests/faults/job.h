/* The program that the fault tests harm. Each argument is a command, `name` or `name=value`, so a
 * test reads as the story of a job. `child:` or a rank and a colon in front of a command
 * keep it to that process. */
#ifndef JOB_H
#define JOB_H

#include <stdbool.h>

/* A table of these ends with a row whose name is NULL. Without a value, `value` is "". */
struct command {
    const char *name;
    void (*run)(const char *value);
};

extern const struct command record_commands[];
extern const struct command misuse_commands[];
extern const struct command process_commands[];
extern const struct command interrupt_commands[];
/* These are in some builds of the program only. */
extern const struct command inject_commands[] __attribute__((weak));
extern const struct command malloc_commands[] __attribute__((weak));
extern const struct command mpi_commands[] __attribute__((weak));

extern int job_rank;
extern bool job_is_child;

/* The command of `name` or `name=value`, which must exist. */
const struct command *job_find(const char *word, const char **value);

void job_run(const char *word);

/* Ends the program with status 99 unless `condition` holds. */
void job_require(bool condition, const char *what);

long job_number(const char *value);
void job_sleep(long ms);

/* Runs `body` on so many threads at once, and waits for them. */
void job_threads(long count, void *(*body)(void *));

/* Records a dump of DUMP_EVENTS events, which writes 3000 bytes of field E. */
void job_dump(void);
enum { DUMP_EVENTS = 7 };

#endif
