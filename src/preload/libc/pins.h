/* A program may close a descriptor just when another thread has read the table, and that thread may
 * not run again for long. So each thread pins the file that it found last, and a closed file lasts
 * as long as it is pinned. */
#ifndef IOT_LIBC_PINS_H
#define IOT_LIBC_PINS_H

#include "preload/libc/wrap.h"

/* The address of a file, plus 1 once the pin has a hold on it. */
typedef _Atomic uintptr_t iot_pin;

extern IOT_HIDDEN IOT_THREAD_LOCAL iot_pin *iot_own_pin;

IOT_INLINE bool iot_is_pinned(const struct iot_item *file)
{
    return iot_own_pin && IOT_GET(*iot_own_pin) == (uintptr_t)file;
}

/* The file is safe to use if it is still in the table afterwards. */
void iot_pin_file(const struct iot_item *file);

/* Gives up the table's hold on a file that has left it. */
void iot_pins_retire(struct iot_item *file);

#endif
