/* A thread's rows and extensions, and the end of its output. */
#include "core/thread.h"

#include <pthread.h>

#include "core/heap.h"
#include "core/signals.h"
#include "core/warn.h"

IOT_THREAD_LOCAL struct iot_thread *iot_self;

struct iot_thread *_Atomic iot_newest_thread;

struct iot_thread *iot_threads(void)
{
    return iot_newest_thread;
}

static struct iot_row *new_row(struct iot_thread *thread, const struct iot_name *name, size_t cells)
{
    struct iot_row *row =
        iot_arena_take(&thread->arena, sizeof *row + cells * sizeof row->cells[0]);
    if (row) {
        row->name = name;
        row->thread = thread;
    }
    return row;
}

struct iot_row *iot_thread_spare_row(struct iot_thread *thread)
{
    return new_row(thread, iot_name_of_kind(IOT_KIND_REGION), IOT_PHASES);
}

static bool index_row(struct iot_thread *thread, size_t id)
{
    if (id < thread->row_capacity)
        return true;
    size_t capacity = 2 * id + 32;
    /* An exit handler that records must not find the table where it no longer is. */
    sigset_t previous;
    iot_signals_hold(&previous);
    struct iot_row **rows = iot_grow(thread->rows, capacity * sizeof(struct iot_row *));
    if (rows) {
        thread->row_capacity = capacity;
        thread->rows = rows;
    }
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return rows != NULL;
}

struct iot_row *iot_thread_new_row(struct iot_thread *thread, const struct iot_name *name)
{
    struct iot_row *row =
        index_row(thread, name->id) ? new_row(thread, name, iot_kinds[name->kind].cells) : NULL;
    if (!row) {
        iot_warn_memory("some totals are missing");
        return NULL;
    }
    iot_lock();
    row->next = thread->first_row;
    thread->first_row = row;
    iot_unlock();
    return row;
}

struct iot_row *iot_thread_add_row(struct iot_thread *thread, const struct iot_name *name)
{
    struct iot_row *row = iot_thread_new_row(thread, name);
    return row ? (thread->rows[name->id] = row) : thread->spare_row;
}

void *iot_thread_extend(struct iot_thread *thread, enum iot_extension which, size_t size)
{
    sigset_t previous;
    iot_signals_hold(&previous);
    void *extension = iot_grow(thread->extensions[which], size);
    if (extension)
        thread->extensions[which] = extension;
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    if (!extension)
        iot_warn_memory("some calls are not recorded");
    return extension;
}

const struct iot_name *iot_thread_open_region(const struct iot_thread *thread)
{
    for (const struct iot_row *row = thread->first_row; row; row = row->next)
        if (row->name->kind == IOT_KIND_REGION && iot_watch_runs(&row->cells[0].time))
            return row->name;
    return NULL;
}

void iot_warn_open_region(const struct iot_name *name)
{
    if (name && !iot_mode_forked())
        IOT_WARN_ONCE("region \"%.200s\" is still open at the end of its thread or the run, and "
                      "is counted up to there",
                      name->text);
}

uint64_t iot_threads_worker_bytes(void)
{
    uint64_t bytes = 0;
    for (const struct iot_thread *thread = iot_threads(); thread; thread = thread->next)
        bytes += IOT_GET(thread->output.worker_bytes);
    return bytes;
}

/* Like a flush, these phases are calls of the program's library. */
static uint64_t time_in_open_and_close(const struct iot_output *output, uint64_t now)
{
    const struct iot_cell *cells = output->iteration_row->cells;
    return iot_watch_read(&cells[IOT_OPEN].time, now) + iot_watch_read(&cells[IOT_CLOSE].time, now);
}

void iot_thread_begin_meeting(struct iot_thread *thread, uint64_t now)
{
    struct iot_calls *calls = &thread->calls;
    calls->waited = iot_thread_wait_before(thread, now).ticks;
    calls->stayed = calls->waited - time_in_open_and_close(&thread->output, now);
    calls->wait = (struct iot_wait){0};
}

void iot_thread_stop_output(struct iot_thread *thread, uint64_t now, uint16_t flags)
{
    struct iot_output *output = &thread->output;
    uint64_t end =
        iot_dial_read(&thread->dial, iot_output_rests(output) ? IOT_GET(output->since) : now);
    if (IOT_GET(output->opener) == IOT_BY_DUMP) {
        uint64_t bytes = iot_thread_dump_bytes(thread);
        struct iot_rank_times times = iot_thread_rank_times(
            thread, thread->calls.stayed + time_in_open_and_close(output, now),
            thread->calls.waited);
        iot_activity_end_dump(&thread->activity, &(struct iot_dump){.end = end,
                                                                    .meeting.longest = times,
                                                                    .bytes = bytes,
                                                                    .names = IOT_GET(output->names),
                                                                    .failed = output->failed,
                                                                    .flags = flags});
    } else {
        iot_activity_switch(&thread->activity, IOT_IDLE, end);
    }
    IOT_SET(output->opener, IOT_BY_NOBODY);
    output->patience = 0;
    output->tally = &output->worker_bytes;
}
