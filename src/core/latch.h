/* A lock for a few instructions' work that is seldom contended. Unlike iot_lock(), it makes no
 * system call and lets signals in, so taking it can fail: the work is then left undone. */
#ifndef IOT_LATCH_H
#define IOT_LATCH_H

#include "core/base.h"

/* Its holder's mark; 0 when it is free. */
typedef _Atomic uintptr_t iot_latch;

extern IOT_HIDDEN IOT_THREAD_LOCAL char iot_latch_mark;

IOT_INLINE bool iot_latch_try(iot_latch *latch)
{
    uintptr_t nobody = 0;
    return atomic_compare_exchange_strong_explicit(latch, &nobody, (uintptr_t)&iot_latch_mark,
                                                   memory_order_acquire, memory_order_relaxed);
}

IOT_INLINE bool iot_latch_is_own(iot_latch *latch)
{
    return IOT_GET(*latch) == (uintptr_t)&iot_latch_mark;
}

/* For a thread that ends the process from a signal handler: whatever it holds may be taken. What
 * latches guard can be read at any instruction, since signals wait while a list is moved. */
void iot_latch_abandon(void);

bool iot_latch_wait(iot_latch *latch);

/* False when its holder will not go on: a signal handler has interrupted it, or a fork has left it
 * behind. Keeps errno. */
IOT_INLINE bool iot_latch_take(iot_latch *latch)
{
    return IOT_LIKELY(iot_latch_try(latch) || iot_latch_wait(latch));
}

IOT_INLINE void iot_latch_drop(iot_latch *latch)
{
    atomic_store_explicit(latch, 0, memory_order_release);
}

#endif
