/* The library's own threads. They are woken through futexes, not a mutex and a condition variable,
 * so that neither a fork nor an exit() from a signal handler can find anything locked. */
#include "core/spawn.h"

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "core/clock.h"
#include "core/deadline.h"
#include "core/gate.h"
#include "core/proc.h"
#include "core/signals.h"

enum { CHANGE = 1 << 8, JOIN_MS = 1000 };

/* The running helpers, plus CHANGE for each that has started or ended. */
static atomic_uint census;

/* While a thread of the program's that started a helper lives, nobody needs to look at /proc. */
static pthread_key_t starter_key;
static atomic_bool starter_gone;
static IOT_THREAD_LOCAL bool is_helper;

static void *run_helper(void *data)
{
    struct iot_helper *helper = data;
    is_helper = true;
    IOT_SET(helper->id, (int)syscall(SYS_gettid));
    atomic_fetch_add(&census, CHANGE + 1);
    helper->body();
    atomic_fetch_add(&census, CHANGE - 1);
    atomic_store(&helper->running, 0);
    iot_wake(&helper->running);
    return NULL;
}

static void note_starter_gone(void *unused)
{
    (void)unused;
    IOT_SET(starter_gone, true);
}

static void make_starter_key(void)
{
    if (pthread_key_create(&starter_key, note_starter_gone) != 0)
        note_starter_gone(NULL);
}

static int start_without_signals(pthread_t *thread, void *(*body)(void *), void *data)
{
    sigset_t all;
    sigset_t previous;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    int error = pthread_create(thread, NULL, body, data);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    if (!error)
        pthread_setname_np(*thread, "iotimes");
    return error;
}

int iot_spawn(struct iot_helper *helper)
{
    if (iot_signals_end_in_handler())
        return ECANCELED;
    static struct iot_once once;
    iot_signals_once(&once, make_starter_key);
    if (!is_helper && !IOT_GET(starter_gone) && pthread_setspecific(starter_key, helper) != 0)
        note_starter_gone(NULL);
    IOT_SET(helper->id, 0);
    atomic_store(&helper->running, 1);
    return start_without_signals(&helper->thread, run_helper, helper);
}

void iot_spawn_join(struct iot_helper *helper)
{
    if (iot_signals_end_in_handler()) {
        uint64_t until = iot_clock_monotonic() + JOIN_MS * IOT_NS_PER_MS;
        while (atomic_load(&helper->running) && iot_clock_monotonic() < until)
            iot_sleep_on(&helper->running, 1, JOIN_MS);
        return;
    }
    if (iot_join_within(helper->thread, JOIN_MS) != 0)
        pthread_detach(helper->thread);
}

bool iot_spawn_is_helper(void)
{
    return is_helper;
}

void iot_spawn_forget(void)
{
    atomic_store(&census, 0);
    iot_gate_forget();
}

bool iot_spawn_is_runnable(const struct iot_helper *helper)
{
    return IOT_GET(helper->id) && iot_proc_read(getpid(), IOT_GET(helper->id)).state == 'R';
}

/* The line is a system call's number and arguments. A file system in user space sleeps on a futex
 * too, but with a time limit or on a condition variable, which is another operation. */
bool iot_spawn_awaits_lock(const struct iot_helper *helper)
{
    enum { NUMBER, WORD, OPERATION, VALUE, TIME_LIMIT, PARTS };
    char line[IOT_PROC_LINE];
    iot_proc_line(line, getpid(), IOT_GET(helper->id), "syscall");
    unsigned long long call[PARTS];
    char *at = line;
    for (size_t i = 0; i < PARTS; i++)
        call[i] = strtoull(at, &at, 0);
    return call[NUMBER] == SYS_futex && ((int)call[OPERATION] & FUTEX_CMD_MASK) == FUTEX_WAIT &&
           !call[TIME_LIMIT];
}

/* The end of the run waits for the helpers, so none of them can be the one that exits. */
static void *exit_process(void *unused)
{
    (void)unused;
    sigset_t none;
    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, NULL);
    exit(0);
}

void iot_spawn_exit_if_alone(void)
{
    if (!IOT_GET(starter_gone))
        return;
    unsigned before = atomic_load(&census);
    iot_gate_begin_work();
    struct iot_proc main_thread = iot_proc_read(getpid(), 0);
    iot_gate_end_work();
    /* A main thread that has ended stays in the count, as a zombie. */
    if (main_thread.state != 'Z' || main_thread.threads != (int)(before % CHANGE) + 1 ||
        atomic_load(&census) != before)
        return;
    static atomic_bool exiting;
    pthread_t thread;
    if (!atomic_exchange(&exiting, true) && pthread_create(&thread, NULL, exit_process, NULL) != 0)
        atomic_store(&exiting, false);
}
