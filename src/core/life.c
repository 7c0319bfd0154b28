/* The life of a thread's state: its first call, changes of mode, a fork, and its exit. */
#include <errno.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "core/heap.h"
#include "core/ranges.h"
#include "core/thread.h"
#include "core/warn.h"

/* So many finished threads keep totals of their own. Later threads take over one of theirs and add
 * to it, which keeps memory flat however many come and go. */
enum { FINISHED_KEPT = 64 };

static unsigned finished_count;
static pthread_key_t exit_key;
static bool has_exit_key;
static _Atomic uint64_t paused_at;

static void stop_cell(struct iot_cell *cell, uint64_t now)
{
    if (iot_watch_runs(&cell->time))
        iot_watch_stop(&cell->time, now);
    if (iot_watch_runs(&cell->extra))
        iot_watch_stop(&cell->extra, now);
}

static void stop_everything(struct iot_thread *thread, uint64_t now)
{
    for (struct iot_row *row = thread->first_row; row; row = row->next) {
        row->depth = 0;
        for (unsigned i = 0; i < iot_kinds[row->name->kind].cells; i++)
            stop_cell(&row->cells[i], now);
        for (struct iot_node *node = row->nodes; node; node = node->next)
            stop_cell(&node->cell, now);
    }
}

static void forget_output(struct iot_output *output)
{
    output->cell = NULL;
    output->field_bytes = output->slice_bytes = 0;
    atomic_store_explicit(&output->subject, output->iteration_row, memory_order_release);
    IOT_SET(output->phase, IOT_BETWEEN);
    IOT_SET(output->part, IOT_NO_PART);
}

static void finish_thread(void *data)
{
    struct iot_thread *thread = data;
    iot_busy_begin();
    iot_self = thread;
    iot_thread_resume();
    uint64_t now = iot_thread_advance(thread, iot_clock_peek());
    iot_self = NULL;
    iot_thread_stop_output(thread, now, IOT_DUMP_UNFINISHED);
    if (!thread->main)
        iot_activity_retire(&thread->activity);
    IOT_SET(thread->calls.mpi_category, 0);
    iot_ranges_end_all(thread);
    iot_queue_retire(&thread->trace);
    iot_queue_retire(&thread->steps);
    for (size_t i = 0; i < IOT_EXTENSIONS; i++) {
        iot_free(thread->extensions[i]);
        thread->extensions[i] = NULL;
    }

    iot_lock();
    const struct iot_name *open_region = iot_thread_open_region(thread);
    stop_everything(thread, now);
    thread->finished = true;
    finished_count++;
    iot_unlock();
    iot_busy_end();
    iot_warn_open_region(open_region);
}

static struct iot_thread *take_finished_thread(void)
{
    struct iot_thread *thread = NULL;
    iot_lock();
    if (finished_count >= FINISHED_KEPT) {
        for (thread = iot_newest_thread; !thread->finished || thread->main;)
            thread = thread->next;
        thread->finished = false;
        finished_count--;
    }
    iot_unlock();
    return thread;
}

static struct iot_thread *new_thread(bool first)
{
    struct iot_thread *thread = iot_alloc(sizeof *thread);
    if (thread)
        thread->spare_row = iot_thread_spare_row(thread);
    if (!thread || !thread->spare_row) {
        iot_free(thread);
        iot_warn_memory("some calls are not recorded");
        return NULL;
    }
    thread->main = first;
    IOT_SET(thread->activity.doing, IOT_IDLE);
    thread->output.tally = &thread->output.worker_bytes;
    iot_lock();
    thread->number = iot_newest_thread ? iot_newest_thread->number + 1 : 0;
    thread->next = iot_newest_thread;
    iot_newest_thread = thread;
    iot_unlock();
    return thread;
}

static void start_threads(void)
{
    has_exit_key = pthread_key_create(&exit_key, finish_thread) == 0;
    if (!iot_mode_forked() && iot_ranges_start())
        iot_mode_change(0, IOT_MODE_NVTX);
}

static struct iot_thread *begin_thread(void)
{
    static struct iot_once once;
    iot_clock_start();
    iot_signals_once(&once, start_threads);
    bool first = syscall(SYS_gettid) == getpid();
    struct iot_thread *thread = first ? NULL : take_finished_thread();
    if (!thread && !(thread = new_thread(first)))
        return NULL;
    if (has_exit_key)
        pthread_setspecific(exit_key, thread);

    struct iot_output *output = &thread->output;
    struct iot_row *row = iot_thread_row(thread, iot_name_of_kind(IOT_KIND_ITERATION));
    iot_lock();
    output->iteration_row = row;
    iot_unlock();
    output->species = "";
    output->species_length = 0;
    output->flush_start = output->flush_end = 0;
    IOT_SET(output->iteration, 0);
    IOT_SET(output->has_iteration, false);
    forget_output(output);
    thread->last = iot_clock_origin().ticks;
    thread->anchor_due = 0;
    thread->paused = false;
    thread->calls.depth = 0;
    thread->calls.leaf = NULL;
    thread->calls.context = (struct iot_context){0};
    thread->calls.left_file = 0;
    thread->mode = atomic_load(&iot_mode);
    return thread;
}

static void end_phase_at_pause(struct iot_thread *thread)
{
    struct iot_output *output = &thread->output;
    thread->calls.context = (struct iot_context){0};
    thread->calls.left_file = 0;
    if (!output->cell || IOT_GET(output->phase) == IOT_BETWEEN)
        return;
    uint64_t now = iot_thread_advance(thread, IOT_GET(paused_at));
    iot_watch_stop(&output->cell->time, now);
    iot_thread_stop_output(thread, now, IOT_DUMP_UNFINISHED);
    forget_output(output);
    iot_ranges_end_output(thread);
    thread->paused = true;
    thread->anchor_due = 0;
}

static void take_mode(struct iot_thread *thread, unsigned mode)
{
    const unsigned special =
        IOT_MODE_WRITE_THROUGH | IOT_MODE_NVTX | IOT_MODE_GPU_SYNC | IOT_MODE_HAND_OVER;
    bool plain = mode & IOT_MODE_LEVEL && mode & IOT_MODE_COUNTER && !(mode & special);
    thread->mode = mode;
    thread->plain_mode = plain ? mode : IOT_MODE_LEVEL; /* there is no level 3 */
}

struct iot_thread *iot_thread_attach(void)
{
    int saved = errno;
    iot_busy_begin();
    if (iot_mode_forked() && iot_mode_is_on() && iot_hooks.records)
        iot_hooks.records();
    if (!iot_self)
        iot_self = begin_thread();
    struct iot_thread *thread = iot_self;
    unsigned mode = atomic_load(&iot_mode);
    if (thread) {
        if ((mode ^ thread->mode) >= IOT_MODE_PAUSE)
            end_phase_at_pause(thread);
        if (!(mode & IOT_MODE_TRACE)) {
            iot_queue_retire(&thread->trace);
            thread->anchor_due = 0;
        }
    }
    if (thread)
        take_mode(thread, mode);
    iot_busy_end();
    errno = saved;
    return thread;
}

/* What the parent had open is the parent's to end, but for regions, which the child is in too. */
void iot_threads_forget_parent(uint64_t now)
{
    struct iot_thread *thread = iot_self;
    iot_newest_thread = thread;
    finished_count = 0;
    iot_retired = (struct iot_activity){.doing = IOT_IDLE};
    if (!thread)
        return;
    struct iot_output *output = &thread->output;
    if (output->cell)
        iot_watch_stop(&output->cell->time, iot_thread_advance(thread, now));
    forget_output(output);
    IOT_SET(output->opener, IOT_BY_NOBODY);
    output->patience = 0;
    output->tally = &output->worker_bytes;
    thread->activity = (struct iot_activity){.doing = IOT_IDLE};
    thread->calls.depth = 0;
    thread->calls.leaf = NULL;
    thread->calls.context = (struct iot_context){0};
    IOT_SET(thread->calls.mpi_category, 0);
    thread->trace = thread->steps = NULL;
    thread->anchor_due = 0;
    thread->main = true;
    thread->next = NULL;
}

void iot_threads_set_level(unsigned level)
{
    bool pausing = level == 0 && iot_mode_is_on() && iot_clock_started();
    if (pausing) {
        IOT_SET(paused_at, iot_clock_now());
        atomic_fetch_add(&iot_mode, IOT_MODE_PAUSE);
    }
    iot_mode_change(IOT_MODE_LEVEL, level);
    if (pausing && iot_self)
        iot_thread_attach();
}
