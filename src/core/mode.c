/* The mode word and the lock, and what a fork does to them. */
#include "core/mode.h"

#include <errno.h>
#include <pthread.h>
#include <time.h>
#include <unistd.h>

#include "core/deadline.h"
#include "core/settings.h"
#include "core/signals.h"

atomic_uint iot_mode = 1;
unsigned iotimes_epoch_ = 1;
IOT_THREAD_LOCAL unsigned iotimes_rest_[IOTIMES_NESTING_];

/* Shows the modules of `iotimes run` a copy of the core that was linked into the program. */
__attribute__((used, aligned(4), section(".note.iotimes"))) static const struct {
    uint32_t name_size, data_size, type;
    char name[sizeof IOT_CORE_NOTE];
} note = {sizeof IOT_CORE_NOTE, 0, 1, IOT_CORE_NOTE};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static sigset_t holders_mask;
static atomic_bool changing; /* its holder is at work on what it guards */
static atomic_uint forks;    /* that are under way */
static IOT_THREAD_LOCAL bool forking;
static IOT_THREAD_LOCAL sigset_t forkers_mask;
struct iot_hooks iot_hooks;
static struct iot_birth birth;
static bool forked;
static _Atomic pid_t own_pid;

/* A fork goes on to take the locks of stdio and the allocator, and a watched call may hold one of
 * those. So a fork only asks others to stay out, and such a call does not wait for ever. */
void iot_lock(void)
{
    enum { PATIENCE_MS = 200, SLICE_MS = 10 };
    sigset_t previous;
    iot_signals_hold(&previous);
    pthread_mutex_lock(&lock);
    for (unsigned waited = 0, seen = 0; (seen = forks) && !forking && waited < PATIENCE_MS;
         waited += IOT_GET(iot_busy) ? SLICE_MS : 0) {
        int saved = errno;
        pthread_mutex_unlock(&lock);
        iot_sleep_on(&forks, seen, SLICE_MS);
        pthread_mutex_lock(&lock);
        errno = saved;
    }
    changing = true;
    holders_mask = previous;
}

void iot_unlock(void)
{
    sigset_t previous = holders_mask;
    changing = false;
    pthread_mutex_unlock(&lock);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
}

bool iot_lock_is_usable(void)
{
    enum { USABLE_WITHIN_MS = 2000 };
    if (iot_lock_within(&lock, USABLE_WITHIN_MS) != 0)
        return false;
    pthread_mutex_unlock(&lock);
    return true;
}

void iot_mode_rest(int kind)
{
    unsigned epoch = __atomic_load_n(&iotimes_epoch_, __ATOMIC_SEQ_CST);
    if (epoch % 2 == 0)
        iotimes_rest_[kind] = epoch;
}

static void set_epoch(bool on)
{
    if (__atomic_load_n(&iotimes_epoch_, __ATOMIC_SEQ_CST) % 2 != on)
        __atomic_fetch_add(&iotimes_epoch_, 1, __ATOMIC_SEQ_CST);
}

/* The epoch is even only while the level is 0, so nothing can be begun whose end is skipped. */
void iot_mode_change(unsigned clear, unsigned set)
{
    if (set & IOT_MODE_LEVEL)
        set_epoch(true);
    unsigned mode = IOT_GET(iot_mode);
    while (!atomic_compare_exchange_weak(&iot_mode, &mode, (mode & ~clear) | set)) {
    }
    if (clear & IOT_MODE_LEVEL && !(set & IOT_MODE_LEVEL))
        set_epoch(false);
}

bool iot_mode_forked(void)
{
    return forked;
}

bool iot_mode_in_child(void)
{
    return IOT_GET(own_pid) && IOT_GET(own_pid) != getpid();
}

struct iot_birth iot_mode_birth(void)
{
    return birth;
}

static void begin_fork(void)
{
    iot_signals_hold(&forkers_mask);
    forking = true;
    forks++;
    pthread_mutex_lock(&lock);
    pthread_mutex_unlock(&lock);
}

static void end_fork(void)
{
    int saved = errno;
    forking = false;
    forks--;
    iot_wake(&forks);
    errno = saved;
    pthread_sigmask(SIG_SETMASK, &forkers_mask, NULL);
}

/* The count of pauses changes too, so that the thread's next call catches up. A child that has got
 * half of a change records nothing, and leaves the run alone as one of vfork does. */
static void enter_child(void)
{
    int saved = errno;
    bool torn = atomic_exchange(&changing, false);
    lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    forked = true;
    forking = false;
    forks = 0;
    iot_mode_change(IOT_MODE_TRACE | IOT_MODE_WRITE_THROUGH | IOT_MODE_NVTX | IOT_MODE_GPU_SYNC |
                        (torn ? IOT_MODE_LEVEL : 0),
                    0);
    atomic_fetch_add(&iot_mode, IOT_MODE_PAUSE);
    if (!torn)
        IOT_SET(own_pid, getpid());
    if (!torn && iot_hooks.forked)
        iot_hooks.forked();
    errno = saved;
    pthread_sigmask(SIG_SETMASK, &forkers_mask, NULL);
}

static void note_birth(void)
{
    IOT_SET(own_pid, getpid());
    birth.pid = getpid();
    clock_gettime(CLOCK_REALTIME, &birth.time);
    pthread_atfork(begin_fork, end_fork, enter_child);
}

void iot_mode_peek(void)
{
    static struct iot_once once;
    iot_signals_once(&once, note_birth);
    iot_settings_load();
}

static void start(void)
{
    iot_mode_peek();
    /* Until the rank is known, any process may turn out to be traced. */
    bool may_trace =
        iot_settings.ranks.rule != IOT_RANKS_NONE && iot_settings.max_files > 0 && !forked;
    iot_mode_change(0, iot_settings.gpu_sync && !forked ? IOT_MODE_GPU_SYNC : 0);
    iot_mode_change(IOT_MODE_LEVEL,
                    (unsigned)iot_settings.level | (may_trace ? IOT_MODE_TRACE : 0));
}

void iot_mode_start(void)
{
    static struct iot_once once;
    int saved = errno;
    iot_signals_once(&once, start);
    errno = saved;
}
