/* The C wrappers of MPI-IO, and of the calls that end its requests. Every Fortran binding ends in
 * one of these, by its MPI_ or its PMPI_ name, so only C's arguments have to be understood. */
#include "preload/mpiio/call.h"

/* Another tool, or MPI itself, may bring a call that is being watched here again. */
static IOT_THREAD_LOCAL bool watching;

static int only_pass(struct iot_mpiio_call *call)
{
    return iot_mpiio_pass(call);
}

static int only_time(struct iot_mpiio_call *call)
{
    return iot_mpiio_time(call);
}

/* This returns before the call is made, since every return after a system call is mispredicted. */
IOT_OUTLINE iot_mpiio_watcher *choose(struct iot_mpiio_call *call, uintptr_t from)
{
    const struct iot_mpiio_row *row = call->row;
    call->caller = iot_caller_at(&iot_mpi, from);
    call->next = iot_caller_function(call->caller, row->index);
    if (!call->caller->library)
        return only_pass;
    if ((row->category != IOT_MPI_FILE && !IOT_GET(iot_mpiio_pending)) || watching)
        return only_time;
    watching = true;
    return row->watcher;
}

#define PARAMETER(n) uintptr_t word##n
#define ARGUMENT(n) word##n

#define IOT_C_CALL(category, name, count)
#define IOT_FORTRAN_CALL(category, name, count, extra)
#define IOT_IO_CALL(category, name, count, watcher, op, form)                                      \
    IOTIMES_API int name(IOT_LIST_##count(PARAMETER))                                              \
    {                                                                                              \
        static const struct iot_mpiio_row row = {                                                  \
            iot_mpiio_##watcher, AT_##name, IOT_MPI_##category, IOT_OP_##op, form, count};         \
        struct iot_mpiio_call call = {&row, .words = {IOT_LIST_##count(ARGUMENT)}};                \
        bool was_watching = watching;                                                              \
        int error = choose(&call, (uintptr_t)__builtin_return_address(0))(&call);                  \
        watching = was_watching;                                                                   \
        return error;                                                                              \
    }
#include "preload/mpi/calls.h"
