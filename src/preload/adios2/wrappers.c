/* Turns the table into wrappers. Every argument is an address or a small number, but for a step's
 * timeout. So all have one signature, which passes on the registers that any of them uses. */
#include <errno.h>
#include <pthread.h>

#include "preload/adios2/call.h"
#include "preload/bind/guard.h"

static const struct row {
    void (*begin)(struct iot_adios_call *call);
    unsigned char traits;
    unsigned char type;
} rows[IOT_ADIOS_FUNCTIONS] = {
#define CALL(id, symbol, begin, traits, type)                                                      \
    [IOT_ADIOS_AT_##id] = {iot_adios_##begin, traits, type},
#include "preload/adios2/table.h"
};

typedef void *method_fn(void *, void *, void *, void *, void *, void *, float);

static void call_real(void *data)
{
    struct iot_adios_call *call = data;
    void **is = call->arguments;
    call->result =
        ((method_fn *)call->real)(is[0], is[1], is[2], is[3], is[4], is[5], call->timeout);
}

/* An engine's functions call each other, and only the outermost is recorded. */
static bool take_engine(struct iot_adios_call *call)
{
    struct iot_item *file = iotimes_io_find(iot_adios_handle(call->adios, call->arguments[0]));
    if (!file)
        return false;
    struct iot_adios_file *engine = iot_adios_file(file);
    uintptr_t self = (uintptr_t)pthread_self();
    uintptr_t user = 0;
    if (atomic_compare_exchange_strong(&engine->user, &user, self)) {
        engine->call = call;
        call->file = iotimes_io_hold(file);
    } else if (user == self && call->traits & IOT_ADIOS_LAUNCHES) {
        engine->call->launched = true;
        iot_adios_launch(file);
    } else if (user == self && call->traits & IOT_ADIOS_READS_ALL) {
        iot_adios_read_all(engine->call);
    }
    return call->file;
}

static void finish(struct iot_adios_call *call, bool failed)
{
    int saved = errno;
    call->end(call, failed);
    if (call->file)
        iot_adios_file(call->file)->user = 0;
    iotimes_io_release(call->file);
    errno = saved;
}

static void thrown(void *data)
{
    finish(data, true);
}

IOT_OUTLINE void *pass_on(void *object, void *a, void *b, void *c, void *d, void *e, float timeout,
                          size_t index, uintptr_t caller)
{
    const struct row *row = &rows[index];
    struct iot_adios_call call = {{object, a, b, c, d, e},
                                  timeout,
                                  .adios = iot_caller_at(&iot_adios, caller),
                                  .traits = row->traits,
                                  .type = row->type};
    call.real = iot_caller_function(call.adios, index);
    int saved = errno;
    if (call.adios->library && (row->begin == iot_adios_open || take_engine(&call)))
        row->begin(&call);
    errno = saved;
    if (call.end) {
        iot_guard(call_real, thrown, &call);
        finish(&call, false);
    } else {
        call_real(&call);
    }
    return call.result;
}

#define CALL(id, symbol, ...)                                                                      \
    IOTIMES_API method_fn iot_adios_wrap_##id __asm__(symbol);                                     \
    void *iot_adios_wrap_##id(void *object, void *a, void *b, void *c, void *d, void *e,           \
                              float timeout)                                                       \
    {                                                                                              \
        return pass_on(object, a, b, c, d, e, timeout, IOT_ADIOS_AT_##id,                          \
                       (uintptr_t)__builtin_return_address(0));                                    \
    }
#include "preload/adios2/table.h"
