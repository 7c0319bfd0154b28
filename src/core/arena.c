/* Cutting small pieces from chunks of the heap. */
#include "core/arena.h"

#include "core/heap.h"
#include "core/signals.h"

enum { CHUNK_SIZE = 4096 - IOT_APART };

static void *take(struct iot_arena *arena, size_t size)
{
    size = iot_round_to_8(size);
    if (size > CHUNK_SIZE / 4)
        return iot_alloc(size);
    if (size > arena->left) {
        char *chunk = iot_alloc(CHUNK_SIZE);
        if (!chunk)
            return NULL;
        *arena = (struct iot_arena){chunk, CHUNK_SIZE};
    }
    char *piece = arena->next;
    *arena = (struct iot_arena){piece + size, arena->left - size};
    return piece;
}

void *iot_arena_take(struct iot_arena *arena, size_t size)
{
    iot_busy_begin();
    void *piece = take(arena, size);
    iot_busy_end();
    return piece;
}
