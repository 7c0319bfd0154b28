/* Asks again until the time has passed on the monotonic clock. The calls that would take that clock
 * themselves need a newer C library than many clusters have. */
#include "core/deadline.h"

#include <errno.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "core/base.h"

static uint64_t kernel_ns(clockid_t clock)
{
    struct timespec now = {0};
    syscall(SYS_clock_gettime, clock, &now);
    return (uint64_t)now.tv_sec * IOT_NS_PER_S + (uint64_t)now.tv_nsec;
}

static int within(unsigned ms, int (*attempt)(void *, const struct timespec *), void *object)
{
    int error = ETIMEDOUT;
    uint64_t left = ms * IOT_NS_PER_MS;
    uint64_t until = kernel_ns(CLOCK_MONOTONIC) + left;
    do {
        uint64_t at = kernel_ns(CLOCK_REALTIME) + left;
        error = attempt(object,
                        &(struct timespec){(time_t)(at / IOT_NS_PER_S), (long)(at % IOT_NS_PER_S)});
    } while (error == ETIMEDOUT && (left = iot_excess(until, kernel_ns(CLOCK_MONOTONIC))));
    return error;
}

static int lock_until(void *mutex, const struct timespec *at)
{
    return pthread_mutex_timedlock(mutex, at);
}

int iot_lock_within(pthread_mutex_t *mutex, unsigned ms)
{
    int error = pthread_mutex_trylock(mutex);
    return error == EBUSY ? within(ms, lock_until, mutex) : error;
}

static int join_until(void *thread, const struct timespec *at)
{
    return pthread_timedjoin_np(*(pthread_t *)thread, NULL, at);
}

int iot_join_within(pthread_t thread, unsigned ms)
{
    return within(ms, join_until, &thread);
}
