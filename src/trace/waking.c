/* Weighing what a process has done with plain files before its run has started. */
#include "trace/waking.h"

#include <errno.h>
#include <pthread.h>
#include <sys/auxv.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "core/signals.h"
#include "core/usage.h"

#define MOST_STACK (UINT64_C(1) << 36)

enum {
    STACK_BYTES = 96 * 1024,
    CALL_WEIGHT = 64,       /* a call that changes something counts as so many bytes */
    READ_DISCOUNT = 256,    /* programs read much before MPI_Init, which is the better start */
    STEADY_MS = 250,        /* a process that writes for so long is not just setting a job up */
    UNSEEN_BYTES = 16 << 20 /* more than the scratch files of a launcher */
};

atomic_bool iot_waking_is_over;
bool iot_waking_is_eager;

static struct {
    atomic_bool awake;
    atomic_bool started_clock;
    atomic_bool moved;
    _Atomic uint64_t read;
    _Atomic uint64_t weight;
    _Atomic uint64_t steady_from;
} state;

static bool changes(enum iot_op op, const struct iot_item *file)
{
    return op == IOT_OP_WRITE || (op != IOT_OP_READ && file->access != IOT_TO_READ);
}

/* Starting a run takes malloc, for a thread, and more stack than the smallest threads have. That of
 * a coroutine is not known at all. */
static bool can_start(void)
{
    static IOT_THREAD_LOCAL uintptr_t bottom, top;
    if (iot_signals_in_handler(false))
        return false;
    pthread_attr_t attributes;
    struct rlimit limit;
    if (!top && syscall(SYS_gettid) == getpid() && !iot_mode_forked()) {
        top = getauxval(AT_EXECFN);
        bottom = top - (getrlimit(RLIMIT_STACK, &limit) ? 0 : iot_min(limit.rlim_cur, MOST_STACK));
    } else if (!top && pthread_getattr_np(pthread_self(), &attributes) == 0) {
        void *start = NULL;
        size_t size = 0;
        pthread_attr_getstack(&attributes, &start, &size);
        pthread_attr_destroy(&attributes);
        bottom = (uintptr_t)start;
        top = bottom + size;
    }
    return (uintptr_t)&attributes >= bottom + STACK_BYTES && (uintptr_t)&attributes < top;
}

/* A forked child starts its run as it wakes, and a shell's children open files only to exec. */
static bool wakes(enum iot_op op, const struct iot_item *file)
{
    if (op == IOT_OP_READ)
        return IOT_GET(state.read) + file->size >= IOT_LITTLE_BYTES;
    return iot_mode_forked() ? op == IOT_OP_WRITE : changes(op, file);
}

static bool is_steady(void)
{
    uint64_t now = iot_clock_monotonic();
    uint64_t from = IOT_GET(state.steady_from);
    if (!from || now >= from)
        IOT_SET(state.steady_from, now + STEADY_MS * IOT_NS_PER_MS);
    return from && now >= from;
}

/* Logs weigh nothing, since launchers and filters write them for others. */
static void weigh(enum iot_op op, const struct iot_item *file, uint64_t bytes)
{
    uint64_t weight = op == IOT_OP_READ ? iot_min(bytes, file->size) / READ_DISCOUNT + 1
                                        : bytes + (changes(op, file) ? CALL_WEIGHT : 0);
    bool is_log = file->role == IOT_LOG_FILE || file->role == IOT_CONSOLE;
    bool surely = !is_log && atomic_fetch_add(&state.weight, weight) + weight >= IOT_LITTLE_BYTES;
    if (surely || op == IOT_OP_WRITE || (op == IOT_OP_READ && wakes(op, file)))
        IOT_SET(state.moved, true);
    bool likely = file->role != IOT_CONSOLE && file->role != IOT_NAME &&
                  (iot_waking_is_eager ? changes(op, file) : op == IOT_OP_WRITE && is_steady());
    if ((surely || likely) && iot_hooks.matters && can_start())
        iot_hooks.matters(surely);
}

struct iot_thread *iot_waking_judge(enum iot_op op, const struct iot_item *file, uint64_t bytes)
{
    bool awake = IOT_GET(state.awake) || (iot_clock_started() && !iot_mode_forked());
    if (!awake && !iot_waking_is_over &&
        (!wakes(op, file) || iot_mode_in_child() || (iot_mode_forked() && !can_start())))
        return NULL;
    int saved = errno;
    int cancellation = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    if (!iot_clock_started())
        IOT_SET(state.started_clock, true);
    IOT_SET(state.awake, true);
    if (iot_thread_enter() && !iot_waking_is_over)
        weigh(op, file, bytes);
    struct iot_thread *thread = iot_thread_enter();
    pthread_setcancelstate(cancellation, NULL);
    errno = saved;
    return thread;
}

void iot_waking_note(enum iot_op op, uint64_t bytes)
{
    if (op == IOT_OP_READ)
        state.read += bytes;
    else if (bytes)
        IOT_SET(state.moved, true);
}

void iot_waking_reweigh(uint64_t bytes)
{
    state.weight += bytes;
}

bool iot_waking_has_moved(void)
{
    return IOT_GET(state.moved) || iot_usage_read(false).written >= UNSEEN_BYTES;
}

bool iot_waking_is_all(void)
{
    bool all = IOT_GET(state.started_clock);
    iot_lock();
    for (const struct iot_thread *thread = iot_threads(); thread; thread = thread->next) {
        all &= !thread->output.dumps;
        for (const struct iot_row *row = thread->first_row; row; row = row->next)
            all &= row->name->kind == IOT_KIND_ITERATION || row->name->kind == IOT_KIND_FILE;
    }
    iot_unlock();
    return all;
}

void iot_waking_forget(void)
{
    memset(&state, 0, sizeof state);
    iot_waking_is_over = false;
}
