/* Each side counts itself in and then looks at the other. The program's side gives way. */
#include "core/gate.h"

#include <errno.h>

#include "core/clock.h"
#include "core/signals.h"

enum { WORK_MS = 1000, CLOSING_MS = 250 };

static atomic_uint workers;
static atomic_uint closers;
static _Atomic uint64_t work_began;

/* A close that was left by a jump or a cancellation never ends, and is given up here. */
void iot_gate_begin_work(void)
{
    uint64_t now = iot_clock_monotonic();
    work_began = now;
    workers++;
    for (unsigned count = 0; (count = closers);) {
        if (iot_clock_monotonic() - now > CLOSING_MS * IOT_NS_PER_MS)
            closers = 0;
        else
            iot_sleep_on(&closers, count, 1);
    }
}

void iot_gate_end_work(void)
{
    workers--;
}

/* Work that has lasted too long is stuck on a disk, and holds nobody up. */
void iot_gate_begin_closing(void)
{
    int saved = errno;
    uint64_t until = 0;
    closers++;
    for (unsigned count = 0; (count = workers); closers++) {
        until = until ? until : work_began + WORK_MS * IOT_NS_PER_MS;
        if (iot_clock_monotonic() >= until)
            break;
        iot_gate_end_closing();
        iot_sleep_on(&workers, count, 1);
    }
    errno = saved;
}

void iot_gate_end_closing(void)
{
    unsigned count = closers;
    while (count && !atomic_compare_exchange_weak(&closers, &count, count - 1))
        continue;
}

void iot_gate_forget(void)
{
    workers = 0;
    closers = 0;
}
