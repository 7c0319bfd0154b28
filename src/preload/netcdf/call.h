/* One call of netCDF's or PnetCDF's, on its way through the back end, and the file that it is on.
 * Neither library lets two threads change one file at once, so a file's state has no lock. */
#ifndef IOT_NETCDF_CALL_H
#define IOT_NETCDF_CALL_H

#include <errno.h>

#include "preload/hdf5_signals.h"
#include "preload/netcdf/library.h"

/* No call has more arguments, and one with fewer ignores the rest. Each is one machine word. */
enum { IOT_NC_WORDS = 10 };

/* A call's form is a number, which its watcher explains, and flags. */
enum {
    IOT_NC_NUMBER = 7,
    IOT_NC_PARALLEL = 1 << 3,
    IOT_NC_DISCARDS = 1 << 4,
    IOT_NC_OF_VARIABLE = 1 << 5, /* a variable's id follows the file's */
    IOT_NC_EVEN_NESTED = 1 << 6, /* it is watched also when the library itself calls it */
    IOT_NC_FLEXIBLE = 1 << 7,    /* a count and an MPI datatype follow the buffer */

    /* Of a read or write, the number is how many arguments select its elements. */
    IOT_NC_WHOLE = 0,
    IOT_NC_ELEMENT = 1,
    IOT_NC_BLOCK = 2,
    IOT_NC_STRIDED = 3,
    IOT_NC_MAPPED = 4,
    IOT_NC_BLOCKS = 3 | 1 << 8,
    IOT_NC_FILE_TYPE = 1 | 1 << 9
};

struct iot_nc_call {
    struct iot_hdf5_listener listener;
    struct iot_caller *caller;
    iot_function *next;
    const uintptr_t *words;
    enum iot_op op;
    unsigned form;
    int error_number;      /* errno, as the program is to have it */
    int group;             /* the id that names the file, or a group in it */
    struct iot_item *file; /* held, or NULL */
    int depth;             /* 0 unless it is being recorded */
    bool heard_hdf5;

    /* While netCDF-4 may be ending define mode inside a read or write: what that will move. */
    struct iot_item *awaited;
    uint64_t awaited_bytes;
};

/* The back end's bytes of a file. */
struct iot_nc_file {
    bool netcdf4; /* else it has one of the classic formats */
    bool parallel;
    bool on_hdf5;  /* whose signals are heard */
    bool defining; /* netCDF-4 enters define mode unasked, so there this means that it may be */
    bool changed;
    int listed; /* of a classic file, the variables with lower ids are all known */
    struct iot_nc_variable *_Atomic variables;
    struct iot_nc_dimension *_Atomic unlimited;
    struct iot_nc_request *requests;
    size_t request_count, request_capacity;
};

/* Passes a call on, records it, and returns its result. */
typedef int iot_nc_watcher(struct iot_nc_call *call);

/* files.c. The form's number is the place of the argument that gets the id. */
iot_nc_watcher iot_nc_create, iot_nc_open;

/* The others are run only with a call's `file`. Here the number is the place of its id. */
iot_nc_watcher iot_nc_describe;
iot_nc_watcher iot_nc_close, iot_nc_rename, iot_nc_define, iot_nc_inquire;

/* For a call that moves no data on this rank, though it may wait for others. */
iot_nc_watcher iot_nc_take_part;

/* The number is the place of the argument that gets a dimension's length. */
iot_nc_watcher iot_nc_overhear_length;

/* settling.c */
iot_nc_watcher iot_nc_redefine, iot_nc_settle;

/* transfers.c */
iot_nc_watcher iot_nc_transfer, iot_nc_transfer_several, iot_nc_fill_record;

/* For a collective transfer in which this rank has nothing to move. */
iot_nc_watcher iot_nc_wait_for_others;

/* requests.c */
iot_nc_watcher iot_nc_post, iot_nc_wait, iot_nc_cancel;

IOT_INLINE struct iot_nc_file *iot_nc_file(const struct iot_nc_call *call)
{
    return iot_item_facts(call->file)->data;
}

/* netCDF keeps a group's number in the low bits. */
IOT_INLINE struct iot_handle iot_nc_handle(const struct iot_caller *caller, int id)
{
    return (struct iot_handle){caller->library,
                               (unsigned)id >> (iot_nc_is_pnetcdf(caller) ? 0 : 16)};
}

IOT_INLINE uintptr_t iot_nc_pass_words(iot_function *next, const uintptr_t *words)
{
    return ((uintptr_t(*)(uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t,
                          uintptr_t, uintptr_t, uintptr_t, uintptr_t))next)(
        words[0], words[1], words[2], words[3], words[4], words[5], words[6], words[7], words[8],
        words[9]);
}

IOT_INLINE int iot_nc_pass(struct iot_nc_call *call)
{
    errno = call->error_number;
    int error = (int)iot_nc_pass_words(call->next, call->words);
    call->error_number = errno;
    return error;
}

/* The result for iotimes_io_leave() of a call that has no bytes of its own. */
int64_t iot_nc_outcome(int error);

/* Passes such a call on, as `op` on the item. */
int iot_nc_record(struct iot_nc_call *call, enum iot_op op, struct iot_item *item);

/* Begins a call whose time is shared by what is deferred on a queue, and releases that. */
IOT_INLINE void iot_nc_begin_shared(struct iot_nc_call *call, enum iot_op op,
                                    struct iot_item *queue)
{
    call->depth = iotimes_io_enter_deferred(op, queue);
    iotimes_io_release(queue);
}

/* settling.c: begins to record an enddef, which is IOT_OP_META, a sync or a close. Returns the
 * bytes that it will fill. */
uint64_t iot_nc_begin_settling(struct iot_nc_call *call, enum iot_op op);

/* The file has left define mode, and if `flushed` has written all that it held. */
void iot_nc_note_settled(struct iot_nc_call *call, bool flushed);

/* transfers.c: ends the record of that enddef, and begins the one of the `awaited` read or write.
 */
void iot_nc_end_awaiting(struct iot_nc_call *call, bool flushed);

/* requests.c */
void iot_nc_drop_requests(struct iot_nc_file *file);

#endif
