/* A frame with a personality routine of its own, which the unwinder calls as it passes. That needs
 * none of the unwinder's functions. */
#include "preload/bind/guard.h"

#include <setjmp.h>
#include <unwind.h>

struct guard {
    iot_guarded_fn *thrown;
    void *data;
    struct iot_catcher catcher;
    jmp_buf *caught; /* NULL if exceptions pass */
    const struct guard *outer;
};

static IOT_THREAD_LOCAL const struct guard *innermost;

IOT_HIDDEN __attribute__((used)) _Unwind_Reason_Code
iot_guard_personality(int version, _Unwind_Action actions, _Unwind_Exception_Class origin,
                      struct _Unwind_Exception *exception, struct _Unwind_Context *context)
{
    (void)version, (void)origin, (void)context;
    const struct guard *guard = innermost;
    if (actions & _UA_SEARCH_PHASE)
        return guard->caught ? _URC_HANDLER_FOUND : _URC_CONTINUE_UNWIND;
    innermost = guard->outer;
    if (guard->caught && !(actions & _UA_FORCE_UNWIND)) {
        guard->catcher.begin(exception);
        guard->catcher.end();
        longjmp(*guard->caught, 1);
    }
    if (guard->thrown)
        guard->thrown(guard->data);
    return _URC_CONTINUE_UNWIND;
}

IOT_OUTLINE void run(iot_guarded_fn *body, const struct guard *guard)
{
    /* The address is relative, and has four bytes. */
    __asm__ volatile(".cfi_personality 0x1b, iot_guard_personality");
    innermost = guard;
    body(guard->data);
    innermost = guard->outer;
}

void iot_guard(iot_guarded_fn *body, iot_guarded_fn *thrown, void *data)
{
    run(body, &(struct guard){thrown, data, .outer = innermost});
}

bool iot_guard_catch(iot_guarded_fn *body, void *data, struct iot_catcher catcher)
{
    jmp_buf caught;
    if (setjmp(caught))
        return false;
    run(body, &(struct guard){NULL, data, catcher, &caught, innermost});
    return true;
}
