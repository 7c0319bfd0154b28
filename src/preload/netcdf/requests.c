/* PnetCDF's nonblocking and buffered calls. A request may yet be cancelled, so its bytes count in
 * the wait that moves them. */
#include <stdlib.h>

#include "preload/netcdf/selections.h"

/* In place of a request, and in place of a wait's count. */
enum { NO_REQUEST = -1 };
enum { ALL = -1, ALL_READS = -2, ALL_WRITES = -3 };

/* A file's are in the order of their posting. */
struct iot_nc_request {
    struct iot_nc_variable *variable;
    struct iot_item *item; /* held */
    uint64_t bytes;
    int id;
    enum iot_op op;
    bool chosen; /* by the open call */
};

static void keep(struct iot_nc_file *file, struct iot_nc_request request)
{
    if (file->request_count == file->request_capacity) {
        size_t capacity = 2 * file->request_capacity + 16;
        struct iot_nc_request *more = realloc(file->requests, capacity * sizeof *more);
        if (!more)
            return;
        file->requests = more;
        file->request_capacity = capacity;
    }
    iotimes_io_hold(request.item);
    file->requests[file->request_count++] = request;
}

static int pending(const struct iot_nc_call *call)
{
    int count = 0;
    IOT_NC(call->caller, inq_nreqs)(call->group, &count);
    return count;
}

/* Posting a write converts or copies its data, which is part of setting the variable up. */
int iot_nc_post(struct iot_nc_call *call)
{
    struct iot_nc_selection selection = iot_nc_select_one(call);
    const int *id = (const int *)iot_nc_buffer(call)[call->form & IOT_NC_FLEXIBLE ? 3 : 1];
    int before = pending(call);
    int error = 0;
    if (call->op == IOT_OP_WRITE) {
        iot_nc_file(call)->changed = true;
        error = iot_nc_record(call, IOT_OP_DEFINE, selection.item);
    } else {
        struct iot_item *queue = iotimes_io_queue(IOT_API_PNETCDF, 0);
        iotimes_io_defer(queue, IOT_OP_READ, selection.item, 0, true);
        iot_nc_begin_shared(call, IOT_OP_READ, queue);
        error = iot_nc_pass(call);
        iotimes_io_leave(call->depth, iot_nc_outcome(error));
    }
    if (selection.variable && pending(call) > before)
        keep(iot_nc_file(call),
             (struct iot_nc_request){selection.variable, selection.item, selection.bytes,
                                     id ? *id : NO_REQUEST, call->op, false});
    return error;
}

/* Given as many ids as it has requests, PnetCDF does not look at them. Otherwise they mostly come
 * in the order of posting, so each search goes on from the last. */
static void choose(const struct iot_nc_call *call)
{
    const struct iot_nc_file *file = iot_nc_file(call);
    int count = (int)call->words[1];
    const int *ids = (const int *)call->words[2];
    size_t size = file->request_count;
    bool all = count == ALL || (call->op == IOT_OP_WAIT && (size_t)count == size);
    for (size_t i = 0; i < size; i++)
        file->requests[i].chosen =
            all || count == (file->requests[i].op == IOT_OP_READ ? ALL_READS : ALL_WRITES);
    size_t place = 0;
    for (int i = 0; !all && ids && i < count; i++) {
        for (size_t tried = 0; ids[i] != NO_REQUEST && tried < size; tried++) {
            struct iot_nc_request *request = &file->requests[place++ % size];
            if (request->id == ids[i]) {
                request->chosen = true;
                break;
            }
        }
    }
}

static void drop_chosen(struct iot_nc_file *file)
{
    size_t kept = 0;
    for (size_t i = 0; i < file->request_count; i++)
        if (file->requests[i].chosen)
            iotimes_io_release(file->requests[i].item);
        else
            file->requests[kept++] = file->requests[i];
    file->request_count = kept;
}

/* Neighbours on one item make one write or read. Returns IOT_OP_WAIT if none is chosen. */
static enum iot_op defer_chosen(const struct iot_nc_file *file, struct iot_item *queue)
{
    enum iot_op op = IOT_OP_WAIT;
    struct iot_nc_request sum = {0};
    for (size_t i = 0; i < file->request_count; i++) {
        const struct iot_nc_request *request = &file->requests[i];
        if (!request->chosen)
            continue;
        op = op == IOT_OP_WRITE ? op : request->op;
        if (request->item == sum.item && request->op == sum.op) {
            sum.bytes += request->bytes;
        } else {
            iotimes_io_defer(queue, sum.op, sum.item, sum.bytes, false);
            sum = *request;
        }
    }
    iotimes_io_defer(queue, sum.op, sum.item, sum.bytes, false);
    return op;
}

/* A wait that is refused leaves its requests pending. */
int iot_nc_wait(struct iot_nc_call *call)
{
    struct iot_nc_file *file = iot_nc_file(call);
    struct iot_item *queue = iotimes_io_queue(IOT_API_PNETCDF, 0);
    choose(call);
    enum iot_op op = defer_chosen(file, queue);
    if (op == IOT_OP_WAIT) {
        iotimes_io_release(queue);
        return iot_nc_wait_for_others(call);
    }
    int before = pending(call);
    call->depth = iotimes_io_enter_deferred(op, queue);
    int error = iot_nc_pass(call);
    bool moved = iot_nc_has_moved(error);
    bool refused = !moved && pending(call) == before;
    iotimes_io_leave(call->depth, moved ? 0 : refused ? IOT_UNFINISHED : IOT_FAILED);
    iotimes_io_release(queue);
    for (size_t i = 0; moved && i < file->request_count; i++) {
        const struct iot_nc_request *request = &file->requests[i];
        if (request->chosen && request->op == IOT_OP_WRITE)
            iot_nc_note_written(call, request->variable, request->bytes, 0);
    }
    if (!refused)
        drop_chosen(file);
    return error;
}

int iot_nc_cancel(struct iot_nc_call *call)
{
    int before = pending(call);
    choose(call);
    int error = iot_nc_take_part(call);
    if (pending(call) != before)
        drop_chosen(iot_nc_file(call));
    return error;
}

void iot_nc_drop_requests(struct iot_nc_file *file)
{
    for (size_t i = 0; i < file->request_count; i++)
        iotimes_io_release(file->requests[i].item);
    free(file->requests);
    file->requests = NULL;
    file->request_count = file->request_capacity = 0;
}
