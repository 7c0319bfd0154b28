/* Transfers that a later call ends: nonblocking and split ones. Each is a queue, on which that
 * call's time is deferred. A write's bytes have counted when it started; a read's count at its end,
 * when the status tells them. */
#include <errno.h>
#include <stdlib.h>

#include "preload/mpiio/call.h"

/* Each recorded test has lines in the trace, and a program may test millions of times. */
enum { RECORDED_TESTS = 64 };

/* The back end's bytes of the queue. */
struct request {
    struct iot_mpiio_transfer transfer; /* holds its file */
    unsigned tests;
    /* While a call has it: its handle, its place in that call's list, and the call's next. */
    uintptr_t handle;
    int place;
    struct iot_item *next;
};

/* What a wait or test has been given. */
struct list {
    int count;
    const char *handles;
    struct iot_item *first; /* of its files' requests, which it holds and no handle is bound to */
    bool has_others;
    bool reads, writes;
    bool is_stale; /* all have been tested too often */
};

atomic_size_t iot_mpiio_pending;

static struct request *request_of(const struct iot_item *queue)
{
    return iot_item_facts(queue)->data;
}

/* Requests have a space of their own, since a file's handle may be equal to one. */
static struct iot_handle handle_of(const struct iot_mpiio_call *call, uintptr_t request)
{
    return (struct iot_handle){(const char *)call->caller->library + 1, request};
}

int iot_mpiio_start_read(const struct iot_mpiio_call *call, struct iot_item *file)
{
    struct iot_item *queue = iotimes_io_queue(IOT_API_MPI_IO, 0);
    iotimes_io_defer(queue, IOT_OP_READ, file, 0, true);
    int error = iot_mpiio_record(call, IOT_OP_READ, queue);
    iotimes_io_release(queue);
    return error;
}

void iot_mpiio_keep(struct iot_mpiio_call *call, const struct iot_mpiio_transfer *transfer)
{
    const void *handle = call->row->form & IOT_STARTS ? (void *)*iot_mpiio_last(call) : NULL;
    struct iot_item *queue = iotimes_io_queue(IOT_API_MPI_IO, sizeof(struct request));
    if (!queue)
        return;
    request_of(queue)->transfer = *transfer;
    iotimes_io_hold(transfer->file);
    if (handle) {
        iot_mpiio_pending++;
        iotimes_io_bind(handle_of(call, iot_mpi_handle_at(&iot_mpi_abi.handles, handle)), queue);
    } else {
        iot_mpiio_drop_split(transfer->file);
        iot_mpiio_file(transfer->file)->split = queue;
    }
}

/* Gives up the caller's hold. `status` is 0 if there is none. */
static void finish(struct iot_caller *caller, struct iot_item *queue, uintptr_t status, int error)
{
    struct iot_mpiio_transfer *transfer = &request_of(queue)->transfer;
    if (!error && transfer->op == IOT_OP_READ) {
        transfer->bytes = iot_mpi_status_bytes(caller, status, transfer->bytes);
        iotimes_io_leave(iotimes_io_enter(IOT_OP_READ, transfer->file, transfer->bytes),
                         (int64_t)transfer->bytes);
    }
    if (!error)
        iot_mpiio_note(transfer);
    iotimes_io_release(transfer->file);
    iotimes_io_release(queue);
}

/* Defers a call's requests on the first of them. */
static void defer(struct iot_item *first)
{
    for (const struct iot_item *queue = first; queue; queue = request_of(queue)->next) {
        const struct iot_mpiio_transfer *transfer = &request_of(queue)->transfer;
        iotimes_io_defer(first, transfer->op, transfer->file, transfer->bytes, true);
    }
}

/* Passes on a call that waits for those requests. What it stores can be told to be one request's
 * only if there are no `rivals`. */
static int wait_for(const struct iot_mpiio_call *call, enum iot_op op, struct iot_item *first,
                    bool rivals)
{
    defer(first);
    struct iot_mpi_io io = iot_mpiio_enter(call, op, first, 0);
    int error = rivals ? iot_mpiio_pass(call) : iot_mpiio_meter(call, &request_of(first)->transfer);
    iotimes_module_mpi_leave_io(io, call->row->category, error ? IOT_FAILED : 0);
    return error;
}

void iot_mpiio_drop_split(struct iot_item *file)
{
    struct iot_item *queue = iot_mpiio_file(file)->split;
    iot_mpiio_file(file)->split = NULL;
    if (queue)
        finish(NULL, queue, 0, 0);
}

int iot_mpiio_end(struct iot_mpiio_call *call)
{
    struct iot_item *file = iot_mpiio_find(call);
    struct iot_item *queue = file ? iot_mpiio_file(file)->split : NULL;
    if (!queue)
        return iot_mpiio_time(call);
    iot_mpiio_file(file)->split = NULL;
    struct iot_mpi_status own = {{0}};
    uintptr_t status = *iot_mpiio_last(call);
    if (status == iot_mpi_abi.no_status)
        status = (uintptr_t)&own;
    struct iot_mpiio_call passed = *call;
    *iot_mpiio_last(&passed) = status;
    int error =
        wait_for(&passed, request_of(queue)->transfer.op, queue, IOT_GET(iot_mpiio_pending));
    finish(call->caller, queue, status, error);
    return error;
}

static uintptr_t handle_at(const struct list *list, int place)
{
    return iot_mpi_handle_at(&iot_mpi_abi.handles,
                             list->handles + (size_t)place * iot_mpi_abi.handles.size);
}

/* The handles are unbound before the call: once it has ended a request, another thread may get the
 * same handle for a new one. */
static struct list take(const struct iot_mpiio_call *call)
{
    bool several = call->row->form & IOT_LIST;
    struct list list = {several ? (int)call->words[0] : 1, (const char *)call->words[several],
                        .is_stale = call->row->form & IOT_POLLS};
    if (!list.handles || !iot_mpi_abi_learn(call->caller))
        return list;
    for (int place = list.count; place-- > 0;) {
        uintptr_t handle = handle_at(&list, place);
        if (handle == iot_mpi_abi.no_request)
            continue;
        struct iot_item *queue = iotimes_io_hold(iotimes_io_find(handle_of(call, handle)));
        list.has_others |= !queue;
        if (!queue)
            continue;
        iotimes_io_unbind(handle_of(call, handle));
        struct request *request = request_of(queue);
        *request = (struct request){request->transfer, request->tests, handle, place, list.first};
        list.first = queue;
        list.reads |= request->transfer.op == IOT_OP_READ;
        list.writes |= request->transfer.op == IOT_OP_WRITE;
        list.is_stale &= request->tests == RECORDED_TESTS;
        request->tests += request->tests < RECORDED_TESTS;
    }
    return list;
}

/* The status that a successful call has given the request in that place, or 0. */
static uintptr_t status_of(struct iot_mpiio_call *call, int place)
{
    unsigned form = call->row->form;
    uintptr_t statuses = call->row->watcher == iot_mpiio_complete ? *iot_mpiio_last(call) : 0;
    if (!statuses || statuses == iot_mpi_abi.no_status)
        return 0;
    if (!(form & IOT_SOME))
        return statuses + (form & IOT_EACH ? (size_t)place * iot_mpi_abi.status_size : 0);
    const int *places = (const int *)call->words[3];
    for (int i = 0; i < *(const int *)call->words[2]; i++)
        if (places[i] == place)
            return statuses + (size_t)i * iot_mpi_abi.status_size;
    return 0;
}

/* A request has ended if the call has changed its handle. The others are bound again. */
static void settle(struct iot_mpiio_call *call, const struct list *list, int error)
{
    for (struct iot_item *queue = list->first, *next = NULL; queue; queue = next) {
        const struct request *request = request_of(queue);
        next = request->next;
        if (handle_at(list, request->place) == request->handle) {
            iotimes_io_bind(handle_of(call, request->handle), queue);
            continue;
        }
        iot_mpiio_pending--;
        finish(call->caller, queue, error ? 0 : status_of(call, request->place), error);
    }
}

/* Returns what is to be freed. */
static void *supply_statuses(struct iot_mpiio_call *call, const struct list *list)
{
    if (!list->reads || *iot_mpiio_last(call) != iot_mpi_abi.no_status)
        return NULL;
    int saved = errno;
    void *statuses = calloc(call->row->form & (IOT_EACH | IOT_SOME) ? (size_t)list->count : 1,
                            sizeof(struct iot_mpi_status));
    errno = saved;
    if (statuses)
        *iot_mpiio_last(call) = (uintptr_t)statuses;
    return statuses;
}

/* A call that also waits for messages may well spend its time on those, so that is no file's. */
int iot_mpiio_complete(struct iot_mpiio_call *call)
{
    struct list list = take(call);
    if (!list.first)
        return iot_mpiio_time(call);
    void *statuses = supply_statuses(call, &list);
    enum iot_op op = list.writes ? IOT_OP_WRITE : IOT_OP_READ;
    int error = list.has_others || list.is_stale
                    ? iot_mpiio_time(call)
                    : wait_for(call, op, list.first, IOT_GET(iot_mpiio_pending) > 1);
    if (error && list.is_stale && !list.has_others) {
        defer(list.first);
        iotimes_io_leave(iotimes_io_enter_deferred(op, list.first), IOT_FAILED);
    }
    settle(call, &list, error);
    int saved = errno;
    free(statuses);
    errno = saved;
    return error;
}

int iot_mpiio_abandon(struct iot_mpiio_call *call)
{
    struct list list = take(call);
    int error = iot_mpiio_time(call);
    settle(call, &list, error);
    return error;
}
