/* Signal masks, and a sleep that is safe in a handler. The library never installs a handler. */
#include "core/signals.h"

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* Blocking one of these would kill the process without running the program's handler. */
static const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS};

IOT_THREAD_LOCAL atomic_uint iot_busy;

static atomic_bool end_in_handler;

void iot_signals_hold(sigset_t *previous)
{
    sigset_t held;
    sigfillset(&held);
    for (size_t i = 0; i < IOT_COUNT(crashes); i++)
        sigdelset(&held, crashes[i]);
    pthread_sigmask(SIG_BLOCK, &held, previous);
}

void iot_signals_once(struct iot_once *once, void (*body)(void))
{
    if (atomic_load_explicit(&once->done, memory_order_acquire))
        return;
    sigset_t previous;
    iot_signals_hold(&previous);
    pthread_once(&once->control, body);
    atomic_store(&once->done, true);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
}

static bool is_crash(int number)
{
    bool found = number == SIGABRT;
    for (size_t i = 0; i < IOT_COUNT(crashes); i++)
        found |= number == crashes[i];
    return found;
}

/* A handler runs with its signal blocked. One with SA_NODEFER leaves no such sign, so that it
 * merely exists has to do, but for those of crashes, which many runtimes have. The flags tell of a
 * handler even after it has put the default back. */
bool iot_signals_in_handler(bool exiting)
{
    int saved = errno;
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    bool found = false;
    for (int number = 1; number < NSIG && !found; number++) {
        struct sigaction action;
        bool is_blocked = sigismember(&blocked, number) == 1;
        if ((is_blocked || (exiting && !is_crash(number))) && sigaction(number, NULL, &action) == 0)
            found = is_blocked ? action.sa_handler != SIG_DFL || action.sa_flags != 0
                               : (action.sa_flags & SA_NODEFER) != 0;
    }
    errno = saved;
    return found;
}

void iot_signals_note_end(bool exiting)
{
    atomic_store(&end_in_handler, iot_signals_in_handler(exiting));
}

bool iot_signals_end_in_handler(void)
{
    return atomic_load(&end_in_handler);
}

ssize_t iot_signals_write(int fd, const void *data, size_t size)
{
    sigset_t raised;
    sigset_t previous;
    sigemptyset(&raised);
    sigaddset(&raised, SIGPIPE);
    sigaddset(&raised, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &raised, &previous);
    ssize_t written = 0;
    do
        written = write(fd, data, size);
    while (written < 0 && errno == EINTR);

    int error = errno;
    if (written < 0 && (error == EPIPE || error == EFBIG)) {
        sigdelset(&raised, error == EPIPE ? SIGXFSZ : SIGPIPE);
        sigtimedwait(&raised, NULL, &(struct timespec){0});
    }
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    errno = error;
    return written;
}

void iot_sleep_on(atomic_uint *word, unsigned seen, unsigned ms)
{
    struct timespec timeout = {(time_t)(ms / 1000), (long)(ms % 1000) * 1000000};
    syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, seen, &timeout, NULL, 0);
}

void iot_wake(atomic_uint *word)
{
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, INT_MAX, NULL, NULL, 0);
}
