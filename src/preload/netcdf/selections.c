/* Counts the elements that a call selects, and finds the record that they lie in. */
#include "preload/netcdf/selections.h"

/* Without `count` it is one element, or all. */
struct block {
    const uint64_t *start, *count, *stride;
    bool is_whole;
};

static uint64_t count_along(const struct iot_nc_variable *variable, struct block block, int axis)
{
    return block.count      ? block.count[axis]
           : block.is_whole ? iot_nc_length(&variable->axes[axis])
                            : 1;
}

/* The records that the blocks so far have touched. */
struct records {
    uint64_t first, end;
    uint64_t piece; /* a hash of where the first block starts */
};

static void add_block(struct iot_nc_selection *selection, struct records *records,
                      struct block block)
{
    const struct iot_nc_variable *variable = selection->variable;
    uint64_t elements = 1;
    uint64_t piece = 0;
    for (int i = 0; i < variable->rank; i++) {
        elements *= count_along(variable, block, i);
        piece = (piece + (block.start ? block.start[i] : 0)) * UINT64_C(0x9e3779b97f4a7c15);
    }
    selection->elements += elements;
    int axis = variable->record_axis;
    if (axis < 0 || !block.start)
        return;

    /* A rank that has nothing to write may still name the record, or pass only zeros. */
    uint64_t first = block.start[axis];
    uint64_t count = count_along(variable, block, axis);
    if (!count && !first)
        return;
    uint64_t end = first + (count ? count - 1 : 0) * (block.stride ? block.stride[axis] : 1) + 1;
    *records = records->end ? (struct records){iot_min(records->first, first),
                                               iot_max(records->end, end), records->piece}
                            : (struct records){first, end, piece};
    selection->end = elements ? iot_max(selection->end, end) : selection->end;
}

static void add_blocks(struct iot_nc_selection *selection, struct records *records,
                       const uintptr_t *words)
{
    const uint64_t *const *starts = (const uint64_t *const *)words[1];
    const uint64_t *const *counts = (const uint64_t *const *)words[2];
    for (int i = 0; i < (int)words[0]; i++)
        add_block(selection, records,
                  (struct block){starts ? starts[i] : NULL, .count = counts ? counts[i] : NULL});
}

struct iot_nc_selection iot_nc_select(const struct iot_nc_call *call, int id,
                                      const uintptr_t *words)
{
    struct iot_nc_selection selection = {.variable = iot_nc_variable(call, id)};
    struct iot_nc_variable *variable = selection.variable;
    if (!variable)
        return selection;
    unsigned form = call->form & ~(unsigned)IOT_NC_FLEXIBLE;
    struct records records = {0};
    if (form == IOT_NC_BLOCKS) {
        add_blocks(&selection, &records, words);
    } else if (form != IOT_NC_FILE_TYPE) {
        struct block block = {.start = form >= IOT_NC_ELEMENT ? (const uint64_t *)words[0] : NULL,
                              .count = form >= IOT_NC_BLOCK ? (const uint64_t *)words[1] : NULL,
                              .stride = form >= IOT_NC_STRIDED ? (const uint64_t *)words[2] : NULL};
        selection.is_whole = block.is_whole = form != IOT_NC_ELEMENT && !block.count;
        if (block.is_whole && !iot_nc_file(call)->netcdf4)
            iot_nc_ask_lengths(call, variable);
        add_block(&selection, &records, block);
    }
    selection.bytes =
        variable->content == IOT_NC_FIXED ? selection.elements * variable->element : 0;
    selection.item = call->op == IOT_OP_WRITE && records.end == records.first + 1
                         ? iot_nc_record_item(call, variable, records.first, records.piece)
                         : variable->item;
    return selection;
}

void iot_nc_note_written(const struct iot_nc_call *call, struct iot_nc_variable *variable,
                         uint64_t bytes, uint64_t end)
{
    iot_nc_file(call)->changed = true;
    variable->unsynced += bytes;
    if (end) {
        struct iot_nc_dimension *records = variable->axes[variable->record_axis].unlimited;
        records->length = iot_max(records->length, end);
    }
}
