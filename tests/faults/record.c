/* Commands that use the library as it is meant to be used. */
#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include <iotimes.h>

#include "job.h"

static long notes_per_thread;

void job_dump(void)
{
    static atomic_uint iteration;
    iotimes_iteration_begin(atomic_fetch_add(&iteration, 1));
    iotimes_field_begin("E", 3000, 250);
    iotimes_component_prepare(0);
    iotimes_component_flush(0);
    iotimes_component_end(0);
    iotimes_iteration_close();
    iotimes_iteration_end();
}

static void init(const char *value)
{
    (void)value;
    job_require(iotimes_init() == 0, "iotimes_init");
}

static void finalize(const char *value)
{
    (void)value;
    job_require(iotimes_finalize() == 0, "iotimes_finalize");
}

static void flush(const char *value)
{
    (void)value;
    iotimes_flush();
}

static void level(const char *value)
{
    iotimes_set_level((int)job_number(value));
}

static void dumps(const char *value)
{
    for (long i = job_number(value); i > 0; i--)
        job_dump();
}

/* Four events, which leave the thread in the flush of component 2 of that field, in iteration 99.
 */
static void enter_flush(const char *name)
{
    iotimes_iteration_begin(99);
    iotimes_field_begin(name, 6000, 500);
    iotimes_component_prepare(2);
    iotimes_component_flush(2);
}

static void name_file(const char *path)
{
    iotimes_iteration_file(path);
}

static void leave_flush(const char *value)
{
    (void)value;
    iotimes_component_end(2);
    iotimes_iteration_close();
    iotimes_iteration_end();
}

/* Each thread's notes are numbered from 1, so that a reader sees one that is lost or doubled. */
static void write_notes(long count)
{
    static _Thread_local long written;
    while (count-- > 0)
        iotimes_event("number %ld", ++written);
}

static void notes(const char *value)
{
    write_notes(job_number(value));
}

static void steps(const char *value)
{
    for (long step = 0; step < job_number(value); step++) {
        iotimes_step_begin((uint64_t)step);
        iotimes_layer_begin("push");
        iotimes_region_begin("kernel");
        iotimes_loop_end(iotimes_loop_begin("cells"));
        iotimes_region_end("kernel");
        iotimes_layer_end();
        iotimes_step_count(step % 2 ? "ions" : "electrons", 5);
        iotimes_step_end();
    }
    iotimes_metadata("model", "test");
}

static void *note_and_dump(void *unused)
{
    write_notes(notes_per_thread);
    job_dump();
    return unused;
}

/* THREADS,NOTES: so many at once, each with its notes and a dump. */
static void threads(const char *value)
{
    notes_per_thread = job_number(strchr(value, ',') + 1);
    job_threads(job_number(value), note_and_dump);
}

static void *live_briefly(void *unused)
{
    iotimes_region_begin("task");
    job_dump();
    iotimes_region_end("task");
    return unused;
}

static void short_threads(const char *value)
{
    for (long left = job_number(value); left > 0; left -= 4)
        job_threads(4, live_briefly);
}

static void *record_for_ever(void *unused)
{
    for (;;) {
        write_notes(100);
        iotimes_region_begin("spin");
        iotimes_region_seconds("spin");
        iotimes_region_end("spin");
        job_sleep(1);
    }
    return unused;
}

static void start_detached(void *(*body)(void *), void *data)
{
    pthread_t thread;
    job_require(pthread_create(&thread, NULL, body, data) == 0, "start a thread");
    pthread_detach(thread);
}

static void background(const char *value)
{
    for (long i = job_number(value); i > 0; i--)
        start_detached(record_for_ever, NULL);
}

static void *run_later(void *word)
{
    job_sleep(300);
    job_run(word);
    return NULL;
}

static void later(const char *word)
{
    start_detached(run_later, (void *)word);
}

static pthread_barrier_t rested;

static void *rest_in_other(void *unused)
{
    iotimes_field_begin("idle", 0, 0);
    iotimes_component_end(0);
    pthread_barrier_wait(&rested);
    job_sleep(1000000);
    return unused;
}

static void idle_thread(const char *value)
{
    (void)value;
    pthread_barrier_init(&rested, NULL, 2);
    start_detached(rest_in_other, NULL);
    pthread_barrier_wait(&rested);
}

static void print_dumps(const char *value)
{
    (void)value;
    printf("%" PRIu64 "\n", iotimes_total_calls("field", "E", "flush"));
}

static void read_total(const char *value)
{
    (void)value;
    iotimes_total_calls("field", NULL, NULL);
}

const struct command record_commands[] = {
    {"init", init},
    {"finalize", finalize},
    {"flush", flush},
    {"level", level},
    {"dumps", dumps},
    {"enter-flush", enter_flush},
    {"file", name_file},
    {"leave-flush", leave_flush},
    {"notes", notes},
    {"steps", steps},
    {"threads", threads},
    {"short-threads", short_threads},
    {"background", background},
    {"later", later},
    {"idle-thread", idle_thread},
    {"read-total", read_total},
    {"print-dumps", print_dumps},
    {0},
};
