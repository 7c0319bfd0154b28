/* Recording a call that has no bytes of its own. */
#include "preload/netcdf/call.h"

/* A call in the wrong mode is refused before it does anything, and programs rely on that. Requests
 * that are pending at a close are cancelled, and the rest of the file is whole. */
int64_t iot_nc_outcome(int error)
{
    static const int harmless[] = {IOT_NC_EPERM,     IOT_NC_ENOTINDEFINE, IOT_NC_EINDEFINE,
                                   IOT_NC_ENOTINDEP, IOT_NC_EINDEP,       IOT_NC_EPENDING};
    for (size_t i = 0; i < IOT_COUNT(harmless); i++)
        if (error == harmless[i])
            return 0;
    return iot_nc_has_moved(error) ? 0 : IOT_FAILED;
}

int iot_nc_record(struct iot_nc_call *call, enum iot_op op, struct iot_item *item)
{
    int depth = iotimes_io_enter(op, item, 0);
    int error = iot_nc_pass(call);
    iotimes_io_leave(depth, iot_nc_outcome(error));
    return error;
}

int iot_nc_take_part(struct iot_nc_call *call)
{
    return iot_nc_record(call, iot_nc_file(call)->changed ? IOT_OP_META : IOT_OP_READ, call->file);
}
