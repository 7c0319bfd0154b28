/* Regions: each thread's stack of open ones, and its call tree. */
#include <errno.h>

#include <iotimes.h>

#include "core/ranges.h"
#include "core/warn.h"
#include "gpu/gpu.h"
#include "trace/record.h"

enum { DEPTH_CAP = 4096, NODE_CAP = 65536, RECENT = 128 };

struct frame {
    const char *text;        /* its row's name, or one of the thread's copies */
    struct iot_row *row;     /* NULL when it was entered while regions were off */
    struct iot_node *parent; /* where regions nested in it hang; NULL when the tree is full */
    struct iot_cell *cell;   /* takes calls and self time: its node's, else its row's */
    iot_watch *path_time;    /* its node's; without one, a watch that nobody reads */
    uint32_t length;
    bool copied;
    bool traced;
    bool ordinary; /* timed, neither of these two, and with nothing too deep above it */
};

struct stack {
    struct frame *top;
    struct frame *limit;
    unsigned too_deep;  /* open regions above the limit */
    unsigned skipped;   /* open regions below the first frame, entered while regions were off */
    size_t copies_size; /* of the frames' copied texts, which stand in order, each with a NUL */
    size_t copies_capacity;
    /* Rows by the address that their name last came from. Comparing is quicker than hashing. */
    struct recent {
        const char *address;
        struct iot_row *row;
    } recent[RECENT];
    struct frame frames[]; /* the first stands for the thread itself */
};

/* Regions may have been entered uncounted, so an end that matches none need not be a mistake. */
static IOT_THREAD_LOCAL bool lost_count;

static void rest(void)
{
    lost_count = true;
    iot_mode_rest(IOTIMES_REGIONS_);
}

IOT_INLINE struct stack *stack_of(const struct iot_thread *thread)
{
    return thread->extensions[IOT_EXTENSION_REGIONS];
}

/* The calling thread's stack, if it has a frame. */
static struct stack *stack_in_use(void)
{
    struct stack *stack = iot_self ? stack_of(iot_self) : NULL;
    return stack && stack->top > stack->frames ? stack : NULL;
}

static IOT_COLD struct iot_node *find_node(struct iot_thread *thread, struct iot_node *parent,
                                           struct iot_row *row)
{
    if (!parent)
        return NULL;
    for (struct iot_node *node = parent->children; node; node = node->sibling)
        if (node->row == row)
            return row->node = node;
    if (thread->nodes == NODE_CAP) {
        IOT_WARN_ONCE("a thread's tree of regions keeps %d call paths; further ones show only in "
                      "the flat table",
                      NODE_CAP);
        return NULL;
    }
    int saved = errno;
    struct iot_node *node = iot_arena_take(&thread->arena, sizeof *node);
    errno = saved;
    if (!node) {
        iot_warn_memory("the tree of regions is incomplete");
        return NULL;
    }
    *node = (struct iot_node){
        .parent = parent, .row = row, .sibling = parent->children, .next = row->nodes};
    iot_lock();
    parent->children = row->nodes = node;
    thread->nodes++;
    iot_unlock();
    return row->node = node;
}

/* Hangs a frame under the one before it. */
IOT_INLINE void link_frame(struct iot_thread *thread, struct frame *frame, struct iot_row *row)
{
    struct iot_node *parent = frame[-1].parent;
    struct iot_node *node = row ? row->node : NULL;
    if (IOT_UNLIKELY(row && (!node || node->parent != parent)))
        node = find_node(thread, parent, row);
    frame->row = row;
    frame->parent = row ? node : parent;
    frame->cell = node ? &node->cell : row ? row->cells : frame[-1].cell;
    frame->path_time = node ? &node->cell.time : &thread->root.cell.time;
}

/* Self time runs for the innermost region only. */
IOT_INLINE void start_watches(const struct frame *frame, uint64_t now)
{
    struct iot_cell *cell = frame->cell;
    struct iot_row *row = frame->row;
    iot_watch_start(frame->path_time, now);
    iot_watch_stop(&frame[-1].cell->extra, now);
    iot_watch_start(&cell->extra, now);
    iot_raise(&cell->calls, 1);
    if (IOT_LIKELY(row->depth++ == 0))
        iot_watch_start(&row->cells[0].time, now);
}

IOT_INLINE void stop_watches(const struct frame *frame, struct iot_row *row, uint64_t now)
{
    iot_watch_stop(frame->path_time, now);
    if (IOT_LIKELY(row && --row->depth == 0))
        iot_watch_stop(&row->cells[0].time, now);
}

/* Makes the stack, or room for more frames in it, if there can be any. */
static IOT_COLD void deepen(struct iot_thread *thread)
{
    struct stack *stack = stack_of(thread);
    size_t depth = stack ? (size_t)(stack->top - stack->frames) : 0;
    if (depth == DEPTH_CAP) {
        IOT_WARN_ONCE("regions nest %d deep at most; deeper ones are not timed", DEPTH_CAP);
        return;
    }
    size_t capacity = depth ? 2 * depth : 16;
    stack = iot_thread_extend(thread, IOT_EXTENSION_REGIONS,
                              sizeof *stack + (capacity + 1) * sizeof stack->frames[0]);
    if (stack) {
        stack->top = stack->frames + depth;
        stack->limit = stack->frames + capacity;
        stack->frames[0].parent = &thread->root;
        stack->frames[0].cell = &thread->root.cell;
    }
}

/* Follows a move of the copied texts. */
static void point_to_copies(struct stack *stack, const char *copies)
{
    for (struct frame *frame = stack->frames + 1; frame <= stack->top; frame++) {
        if (frame->copied) {
            frame->text = copies;
            copies += frame->length + 1;
        }
    }
}

/* For a top frame whose name has no row of its own. Without memory it stays "(other)". */
static void copy_text(struct iot_thread *thread, struct stack *stack, const char *text,
                      size_t length)
{
    char *copies = thread->extensions[IOT_EXTENSION_REGION_NAMES];
    size_t size = stack->copies_size + length + 1;
    if (size > stack->copies_capacity) {
        if (!(copies = iot_thread_extend(thread, IOT_EXTENSION_REGION_NAMES, 2 * size)))
            return;
        stack->copies_capacity = 2 * size;
        point_to_copies(stack, copies);
    }
    stack->top->text = memcpy(copies + stack->copies_size, text, length);
    stack->top->length = (uint32_t)length;
    stack->top->copied = true;
    copies[size - 1] = '\0';
    stack->copies_size = size;
}

static void remove_text(const struct iot_thread *thread, struct stack *stack, struct frame *frame)
{
    char *copies = thread->extensions[IOT_EXTENSION_REGION_NAMES];
    size_t start = (size_t)(frame->text - copies);
    size_t size = frame->length + 1;
    frame->copied = false;
    stack->copies_size -= size;
    if (start < stack->copies_size) {
        memmove(copies + start, copies + start + size, stack->copies_size - start);
        point_to_copies(stack, copies);
    }
}

static uint64_t region_now(struct iot_thread *thread)
{
    if (thread->mode & IOT_MODE_GPU_SYNC)
        iot_gpu_wait();
    return iot_thread_now(thread);
}

static void record(struct iot_thread *thread, uint64_t now, enum iot_line line,
                   const struct frame *frame)
{
    iot_record(thread, now, (struct iot_event){line, .text = frame->text, .length = frame->length});
}

IOT_OUTLINE struct iot_row *look_up(struct iot_thread *thread, const char *text)
{
    return iot_thread_row(thread, iot_name_get(IOT_KIND_REGION, text, iot_name_measure(text)));
}

/* A region that is not timed still needs a frame among timed ones, to take its own end. */
static void push(struct iot_thread *thread, struct stack *stack, const char *text, bool timed)
{
    struct iot_row *row = timed ? look_up(thread, text) : NULL;
    const struct iot_name *name = row ? row->name : iot_name_of_kind(IOT_KIND_REGION);
    struct frame *frame = ++stack->top;
    *frame = (struct frame){name->text, .length = name->length,
                            .traced = timed && (thread->mode & IOT_MODE_LEVEL) == 2};
    if (iot_name_is_catch_all(name))
        copy_text(thread, stack, text, iot_name_measure(text));
    else
        frame->ordinary = !frame->traced;
    link_frame(thread, frame, row);
    if (!timed) {
        iot_watch_start(frame->path_time, 0);
        return;
    }

    uint64_t now = region_now(thread);
    start_watches(frame, now);
    if (frame->traced)
        record(thread, now, IOT_LINE_REGION_ENTER, frame);
    if (thread->mode & IOT_MODE_NVTX)
        iot_ranges_begin(thread, IOT_RANGE_REGION, row, "", frame->text);
}

IOT_OUTLINE int begin(const char *name)
{
    struct iot_thread *thread = iot_thread_enter();
    if (!thread && !stack_in_use()) {
        rest();
        return 0;
    }
    if (!name) {
        if (thread)
            iot_name_missing("iotimes_region_begin");
        return thread ? -1 : 0;
    }
    bool timed = thread && !(thread->mode & IOT_MODE_NO_REGIONS);
    struct stack *stack = stack_of(iot_self);
    if (!stack || (stack->top == stack->limit && !stack->too_deep))
        deepen(iot_self);
    if (!(stack = stack_of(iot_self))) {
        lost_count = true;
    } else if (stack->top == stack->limit) {
        stack->too_deep++;
        stack->top->ordinary = false;
    } else if (timed || stack->top > stack->frames) {
        push(iot_self, stack, name, timed);
    } else {
        stack->skipped++;
    }
    return 0;
}

int iotimes_region_begin(const char *name)
{
    struct iot_thread *thread = iot_self;
    struct stack *stack = IOT_LIKELY(iot_thread_is_plain(thread)) ? stack_of(thread) : NULL;
    if (IOT_UNLIKELY(!stack || !name || stack->top == stack->limit ||
                     (thread->mode & (IOT_MODE_LEVEL | IOT_MODE_NO_REGIONS)) != 1))
        return begin(name);

    struct recent *recent =
        &stack->recent[(uint32_t)(uintptr_t)name * 0x9e3779b1U / (UINT32_MAX / RECENT + 1)];
    if (IOT_UNLIKELY(recent->address != name || strcmp(recent->row->name->text, name) != 0)) {
        struct iot_row *row = look_up(thread, name);
        if (IOT_UNLIKELY(iot_name_is_catch_all(row->name)))
            return begin(name);
        *recent = (struct recent){name, row};
    }
    struct iot_row *row = recent->row;
    struct frame *frame = ++stack->top;
    frame->text = row->name->text;
    frame->length = row->name->length;
    frame->copied = frame->traced = false;
    frame->ordinary = true;
    link_frame(thread, frame, row);
    start_watches(frame, iot_thread_advance(thread, iot_counter_read()));
    return 0;
}

/* The regions entered after one that ends out of order move up under its parent. */
static void close_gap(struct iot_thread *thread, const struct frame *top, struct frame *frame,
                      uint64_t now)
{
    for (const struct frame *above = frame + 1; above <= top; above++)
        iot_watch_stop(above->path_time, now);
    for (; frame < top; frame++) {
        *frame = frame[1];
        link_frame(thread, frame, frame->row);
        iot_watch_start(frame->path_time, now);
    }
}

static void pop(struct iot_thread *thread, struct stack *stack, struct frame *frame)
{
    struct iot_row *row = frame->row;
    uint64_t now = row ? region_now(thread) : thread->last;
    iot_watch_stop(&stack->top->cell->extra, now);
    stop_watches(frame, row, now);
    if (frame->traced)
        record(thread, now, IOT_LINE_REGION_LEAVE, frame);
    if (row && thread->mode & IOT_MODE_NVTX)
        iot_ranges_end(thread, IOT_RANGE_REGION, row);
    if (frame->copied)
        remove_text(thread, stack, frame);
    close_gap(thread, stack->top, frame, now);
    stack->top--;
    iot_watch_start(&stack->top->cell->extra, now);
}

static struct frame *find_frame(struct stack *stack, const char *name)
{
    size_t length = iot_name_measure(name);
    for (struct frame *frame = stack->top; frame > stack->frames; frame--)
        if (frame->length == length && memcmp(frame->text, name, length) == 0)
            return frame;
    return NULL;
}

static int end_unmatched(const char *name)
{
    struct iot_thread *thread = iot_thread_enter();
    struct stack *stack = iot_self ? stack_of(iot_self) : NULL;
    if (stack && stack->skipped) {
        stack->skipped--;
        return 0;
    }
    if (!thread && !stack_in_use())
        rest();
    if (!thread || lost_count)
        return 0;
    IOT_WARN_ONCE("iotimes_region_end(%.200s) is ignored: no such region is open on this thread",
                  name ? name : "NULL");
    return -1;
}

IOT_OUTLINE int end(const char *name)
{
    struct stack *stack = stack_in_use();
    if (stack && stack->too_deep) {
        stack->too_deep--;
        return 0;
    }
    struct frame *frame = !stack ? NULL : name ? find_frame(stack, name) : stack->top;
    if (!frame)
        return end_unmatched(name);
    pop(iot_thread_resume(), stack, frame);
    iot_thread_hand_over(iot_self, IOT_AFTER_REGION);
    return 0;
}

int iotimes_region_end(const char *name)
{
    struct iot_thread *thread = iot_self;
    struct stack *stack = IOT_LIKELY(iot_thread_is_plain(thread)) ? stack_of(thread) : NULL;
    if (IOT_UNLIKELY(!stack || !stack->top->ordinary ||
                     (name && strcmp(stack->top->text, name) != 0)))
        return end(name);

    uint64_t now = iot_thread_advance(thread, iot_counter_read());
    const struct frame *frame = stack->top--;
    iot_watch_stop(&frame->cell->extra, now);
    stop_watches(frame, frame->row, now);
    iot_watch_start(&frame[-1].cell->extra, now);
    return 0;
}

int iotimes_region_enable(int enable)
{
    iot_mode_start();
    iot_mode_change(IOT_MODE_NO_REGIONS, enable ? 0 : IOT_MODE_NO_REGIONS);
    return 0;
}
