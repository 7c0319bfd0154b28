/* One call of MPI-IO, on its way through the back end. The table is preload/mpi/calls.h. */
#ifndef IOT_MPIIO_CALL_H
#define IOT_MPIIO_CALL_H

#include "preload/mpiio/abi.h"
#include "trace/io.h"

/* The flags of a call's form. */
enum {
    IOT_PMPI = 1 << 0,
    /* A read or write. */
    IOT_AT = 1 << 1,     /* has an offset */
    IOT_LARGE = 1 << 2,  /* has a count of 64 bits */
    IOT_ALL = 1 << 3,    /* is collective */
    IOT_STARTS = 1 << 4, /* gives a request */
    IOT_BEGINS = 1 << 5, /* is the first half of a split one */
    /* A wait or test. */
    IOT_POLLS = 1 << 6,
    IOT_LIST = 1 << 7, /* takes a count and so many requests */
    IOT_EACH = 1 << 8, /* gives a status for each */
    IOT_SOME = 1 << 9  /* gives a list of places, and a status for each of those */
};

/* No call has more arguments, and one with fewer ignores the rest. */
enum { IOT_MPIIO_WORDS = 6 };

struct iot_mpiio_call;

/* Passes a call on, records it, and returns its result. */
typedef int iot_mpiio_watcher(struct iot_mpiio_call *call);

iot_mpiio_watcher iot_mpiio_open, iot_mpiio_close, iot_mpiio_delete, iot_mpiio_use,
    iot_mpiio_transfer, iot_mpiio_end, iot_mpiio_complete, iot_mpiio_abandon;

struct iot_mpiio_row {
    iot_mpiio_watcher *watcher;
    enum iot_mpi_index index;
    enum iot_mpi_category category;
    enum iot_op op;
    unsigned form;
    unsigned count; /* of arguments */
};

struct iot_mpiio_call {
    const struct iot_mpiio_row *row;
    struct iot_caller *caller;
    iot_function *next;
    uintptr_t words[IOT_MPIIO_WORDS];
};

/* The back end's bytes of a file. */
struct iot_mpiio_file {
    bool tells_hints;       /* for its pattern */
    struct iot_item *split; /* the request of the split transfer that has begun, held; or NULL */
};

/* A read or write. */
struct iot_mpiio_transfer {
    struct iot_item *file;
    enum iot_op op;
    bool collective;
    uint64_t bytes;
    uint64_t stored; /* by this rank on its behalf */
};

IOT_INLINE struct iot_mpiio_file *iot_mpiio_file(const struct iot_item *file)
{
    return iot_item_facts(file)->data;
}

IOT_INLINE struct iot_handle iot_mpiio_handle(const struct iot_mpiio_call *call, uintptr_t file)
{
    return (struct iot_handle){call->caller->library, file};
}

/* The file that is the call's first argument, or NULL. */
IOT_INLINE struct iot_item *iot_mpiio_find(const struct iot_mpiio_call *call)
{
    return iotimes_io_find(iot_mpiio_handle(call, call->words[0]));
}

/* Where a status or a request is put. */
IOT_INLINE uintptr_t *iot_mpiio_last(struct iot_mpiio_call *call)
{
    return &call->words[call->row->count - 1];
}

/* A call by its PMPI_ name is no MPI time, unless it stands for one that is. */
IOT_INLINE struct iot_mpi_io iot_mpiio_enter(const struct iot_mpiio_call *call, enum iot_op op,
                                             struct iot_item *item, uint64_t bytes)
{
    return iotimes_module_mpi_enter_io(call->row->category, !(call->row->form & IOT_PMPI), op, item,
                                       bytes);
}

/* Passes the call on. */
IOT_INLINE int iot_mpiio_pass(const struct iot_mpiio_call *call)
{
    const uintptr_t *words = call->words;
    return ((int (*)(uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t))call->next)(
        words[0], words[1], words[2], words[3], words[4], words[5]);
}

/* The same for a call on nothing that is watched, which counts only as MPI time. */
IOT_INLINE int iot_mpiio_time(const struct iot_mpiio_call *call)
{
    const struct iot_mpiio_row *row = call->row;
    int depth = row->form & IOT_PMPI ? 0 : iotimes_module_mpi_enter(row->category);
    int error = iot_mpiio_pass(call);
    if (depth)
        iotimes_module_mpi_leave(depth, row->category);
    return error;
}

/* The same for a call that moves no bytes itself, on a file or a queue. */
IOT_INLINE int iot_mpiio_record(const struct iot_mpiio_call *call, enum iot_op op,
                                struct iot_item *item)
{
    struct iot_mpi_io io = iot_mpiio_enter(call, op, item, 0);
    int error = iot_mpiio_pass(call);
    iotimes_module_mpi_leave_io(io, call->row->category, error ? IOT_FAILED : 0);
    return error;
}

/* Passes a call on that has been entered, adding what it stores to the transfer. ROMIO also stores
 * more than it was given when it rewrites the gaps in a rank's own data. It locks the file for
 * that, so a call that takes a lock shows nothing. */
IOT_INLINE int iot_mpiio_meter(const struct iot_mpiio_call *call,
                               struct iot_mpiio_transfer *transfer)
{
    if (!transfer->collective)
        return iot_mpiio_pass(call);
    uint64_t stored = iotimes_io_stored();
    uint64_t locks = iotimes_module_mpi_locks();
    int error = iot_mpiio_pass(call);
    if (iotimes_module_mpi_locks() == locks)
        transfer->stored += iotimes_io_stored() - stored;
    return error;
}

/* Notes a transfer that has come to its end, if it was collective. */
IOT_INLINE void iot_mpiio_note(const struct iot_mpiio_transfer *transfer)
{
    if (transfer->collective)
        iotimes_io_collective(transfer->file, transfer->bytes,
                              transfer->op == IOT_OP_WRITE && transfer->stored > transfer->bytes);
}

/* How many requests on files have been started, and have not ended. */
extern IOT_HIDDEN atomic_size_t iot_mpiio_pending;

/* Passes on a call that starts a read, and records its time. The bytes count when it ends. */
int iot_mpiio_start_read(const struct iot_mpiio_call *call, struct iot_item *file);

/* Keeps a transfer that the call has started, for the one that will end it. */
void iot_mpiio_keep(struct iot_mpiio_call *call, const struct iot_mpiio_transfer *transfer);

/* Ends the file's split transfer, if it has one, as if in full. */
void iot_mpiio_drop_split(struct iot_item *file);

/* Describes the file's pattern by the hints that hold for its open `handle`. Keeps errno. */
void iot_mpiio_tell_hints(struct iot_caller *caller, struct iot_item *file, uintptr_t handle);

#endif
