/* Pinning files, and retiring the closed ones. */
#include "preload/libc/pins.h"

enum { PINS = 1024, RETIRED = 64, HOLDS = 1 };

IOT_THREAD_LOCAL iot_pin *iot_own_pin;

/* Threads take them in turn, so one that has ended needs no clearing up. */
static iot_pin pins[PINS];
static _Atomic size_t taken;

void iot_pin_file(const struct iot_item *file)
{
    if (!iot_own_pin)
        iot_own_pin = &pins[taken++ % PINS];
    uintptr_t former = atomic_exchange(iot_own_pin, (uintptr_t)file);
    if (former & HOLDS)
        iotimes_io_release((struct iot_item *)(former - HOLDS));
}

static void release(struct iot_item *file)
{
    for (size_t i = 0; i < iot_min(taken, PINS); i++) {
        uintptr_t pinned = (uintptr_t)file;
        if (pins[i] != pinned)
            continue;
        iotimes_io_hold(file);
        if (!atomic_compare_exchange_strong(&pins[i], &pinned, pinned + HOLDS))
            iotimes_io_release(file);
    }
    iotimes_io_release(file);
}

/* A signal handler moves the pin of the call that it interrupts, so a file also outlasts the
 * closing of so many more. */
void iot_pins_retire(struct iot_item *file)
{
    static struct iot_item *_Atomic retired[RETIRED];
    static atomic_uint count;
    struct iot_item *oldest = atomic_exchange(&retired[count++ % RETIRED], file);
    if (oldest)
        release(oldest);
}
