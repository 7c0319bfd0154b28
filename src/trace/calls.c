/* The totals that calls leave under a name. */
#include "trace/calls.h"

#include <errno.h>

#include "core/warn.h"

struct iot_cell *iot_row_add_layer(struct iot_row *row, unsigned index)
{
    int saved = errno;
    struct iot_layer *layer = iot_arena_take(&row->thread->arena, sizeof *layer);
    errno = saved;
    if (!layer) {
        iot_warn_memory("some totals are missing");
        return row->thread->spare_row->cells;
    }
    layer->index = index;
    layer->next = IOT_GET(row->layers);
    atomic_store_explicit(&row->layers, layer, memory_order_release);
    return &layer->cell;
}

static void move_word(_Atomic uint64_t *from, _Atomic uint64_t *to)
{
    uint64_t word = IOT_GET(*from);
    IOT_SET(*from, 0);
    iot_raise(to, word);
}

static void move_cell(struct iot_cell *from, struct iot_cell *to)
{
    move_word(&from->calls, &to->calls);
    move_word(&from->time, &to->time);
    move_word(&from->extra, &to->extra);
    move_word(&from->amount, &to->amount);
}

void iot_row_move(struct iot_row *from, struct iot_row *to)
{
    for (unsigned cell = 0; cell < IOT_OPEN; cell++)
        move_cell(&from->cells[cell], &to->cells[cell]);
    for (struct iot_layer *layer = IOT_GET(from->layers); layer; layer = layer->next)
        if (IOT_GET(layer->cell.calls))
            move_cell(&layer->cell, iot_row_layer(to, layer->index));
    from->dump = 0;
}
