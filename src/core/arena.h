/* Packs small things that may share cache lines with each other and are never freed. */
#ifndef IOT_ARENA_H
#define IOT_ARENA_H

#include "core/base.h"

/* It starts zeroed. */
struct iot_arena {
    char *next;
    size_t left;
};

/* Zeroed, and aligned to 8. NULL without memory. */
void *iot_arena_take(struct iot_arena *arena, size_t size);

#endif
