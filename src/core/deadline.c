/* Time limits that the monotonic clock decides. The calls that would take that clock themselves
 * need a newer C library than many clusters have. */
#include "core/deadline.h"

#include <errno.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "core/clock.h"

static int within(unsigned ms, int (*attempt)(void *, const struct timespec *), void *object)
{
    int error = ETIMEDOUT;
    uint64_t left = ms * IOT_NS_PER_MS;
    uint64_t until = iot_clock_monotonic() + left;
    do {
        struct timespec at = {0};
        syscall(SYS_clock_gettime, CLOCK_REALTIME, &at);
        uint64_t ns = (uint64_t)at.tv_nsec + left;
        at = (struct timespec){at.tv_sec + (time_t)(ns / IOT_NS_PER_S), (long)(ns % IOT_NS_PER_S)};
        error = attempt(object, &at);
    } while (error == ETIMEDOUT && (left = iot_excess(until, iot_clock_monotonic())));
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
