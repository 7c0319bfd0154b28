/* Compiler hints and atomic shorthands that the whole core shares. */
#ifndef IOT_BASE_H
#define IOT_BASE_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define IOT_INLINE static inline __attribute__((always_inline))
#define IOT_OUTLINE static __attribute__((noinline))
#define IOT_COLD __attribute__((cold, noinline))
#define IOT_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define IOT_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define IOT_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Spares the fast path an indirection through the dynamic linker's tables. */
#define IOT_HIDDEN __attribute__((visibility("hidden")))
#define IOT_THREAD_LOCAL _Thread_local __attribute__((tls_model("initial-exec")))

/* For values that one thread writes and others only look at: these compile to plain moves. */
#define IOT_GET(variable) atomic_load_explicit(&(variable), memory_order_relaxed)
#define IOT_SET(variable, value) atomic_store_explicit(&(variable), value, memory_order_relaxed)
#define IOT_ADD(variable, value) IOT_SET(variable, IOT_GET(variable) + (value))

/* Whether a sanitizer has replaced malloc. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define IOT_SANITIZED 1
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define IOT_SANITIZED 1
#endif
#endif
#ifndef IOT_SANITIZED
#define IOT_SANITIZED 0
#endif

/* The name of the ELF note that marks the core. Its size is a multiple of 4. */
#define IOT_CORE_NOTE "iotimes"

#define IOT_NS_PER_MS UINT64_C(1000000)
#define IOT_NS_PER_S UINT64_C(1000000000)

IOT_INLINE uint64_t iot_min(uint64_t one, uint64_t other)
{
    return one < other ? one : other;
}

IOT_INLINE uint64_t iot_max(uint64_t one, uint64_t other)
{
    return one > other ? one : other;
}

IOT_INLINE uint64_t iot_excess(uint64_t value, uint64_t base)
{
    return value > base ? value - base : 0;
}

/* -1, 0 or 1, as iot_sort() wants it. */
IOT_INLINE int iot_compare(uint64_t one, uint64_t other)
{
    return (one > other) - (one < other);
}

IOT_INLINE size_t iot_round_to_8(size_t size)
{
    return (size + 7) & ~(size_t)7;
}

#endif
