/* Calling C++, which may throw. The compiler's way, -fexceptions, would link the module to
 * libgcc_s. Every process would then start with the system's copy, which may be too old for the
 * program's own libstdc++. */
#ifndef IOT_GUARD_H
#define IOT_GUARD_H

#include "core/base.h"

typedef void iot_guarded_fn(void *data);

/* Runs `body`. If an exception leaves that, or the thread is cancelled in it, `thrown` runs on the
 * way out. */
void iot_guard(iot_guarded_fn *body, iot_guarded_fn *thrown, void *data);

/* __cxa_begin_catch and __cxa_end_catch, of the runtime that throws. */
struct iot_catcher {
    void *(*begin)(void *exception);
    void (*end)(void);
};

/* Runs `body` as under `catch (...)`. False if it has thrown. */
bool iot_guard_catch(iot_guarded_fn *body, void *data, struct iot_catcher catcher);

#endif
