/* A wait keeps to its time limit, however far the wall clock is shown shifted. */
#include <errno.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "core/clock.h"
#include "core/deadline.h"
#include "tap.h"

enum { SHORT_MS = 20, LONG_MS = 60000, DAY_S = 86400 };

static atomic_int shift_s;
static atomic_bool holding, may_end;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

int shifted_clock(clockid_t clock, struct timespec *now) __asm__("clock_gettime");
int shifted_clock(clockid_t clock, struct timespec *now)
{
    long result = syscall(SYS_clock_gettime, clock, now);
    now->tv_sec += clock == CLOCK_REALTIME ? shift_s : 0;
    return (int)result;
}

/* Once it may end, it lingers with the lock and again without, so that each has to be waited for.
 */
static void *hold(void *unused)
{
    pthread_mutex_lock(&mutex);
    holding = true;
    while (!may_end)
        usleep(1000);
    usleep(SHORT_MS * 1000);
    pthread_mutex_unlock(&mutex);
    usleep(SHORT_MS * 1000);
    return unused;
}

static void test_shifted_by(int seconds)
{
    shift_s = seconds;
    holding = may_end = false;
    pthread_t thread;
    int error = pthread_create(&thread, NULL, hold, NULL);
    is_int(error, 0, "%+d s: a thread starts", seconds);
    if (error)
        return;
    while (!holding)
        usleep(1000);
    uint64_t before = iot_clock_monotonic();
    is_int(iot_lock_within(&mutex, SHORT_MS), ETIMEDOUT, "a lock that stays held is given up");
    ok(iot_clock_monotonic() - before >= SHORT_MS * IOT_NS_PER_MS, "but not early");
    is_int(iot_join_within(thread, SHORT_MS), ETIMEDOUT, "and so is a thread that goes on");
    may_end = true;
    error = iot_lock_within(&mutex, LONG_MS);
    is_int(error, 0, "a lock that comes free is waited for");
    if (!error)
        pthread_mutex_unlock(&mutex);
    is_int(iot_join_within(thread, LONG_MS), 0, "and so is a thread that ends");
}

int main(void)
{
    test_shifted_by(-DAY_S);
    test_shifted_by(DAY_S);
    return done_testing();
}
