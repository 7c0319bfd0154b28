/* Turns the table into wrappers, which all hand their arguments to one function. */
#include "preload/netcdf/call.h"

/* Each library calls its own functions, and may call the other's. */
static IOT_THREAD_LOCAL bool watching[2];

static void hear(struct iot_hdf5_listener *listener, enum iot_hdf5_signal signal)
{
    struct iot_nc_call *call = (struct iot_nc_call *)listener;
    call->heard_hdf5 = true;
    if (call->awaited && signal != IOT_HDF5_OPENS)
        iot_nc_end_awaiting(call, signal == IOT_HDF5_HAS_FLUSHED);
}

static int watch(struct iot_nc_call *call, iot_nc_watcher *watcher)
{
    if (call->op != IOT_OP_OPEN) {
        call->group = (int)call->words[watcher == iot_nc_describe ? call->form & IOT_NC_NUMBER : 0];
        call->file = iotimes_io_hold(iotimes_io_find(iot_nc_handle(call->caller, call->group)));
        if (!call->file)
            return iot_nc_pass(call);
    }
    bool *is_watching = &watching[iot_nc_is_pnetcdf(call->caller)];
    struct iot_hdf5_listener *outer = iot_hdf5_listener;
    bool nested = *is_watching;
    *is_watching = true;
    iot_hdf5_listener = nested ? outer : &call->listener;
    int error = watcher(call);
    iot_hdf5_listener = outer;
    *is_watching = nested;
    iotimes_io_release(call->file);
    return error;
}

/* A row of the table, in one register, since there are over a thousand wrappers. */
struct row {
    uint16_t index, op, form, pnetcdf;
};

/* A program that has found a wrapper by dlsym or a weak symbol, but lacks the library, gets the
 * error for what was left out of a build. */
IOT_OUTLINE uintptr_t dispatch(const uintptr_t *words, struct row row, iot_nc_watcher *watcher,
                               uintptr_t from)
{
    struct iot_caller *caller = iot_caller_at(row.pnetcdf ? &iot_pnetcdf : &iot_netcdf, from);
    iot_function *next = iot_nc_function(caller, row.index);
    if (!caller->library || (watching[row.pnetcdf] && !(row.form & IOT_NC_EVEN_NESTED)))
        return iot_nc_pass_words(next, words);
    struct iot_nc_call call = {
        {hear}, caller, next, words, row.op, row.form, .error_number = errno};
    int error = watch(&call, watcher);
    errno = call.error_number;
    return (uintptr_t)error;
}

#define WRAP(function, pnetcdf, watcher, op, form)                                                 \
    IOTIMES_API uintptr_t function(uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d,             \
                                   uintptr_t e, uintptr_t f, uintptr_t g, uintptr_t h,             \
                                   uintptr_t i, uintptr_t j)                                       \
    {                                                                                              \
        const uintptr_t words[IOT_NC_WORDS] = {a, b, c, d, e, f, g, h, i, j};                      \
        return dispatch(words, (struct row){IOT_AT_##function, op, form, pnetcdf}, watcher,        \
                        (uintptr_t)__builtin_return_address(0));                                   \
    }
#define NC(name, watcher, op, form) WRAP(nc_##name, false, iot_nc_##watcher, IOT_OP_##op, form)
#define NCMPI(name, watcher, op, form) WRAP(ncmpi_##name, true, iot_nc_##watcher, IOT_OP_##op, form)
#include "preload/netcdf/table.h"
