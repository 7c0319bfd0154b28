/* Steps, and the calls that move what was put or asked for. Those share their time by the bytes. */
#include "preload/adios2/call.h"

/* Begins to record the call as moving what has been shared out on the engine's queue. */
static void enter(struct iot_adios_call *call, enum iot_op otherwise)
{
    struct iot_adios_file *engine = iot_adios_file(call->file);
    call->depth =
        iotimes_io_enter_deferred(engine->reads ? IOT_OP_READ : IOT_OP_SYNC, engine->queue);
    call->shared = call->depth;
    if (!call->shared)
        call->depth = iotimes_io_enter(otherwise, call->file, 0);
}

static void leave(const struct iot_adios_call *call, bool failed)
{
    iotimes_io_leave(call->depth, failed ? IOT_FAILED : 0);
}

static void land(struct iot_item *file)
{
    iot_adios_clear(file, IOT_ADIOS_FLYING);
    iot_adios_file(file)->flying = false;
}

void iot_adios_enter_moving(struct iot_adios_call *call, enum iot_op op)
{
    struct iot_adios_file *engine = iot_adios_file(call->file);
    iot_adios_share(call->file, engine->reads ? IOT_ADIOS_DEFERRED : IOT_ADIOS_UNWRITTEN,
                    engine->queue);
    iot_adios_share(call->file, IOT_ADIOS_FLYING, engine->queue);
    enter(call, op);
}

void iot_adios_leave_moving(struct iot_adios_call *call, bool failed)
{
    leave(call, failed);
    iot_adios_clear(call->file, IOT_ADIOS_DEFERRED);
    iot_adios_clear(call->file, IOT_ADIOS_UNWRITTEN);
    if (!call->launched)
        land(call->file);
}

void iot_adios_need_step(struct iot_item *file)
{
    struct iot_adios_file *engine = iot_adios_file(file);
    if (!engine->in_step && !engine->reads)
        iotimes_io_step(file);
    engine->in_step = true;
}

static void began(struct iot_adios_call *call, bool failed)
{
    leave(call, failed);
    land(call->file);
    if (call->shared && !failed) {
        iot_adios_need_step(call->file);
        iot_adios_record_late(IOT_OP_DEFINE, call->file, 0);
    }
}

/* The wait for a background thread belongs to the step before. */
void iot_adios_begin_step(struct iot_adios_call *call)
{
    struct iot_adios_file *engine = iot_adios_file(call->file);
    if (!engine->flying)
        iot_adios_need_step(call->file);
    iot_adios_share(call->file, IOT_ADIOS_FLYING, engine->queue);
    enter(call, engine->reads ? IOT_OP_META : IOT_OP_DEFINE);
    call->end = began;
}

void iot_adios_name_step(const struct iot_adios_call *call)
{
    const struct iot_adios_file *engine = iot_adios_file(call->file);
    const uint64_t *snapshot =
        engine->in_step && !engine->reads ? iot_adios_snapshot(call->adios, engine->io) : NULL;
    if (!snapshot)
        return;
    struct iot_meaning meaning = {"/data", IOT_KIND_ITERATION, .in_step = true, .step = *snapshot};
    struct iot_item *iteration = iotimes_io_object(call->file, &meaning, 0);
    iot_adios_record_late(IOT_OP_DEFINE, iteration, 0);
    iotimes_io_release(iteration);
}

static void ended(struct iot_adios_call *call, bool failed)
{
    iot_adios_leave_moving(call, failed);
    iot_adios_forget(call->file);
    iot_adios_file(call->file)->in_step = false;
}

void iot_adios_end_step(struct iot_adios_call *call)
{
    iot_adios_name_step(call);
    iot_adios_enter_moving(call, IOT_OP_SYNC);
    call->end = ended;
}

void iot_adios_flush(struct iot_adios_call *call)
{
    iot_adios_enter_moving(call, IOT_OP_SYNC);
    call->end = iot_adios_leave_moving;
}

static void performed(struct iot_adios_call *call, bool failed)
{
    leave(call, failed);
    iot_adios_clear(call->file, IOT_ADIOS_DEFERRED);
}

void iot_adios_perform(struct iot_adios_call *call)
{
    iot_adios_share(call->file, IOT_ADIOS_DEFERRED, iot_adios_file(call->file)->queue);
    enter(call, IOT_OP_SYNC);
    call->end = performed;
}
