/* Wrapping the C library. A wrapper has a name of its own in C and the function's in the symbol
 * table, so that the headers' macros, inline forms and redirections do not touch it. It passes the
 * call on to the next library that has the name, which may be another tool. */
#ifndef IOT_LIBC_WRAP_H
#define IOT_LIBC_WRAP_H

#include <errno.h>
#include <stdarg.h>

#include "preload/bind/binding.h"
#include "trace/io.h"

/* The constructor fills them all, since the loader must not be asked in a signal handler or after
 * vfork. */
struct iot_next {
    _Alignas(16) iot_function *_Atomic function;
    const char *text; /* its name */
};

/* One that the C library lacks fails with ENOSYS. Keeps errno. */
IOT_COLD iot_function *iot_next_find(struct iot_next *next);

IOT_INLINE iot_function *iot_next_get(struct iot_next *next)
{
    iot_function *function = IOT_GET(next->function);
    return IOT_LIKELY(function) ? function : iot_next_find(next);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): a type and a list */
#define IOT_WRAP(type, name, parameters)                                                           \
    static struct iot_next next_##name                                                             \
        __attribute__((section("iot_next"), used)) = {.text = #name};                              \
    IOTIMES_API type iot_wrap_##name parameters __asm__(#name);                                    \
    type iot_wrap_##name parameters

/* One whose last named parameter is `format`, and which goes to the wrapper that takes a `list`. */
#define IOT_VARIADIC(name, parameters, twin, arguments)                                            \
    IOTIMES_API int iot_wrap_##name parameters __asm__(#name);                                     \
    int iot_wrap_##name parameters                                                                 \
    {                                                                                              \
        va_list list;                                                                              \
        va_start(list, format);                                                                    \
        int result = iot_wrap_##twin arguments;                                                    \
        va_end(list);                                                                              \
        return result;                                                                             \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

#define IOT_NEXT(name) ((__typeof__(iot_wrap_##name) *)iot_next_get(&next_##name))

/* Set once, by the constructor. */
extern IOT_HIDDEN struct iot_libc {
    atomic_bool ready; /* until then, and without a usable core, calls are only passed on */
    uintptr_t core_start, core_size;
    bool sees_closers; /* false behind a sanitizer's close, which then is the caller of ours */
} iot_libc;

/* In a wrapper: whether the call is the program's, and can be watched. */
#define IOT_IS_WATCHED() iot_libc_watches((uintptr_t)__builtin_return_address(0))

IOT_INLINE bool iot_libc_is_ready(void)
{
    return atomic_load_explicit(&iot_libc.ready, memory_order_acquire);
}

IOT_INLINE bool iot_libc_watches(uintptr_t caller)
{
    return iot_libc_is_ready() && caller - iot_libc.core_start >= iot_libc.core_size;
}

/* True after vfork: the memory is the parent's, and the descriptors are not. A system call. */
bool iot_libc_in_child(void);

/* The result, for iotimes_io_leave_leaf(), of a call that gave this error. Programs try calls that
 * may be unsupported or interrupted, and then go another way, so only a refusal is a failure. */
IOT_COLD int64_t iot_libc_failure(int error);

IOT_INLINE int64_t iot_libc_result(int64_t result)
{
    return IOT_LIKELY(result >= 0) ? result : iot_libc_failure(errno);
}

/* Ends a call that may not have been entered, and that has given -1 and errno if it failed. */
IOT_INLINE void iot_libc_leave(struct iot_leaf *leaf, int64_t result)
{
    if (leaf->depth || leaf->set)
        iotimes_io_leave_leaf(leaf, iot_libc_result(result));
}

/* Records bytes that have moved in no call of their own. The file may be NULL. */
void iot_libc_note(enum iot_api api, enum iot_op op, struct iot_item *file, size_t bytes);

/* A back end's last word, which comes after all destructors and before the run ends. */
void iot_libc_at_exit(void (*finish)(void));

#endif
