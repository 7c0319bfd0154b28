/* Waiting for a latch. */
#include "core/latch.h"

#include <sched.h>

#include "core/clock.h"

IOT_THREAD_LOCAL char iot_latch_mark;

static atomic_uintptr_t abandoner;

void iot_latch_abandon(void)
{
    abandoner = (uintptr_t)&iot_latch_mark;
}

bool iot_latch_wait(iot_latch *latch)
{
    uintptr_t gone = abandoner;
    if (gone && atomic_compare_exchange_strong(latch, &gone, (uintptr_t)&iot_latch_mark))
        return true;
    if (iot_latch_is_own(latch))
        return false;
    uint64_t deadline = iot_clock_monotonic() + IOT_NS_PER_S / 2;
    while (!iot_latch_try(latch)) {
        if (iot_clock_monotonic() > deadline)
            return iot_latch_try(latch);
        sched_yield();
    }
    return true;
}
