/* A thread's stack of NVTX ranges. */
#include "core/ranges.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

#include "core/nvtx.h"
#include "core/warn.h"

enum { TEXT_SIZE = 256, DEPTH_CAP = 8192 };

struct range {
    enum iot_range_sort sort;
    const void *key;
    uint32_t colour;
    bool has_bytes;
    uint64_t bytes;
    char text[TEXT_SIZE];
};

struct stack {
    size_t depth;
    size_t capacity;
    size_t too_deep;
    struct range ranges[];
};

static const uint32_t sort_colours[] = {
    [IOT_RANGE_ITERATION] = 0xff4d4d4d, [IOT_RANGE_SUBJECT] = 0xff8c6d46,
    [IOT_RANGE_STEP] = 0xff6a5acd,      [IOT_RANGE_REGION] = 0xff5f9ea0,
    [IOT_RANGE_PLAIN] = 0xffb0c4de,     [IOT_RANGE_FILE] = 0xff708090,
};

/* Okabe and Ito's colours, which stay apart for colour-blind readers. */
static const uint32_t phase_colours[IOT_PHASES] = {
    [IOT_OPEN] = 0xff56b4e9,  [IOT_SETUP] = 0xfff0e442, [IOT_PREPARE] = 0xffe69f00,
    [IOT_FLUSH] = 0xff0072b2, [IOT_OTHER] = 0xff999999, [IOT_CLOSE] = 0xffcc79a7,
    [IOT_READ] = 0xff009e73,
};

bool iot_ranges_start(void)
{
    return iot_nvtx_start();
}

static struct stack *stack_of(const struct iot_thread *thread)
{
    return iot_mode_forked() ? NULL : thread->extensions[IOT_EXTENSION_RANGES];
}

static void push(struct iot_thread *thread, const struct range *range)
{
    struct stack *stack = stack_of(thread);
    if (!stack || stack->depth == stack->capacity) {
        size_t capacity = stack ? 2 * stack->capacity : 16;
        if (capacity > DEPTH_CAP) {
            IOT_WARN_ONCE("NVTX ranges nest %d deep at most; deeper ones are left out", DEPTH_CAP);
            stack->too_deep += range->sort >= IOT_RANGE_STEP;
            return;
        }
        stack = iot_thread_extend(thread, IOT_EXTENSION_RANGES,
                                  sizeof *stack + capacity * sizeof *range);
        if (!stack)
            return;
        stack->capacity = capacity;
    }
    stack->ranges[stack->depth++] = *range;
    int saved = errno;
    iot_nvtx_push(range->text, range->colour, range->has_bytes ? &range->bytes : NULL);
    errno = saved;
}

static void pop_to(struct stack *stack, size_t depth)
{
    int saved = errno;
    for (; stack->depth > depth; stack->depth--)
        iot_nvtx_pop();
    errno = saved;
}

/* How many ranges lie below and at the latest such one; 0 when there is none. */
static size_t find(const struct stack *stack, enum iot_range_sort sort, const void *key)
{
    size_t place = stack ? stack->depth : 0;
    while (place && (stack->ranges[place - 1].sort != sort || stack->ranges[place - 1].key != key))
        place--;
    return place;
}

static struct range describe(enum iot_range_sort sort, const char *prefix, const char *text)
{
    struct range range = {.sort = sort, .colour = sort_colours[sort]};
    (void)snprintf(range.text, sizeof range.text, "%s%s%s", prefix, *prefix ? " " : "", text);
    return range;
}

bool iot_ranges_end(struct iot_thread *thread, enum iot_range_sort sort, const void *key)
{
    struct stack *stack = stack_of(thread);
    if (stack && stack->too_deep && sort >= IOT_RANGE_STEP) {
        stack->too_deep--;
        return true;
    }
    size_t place = find(stack, sort, key);
    if (!place)
        return false;
    size_t depth = stack->depth;
    pop_to(stack, place - 1);
    /* A field has no end call. When a region around it ends during `other`, that is its end. */
    bool idle = IOT_GET(thread->output.phase) == IOT_OTHER && sort >= IOT_RANGE_STEP;
    for (; place < depth; place++) {
        struct range above = stack->ranges[place];
        if (idle && above.sort == IOT_RANGE_SUBJECT)
            continue;
        push(thread, &above);
    }
    return true;
}

void iot_ranges_begin(struct iot_thread *thread, enum iot_range_sort sort, const void *key,
                      const char *prefix, const char *text)
{
    struct range range = describe(sort, prefix, text);
    range.key = key;

    /* What begins during `open` or `other` usually surrounds the next writes. Splitting the phase
     * here saves splitting it there. */
    struct stack *stack = stack_of(thread);
    enum iot_phase phase = IOT_GET(thread->output.phase);
    bool under_phase = (phase == IOT_OPEN || phase == IOT_OTHER) && stack && stack->depth &&
                       stack->ranges[stack->depth - 1].sort == IOT_RANGE_PHASE;
    if (!under_phase) {
        push(thread, &range);
        return;
    }
    struct range top = stack->ranges[stack->depth - 1];
    pop_to(stack, stack->depth - 1);
    push(thread, &range);
    push(thread, &top);
}

void iot_ranges_end_output(struct iot_thread *thread)
{
    iot_ranges_end(thread, IOT_RANGE_READ, NULL);
    iot_ranges_end(thread, IOT_RANGE_PHASE, NULL);
    iot_ranges_end(thread, IOT_RANGE_SUBJECT, NULL);
    iot_ranges_end(thread, IOT_RANGE_FILE, NULL);
    iot_ranges_end(thread, IOT_RANGE_ITERATION, NULL);
}

static void push_with_bytes(struct iot_thread *thread, struct range range, uint64_t bytes)
{
    range.has_bytes = bytes > 0;
    range.bytes = bytes;
    push(thread, &range);
}

void iot_ranges_phase(struct iot_thread *thread, const char *subject, uint64_t bytes)
{
    const struct iot_output *output = &thread->output;
    enum iot_phase phase = IOT_GET(output->phase);
    const struct iot_row *row = IOT_GET(output->subject);
    if (phase == IOT_OPEN || phase == IOT_BETWEEN)
        iot_ranges_end_output(thread);
    iot_ranges_end(thread, IOT_RANGE_PHASE, NULL);
    if (subject || phase == IOT_CLOSE)
        iot_ranges_end(thread, IOT_RANGE_SUBJECT, NULL);
    if (phase == IOT_BETWEEN)
        return;

    if (IOT_GET(output->has_iteration) && !find(stack_of(thread), IOT_RANGE_ITERATION, NULL)) {
        char number[24];
        (void)snprintf(number, sizeof number, "%" PRIu64, IOT_GET(output->iteration));
        push_with_bytes(thread, describe(IOT_RANGE_ITERATION, "iteration", number), 0);
    }
    if ((phase < IOT_OTHER || phase == IOT_READ) && row != output->iteration_row &&
        !find(stack_of(thread), IOT_RANGE_SUBJECT, NULL))
        push_with_bytes(thread,
                        describe(IOT_RANGE_SUBJECT, iot_kinds[row->name->kind].label,
                                 subject ? subject : row->name->text),
                        subject ? bytes : 0);
    struct range range = describe(IOT_RANGE_PHASE, "", iot_kinds[IOT_KIND_ITERATION].phases[phase]);
    range.colour = phase_colours[phase];
    push_with_bytes(thread, range, subject ? 0 : bytes);
}

void iot_ranges_read(struct iot_thread *thread, const char *name, uint64_t bytes)
{
    struct range range = describe(IOT_RANGE_READ, "read", name);
    range.colour = phase_colours[IOT_READ];
    push_with_bytes(thread, range, bytes);
}

void iot_ranges_end_all(struct iot_thread *thread)
{
    if (stack_of(thread))
        pop_to(stack_of(thread), 0);
}
