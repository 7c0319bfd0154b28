/* Reads and writes that have moved their data when they return. */
#include <string.h>

#include "preload/netcdf/selections.h"

/* The most that PnetCDF writes besides, for the number of records. */
enum { COUNTER_SIZE = 8 };

/* Less than this stays in netCDF's buffer. */
enum { LITTLE_FILL = 4096 };

struct sequence {
    size_t length;
    const void *elements;
};

static uint64_t bytes_in_buffer(const struct iot_nc_call *call,
                                const struct iot_nc_selection *selection)
{
    const struct iot_nc_variable *variable = selection->variable;
    char *const *strings = (char *const *)*iot_nc_buffer(call);
    const struct sequence *sequences = (const struct sequence *)*iot_nc_buffer(call);
    if (!strings || ((call->form & IOT_NC_NUMBER) == IOT_NC_MAPPED && call->words[5]))
        return selection->elements * variable->element;
    uint64_t bytes = 0;
    for (uint64_t i = 0; i < selection->elements; i++)
        if (variable->content == IOT_NC_SEQUENCES)
            bytes += sequences[i].length * variable->element;
        else if (strings[i])
            bytes += strlen(strings[i]);
    return bytes;
}

/* Whether only PnetCDF's own count shows if the call moves anything. A buffer's count of 0 means
 * that it does not, unless the datatype is MPI's null, which a file's datatype may be too. */
static bool needs_meter(const struct iot_nc_call *call)
{
    return call->form == IOT_NC_FILE_TYPE ||
           (call->form & IOT_NC_FLEXIBLE && !iot_nc_buffer(call)[1]);
}

static uint64_t read_meter(const struct iot_nc_call *call)
{
    uint64_t bytes = 0;
    if (call->op == IOT_OP_WRITE)
        IOT_NC(call->caller, inq_put_size)(call->group, &bytes);
    else
        IOT_NC(call->caller, inq_get_size)(call->group, &bytes);
    return bytes;
}

static uint64_t bytes_by_meter(const struct iot_nc_call *call, uint64_t expected, uint64_t metered)
{
    if (call->form != IOT_NC_FILE_TYPE)
        return metered ? expected : 0;
    if (metered > COUNTER_SIZE)
        IOT_NC(call->caller, Type_size_x)(call->words[2], &metered);
    return metered;
}

/* The first write to a record of a classic file fills that record of every variable. Returns a
 * queue with the write and those, or NULL if there is little to fill of the others. */
static struct iot_item *share_with_fills(const struct iot_nc_call *call,
                                         const struct iot_nc_selection *selection)
{
    const struct iot_nc_file *file = iot_nc_file(call);
    const struct iot_nc_variable *written = selection->variable;
    if (file->netcdf4 || file->parallel || call->op != IOT_OP_WRITE || !selection->end)
        return NULL;
    const struct iot_nc_axis *axis = &written->axes[written->record_axis];
    if (selection->end > iot_nc_length(axis))
        iot_nc_ask_lengths(call, written);
    uint64_t records = iot_excess(selection->end, iot_nc_length(axis));
    if (!records)
        return NULL;

    iot_nc_list_variables(call);
    struct iot_item *queue = iotimes_io_queue(IOT_API_NETCDF, 0);
    iotimes_io_defer(queue, IOT_OP_WRITE, selection->item, selection->bytes, false);
    uint64_t others = 0;
    for (const struct iot_nc_variable *variable = file->variables; variable;
         variable = variable->next) {
        if (variable->record_axis < 0 || !iot_nc_is_filled(call, variable))
            continue;
        iotimes_io_defer(queue, IOT_OP_WRITE, variable->item, iot_nc_bytes(variable, records),
                         true);
        others += variable == written ? 0 : iot_nc_bytes(variable, records);
    }
    if (others >= LITTLE_FILL)
        return queue;
    iotimes_io_release(queue);
    return NULL;
}

/* netCDF-4 ends define mode inside a read or write, and then flushes every variable. That part is
 * recorded as an enddef, up to HDF5's signal. Returns whether the bytes are left to a queue. */
static bool begin(struct iot_nc_call *call, const struct iot_nc_selection *selection)
{
    const struct iot_nc_file *file = iot_nc_file(call);
    struct iot_item *queue = share_with_fills(call, selection);
    if (queue) {
        iot_nc_begin_shared(call, call->op, queue);
    } else if (file->on_hdf5 && file->defining) {
        iot_nc_begin_settling(call, IOT_OP_META);
        call->awaited = selection->item;
        call->awaited_bytes = selection->bytes;
    } else {
        call->depth = iotimes_io_enter(call->op, selection->item, selection->bytes);
    }
    return queue;
}

static uint64_t bytes_moved(const struct iot_nc_call *call, struct iot_nc_selection selection)
{
    if (selection.is_whole && selection.variable->record_axis >= 0 && iot_nc_file(call)->netcdf4) {
        iot_nc_ask_lengths(call, selection.variable);
        selection = iot_nc_select_one(call);
    }
    return selection.variable->content == IOT_NC_FIXED ? selection.bytes
                                                       : bytes_in_buffer(call, &selection);
}

static int transfer(struct iot_nc_call *call, struct iot_nc_selection selection)
{
    bool metered = needs_meter(call);
    uint64_t before = metered ? read_meter(call) : 0;
    bool shared = begin(call, &selection);
    int error = iot_nc_pass(call);
    if (call->awaited)
        iot_nc_end_awaiting(call, false);
    if (!iot_nc_has_moved(error)) {
        iotimes_io_leave(call->depth, IOT_FAILED);
        return error;
    }
    uint64_t bytes = metered ? bytes_by_meter(call, selection.bytes, read_meter(call) - before)
                             : bytes_moved(call, selection);
    if (call->op == IOT_OP_WRITE)
        iot_nc_note_written(call, selection.variable, bytes, selection.end);
    iotimes_io_leave(call->depth, shared ? 0 : (int64_t)bytes);
    return error;
}

static uint64_t count_records(const struct iot_nc_call *call)
{
    int dimension = -1;
    uint64_t records = 0;
    if (!iot_nc_file(call)->netcdf4 &&
        !IOT_NC(call->caller, inq_unlimdim)(call->group, &dimension) && dimension >= 0)
        IOT_NC(call->caller, inq_dimlen)(call->group, dimension, &records);
    return records;
}

/* After a collective write to a classic file in which this rank had nothing to write. If the others
 * have added a record, it gets an empty write of that, and so has the same dumps as they. */
static void keep_up(const struct iot_nc_call *call, uint64_t records_before)
{
    uint64_t records = count_records(call);
    if (records <= records_before)
        return;
    iot_nc_list_variables(call);
    struct iot_nc_variable *variable = iot_nc_file(call)->variables;
    while (variable && variable->record_axis < 0)
        variable = variable->next;
    if (variable)
        iotimes_io_leave(
            iotimes_io_enter(IOT_OP_WRITE, iot_nc_record_item(call, variable, records - 1, 0), 0),
            0);
}

int iot_nc_wait_for_others(struct iot_nc_call *call)
{
    uint64_t records = count_records(call);
    int error = iot_nc_take_part(call);
    keep_up(call, records);
    return error;
}

int iot_nc_transfer(struct iot_nc_call *call)
{
    const struct iot_nc_file *file = iot_nc_file(call);
    struct iot_nc_selection selection = iot_nc_select_one(call);
    if (!selection.variable)
        return iot_nc_take_part(call);
    if (call->op != IOT_OP_WRITE || !file->parallel || file->netcdf4 || selection.elements ||
        selection.item != selection.variable->item)
        return transfer(call, selection);
    uint64_t records = count_records(call);
    int error = transfer(call, selection);
    keep_up(call, records);
    return error;
}

void iot_nc_end_awaiting(struct iot_nc_call *call, bool flushed)
{
    iotimes_io_leave(call->depth, 0);
    iot_nc_note_settled(call, flushed);
    call->depth = iotimes_io_enter(call->op, call->awaited, call->awaited_bytes);
    call->awaited = NULL;
}

/* Each argument that selects is a list, with an entry for each variable. */
static struct iot_nc_selection select_among(const struct iot_nc_call *call, int place)
{
    uintptr_t words[IOT_NC_MAPPED] = {0};
    for (unsigned i = 0; i < (call->form & IOT_NC_NUMBER); i++)
        words[i] = call->words[3 + i] ? ((const uintptr_t *)call->words[3 + i])[place] : 0;
    return iot_nc_select(call, ((const int *)call->words[2])[place], words);
}

int iot_nc_transfer_several(struct iot_nc_call *call)
{
    int count = call->words[2] ? (int)call->words[1] : 0;
    if (count <= 0)
        return iot_nc_wait_for_others(call);
    struct iot_item *queue = iotimes_io_queue(IOT_API_PNETCDF, 0);
    for (int i = 0; i < count; i++) {
        struct iot_nc_selection selection = select_among(call, i);
        iotimes_io_defer(queue, call->op, selection.item, selection.bytes, false);
        if (selection.variable && call->op == IOT_OP_WRITE)
            iot_nc_note_written(call, selection.variable, selection.bytes, 0);
    }
    iot_nc_begin_shared(call, call->op, queue);
    int error = iot_nc_pass(call);
    iotimes_io_leave(call->depth, iot_nc_has_moved(error) ? 0 : IOT_FAILED);
    return error;
}

int iot_nc_fill_record(struct iot_nc_call *call)
{
    struct iot_nc_variable *variable = iot_nc_variable(call, (int)call->words[1]);
    if (!variable || variable->record_axis < 0)
        return iot_nc_take_part(call);
    return iot_nc_record(call, IOT_OP_DEFINE,
                         iot_nc_record_item(call, variable, call->words[2], 0));
}
