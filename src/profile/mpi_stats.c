/* MPI time by category: the totals that the wrappers add to, and the program's control of them. It
 * is in the core because a process may hold two sets of wrappers, one linked and one preloaded. */
#include <iotimes_mpi_stats.h>

#include "core/warn.h"
#include "trace/calls.h"
#include "trace/io.h"

enum { DISABLED = 1, SUSPENDED = 2 };

const char *const iot_mpi_categories[IOT_MPI_CATEGORIES] = {
#define X(constant, name) name,
    IOT_MPI_CATEGORY_TABLE(X)
#undef X
};

/* DISABLED, plus SUSPENDED for each suspension. */
static atomic_uint hindrances;

/* Outside flushes and inside. Any thread may fill a place; all find the same name. */
static const struct iot_name *_Atomic totals[2][IOT_MPI_CATEGORIES];

/* How many threads have called MPI, and what they take when there are several. */
static atomic_uint callers;
static iot_latch leaving;

IOT_INLINE void begin(struct iot_thread *thread, enum iot_mpi_category category, uint64_t start)
{
    if (IOT_UNLIKELY(!thread->calls.uses_mpi)) {
        thread->calls.uses_mpi = true;
        atomic_fetch_add(&callers, 1);
    }
    IOT_SET(thread->calls.mpi_since, start);
    atomic_store_explicit(&thread->calls.mpi_category, category + 1, memory_order_release);
}

int iotimes_module_mpi_enter(enum iot_mpi_category category)
{
    struct iot_thread *thread = IOT_GET(hindrances) ? NULL : iot_thread_enter();
    if (!thread || IOT_GET(thread->calls.mpi_category))
        return 0;
    const struct iot_call *call =
        iot_call_push(thread, IOT_API_MPI, IOT_OP_WAIT, iot_clock_read(thread->mode));
    if (!call)
        return 0;
    begin(thread, category, call->start);
    return thread->calls.depth;
}

void iotimes_module_mpi_uncover(enum iot_mpi_category category)
{
    struct iot_calls *calls = iot_self ? &iot_self->calls : NULL;
    if (calls && IOT_GET(calls->mpi_category) == category + 1 && calls->depth &&
        calls->open[calls->depth - 1].api == IOT_API_MPI)
        calls->depth--;
}

/* The outer wrapper finds its call gone when it leaves. */
struct iot_mpi_io iotimes_module_mpi_enter_io(enum iot_mpi_category category, bool counts,
                                              enum iot_op op, struct iot_item *item, uint64_t bytes)
{
    struct iot_thread *thread = item ? iot_thread_enter() : NULL;
    if (!thread)
        return (struct iot_mpi_io){0, false};
    struct iot_calls *calls = &thread->calls;
    if (IOT_UNLIKELY(IOT_GET(calls->mpi_category) == category + 1)) {
        iotimes_module_mpi_uncover(category);
        IOT_SET(calls->mpi_category, 0);
        counts = true;
    }
    int depth = iot_item_facts(item)->file ? iotimes_io_enter(op, item, bytes)
                                           : iotimes_io_enter_deferred(op, item);
    bool counted = counts && depth && !IOT_GET(hindrances) && !IOT_GET(calls->mpi_category);
    if (counted)
        begin(thread, category, calls->open[depth - 1].start);
    return (struct iot_mpi_io){depth, counted};
}

IOT_COLD static const struct iot_name *find_total(bool in_flush, enum iot_mpi_category category)
{
    const struct iot_name *name = iot_name_get_with_phase(
        in_flush ? IOT_KIND_MPI_IN_FLUSH : IOT_KIND_MPI, iot_mpi_categories[category], NULL);
    atomic_store(&totals[in_flush][category], name);
    return name;
}

IOT_INLINE void add(struct iot_thread *thread, bool in_flush, enum iot_mpi_category category,
                    uint64_t ticks)
{
    const struct iot_name *name =
        atomic_load_explicit(&totals[in_flush][category], memory_order_acquire);
    if (IOT_UNLIKELY(!name))
        name = find_total(in_flush, category);
    iot_thread_add(thread, name, 1, ticks, 0);
}

/* Up to when a call counts, for its category and for the total. */
struct ends {
    uint64_t now, category, total;
};

/* A rank's MPI time is wall-clock time. So a call leaves the time that it shares with one that is
 * still open on another thread to that one. */
IOT_OUTLINE struct ends end_among_threads(struct iot_thread *self, enum iot_mpi_category category)
{
    bool latched = iot_latch_take(&leaving);
    uint64_t now = iot_clock_read(self->mode);
    struct ends ends = {now, now, now};
    IOT_SET(self->calls.mpi_category, 0);
    for (const struct iot_thread *thread = iot_threads(); thread; thread = thread->next) {
        unsigned open = atomic_load_explicit(&thread->calls.mpi_category, memory_order_acquire);
        uint64_t since = IOT_GET(thread->calls.mpi_since);
        ends.total = open ? iot_min(ends.total, since) : ends.total;
        ends.category =
            open && open - 1 == category ? iot_min(ends.category, since) : ends.category;
    }
    if (latched)
        iot_latch_drop(&leaving);
    return ends;
}

IOT_INLINE bool has_other_callers(void)
{
    return IOT_UNLIKELY(IOT_GET(callers) > 1) && !iot_mode_forked();
}

IOT_INLINE struct ends end_alone(struct iot_thread *thread, uint64_t now)
{
    IOT_SET(thread->calls.mpi_category, 0);
    return (struct ends){now, now, now};
}

IOT_INLINE void count(struct iot_thread *thread, enum iot_mpi_category category, struct ends ends,
                      bool in_flush)
{
    uint64_t start = IOT_GET(thread->calls.mpi_since);
    if (!(thread->mode & IOT_MODE_LEVEL))
        return;
    add(thread, false, category, iot_excess(ends.category, start));
    add(thread, false, IOT_MPI_TOTAL, iot_excess(ends.total, start));
    if (in_flush) {
        add(thread, true, category, iot_excess(ends.category, start));
        add(thread, true, IOT_MPI_TOTAL, iot_excess(ends.total, start));
    }
}

void iotimes_module_mpi_leave(int depth, enum iot_mpi_category category)
{
    struct iot_thread *thread = iot_thread_resume();
    if (IOT_UNLIKELY(!IOT_GET(thread->calls.mpi_category)))
        return;
    struct ends ends = has_other_callers() ? end_among_threads(thread, category)
                                           : end_alone(thread, iot_clock_read(thread->mode));
    if (IOT_LIKELY(thread->calls.depth >= depth))
        iot_call_pop(thread, depth, ends.now, 0);
    count(thread, category, ends, IOT_GET(thread->output.phase) == IOT_FLUSH);
}

void iotimes_module_mpi_leave_io(struct iot_mpi_io call, enum iot_mpi_category category,
                                 int64_t result)
{
    struct iot_thread *thread = call.counted ? iot_thread_resume() : NULL;
    bool in_flush = thread && IOT_GET(thread->output.phase) == IOT_FLUSH;
    iotimes_io_leave(call.depth, result);
    if (thread)
        count(thread, category,
              has_other_callers() ? end_among_threads(thread, category)
                                  : end_alone(thread, thread->last),
              in_flush);
}

uint64_t iotimes_module_mpi_locks(void)
{
    const struct iot_thread *thread = iot_self;
    if (!thread || !iot_call_is_nested(thread))
        return 0;
    const struct iot_layer *layer = IOT_GET(iot_output_row(&thread->output)->layers);
    while (layer && layer->index != iot_api_cell(IOT_API_POSIX, IOT_OP_LOCK))
        layer = layer->next;
    return layer ? IOT_GET(layer->cell.calls) : 0;
}

/* Other levels belong to other tools: IPM's regions are entered with 1 and left with -1. */
void iotimes_module_mpi_control(int level)
{
    if (level == 0 || level == 1)
        iotimes_mpi_stats_enable(level);
    if (level == 2)
        iotimes_flush();
}

int iotimes_mpi_stats_enable(int enable)
{
    if (enable)
        atomic_fetch_and(&hindrances, ~(unsigned)DISABLED);
    else
        atomic_fetch_or(&hindrances, DISABLED);
    return 0;
}

int iotimes_mpi_stats_suspend(void)
{
    atomic_fetch_add(&hindrances, SUSPENDED);
    return 0;
}

int iotimes_mpi_stats_resume(void)
{
    for (unsigned seen = IOT_GET(hindrances); seen >= SUSPENDED;)
        if (atomic_compare_exchange_weak(&hindrances, &seen, seen - SUSPENDED))
            return 0;
    IOT_WARN_ONCE("iotimes_mpi_stats_resume is ignored: nothing is suspended");
    return -1;
}

int iotimes_mpi_stats_reset(void)
{
    iotimes_reset(iot_kinds[IOT_KIND_MPI_IN_FLUSH].label);
    return iotimes_reset(iot_kinds[IOT_KIND_MPI].label);
}

/* The name of the total to read. An unknown category has none, and so reads as 0. */
static const char *checked(const char *category)
{
    if (!category)
        return iot_mpi_categories[IOT_MPI_TOTAL];
    for (size_t i = 0; i < IOT_MPI_CATEGORIES; i++)
        if (strcmp(category, iot_mpi_categories[i]) == 0)
            return category;
#define X(constant, name) " " name
    IOT_WARN_ONCE("\"%.80s\" is not a category of MPI time; they are" IOT_MPI_CATEGORY_TABLE(X),
                  category);
#undef X
    return category;
}

double iotimes_mpi_stats_seconds(const char *category)
{
    return iotimes_total_seconds(iot_kinds[IOT_KIND_MPI].label, checked(category), NULL);
}

uint64_t iotimes_mpi_stats_calls(const char *category)
{
    return iotimes_total_calls(iot_kinds[IOT_KIND_MPI].label, checked(category), NULL);
}
