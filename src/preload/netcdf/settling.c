/* enddef, sync and close: calls on a file that move its variables' data, and share their time. */
#include "preload/netcdf/variables.h"

enum { CHUNKED = 0, HDF5_RANK = 32, SIEVE_BUFFER = 64 * 1024 };

/* About how much longer a byte takes to compress and write than only to write. */
enum { FILTER_WEIGHT = 20 };

static uint64_t size_now(const struct iot_nc_call *call, const struct iot_nc_variable *variable)
{
    if (variable->record_axis < 0)
        return iot_nc_bytes(variable, 0);
    iot_nc_ask_lengths(call, variable);
    return iot_nc_bytes(variable, iot_nc_length(&variable->axes[variable->record_axis]));
}

/* Serial netCDF-4 fills a part of a variable only when that is first written. */
static uint64_t bytes_to_fill(const struct iot_nc_call *call,
                              const struct iot_nc_variable *variable)
{
    const struct iot_nc_file *file = iot_nc_file(call);
    return variable->fresh && (!file->netcdf4 || file->parallel) && iot_nc_is_filled(call, variable)
               ? size_now(call, variable)
               : 0;
}

static bool is_filtered(struct iot_caller *caller, const struct iot_nc_variable *variable)
{
    int deflates = 0;
    unsigned filter = 0;
    size_t parameters = 0;
    IOT_NC(caller, inq_var_deflate)(variable->group, variable->id, NULL, &deflates, NULL);
    IOT_NC(caller, inq_var_filter)(variable->group, variable->id, &filter, &parameters, NULL);
    return deflates || filter;
}

/* The size of the cache, or 0 if it has no chunks or they do not fit. */
static uint64_t cache_of(struct iot_caller *caller, const struct iot_nc_variable *variable)
{
    size_t chunk[HDF5_RANK] = {0};
    size_t cache = 0;
    int storage = CHUNKED;
    if (variable->rank > HDF5_RANK ||
        IOT_NC(caller, inq_var_chunking)(variable->group, variable->id, &storage, chunk) ||
        storage != CHUNKED)
        return 0;
    IOT_NC(caller, get_var_chunk_cache)(variable->group, variable->id, &cache, NULL, NULL);
    uint64_t bytes = variable->element;
    for (int i = 0; i < variable->rank; i++)
        bytes *= chunk[i];
    return bytes <= cache ? cache : 0;
}

/* Serial netCDF-4 holds data in HDF5's caches. Otherwise they wait in the file system's. */
static uint64_t weight_to_flush(const struct iot_nc_call *call,
                                const struct iot_nc_variable *variable)
{
    const struct iot_nc_file *file = iot_nc_file(call);
    if (!variable->unsynced || !file->netcdf4 || file->parallel)
        return variable->unsynced;
    uint64_t cache = cache_of(call->caller, variable);
    return iot_min(variable->unsynced, cache ? cache : SIEVE_BUFFER) *
           (cache && is_filtered(call->caller, variable) ? FILTER_WEIGHT : 1);
}

/* In define mode a classic file refuses a sync, and may move its older variables to make room. */
static bool ends_definitions(const struct iot_nc_file *file, enum iot_op op)
{
    return file->defining && (op != IOT_OP_SYNC || file->netcdf4);
}

static bool may_move(const struct iot_nc_file *file, const struct iot_nc_variable *variable)
{
    return !file->netcdf4 && !variable->fresh;
}

static bool flushes(const struct iot_nc_file *file, enum iot_op op)
{
    return op != IOT_OP_META || (file->netcdf4 && file->defining);
}

/* The file has the first share, so that the call is one on the file. */
uint64_t iot_nc_begin_settling(struct iot_nc_call *call, enum iot_op op)
{
    const struct iot_nc_file *file = iot_nc_file(call);
    bool ends = ends_definitions(file, op);
    struct iot_item *queue = NULL;
    uint64_t filled = 0;
    for (const struct iot_nc_variable *variable = file->variables; variable;
         variable = variable->next) {
        uint64_t fill = ends ? bytes_to_fill(call, variable) : 0;
        uint64_t weight = fill + (flushes(file, op) ? weight_to_flush(call, variable) : 0);
        if (!queue && (weight || (ends && may_move(file, variable)))) {
            queue = iotimes_io_queue(iot_nc_api(call->caller), 0);
            iotimes_io_defer(queue, IOT_OP_WRITE, call->file, 0, true);
        }
        if (weight)
            iotimes_io_defer(queue, IOT_OP_WRITE, variable->item, weight, true);
        filled += fill;
    }
    if (queue)
        iot_nc_begin_shared(call, op, queue);
    else
        call->depth = iotimes_io_enter(op, call->file, 0);
    return filled;
}

void iot_nc_note_settled(struct iot_nc_call *call, bool flushed)
{
    struct iot_nc_file *file = iot_nc_file(call);
    file->defining = false;
    for (struct iot_nc_variable *variable = file->variables; variable; variable = variable->next) {
        variable->fresh = false;
        variable->unsynced = flushed ? 0 : variable->unsynced;
    }
}

static uint64_t offset_of(const struct iot_nc_call *call, const struct iot_nc_variable *variable)
{
    uint64_t offset = 0;
    if (iot_nc_is_pnetcdf(call->caller))
        IOT_NC(call->caller, inq_varoffset)(variable->group, variable->id, &offset);
    return offset;
}

int iot_nc_redefine(struct iot_nc_call *call)
{
    struct iot_nc_file *file = iot_nc_file(call);
    if (!file->netcdf4 && !file->defining) {
        iot_nc_list_variables(call);
        for (struct iot_nc_variable *variable = file->variables; variable;
             variable = variable->next)
            variable->offset = offset_of(call, variable);
    }
    int error = iot_nc_record(call, IOT_OP_META, call->file);
    file->defining |= !error;
    file->changed |= !error;
    return error;
}

/* PnetCDF tells which variables have moved. Of netCDF it shows only in how much more it has
 * `stored` than fill values. */
static void share_moves(const struct iot_nc_call *call, uint64_t stored)
{
    const struct iot_nc_file *file = iot_nc_file(call);
    bool tells = iot_nc_is_pnetcdf(call->caller);
    uint64_t older = 0;
    for (const struct iot_nc_variable *variable = file->variables; variable;
         variable = variable->next)
        older += may_move(file, variable) ? size_now(call, variable) : 0;
    if (!older || (!tells && stored < older / 10))
        return;
    double part = tells || stored > older ? 1 : (double)stored / (double)older;
    for (const struct iot_nc_variable *variable = file->variables; variable;
         variable = variable->next)
        if (may_move(file, variable) && (!tells || offset_of(call, variable) != variable->offset)) {
            iotimes_io_share(call->depth, variable->item,
                             (uint64_t)(part * (double)size_now(call, variable)));
            iotimes_io_describe(call->file, "header", "grown");
        }
}

int iot_nc_settle(struct iot_nc_call *call)
{
    const struct iot_nc_file *file = iot_nc_file(call);
    uint64_t expected = iot_nc_begin_settling(call, call->op) + iotimes_io_stored();
    int error = iot_nc_pass(call);
    if (!error) {
        if (ends_definitions(file, call->op))
            share_moves(call, iot_excess(iotimes_io_stored(), expected));
        iot_nc_note_settled(call, flushes(file, call->op));
    }
    iotimes_io_leave(call->depth, iot_nc_outcome(error));
    return error;
}
