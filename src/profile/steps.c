/* Steps, with the layers, sub-models and counts inside them. */
#include "profile/steps.h"

#include <errno.h>
#include <stdio.h>

#include <iotimes.h>

#include "core/heap.h"
#include "core/ranges.h"
#include "core/warn.h"
#include "profile/totals.h"

enum { DEPTH_CAP = 64 };

struct frame {
    enum iot_kind kind;
    struct iot_row *row;
    const struct iot_name *model; /* the innermost sub-model at this depth, or NULL */
    uint64_t start;
    unsigned skipped; /* the thread's count when this frame was begun */
};

struct state {
    unsigned depth;
    const struct frame *step; /* the open step of the simulation itself, or NULL */
    uint64_t number;
    unsigned count;
    struct iot_step_value values[IOT_STEP_VALUES];
    struct frame frames[DEPTH_CAP];
};

struct iot_channel iot_steps_channel;

/* What was begun inside the innermost frame but not recorded, and whose ends are still to come. */
static IOT_THREAD_LOCAL unsigned skipped;

/* Outside all frames, level 0 keeps no such count: an end that matches none may be no mistake. */
static IOT_THREAD_LOCAL bool lost_count;

void iot_steps_too_wide(void)
{
    IOT_WARN_ONCE("steps.csv has columns for %d layers, sub-models and counts; further ones are "
                  "only totalled",
                  IOT_STEP_VALUES);
}

static struct state *state_of(struct iot_thread *thread)
{
    struct state *state = thread->extensions[IOT_EXTENSION_STEPS];
    return state ? state : iot_thread_extend(thread, IOT_EXTENSION_STEPS, sizeof *state);
}

static const struct iot_name *open_model(const struct state *state)
{
    return state->depth ? state->frames[state->depth - 1].model : NULL;
}

static struct iot_row *find_row(struct iot_thread *thread, const struct state *state,
                                enum iot_kind kind, const char *text)
{
    char path[IOT_NAME_LENGTH + 2];
    if (open_model(state)) {
        (void)snprintf(path, sizeof path, "%s/%s", open_model(state)->text, text);
        text = path;
    }
    return iot_thread_row(thread, iot_name_get(kind, text, iot_name_measure(text)));
}

/* Adds to the row's value in the open step, and returns that. */
static uint64_t add_value(struct state *state, struct iot_row *row, uint64_t value)
{
    if (!state->step)
        return value;
    if (row->step_slot >= state->count || state->values[row->step_slot].name != row->name) {
        if (state->count == IOT_STEP_VALUES) {
            iot_steps_too_wide();
            return value;
        }
        row->step_slot = state->count++;
        state->values[row->step_slot] = (struct iot_step_value){row->name, 0};
    }
    return state->values[row->step_slot].value += value;
}

static void remember_step(struct iot_thread *thread, uint64_t number, uint64_t ticks)
{
    if (!thread->history) {
        int saved = errno;
        struct iot_step_history *history = iot_alloc(sizeof *history);
        errno = saved;
        if (!history) {
            iot_warn_memory("single steps cannot be read");
            return;
        }
        atomic_init(&history->count, 0);
        iot_lock();
        thread->history = history;
        iot_unlock();
    }
    struct iot_step_history *history = thread->history;
    uint64_t count = IOT_GET(history->count);
    IOT_SET(history->steps[count % IOT_STEP_HISTORY].number, number);
    IOT_SET(history->steps[count % IOT_STEP_HISTORY].ticks, ticks);
    atomic_store_explicit(&history->count, count + 1, memory_order_release);
}

static void finish_step(struct iot_thread *thread, struct state *state, uint64_t ticks)
{
    remember_step(thread, state->number, ticks);
    size_t values = state->count * sizeof state->values[0];
    struct iot_step_record *record =
        iot_mode_forked()
            ? NULL
            : iot_queue_reserve(&iot_steps_channel, &thread->steps, sizeof *record + values);
    if (record) {
        *record = (struct iot_step_record){state->number, state->step->start, ticks, state->count};
        memcpy(record->values, state->values, values);
        iot_block_commit(thread->steps->tail, record->values + state->count, 1);
    }
    state->step = NULL;
}

/* Ends the frames from the innermost down to `depth`. */
static void unwind(struct iot_thread *thread, struct state *state, unsigned depth, uint64_t now)
{
    while (state->depth > depth) {
        const struct frame *frame = &state->frames[--state->depth];
        if (--frame->row->depth == 0) {
            iot_watch_stop(&frame->row->cells[0].time, now);
            if (frame->kind != IOT_KIND_STEP)
                add_value(state, frame->row, now - frame->start);
        }
        if (frame == state->step)
            finish_step(thread, state, now - frame->start);
        if (thread->mode & IOT_MODE_NVTX)
            iot_ranges_end(thread, IOT_RANGE_STEP, frame);
        skipped = frame->skipped;
    }
}

/* How many frames lie below and at the latest of a kind; 0 when there is none. Steps and layers are
 * looked for within the innermost sub-model only. */
static unsigned find_frame(const struct state *state, enum iot_kind kind)
{
    for (unsigned place = state->depth; place > 0; place--) {
        if (state->frames[place - 1].kind == kind)
            return place;
        if (state->frames[place - 1].kind == IOT_KIND_SUBMODEL)
            return 0;
    }
    return 0;
}

static void begin_range(struct iot_thread *thread, const struct frame *frame, uint64_t number)
{
    char digits[24];
    (void)snprintf(digits, sizeof digits, "%llu", (unsigned long long)number);
    bool step = frame->kind == IOT_KIND_STEP;
    iot_ranges_begin(thread, IOT_RANGE_STEP, frame,
                     step ? frame->row->name->text : iot_kinds[frame->kind].label,
                     step ? digits : frame->row->name->text);
}

/* Whether the level is 0 and the thread has nothing open. Its further calls then stay away. */
static bool rest(void)
{
    const struct state *state = iot_self ? iot_self->extensions[IOT_EXTENSION_STEPS] : NULL;
    if (iot_mode_is_on() || (state && state->depth))
        return false;
    lost_count = true;
    iot_mode_rest(IOTIMES_STEPS_);
    return true;
}

IOT_OUTLINE int push(enum iot_kind kind, const char *text, uint64_t number, const char *call)
{
    struct iot_thread *thread = iot_thread_enter();
    struct state *state = thread ? state_of(thread) : NULL;
    if (state && !text) {
        iot_name_missing(call);
        return -1;
    }
    if (!state || state->depth == DEPTH_CAP) {
        if (state)
            IOT_WARN_ONCE("steps, layers and sub-models nest %d deep at most", DEPTH_CAP);
        skipped += !rest();
        return 0;
    }
    uint64_t now = iot_thread_now(thread);
    unsigned open_step = kind == IOT_KIND_STEP ? find_frame(state, kind) : 0;
    if (open_step) {
        IOT_WARN_ONCE("iotimes_step_begin: the previous step was not ended, and ends here");
        unwind(thread, state, open_step - 1, now);
    }

    struct iot_row *row = find_row(thread, state, kind, text);
    const struct iot_name *model = kind == IOT_KIND_SUBMODEL ? row->name : open_model(state);
    struct frame *frame = &state->frames[state->depth++];
    *frame = (struct frame){kind, row, model, now, skipped};
    skipped = 0;
    IOT_ADD(row->cells[0].calls, 1);
    if (row->depth++ == 0)
        iot_watch_start(&row->cells[0].time, now);
    if (kind == IOT_KIND_STEP && !model) {
        iot_totals_reach_stage(IOT_DURING, now);
        state->step = frame;
        state->number = number;
        state->count = 0;
    }
    if (thread->mode & IOT_MODE_NVTX)
        begin_range(thread, frame, number);
    return 0;
}

IOT_OUTLINE int pop(enum iot_kind kind, const char *call)
{
    struct state *state = iot_self ? iot_self->extensions[IOT_EXTENSION_STEPS] : NULL;
    unsigned place = state ? find_frame(state, kind) : 0;
    if (place) {
        struct iot_thread *thread = iot_thread_resume();
        unwind(thread, state, place - 1, iot_thread_now(thread));
    } else if (!rest() && !lost_count && iot_thread_enter()) {
        IOT_WARN_ONCE("%s is ignored: no %s is open on this thread", call, iot_kinds[kind].label);
        return -1;
    }
    return 0;
}

IOT_INLINE int begin(enum iot_kind kind, const char *text, uint64_t number, const char *call)
{
    if (iot_mode_is_on())
        return push(kind, text, number, call);
    skipped += !rest();
    return 0;
}

IOT_INLINE int end(enum iot_kind kind, const char *call)
{
    if (!skipped)
        return pop(kind, call);
    skipped--;
    return 0;
}

int iotimes_step_begin(uint64_t step)
{
    return begin(IOT_KIND_STEP, "step", step, __func__);
}

int iotimes_step_end(void)
{
    return end(IOT_KIND_STEP, __func__);
}

int iotimes_layer_begin(const char *name)
{
    return begin(IOT_KIND_LAYER, name, 0, __func__);
}

int iotimes_layer_end(void)
{
    return end(IOT_KIND_LAYER, __func__);
}

int iotimes_submodel_begin(const char *name)
{
    return begin(IOT_KIND_SUBMODEL, name, 0, __func__);
}

int iotimes_submodel_end(void)
{
    return end(IOT_KIND_SUBMODEL, __func__);
}

int iotimes_step_count(const char *name, uint64_t count)
{
    struct iot_thread *thread = iot_thread_enter();
    struct state *state = thread ? state_of(thread) : NULL;
    if (!state)
        return 0;
    if (!name) {
        iot_name_missing(__func__);
        return -1;
    }
    struct iot_row *row = find_row(thread, state, IOT_KIND_COUNT, name);
    IOT_ADD(row->cells[0].calls, 1);
    IOT_ADD(row->cells[0].amount, count);
    IOT_SET(row->latest, add_value(state, row, count));
    return 0;
}

static int reach_stage(enum iot_stage stage)
{
    struct iot_thread *thread = iot_thread_enter();
    if (thread)
        iot_totals_reach_stage(stage, iot_thread_now(thread));
    return 0;
}

int iotimes_simulation_begin(void)
{
    return reach_stage(IOT_DURING);
}

int iotimes_simulation_end(void)
{
    return reach_stage(IOT_AFTER);
}
