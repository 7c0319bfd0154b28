/* Names, bytes and failures of the watched calls in a dump of the program's. */
#include "trace/inside.h"

#include "trace/item.h"
#include "trace/phase.h"
#include "trace/telling.h"

static bool writes_data(const struct iot_call *call)
{
    return call->op == IOT_OP_WRITE && call->item->kind != IOT_KIND_ITERATION &&
           call->item->role == IOT_DATA;
}

void iot_inside_enter(struct iot_thread *thread, struct iot_call *call)
{
    struct iot_output *output = &thread->output;
    if (!writes_data(call) || call->shares ||
        (IOT_GET(output->subject) != output->iteration_row &&
         thread->calls.stand_in != IOT_GET(output->detours)))
        return;
    iot_phase_switch(thread, call->start,
                     (struct iot_event){IOT_LINE_FIELD_BEGIN, .numbers = {call->bytes},
                                        .name = call->item->name});
    iot_phase_switch(thread, call->start, (struct iot_event){.line = IOT_LINE_COMPONENT_FLUSH});
    iot_raise(&output->detours, 1);
    thread->calls.stand_in = IOT_GET(output->detours);
    call->cell = output->cell;
    iot_tell_entry(thread, call->start, call, IOT_FLUSH);
}

static void note_outcome(struct iot_output *output, const struct iot_call *call, bool failed)
{
    static const char not_created[] = IOT_OUTPUT_FAILED " a file could not be created";
    const struct iot_item *item = call->item;
    bool on_file = iot_item_is_file(item);
    if (item->facts.file->access == IOT_TO_READ || item->role != IOT_DATA ||
        (output->trouble && output->trouble != not_created))
        return;
    if (call->shares ? call->shares->list[0].op != IOT_OP_READ : writes_data(call)) {
        if (!failed || !output->trouble)
            output->trouble = failed ? IOT_OUTPUT_FAILED " data could not be written" : NULL;
    } else if (failed && on_file && call->op == IOT_OP_OPEN && item->access == IOT_TO_CREATE) {
        output->trouble = not_created;
    } else if (failed && on_file && (call->op == IOT_OP_SYNC || call->op == IOT_OP_CLOSE)) {
        output->trouble = IOT_OUTPUT_FAILED " a file could not be flushed or closed";
    }
}

void iot_inside_leave(struct iot_thread *thread, const struct iot_call *call, uint64_t now,
                      bool failed)
{
    struct iot_output *output = &thread->output;
    note_outcome(output, call, failed);
    if (call->cell != output->cell || thread->calls.stand_in != IOT_GET(output->detours))
        return;
    iot_phase_switch(thread, now, (struct iot_event){.line = IOT_LINE_COMPONENT_END});
    iot_tell_entry(thread, now, call, IOT_OTHER);
}
