/* The core's memory. It comes from the kernel, because the core runs where malloc must not be
 * called: in a signal handler that has interrupted it, or beneath the program's own allocator.
 *
 * These calls never wait, keep errno, and work on any thread, in a signal handler and in a forked
 * child. What they give is zeroed, or NULL without memory. It lies on cache lines of its own: a
 * counter that one thread writes would otherwise halve the speed of whoever reads beside it. */
#ifndef IOT_HEAP_H
#define IOT_HEAP_H

#include <string.h>

#include "core/base.h"

/* Some processors have lines of this size, and others fetch theirs in pairs. A large block fills
 * its pages exactly if it is this much smaller than they are. */
enum { IOT_APART = 128 };

void *iot_alloc(size_t size);

/* Like realloc, and what is added is zeroed too. A block never shrinks. */
void *iot_grow(void *old, size_t size);

/* How much of a block may be used, which is at least what was asked for; 0 for NULL. */
size_t iot_room(void *memory);

/* Accepts NULL. A block of over half a page goes back to the kernel. */
void iot_free(void *memory);

static inline char *iot_strdup(const char *string)
{
    size_t size = strlen(string) + 1;
    char *copy = iot_alloc(size);
    return copy ? memcpy(copy, string, size) : NULL;
}

#endif
