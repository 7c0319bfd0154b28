/* Puts and gets. They have the bytes, whichever call moves those. */
#include "preload/adios2/call.h"

enum { VARIABLE = 1, DATA, SELECTION };

/* Strings count by their characters. */
static uint64_t bytes_of(const struct iot_adios_call *call, uint64_t elements)
{
    const struct iot_adios_variable *variable = call->arguments[VARIABLE];
    const struct iot_adios_string *texts = call->arguments[DATA];
    if (call->type != IOT_ADIOS_TEXT)
        return elements * variable->element_size;
    uint64_t bytes = 0;
    for (uint64_t i = 0; texts && i < elements; i++)
        bytes += texts[i].length;
    return bytes;
}

static void transferred(struct iot_adios_call *call, bool failed)
{
    iotimes_io_leave(call->depth, failed ? IOT_FAILED : (int64_t)call->bytes);
    if (failed || !call->item)
        return;
    if (call->traits & IOT_ADIOS_DEFERS)
        iot_adios_add(call->item, IOT_ADIOS_DEFERRED, call->bytes);
    if (!iot_adios_file(call->file)->reads)
        iot_adios_add(call->item, IOT_ADIOS_UNWRITTEN, call->bytes);
}

/* A put outside a step begins one. */
void iot_adios_put(struct iot_adios_call *call)
{
    iot_adios_need_step(call->file);
    call->item = iot_adios_item(call->adios, call->file, call->arguments[VARIABLE]);
    call->bytes = bytes_of(call, iot_adios_block_size(call->adios, call->arguments[VARIABLE]));
    call->end = transferred;
    call->depth = iotimes_io_enter(IOT_OP_WRITE, call->item, call->bytes);
}

/* Before ADIOS2 has checked the steps that are selected, it is not safe to ask for their size. */
static void got(struct iot_adios_call *call, bool failed)
{
    const void *selection = call->traits & IOT_ADIOS_SELECTS ? call->arguments[SELECTION] : NULL;
    if (!failed)
        call->bytes =
            bytes_of(call, iot_adios_selection_size(call->adios, call->type,
                                                    call->arguments[VARIABLE], selection));
    transferred(call, failed);
}

void iot_adios_get(struct iot_adios_call *call)
{
    const struct iot_adios_variable *variable = call->arguments[VARIABLE];
    call->item = iot_adios_item(call->adios, call->file, variable);
    if (call->type != IOT_ADIOS_TEXT)
        call->bytes = bytes_of(call, iot_adios_block_size(call->adios, variable));
    call->end = got;
    call->depth = iotimes_io_enter(IOT_OP_READ, call->item, call->bytes);
}

void iot_adios_read_all(struct iot_adios_call *call)
{
    if (call->end != got || !iot_adios_file(call->file)->stages[IOT_ADIOS_DEFERRED].first)
        return;
    call->traits |= IOT_ADIOS_DEFERS;
    got(call, false);
    iot_adios_perform(call);
}
