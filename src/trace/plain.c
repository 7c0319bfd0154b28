/* Plain files, and the calls on them that go straight to the kernel. */
#include <errno.h>
#include <signal.h>

#include "core/gate.h"
#include "core/heap.h"
#include "core/settings.h"
#include "core/spawn.h"
#include "trace/claims.h"
#include "trace/items.h"
#include "trace/repeat.h"
#include "trace/waking.h"

enum { CONSOLE_MS = 100 };

static IOT_THREAD_LOCAL int hushed;
static atomic_uint apis; /* 0 until they are known */

bool iotimes_io_watches(enum iot_api api)
{
    if (IOT_UNLIKELY(!IOT_GET(apis))) {
        int saved = errno;
        IOT_SET(apis, iot_settings_apis() | 1U << IOT_API_MPI);
        errno = saved;
    }
    return IOT_GET(apis) >> api & 1;
}

void iotimes_io_watch_plain(bool (*has_own_run)(void), bool may_prepare)
{
    iot_waking_is_eager = !may_prepare;
    if (!iot_clock_started())
        iot_mode_peek();
    iot_hooks.has_own_run = has_own_run;
    (void)iotimes_io_watches(IOT_API_POSIX);
}

void iotimes_io_hush(int change)
{
    hushed += change;
}

void iotimes_io_closing(bool begins)
{
    if (!iot_spawn_is_helper())
        (begins ? iot_gate_begin_closing : iot_gate_end_closing)();
}

/* A signal handler that writes a checkpoint is no part of the call that it has interrupted. */
static const struct iot_call *innermost_call(void)
{
    const struct iot_thread *thread = IOT_GET(iot_busy) ? NULL : iot_self;
    return thread && thread->calls.depth && !thread->calls.leaf && !iot_signals_in_handler(false)
               ? &thread->calls.open[thread->calls.depth - 1]
               : NULL;
}

static bool have_same_name(const char *path, const struct iot_item *item)
{
    return strcmp(basename(path), basename(item->facts.file->facts.path)) == 0;
}

struct iot_item *iotimes_io_plain(enum iot_api api, const char *path, enum iot_access access,
                                  enum iot_role role, size_t size)
{
    const struct iot_call *around = role == IOT_CONSOLE ? NULL : innermost_call();
    /* Behind a sanitizer's own wrappers, a helper's calls look like the program's. */
    bool is_scratch = role != IOT_CONSOLE && (hushed || iot_spawn_is_helper());
    if (!path || is_scratch || (around && around->api == IOT_API_MPI) ||
        (around && around->api == IOT_API_MPI_IO && !have_same_name(path, around->item)))
        return NULL;
    iot_busy_begin();
    struct iot_fileset *owner = role == IOT_CODE ? NULL
                                : around         ? around->item->facts.file->set
                                                 : iot_claims_find(path, NULL);
    struct iot_item *file =
        iot_item_plain(api, path, access, owner ? IOT_BENEATH : role, owner, size);
    iot_busy_end();
    return file;
}

bool iotimes_io_found(struct iot_item *file, uint64_t size)
{
    file->size = size;
    if (file->access == IOT_TO_READ && file->role != IOT_CODE &&
        iot_latch_take(&file->set->latch)) {
        file->set->sums.largest = iot_max(file->set->sums.largest, size);
        iot_latch_drop(&file->set->latch);
    }
    if (file->role != IOT_BENEATH)
        iot_fileset_note_file(file->set, file->hash);
    return file->role != IOT_CODE && !(IOT_GET(file->set->asked) & IOT_ASKED_LOCATION) &&
           !(atomic_fetch_or(&file->set->asked, IOT_ASKED_LOCATION) & IOT_ASKED_LOCATION);
}

void iotimes_io_locate(struct iot_item *file, const char *real_path)
{
    char *copy = iot_strdup(real_path);
    if (!iot_latch_take(&file->set->latch)) {
        iot_free(copy);
        return;
    }
    file->set->location = copy;
    iot_latch_drop(&file->set->latch);
}

bool iotimes_io_is_first(struct iot_item *file, enum iot_api api)
{
    return file && (file->role == IOT_DATA || file->role == IOT_BENEATH) &&
           !(atomic_fetch_or(&file->set->asked, 1U << api) >> api & 1);
}

void iotimes_io_describe(struct iot_item *file, const char *key, const char *value)
{
    if (!file || !iot_latch_take(&file->set->latch))
        return;
    iot_pattern_describe(&file->set->sums, key, value);
    iot_latch_drop(&file->set->latch);
}

void iotimes_io_open_together(void)
{
    const struct iot_call *around = innermost_call();
    if (around && around->api != IOT_API_MPI && iot_self->calls.held)
        IOT_SET(iot_self->calls.held->facts.file->shared, true);
}

/* PnetCDF lets each rank give a collective call a variable of its own. */
void iotimes_io_collective(struct iot_item *file, uint64_t bytes, bool aggregated)
{
    const struct iot_call *around = innermost_call();
    if (around && around->api == IOT_API_HDF5) {
        iot_self->calls.collective_at = iot_self->calls.open[0].start;
        iot_self->calls.context.burst.open = NULL;
    }
    if (!file || !iot_mode_is_on() || !iot_latch_take(&file->set->latch))
        return;
    iot_fileset_add(file->set, IOT_TRAFFIC_COLLECTIVE, 0, bytes);
    file->set->sums.aggregators |= aggregated;
    iot_latch_drop(&file->set->latch);
}

void iotimes_io_mapped(struct iot_item *file, uint64_t bytes)
{
    if (file->role == IOT_CODE || !iot_mode_is_on())
        return;
    iot_fileset_count(file->set, IOT_TRAFFIC_MAPPED, 0, bytes);
    iot_waking_note(IOT_OP_WRITE, bytes >= IOT_LITTLE_BYTES);
}

uint64_t iotimes_io_stored(void)
{
    return iot_self ? iot_self->calls.stored : 0;
}

uint64_t iotimes_io_now(void)
{
    const struct iot_thread *thread = iot_self;
    return iot_thread_is_plain(thread) ? iot_counter_read() : thread ? iot_clock_peek() : 0;
}

uint64_t iotimes_io_within(enum iot_api api)
{
    const struct iot_call *call = innermost_call();
    return call && call->api == api ? call->start : 0;
}

void iotimes_io_buffer(struct iot_item *file)
{
    if (file)
        IOT_SET(file->buffered, iotimes_io_now());
}

/* A call is open beneath this one. Either a signal handler has interrupted it, and is then further
 * down the stack or on one of its own; or a jump has left it behind, and it ends here. */
IOT_COLD static bool is_interrupting(struct iot_thread *thread, const struct iot_leaf *leaf)
{
    int saved = errno;
    stack_t stack = {0};
    bool interrupts = (uintptr_t)leaf < (uintptr_t)thread->calls.leaf ||
                      (sigaltstack(NULL, &stack) == 0 && stack.ss_flags & SS_ONSTACK);
    errno = saved;
    if (!interrupts) {
        thread->calls.leaf = NULL;
        iot_io_leave(thread->calls.leaf_depth, IOT_VOID);
    }
    return interrupts;
}

IOT_INLINE struct iot_thread *find_recorder(const struct iot_leaf *leaf, enum iot_op op,
                                            const struct iot_item *file, uint64_t bytes)
{
    if (IOT_UNLIKELY(iot_self && iot_self->calls.leaf) && is_interrupting(iot_self, leaf))
        return NULL;
    if (file->role == IOT_CODE || (file->role == IOT_CONSOLE && !IOT_GET(file->set->counts)))
        return NULL;
    return IOT_LIKELY(IOT_GET(iot_waking_is_over)) ? iot_thread_enter()
                                                   : iot_waking_judge(op, file, bytes);
}

/* What a sleeping process looks for is part of its start. */
IOT_COLD static void begin_counting(struct iot_leaf *leaf, enum iot_api api, enum iot_op op,
                                    const struct iot_item *file)
{
    bool reads = op == IOT_OP_READ || file->role == IOT_CODE ||
                 (op != IOT_OP_WRITE && file->access == IOT_TO_READ);
    struct iot_fileset *set =
        reads && file->role == IOT_NAME ? iot_fileset_of_modules() : file->set;
    if (!set || file->role == IOT_BENEATH || !iot_mode_is_on())
        return;
    leaf->set = set;
    leaf->role = (uint8_t)file->role;
    leaf->reads = reads;
    leaf->api = (uint8_t)api;
    leaf->start = iot_clock_monotonic();
}

IOT_COLD static void end_counting(const struct iot_leaf *leaf, int64_t result)
{
    uint64_t time = iot_clock_monotonic() - leaf->start;
    uint64_t bytes = result > 0 && (leaf->op == IOT_OP_READ || !leaf->reads) ? (uint64_t)result : 0;
    struct iot_fileset *set = leaf->set;
    if (result == IOT_VOID)
        return;
    if (result == IOT_ABSENT && !(set = iot_fileset_of_modules()))
        return;
    struct iot_counted *counted =
        &set->counted[leaf->reads ? IOT_TRAFFIC_IN : IOT_TRAFFIC_OUT][leaf->op];
    IOT_SET(counted->api, leaf->api);
    counted->calls++;
    time += atomic_fetch_add(&counted->time, time);
    uint64_t all = atomic_fetch_add(&counted->bytes, bytes) + bytes;
    if (leaf->role == IOT_CONSOLE &&
        (all >= IOT_LITTLE_BYTES || time >= CONSOLE_MS * IOT_NS_PER_MS))
        IOT_SET(set->counts, true);
    if (leaf->role != IOT_CODE && IOT_GET(set->counts))
        iot_waking_note(leaf->op, bytes);
}

/* False if the call is left to be a layer and no more. */
IOT_COLD static bool enter_claimed(struct iot_leaf *leaf, struct iot_thread *thread,
                                   enum iot_api api, const struct iot_item *file)
{
    struct iot_item *queue = NULL;
    bool writes = leaf->op == IOT_OP_WRITE;
    if (!iot_claims_find(file->facts.path, writes ? &queue : NULL))
        return true;
    leaf->claimed = !writes || iotimes_io_enter_deferred(IOT_OP_SYNC, queue);
    if (!leaf->claimed)
        iotimes_io_release(queue);
    leaf->api = (uint8_t)api;
    leaf->start = leaf->start ? leaf->start : iot_thread_now(thread);
    return writes;
}

IOT_COLD static void leave_claimed(const struct iot_leaf *leaf, struct iot_thread *thread,
                                   int64_t result)
{
    iot_busy_begin();
    if (leaf->depth) {
        struct iot_item *queue = thread->calls.open[0].shares->holder;
        iot_io_leave(1, IOT_UNFINISHED);
        iotimes_io_release(queue);
    } else if (result != IOT_VOID) {
        struct iot_cell *cell =
            iot_row_layer(thread->output.iteration_row, iot_api_cell(leaf->api, leaf->op));
        iot_raise(&cell->calls, 1);
        iot_watch_add(&cell->time, iot_excess(iot_thread_now(thread), leaf->start));
        iot_raise(&cell->amount, result > 0 ? (uint64_t)result : 0);
    }
    iot_busy_end();
}

IOT_OUTLINE void enter_fully(struct iot_leaf *leaf, enum iot_api api, enum iot_op op,
                             struct iot_item *file, uint64_t bytes)
{
    if (!file || !(IOT_GET(apis) >> api & 1))
        return;
    if (!iot_busy_begin()) {
        struct iot_thread *thread = find_recorder(leaf, op, file, bytes);
        if (thread && (file->role != IOT_BENEATH || thread->calls.depth ||
                       iot_call_is_nested(thread) || enter_claimed(leaf, thread, api, file))) {
            uint64_t now =
                leaf->start ? iot_thread_advance(thread, leaf->start) : iot_thread_now(thread);
            leaf->depth = iot_io_enter(thread, now, api, op, file, bytes);
        }
        if (leaf->depth) {
            thread->calls.leaf = leaf;
            thread->calls.leaf_depth = leaf->depth;
        }
    }
    iot_busy_end();
    if (!leaf->depth)
        begin_counting(leaf, api, op, file);
}

/* A call inside another watched one is only a frame on the stack. */
IOT_INLINE bool is_inner(const struct iot_thread *thread, enum iot_api api,
                         const struct iot_item *file)
{
    return iot_thread_is_plain(thread) && thread->calls.depth && !thread->calls.leaf &&
           IOT_GET(thread->output.opener) == IOT_BY_CALL && file && file->role == IOT_BENEATH &&
           IOT_GET(apis) >> api & 1;
}

void iotimes_io_enter_leaf(struct iot_leaf *leaf, enum iot_api api, enum iot_op op,
                           struct iot_item *file, uint64_t bytes)
{
    struct iot_thread *thread = iot_self;
    leaf->op = (uint8_t)op;
    if (IOT_LIKELY(!iot_busy_begin() && !leaf->start)) {
        if (IOT_LIKELY(file && iot_repeat_enter(thread, api, op, file, bytes)))
            leaf->depth = 1;
        else if ((leaf->inner = is_inner(thread, api, file)))
            leaf->depth =
                iot_call_push(thread, api, op, iot_counter_read()) ? thread->calls.depth : 0;
        if (IOT_LIKELY(leaf->depth)) {
            thread->calls.leaf = leaf;
            thread->calls.leaf_depth = leaf->depth;
        }
    }
    iot_busy_end();
    if (IOT_UNLIKELY(!leaf->depth))
        enter_fully(leaf, api, op, file, bytes);
}

/* Libraries above the system tell only that a call has failed. */
IOT_COLD static void note_error(const struct iot_thread *thread)
{
    char number[24] = "";
    iot_spell_number(number, (uint64_t)errno);
    if (thread->calls.held)
        iotimes_io_describe(thread->calls.held->facts.file, "errno", number);
}

void iotimes_io_leave_leaf(struct iot_leaf *leaf, int64_t result)
{
    struct iot_thread *thread = iot_self;
    if (IOT_UNLIKELY(!leaf->depth || !thread || thread->calls.leaf != leaf)) {
        if (leaf->set)
            end_counting(leaf, result);
        else if (leaf->claimed && !leaf->depth && thread)
            leave_claimed(leaf, thread, result);
        return;
    }
    iot_busy_begin();
    uint64_t bytes = result > 0 ? (uint64_t)result : 0;
    if (IOT_UNLIKELY(result == IOT_FAILED))
        note_error(thread);
    thread->calls.leaf = NULL;
    thread->calls.stored += leaf->op == IOT_OP_WRITE ? bytes : 0;
    if (leaf->inner && IOT_LIKELY(iot_thread_is_plain(thread) && result != IOT_VOID))
        iot_call_pop(thread, leaf->depth, iot_counter_read(), bytes);
    else if (IOT_UNLIKELY(!iot_repeat_leave(thread, result)))
        iot_io_leave(leaf->depth, result);
    if (IOT_UNLIKELY(leaf->claimed))
        leave_claimed(leaf, thread, result);
    iot_busy_end();
}
