/* Finds the function that a wrapper's caller would have reached without the wrapper. That depends
 * on the caller: Python's packages each load their libraries privately, and one process may hold
 * several HDF5s. Nothing here changes errno. */
#ifndef IOT_BINDING_H
#define IOT_BINDING_H

#include "core/base.h"

typedef void iot_function(void);

/* The program, or a library, that calls wrappers. It is never freed. */
struct iot_caller {
    uintptr_t start;
    uintptr_t size;
    struct iot_caller *next;
    const struct iot_interface *interface;
    bool in_scope;       /* its library was found where the dynamic linker would look */
    const void *library; /* tells apart the libraries that are traced; NULL for others */
    iot_function *_Atomic functions[];
};

/* The functions of a library, such as HDF5 or MPI, that a module needs. */
struct iot_interface {
    const char *const *names; /* the first is one that every such library has, and no tool */
    size_t count;
    /* Gives a new caller's `library`. */
    const void *(*identify)(struct iot_caller *caller);
    struct iot_caller *_Atomic callers;
};

IOT_COLD struct iot_caller *iot_caller_add(struct iot_interface *interface, uintptr_t address);

/* The caller of the wrapper that this stands in. */
#define IOT_CALLER(interface) iot_caller_at(interface, (uintptr_t)__builtin_return_address(0))

IOT_INLINE bool iot_caller_has(const struct iot_caller *caller, uintptr_t address)
{
    return address - caller->start < caller->size;
}

IOT_INLINE struct iot_caller *iot_caller_at(struct iot_interface *interface, uintptr_t address)
{
    struct iot_caller *caller = atomic_load_explicit(&interface->callers, memory_order_acquire);
    while (caller && !iot_caller_has(caller, address))
        caller = caller->next;
    return IOT_UNLIKELY(!caller) ? iot_caller_add(interface, address) : caller;
}

/* The function with that index among the interface's names, or NULL. */
IOT_COLD iot_function *iot_caller_find(struct iot_caller *caller, size_t index);

/* The same, but where there is none the process ends, as the dynamic linker would end it. */
IOT_COLD iot_function *iot_caller_demand(struct iot_caller *caller, size_t index);

IOT_INLINE iot_function *iot_caller_function(struct iot_caller *caller, size_t index)
{
    iot_function *function = IOT_GET(caller->functions[index]);
    return IOT_UNLIKELY(!function) ? iot_caller_demand(caller, index) : function;
}

/* Prints a line in the form of the library's warnings, without the library. */
void iot_tell(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
