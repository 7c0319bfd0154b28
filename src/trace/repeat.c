/* Beginning a burst, and noting what its calls may repeat. */
#include "trace/repeat.h"

#include "trace/waking.h"

/* A decision holds for half as long as its burst has lasted, but for between about a quarter of a
 * millisecond and two. No rule of rounds can tell so little from no time at all. */
static uint64_t shortest_life(void)
{
    return iot_counter_moment() >> 11;
}

static uint64_t life(uint64_t age)
{
    return iot_min(iot_max(age / 2, shortest_life()), 8 * shortest_life());
}

static bool can_repeat(struct iot_thread *thread, const struct iot_item *item)
{
    const unsigned special = IOT_MODE_COUNTER | IOT_MODE_WRITE_THROUGH | IOT_MODE_NVTX;
    return (thread->mode & special) == IOT_MODE_COUNTER && IOT_GET(iot_waking_is_over) &&
           !item->unnamed && item->part_length <= IOT_REPEAT_PART &&
           (!(thread->mode & IOT_MODE_TRACE) || thread->calls.context.subject) &&
           (thread->extensions[IOT_EXTENSION_REPEATS] ||
            iot_thread_extend(thread, IOT_EXTENSION_REPEATS,
                              IOT_REPEATS * sizeof(struct iot_repeat)));
}

void iot_repeat_allow(struct iot_thread *thread, const struct iot_call *call, uint64_t now)
{
    const struct iot_item *item = call->item;
    const struct iot_item *file = item->facts.file;
    const struct iot_output *output = &thread->output;
    struct iot_burst *burst = &thread->calls.context.burst;
    if (!can_repeat(thread, item)) {
        iot_burst_end(thread);
        return;
    }
    if (burst->mode != thread->mode + 1 || burst->file != file->serial ||
        burst->round != output->dump || now - thread->calls.left > shortest_life())
        *burst = (struct iot_burst){thread->mode + 1, now, file->serial, output->dump, NULL};
    burst->open = NULL;

    bool writes = call->op == IOT_OP_WRITE;
    enum iot_phase phase = IOT_GET(output->phase);
    struct iot_row *row = IOT_GET(output->subject);
    struct iot_repeat *repeat = iot_repeat_of(thread, item);
    repeat->key = iot_repeat_key(item, call->api, call->op);
    repeat->burst = burst->since;
    repeat->until = iot_min(now + life(now - burst->since), thread->dial.due);
    repeat->phase = phase;
    repeat->doing = writes ? IOT_WRITING : IOT_READING;
    repeat->row = row;
    repeat->cell = call->cell;
    repeat->layer = iot_row_layer(row, iot_api_cell(call->api, call->op));
    repeat->set = file->set;
    repeat->traffic = &file->set->sums.traffic[writes ? IOT_TRAFFIC_OUT : IOT_TRAFFIC_IN];
    repeat->series = writes ? file->series : NULL;
    repeat->prepare = repeat->series && item->in_step ? &row->cells[IOT_PREPARE] : NULL;
    if (thread->mode & IOT_MODE_TRACE) {
        char *line = (char *)repeat->line;
        repeat->subject = iot_tell_subject(item, phase);
        repeat->line_size =
            (size_t)(iot_record_write(line, 0, iot_tell_part(item, phase, 0)) - line);
    }
}

void iot_repeat_tell_entry(struct iot_thread *thread, const struct iot_repeat *repeat)
{
    if (repeat->prepare)
        iot_record(thread, thread->last, (struct iot_event){.line = IOT_LINE_PREPARED});
    iot_tell_entry(thread, thread->last, thread->calls.open, repeat->phase);
}

void iot_repeat_tell_return(struct iot_thread *thread, uint64_t bytes)
{
    if (bytes != thread->calls.open->bytes)
        iot_tell_line(thread, thread->last, IOT_LINE_MOVED, bytes);
    iot_tell_line(thread, thread->last, IOT_LINE_BACK_IN_PROGRAM, 0);
}
