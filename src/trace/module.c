/* What the library's other parts say about a write that has just been done. */
#include "trace/module.h"

#include "trace/record.h"

int iotimes_module_not_collective(const char *reason)
{
    struct iot_thread *thread = iot_thread_enter();
    if (!thread)
        return 0;
    uint64_t now = iot_thread_now(thread);
    const struct iot_output *output = &thread->output;
    uint64_t end = IOT_GET(output->phase) == IOT_FLUSH ? now : output->flush_end;
    const char *subject = IOT_GET(output->subject)->name->text;
    iot_thread_add(thread, iot_name_get_with_phase(IOT_KIND_NOT_COLLECTIVE, subject, reason), 1,
                   output->flush_start ? iot_excess(end, output->flush_start) : 0,
                   output->flush_bytes);
    iot_record(thread, now,
               (struct iot_event){IOT_LINE_NOT_COLLECTIVE, .text = reason,
                                  .length = iot_name_measure(reason)});
    return 0;
}
