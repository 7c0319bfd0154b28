/* Entering and leaving watched calls. An outermost one opens a phase, as the program's own calls
 * do, and belongs to a round; a nested one only adds to the totals under the open phase. */
#include "trace/calls.h"
#include "trace/inside.h"
#include "trace/items.h"
#include "trace/phase.h"
#include "trace/reads.h"
#include "trace/repeat.h"
#include "trace/telling.h"
#include "trace/waking.h"

void iotimes_io_watch(void)
{
    if (!atomic_exchange(&iot_trace_is_watched, true))
        iot_clock_begin_early();
}

/* Restarts are often read through a file that is open for writing too. */
static bool is_only_read(const struct iot_call *call)
{
    struct iot_item *file = call->item->facts.file;
    enum iot_use use = IOT_GET(file->use);
    if (use == IOT_CHANGED)
        return false;
    if (call->op == IOT_OP_DEFINE || call->op == IOT_OP_WRITE || call->op == IOT_OP_META)
        IOT_SET(file->use, IOT_CHANGED);
    else if (call->op == IOT_OP_READ && call->item->kind != IOT_KIND_ITERATION)
        IOT_SET(file->use, IOT_ONLY_READ);
    return IOT_GET(file->use) == IOT_ONLY_READ &&
           (call->item != file || (file->kind == IOT_KIND_FILE && !file->first_round));
}

static enum iot_phase phase_of(const struct iot_call *call)
{
    const struct iot_item *item = call->item;
    enum iot_op op = call->op;
    if (call->shares)
        return call->shares->list[0].op == IOT_OP_READ ? IOT_READ : IOT_FLUSH;
    if (is_only_read(call) || op == IOT_OP_READ ||
        (item->facts.file->access == IOT_TO_READ && op != IOT_OP_WRITE))
        return IOT_READ;
    bool settles = op == IOT_OP_SYNC || op == IOT_OP_CLOSE;
    if (iot_item_is_file(item) && !(item->kind == IOT_KIND_FILE && op == IOT_OP_WRITE))
        return op == IOT_OP_OPEN ? IOT_OPEN : settles ? IOT_CLOSE : IOT_SETUP;
    if (item->kind == IOT_KIND_ITERATION)
        return IOT_SETUP;
    return op == IOT_OP_WRITE ? IOT_FLUSH : settles ? IOT_OTHER : IOT_SETUP;
}

/* The latest unnamed object has a row to itself, so that its name can take that over. */
static struct iot_row *row_of(struct iot_thread *thread, const struct iot_item *item)
{
    struct iot_calls *calls = &thread->calls;
    struct iot_row *row = iot_thread_row(thread, item->name);
    if (IOT_LIKELY(!item->unnamed) ||
        (!calls->unnamed_row && !(calls->unnamed_row = iot_thread_new_row(thread, item->name))))
        return row;
    if (calls->unnamed != item->serial)
        iot_row_move(calls->unnamed_row, row);
    calls->unnamed = item->serial;
    return calls->unnamed_row;
}

/* Within a step, the program's time before it makes or writes something went into preparing that.
 * An attribute may well be added long after, and what a flush moves has been prepared already. */
static bool was_prepared(const struct iot_thread *thread, const struct iot_call *call,
                         const struct iot_place *place, uint64_t gap)
{
    return place->under_way && thread->calls.left_file == call->item->facts.file->serial &&
           !(call->shares && call->op == IOT_OP_SYNC) &&
           (call->op == IOT_OP_DEFINE || call->op == IOT_OP_WRITE || call->op == IOT_OP_OPEN ||
            gap < IOT_PAUSE_NS);
}

static void count_prepare(struct iot_thread *thread, struct iot_call *call, struct iot_row *row)
{
    struct iot_output *output = &thread->output;
    uint64_t left = thread->calls.left;
    iot_watch_add(&output->cell->time, left - call->start);
    iot_watch_add(&row->cells[IOT_PREPARE].time, call->start - left);
    if (call->op == IOT_OP_WRITE || !IOT_GET(row->cells[IOT_PREPARE].calls))
        iot_raise(&row->cells[IOT_PREPARE].calls, 1);
    call->start_ns = thread->calls.left_ns;
    iot_tell_line(thread, call->start, IOT_LINE_PREPARED, 0);
}

/* Finds the call's round, and takes the thread there. */
static struct iot_place place_call(struct iot_thread *thread, const struct iot_call *call)
{
    /* Waiting for what was handed over earlier begins nothing. */
    bool waits = call->shares && call->shares->list[0].counted;
    struct iot_place place =
        iot_rounds_begin(call->item, waits ? IOT_OP_SYNC : call->op, call->start_ns);
    struct iot_output *output = &thread->output;
    if (place.round) {
        output->dump = place.round;
        IOT_SET(output->iteration, place.step);
        IOT_SET(output->has_iteration, true);
    }
    return place;
}

/* A name's `setup` counts the dumps that have it. Other phases count their calls, but reading only
 * those that read data. */
static void count_entry(struct iot_output *output, const struct iot_call *call, struct iot_row *row,
                        enum iot_phase phase)
{
    if (phase != IOT_READ && iot_phase_touch(output, row) && row != output->iteration_row) {
        iot_raise(&row->cells[IOT_SETUP].calls, 1);
        iot_phase_arrive(&row->cells[IOT_SETUP], call->start);
    }
    if (phase >= IOT_OPEN && iot_api_can_meet(call->api))
        iot_phase_arrive(&row->cells[phase], call->start);
    bool data = call->op == IOT_OP_READ && row != output->iteration_row;
    if (!call->shares && phase != IOT_SETUP && (phase != IOT_READ || data))
        iot_raise(&row->cells[phase].calls, 1);
    if (phase == IOT_FLUSH) {
        output->flush_start = call->start;
        output->flush_bytes = call->bytes;
    }
}

static void open_phase(struct iot_thread *thread, struct iot_call *call)
{
    struct iot_output *output = &thread->output;
    const struct iot_item *item = call->item;
    uint64_t now = call->start;
    thread->calls.context.burst.open = NULL;
    thread->calls.waited = 0;
    if (IOT_UNLIKELY(!output->cell))
        iot_phase_first(thread, now);
    if (IOT_UNLIKELY(IOT_GET(output->opener) != IOT_BY_NOBODY))
        iot_thread_stop_output(thread, now, 0);
    call->start_ns = iot_dial_read(&thread->dial, now);

    enum iot_phase phase = phase_of(call);
    struct iot_row *row = call->shares ? output->iteration_row : row_of(thread, item);
    if (phase == IOT_READ || !item->facts.file->series) {
        output->dump = phase == IOT_READ ? output->dump : 0;
        iot_tell_place(thread, now, call->api, item->facts.file, NULL);
    } else {
        struct iot_place place = place_call(thread, call);
        iot_tell_place(thread, now, call->api, item->facts.file, &place);
        if (was_prepared(thread, call, &place, iot_excess(call->start_ns, thread->calls.left_ns)))
            count_prepare(thread, call, row);
    }
    iot_activity_switch(&thread->activity, phase == IOT_READ ? IOT_READING : IOT_WRITING,
                        call->start_ns);

    atomic_store_explicit(&output->subject, row, memory_order_release);
    row = phase < IOT_OPEN ? row : output->iteration_row;
    count_entry(output, call, row, phase);
    IOT_SET(output->opener, IOT_BY_CALL);
    IOT_SET(output->part, IOT_NO_PART);
    iot_raise(&output->detours, 1);
    output->field_bytes = output->slice_bytes = 0;
    iot_phase_open(output, call->cell = &row->cells[phase], phase, now);
    iot_tell_entry(thread, now, call, phase);
    if (IOT_UNLIKELY(thread->mode & IOT_MODE_NVTX))
        iot_ranges_phase(thread, NULL, call->bytes);
}

static bool is_inside_dump(const struct iot_thread *thread, int depth)
{
    return depth == 1 && IOT_GET(thread->output.opener) == IOT_BY_DUMP;
}

/* Whether no watched call lies beneath that one. */
static bool is_outermost(const struct iot_thread *thread, int depth)
{
    return depth == 1 || (depth == 2 && thread->calls.open[0].api == IOT_API_MPI);
}

/* A program may close a descriptor that another thread is still using. So the thread holds the item
 * of its outermost call, and keeps it for the next, which mostly has the same. */
static int enter(struct iot_thread *thread, uint64_t now, enum iot_api api, enum iot_op op,
                 struct iot_item *item, uint64_t bytes, struct iot_shares *shares)
{
    struct iot_calls *calls = &thread->calls;
    bool nested = iot_call_is_nested(thread);
    struct iot_call *call = iot_call_push(thread, api, op, now);
    if (!call)
        return 0;
    call->item = item;
    call->bytes = bytes;
    call->shares = shares;
    if (calls->held != item && is_outermost(thread, calls->depth)) {
        iotimes_io_release(calls->held);
        calls->held = iotimes_io_hold(item);
    }
    if (!nested)
        open_phase(thread, call);
    else if (is_inside_dump(thread, calls->depth))
        iot_inside_enter(thread, call);
    return calls->depth;
}

int iot_io_enter(struct iot_thread *thread, uint64_t now, enum iot_api api, enum iot_op op,
                 struct iot_item *item, uint64_t bytes)
{
    return enter(thread, now, api, op, item, bytes, NULL);
}

IOT_OUTLINE int enter_now(enum iot_op op, struct iot_item *item, uint64_t bytes,
                          struct iot_shares *shares)
{
    iot_busy_begin();
    struct iot_thread *thread = iot_thread_enter();
    int depth =
        thread ? enter(thread, iot_thread_now(thread), item->api, op, item, bytes, shares) : 0;
    iot_busy_end();
    return depth;
}

int iotimes_io_enter(enum iot_op op, struct iot_item *item, uint64_t bytes)
{
    if (!item || !item->facts.file)
        return 0;
    bool repeats = !iot_busy_begin() && iot_repeat_enter(iot_self, item->api, op, item, bytes);
    iot_busy_end();
    return IOT_LIKELY(repeats) ? 1 : enter_now(op, item, bytes, NULL);
}

int iotimes_io_enter_deferred(enum iot_op op, struct iot_item *holder)
{
    struct iot_shares *shares = iot_shares_take(holder);
    /* The first share decides the phase, and writing goes before reading. */
    for (size_t i = 1; shares && i < shares->count && shares->list[0].op == IOT_OP_READ; i++) {
        struct iot_share share = shares->list[i];
        if (share.op != IOT_OP_READ) {
            shares->list[i] = shares->list[0];
            shares->list[0] = share;
        }
    }
    int depth = shares ? enter_now(op, shares->list[0].item, 0, shares) : 0;
    if (depth)
        shares->holder = holder;
    else
        iot_shares_drop(shares, NULL);
    return depth;
}

void iotimes_io_step(struct iot_item *file)
{
    if (file)
        file->step_begins = true;
}

/* The call's time has gone to the iteration's row, and is handed on from there. */
static void share_time(struct iot_thread *thread, const struct iot_call *call, uint64_t now)
{
    const struct iot_shares *shares = call->shares;
    enum iot_phase phase = IOT_GET(thread->output.phase);
    uint64_t whole = 0;
    for (size_t i = 0; i < shares->count; i++)
        whole += shares->list[i].op == shares->list[0].op ? iot_max(shares->list[i].bytes, 1) : 0;
    uint64_t ticks = now - call->start;
    for (uint64_t i = 0, left = whole; i < shares->count; i++) {
        const struct iot_share *share = &shares->list[i];
        if (share->op != shares->list[0].op)
            continue;
        uint64_t weight = iot_max(share->bytes, 1);
        uint64_t part = iot_min(ticks, (uint64_t)((double)ticks * (double)weight / (double)left));
        part = weight == left ? ticks : part;
        iot_watch_add(&call->cell->time, 0 - part);
        iot_watch_add(&row_of(thread, share->item)->cells[phase].time, part);
        iot_tell_share(thread, now, share->item, weight, whole);
        ticks -= part;
        left -= weight;
    }
}

/* False if the round has failed. */
static bool end_in_round(struct iot_thread *thread, const struct iot_call *call, uint64_t now,
                         struct iot_deed deed)
{
    struct iot_item *item = call->item;
    bool on_file = iot_item_is_file(item);
    if (call->shares && !(on_file && call->op == IOT_OP_CLOSE))
        deed.op = call->shares->list[0].counted ? IOT_OP_SYNC
                  : deed.failed                 ? IOT_OP_WRITE
                                                : IOT_OP_DEFINE;
    deed.times = iot_thread_rank_times(thread, now - call->start, thread->calls.waited);
    struct iot_wait before = iot_thread_wait_before(thread, call->start);
    deed.wait_before = iot_clock_ns(before.ticks, thread->dial.rate);
    deed.wait_mark = before.until;
    uint64_t buffered = deed.op == IOT_OP_WRITE ? IOT_GET(item->buffered) : 0;
    if (buffered) {
        deed.buffered = iot_min(iot_dial_read(&thread->dial, buffered), deed.start);
        IOT_SET(item->buffered, 0);
    }
    deed.fatal = deed.failed && (deed.op == IOT_OP_SYNC || deed.op == IOT_OP_CLOSE) &&
                 (on_file || call->shares);
    uint64_t failed = iot_rounds_end(item, deed);
    if (IOT_UNLIKELY(failed))
        iot_rounds_discard(item->facts.file, iot_phase_discard(thread, failed));
    if (!item->facts.file->series)
        return true;
    if (IOT_UNLIKELY(deed.fatal))
        iot_tell_line(thread, now, IOT_LINE_DUMP_FAILED, 0);
    if (IOT_UNLIKELY(deed.failed) && on_file && deed.op == IOT_OP_OPEN &&
        item->access == IOT_TO_CREATE)
        iot_tell_line(thread, now, IOT_LINE_NOT_CREATED, 0);
    if (on_file && deed.op == IOT_OP_CLOSE)
        iot_tell_line(thread, now, IOT_LINE_FILE_CLOSED, 0);
    return !failed;
}

static bool moves_data(const struct iot_call *call)
{
    return !call->shares && (call->op == IOT_OP_WRITE || call->op == IOT_OP_READ) &&
           call->item->kind != IOT_KIND_ITERATION;
}

/* The ranks of a shared file must define its objects, and write them collectively, in one order. */
static void note_order(struct iot_thread *thread, const struct iot_call *call)
{
    bool ordered = call->op == IOT_OP_DEFINE ||
                   (call->op == IOT_OP_WRITE && thread->calls.collective_at == call->start);
    if (!ordered || call->item->unnamed || iot_item_is_file(call->item))
        return;
    struct iot_cell *cell = iot_row_layer(IOT_GET(thread->output.subject), IOT_ORDER_CELL);
    iot_raise(&cell->calls, 1);
    iot_raise(&cell->amount, atomic_fetch_add(&call->item->facts.file->ordered, 1) + 1);
}

static void close_phase(struct iot_thread *thread, const struct iot_call *call, uint64_t now,
                        uint64_t bytes, int64_t result)
{
    bool failed = result == IOT_FAILED;
    struct iot_output *output = &thread->output;
    enum iot_phase phase = IOT_GET(output->phase);
    uint64_t end = iot_max(iot_dial_read(&thread->dial, now), call->start_ns);
    bool data = moves_data(call);
    if (data) {
        iot_raise(&call->cell->amount, bytes);
        iot_lower(&call->cell->calls, failed);
        if (IOT_UNLIKELY(bytes != call->bytes && !failed))
            iot_tell_line(thread, now, IOT_LINE_MOVED, bytes);
        if (IOT_UNLIKELY(!IOT_GET(iot_waking_is_over)) && phase == IOT_FLUSH &&
            call->item->role == IOT_DATA)
            iot_waking_reweigh(iot_excess(bytes, call->bytes));
    }
    if (IOT_UNLIKELY(IOT_GET(call->item->facts.file->shared)) && !call->shares)
        note_order(thread, call);
    if (IOT_UNLIKELY(call->shares))
        share_time(thread, call, now);
    if (IOT_UNLIKELY(failed))
        iot_tell_line(thread, now, IOT_LINE_FAILED, 0);
    if (phase == IOT_FLUSH) {
        output->flush_end = now;
        output->flush_bytes = bytes;
    }
    bool sound = result >= 0;
    if (phase == IOT_READ) {
        iot_rounds_pass(end - call->start_ns);
        iot_fileset_count(call->item->facts.file->set, IOT_TRAFFIC_IN, end - call->start_ns,
                          data ? bytes : 0);
    } else {
        sound &= end_in_round(thread, call, now,
                              (struct iot_deed){call->op, call->start_ns, end, data ? bytes : 0,
                                                failed, .in_vain = result <= IOT_ABSENT});
    }

    if (data && sound && call == thread->calls.open)
        iot_repeat_allow(thread, call, now);
    else
        iot_burst_end(thread);

    struct iot_cell *between = &output->iteration_row->cells[IOT_BETWEEN];
    iot_raise(&between->calls, 1);
    iot_phase_open(output, between, IOT_BETWEEN, now);
    IOT_SET(output->opener, IOT_BY_NOBODY);
    iot_activity_switch(&thread->activity, IOT_IDLE, end);
    thread->calls.left = now;
    thread->calls.left_ns = end;
    if (call->item->facts.file->role == IOT_DATA)
        thread->calls.left_file = call->item->facts.file->serial;
    iot_tell_line(thread, now, IOT_LINE_BACK_IN_PROGRAM, 0);
    if (IOT_UNLIKELY(thread->mode & IOT_MODE_NVTX))
        iot_ranges_end_output(thread);
}

/* A file's set also has the calls that are nested in the program's own phases. */
static void count_in_phase(struct iot_thread *thread, const struct iot_call *call, uint64_t now,
                           uint64_t bytes)
{
    uint64_t end = iot_dial_read(&thread->dial, now);
    iot_fileset_count(
        call->item->facts.file->set, phase_of(call) == IOT_READ ? IOT_TRAFFIC_IN : IOT_TRAFFIC_OUT,
        iot_excess(end, iot_dial_read(&thread->dial, call->start)), moves_data(call) ? bytes : 0);
    if (call->op == IOT_OP_READ && moves_data(call) && iot_read_is_open(&thread->output))
        iot_read_add(thread, bytes);
}

/* The program may have opened a phase of its own inside the call, or paused the tracer. */
static void leave(struct iot_thread *thread, int depth, uint64_t now, int64_t result)
{
    const struct iot_call *call = &thread->calls.open[depth - 1];
    uint64_t bytes = result > 0 ? (uint64_t)result : 0;
    iot_call_pop(thread, depth, now, bytes);
    if (!(thread->mode & IOT_MODE_LEVEL))
        return;
    if (call->cell && IOT_GET(thread->output.opener) == IOT_BY_CALL) {
        close_phase(thread, call, now, bytes, result);
    } else if (is_outermost(thread, depth)) {
        count_in_phase(thread, call, now, bytes);
        if (is_inside_dump(thread, depth))
            iot_inside_leave(thread, call, now, result == IOT_FAILED);
    }
    if (call->op == IOT_OP_OPEN && result >= 0 && is_outermost(thread, depth) &&
        iot_item_is_file(call->item) && call->item->role != IOT_BENEATH)
        iot_fileset_note_file(call->item->set, call->item->hash);
}

/* What no call has counted yet is written, or read, by calls that take no time. */
IOT_OUTLINE void end_shares(struct iot_thread *thread, struct iot_shares *shares, uint64_t now,
                            int64_t result)
{
    for (size_t i = 0; result >= 0 && thread->mode & IOT_MODE_LEVEL && i < shares->count; i++) {
        const struct iot_share *share = &shares->list[i];
        int depth = share->counted ? 0
                                   : enter(thread, now, share->item->api, share->op, share->item,
                                           share->bytes, NULL);
        if (depth)
            leave(thread, depth, now, (int64_t)share->bytes);
    }
    iot_shares_drop(shares, result == IOT_UNFINISHED ? shares->holder : NULL);
}

void iot_io_leave(int depth, int64_t result)
{
    if (!depth || !iot_self || iot_self->calls.depth < depth)
        return;
    struct iot_thread *thread = iot_thread_resume();
    struct iot_shares *shares = thread->calls.open[depth - 1].shares;
    bool settles = thread->calls.open[depth - 1].op >= IOT_OP_SYNC &&
                   thread->calls.open[depth - 1].op <= IOT_OP_CLOSE;
    uint64_t now = IOT_UNLIKELY(result == IOT_VOID) ? thread->last : iot_thread_now(thread);
    leave(thread, depth, now, result);
    if (IOT_UNLIKELY(shares))
        end_shares(thread, shares, now, result);
    if (depth == 1)
        iot_thread_hand_over(thread, settles ? IOT_AFTER_OUTPUT : IOT_AFTER_CALL);
}

void iotimes_io_leave(int depth, int64_t result)
{
    iot_busy_begin();
    if (depth != 1 || !iot_self || !iot_repeat_leave(iot_self, result))
        iot_io_leave(depth, result);
    iot_busy_end();
}

void iotimes_io_named(struct iot_item *unnamed, struct iot_item *named)
{
    struct iot_thread *thread = unnamed && named ? iot_thread_enter() : NULL;
    if (!thread || thread->calls.unnamed != unnamed->serial || named->kind == IOT_KIND_ITERATION ||
        IOT_GET(thread->output.opener) != IOT_BY_NOBODY)
        return;
    struct iot_output *output = &thread->output;
    iot_busy_begin();
    uint64_t now = iot_thread_now(thread);
    struct iot_place place = iot_rounds_name(named, iot_dial_read(&thread->dial, now));
    iot_tell_place(thread, now, named->api, named->facts.file, place.round ? &place : NULL);
    if (thread->calls.latest_subject == unnamed->serial)
        iot_tell_name(thread, now, named);

    struct iot_row *row = iot_thread_row(thread, named->name);
    struct iot_cell *setup = &thread->calls.unnamed_row->cells[IOT_SETUP];
    output->dump = place.round ? place.round : output->dump;
    IOT_SET(setup->calls, iot_phase_touch(output, row));
    iot_row_move(thread->calls.unnamed_row, row);
    thread->calls.unnamed = 0;
    atomic_store_explicit(&output->subject, row, memory_order_release);
    iot_busy_end();
}
