/* Reads and writes, in all their forms. */
#include "preload/mpiio/call.h"

/* The arguments are the file, perhaps an offset, a buffer, a count and a datatype. */
static const uintptr_t *count_and_type(const struct iot_mpiio_call *call)
{
    return &call->words[call->row->form & IOT_AT ? 3 : 2];
}

static uint64_t requested(const struct iot_mpiio_call *call)
{
    const uintptr_t *words = count_and_type(call);
    return iot_mpi_type_bytes(call->caller, words[1],
                              call->row->form & IOT_LARGE ? (int64_t)words[0] : (int)words[0]);
}

/* A read may meet the file's end. And where a write fails, OMPIO returns success, and shows it only
 * in the status. */
static bool needs_status(const struct iot_mpiio_row *row)
{
    return !(row->form & (IOT_STARTS | IOT_BEGINS)) &&
           (row->op == IOT_OP_READ || iot_mpi_abi.open_mpi);
}

/* Passes the call on, and leaves in the transfer what it has moved. Returns whether it succeeded.
 */
static bool move(struct iot_mpiio_call *call, struct iot_mpiio_transfer *transfer, int *error)
{
    const struct iot_mpiio_row *row = call->row;
    struct iot_mpi_status own;
    uintptr_t *status = needs_status(row) ? iot_mpiio_last(call) : NULL;
    if (status && *status == iot_mpi_abi.no_status) {
        own = (struct iot_mpi_status){{0}};
        *status = (uintptr_t)&own;
    }
    bool sized = iot_mpi_type_is_sound(count_and_type(call)[1]);
    uint64_t bytes = sized ? requested(call) : 0;

    struct iot_mpi_io io = iot_mpiio_enter(call, row->op, transfer->file, bytes);
    *error = iot_mpiio_meter(call, transfer);
    if (!*error) {
        bytes = sized ? bytes : requested(call);
        transfer->bytes = status ? iot_mpi_status_bytes(call->caller, *status, bytes) : bytes;
    }
    bool failed = *error || (row->op == IOT_OP_WRITE && bytes && !transfer->bytes);
    iotimes_module_mpi_leave_io(io, IOT_MPI_FILE, failed ? IOT_FAILED : (int64_t)transfer->bytes);
    return !failed;
}

int iot_mpiio_transfer(struct iot_mpiio_call *call)
{
    const struct iot_mpiio_row *row = call->row;
    struct iot_mpiio_transfer transfer = {iot_mpiio_find(call), row->op, row->form & IOT_ALL, 0, 0};
    if (!transfer.file)
        return iot_mpiio_time(call);
    bool ends_later = row->form & (IOT_STARTS | IOT_BEGINS);
    int error = 0;
    if (ends_later && row->op == IOT_OP_READ) {
        if ((error = iot_mpiio_start_read(call, transfer.file)))
            return error;
        transfer.bytes = requested(call);
    } else if (!move(call, &transfer, &error)) {
        return error;
    }
    if (ends_later)
        iot_mpiio_keep(call, &transfer);
    else
        iot_mpiio_note(&transfer);
    return 0;
}
