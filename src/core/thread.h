/* What each thread keeps: its totals, what it has open, and its queues. */
#ifndef IOT_THREAD_H
#define IOT_THREAD_H

#include "core/activity.h"
#include "core/arena.h"
#include "core/cell.h"
#include "core/clock.h"
#include "core/mode.h"
#include "core/names.h"
#include "core/queue.h"
#include "core/signals.h"

/* A name's totals on one thread. Rows are never freed. */
struct iot_row {
    const struct iot_name *name;
    struct iot_node *node;    /* of a region: where in the call tree it was last entered */
    struct iot_node *nodes;   /* and all such places, which hold its calls and self time */
    unsigned depth;           /* how many times over it is open */
    unsigned step_slot;       /* where its value in the open step probably stands */
    _Atomic uint64_t latest;  /* of a count: its value in the latest step */
    struct iot_row *follower; /* of output: the field or species that came after it last time */
    struct iot_layer *_Atomic layers; /* of output: the calls that were made under it */
    uint64_t dump;                    /* the serial of the latest dump that had it */
    uint64_t bytes_before;            /* what it had written before that */
    struct iot_thread *thread;
    struct iot_row *next;
    struct iot_cell cells[];
};

/* The calls, self time and bytes of one operation of one API, under one name. */
struct iot_layer {
    struct iot_layer *next;
    unsigned index; /* from iot_api_cell() */
    struct iot_cell cell;
};

/* A region's totals on one call path. */
struct iot_node {
    struct iot_node *parent; /* the thread's root for an outermost region */
    struct iot_cell cell;
    struct iot_row *row;
    struct iot_node *children;
    struct iot_node *sibling;
    struct iot_node *next; /* among its row's */
};

enum { IOT_NO_PART = -1, IOT_CALL_DEPTH = 8 };

/* Who opened the open phase. */
enum iot_opener {
    IOT_BY_NOBODY,
    IOT_BY_DUMP,  /* the program, in a dump that it began on this thread */
    IOT_BY_PHASE, /* the program, outside one, as a worker does for another thread's dump */
    IOT_BY_CALL   /* a watched call */
};

/* The open phase, which is the thread's outermost call. Other threads read the atomic members. */
struct iot_output {
    struct iot_cell *cell;           /* or NULL */
    struct iot_row *_Atomic subject; /* other threads follow it, so it is stored with release */
    _Atomic enum iot_phase phase;
    _Atomic enum iot_opener opener;
    _Atomic int64_t part;
    _Atomic uint64_t since;
    /* For so many ticks after the latest flush, a phase call leaves the activity as it is. */
    uint64_t patience;
    uint64_t field_bytes;
    uint64_t slice_bytes; /* both announced, and not flushed yet */
    uint64_t flush_start;
    uint64_t flush_end;
    uint64_t flush_bytes;
    _Atomic uint64_t begun_bytes;  /* of the latest field or slice, from its first flush on */
    _Atomic uint64_t *tally;       /* one of the next two */
    _Atomic uint64_t dump_bytes;   /* flushed in the open dump */
    _Atomic uint64_t worker_bytes; /* flushed outside dumps of its own, ever */
    struct iot_row *iteration_row;
    const char *species; /* the latest one's name, for "Flush species" */
    size_t species_length;

    uint64_t dump; /* the serial of the open round; the thread's own dumps count down from 0 */
    uint64_t dumps;
    _Atomic uint64_t names;
    uint64_t workers_before;  /* all threads' `worker_bytes` when the dump began */
    _Atomic uint64_t detours; /* calls off the quick path, on which `since` may stand still */
    const char *trouble;      /* the note with which a watched call fails the open dump, or NULL */
    bool failed;
    _Atomic uint64_t iteration;
    atomic_bool has_iteration;
};

/* A watched call that is open. */
struct iot_call {
    struct iot_item *item; /* NULL for an MPI call */
    struct iot_shares *shares;
    struct iot_cell *cell; /* of the phase that it opened; NULL if it is nested in one */
    uint64_t start;
    uint64_t start_ns;
    uint64_t inner; /* the ticks of the calls nested in it */
    uint64_t bytes;
    enum iot_api api;
    enum iot_op op;
};

/* Writes and reads that follow each other closely in one file and round: see trace/repeat.h. */
struct iot_burst {
    unsigned mode; /* the mode word plus 1, or 0 if there is no burst */
    uint64_t since;
    uint64_t file; /* its serial */
    uint64_t round;
    const struct iot_repeat *open; /* what the open call repeats, or NULL */
};

/* What holds of the thread's latest watched call. The first three are what its lines have said:
 * each is a serial or hash, or 0. */
struct iot_context {
    uint64_t file;
    uint64_t round;
    uint64_t subject;
    struct iot_burst burst;
};

/* An MPI call outside watched ones. It has come just before whatever begins within half its length.
 */
struct iot_wait {
    uint64_t ticks;
    uint64_t until;
};

struct iot_calls {
    int depth;
    struct iot_call open[IOT_CALL_DEPTH];
    struct iot_context context;
    uint64_t left; /* when the latest outermost one returned */
    uint64_t left_ns;
    uint64_t left_file;
    /* Holds the totals of the latest object without a name, until it gets one. */
    struct iot_row *unnamed_row;
    uint64_t unnamed;
    uint64_t latest_subject; /* the hash of the latest that the lines began */
    uint64_t stand_in;       /* the output's `detours` after a write last stood in for a field */
    /* Of the open MPI call, for other threads: its start, and its category plus one, or 0. */
    _Atomic uint64_t mpi_since;
    atomic_uint mpi_category;
    bool uses_mpi;
    struct iot_item *held;       /* that of the latest outermost call: see iot_io_enter() */
    const struct iot_leaf *leaf; /* the open call into the kernel, or NULL */
    int leaf_depth;
    uint64_t stored; /* the bytes that such calls have written */
    /* Since the open dump of the API or the outermost call began: see iot_rank_times. */
    uint64_t stayed;
    uint64_t waited;
    struct iot_wait wait;
    uint64_t collective_at; /* the start of the latest outermost call that was collective in HDF5 */
};

/* The parts of a thread's state that only one file knows. Each is a single allocation. */
enum iot_extension {
    IOT_EXTENSION_SPECIES,
    IOT_EXTENSION_READS,
    IOT_EXTENSION_DUMP_FILES,
    IOT_EXTENSION_RANGES,
    IOT_EXTENSION_REGIONS,
    IOT_EXTENSION_REGION_NAMES,
    IOT_EXTENSION_STEPS,
    IOT_EXTENSION_REPEATS,
    IOT_EXTENSIONS
};

struct iot_thread {
    unsigned mode; /* the mode word as this thread last saw it */
    unsigned
        plain_mode; /* the same if iot_thread_is_plain() holds in it, else one that cannot be */
    uint64_t last;  /* its latest ticks */
    struct iot_output output;

    struct iot_queue *trace;
    struct iot_anchor anchor;
    uint64_t anchor_due; /* 0 until there is a queue, so one test covers both */
    bool paused;         /* events are missing since the last record, because of level 0 */
    bool main;           /* it is the first thread of the process */

    struct iot_row **rows; /* by name id */
    size_t row_capacity;
    void *extensions[IOT_EXTENSIONS];
    struct iot_arena arena; /* of its rows and nodes */
    struct iot_queue *steps;
    struct iot_row *spare_row; /* in no list: stands in when memory runs out */

    struct iot_dial dial;
    struct iot_calls calls;
    struct iot_activity activity;

    /* Other threads read these, under the lock. */
    struct iot_row *first_row;
    struct iot_node root;
    unsigned nodes;
    struct iot_step_history *history;
    int number;
    bool finished;
    struct iot_thread *next;
};

extern IOT_HIDDEN IOT_THREAD_LOCAL struct iot_thread *iot_self;

/* Every thread that has recorded, newest first. None is ever freed. */
struct iot_thread *iot_threads(void);

/* For core/life.c, which makes the threads. */
extern IOT_HIDDEN struct iot_thread *_Atomic iot_newest_thread;
struct iot_row *iot_thread_spare_row(struct iot_thread *thread);

/* Starts the library and the calling thread's state as needed, and brings that up to date with the
 * mode. NULL without memory. Keeps errno. */
IOT_COLD struct iot_thread *iot_thread_attach(void);

/* The calling thread's state, or NULL when there is nothing to record. */
IOT_INLINE struct iot_thread *iot_thread_enter(void)
{
    unsigned mode = IOT_GET(iot_mode);
    if (!(mode & IOT_MODE_LEVEL))
        return NULL;
    struct iot_thread *thread = iot_self;
    if (IOT_UNLIKELY(!thread || thread->mode != mode)) {
        thread = iot_thread_attach();
        return thread && thread->mode & IOT_MODE_LEVEL ? thread : NULL;
    }
    return thread;
}

/* Whether the thread, which may be NULL, is up to date with a mode that records and needs no help
 * for it: no other clock, no tool, no waiting. */
IOT_INLINE bool iot_thread_is_plain(const struct iot_thread *thread)
{
    return thread && thread->plain_mode == IOT_GET(iot_mode);
}

/* Like iot_thread_enter() but at any level, for ending what the thread has open. It has a state
 * already. */
IOT_INLINE struct iot_thread *iot_thread_resume(void)
{
    return IOT_UNLIKELY(iot_self->mode != IOT_GET(iot_mode)) ? iot_thread_attach() : iot_self;
}

/* Moves the thread's time to `ticks`, unless that would be backwards. */
IOT_INLINE uint64_t iot_thread_advance(struct iot_thread *thread, uint64_t ticks)
{
    if (IOT_UNLIKELY(ticks < thread->last))
        return thread->last;
    return thread->last = ticks;
}

IOT_INLINE uint64_t iot_thread_now(struct iot_thread *thread)
{
    return iot_thread_advance(thread, iot_clock_read(thread->mode));
}

/* A worker has no call to end its share of a dump with, and rests in `other`. That is not output,
 * and counts as `between`. */
IOT_INLINE bool iot_output_rests(const struct iot_output *output)
{
    return IOT_GET(output->opener) == IOT_BY_PHASE && IOT_GET(output->phase) == IOT_OTHER;
}

/* Bytes that the totals have, although the dump's field or slice is still being written. */
IOT_INLINE uint64_t iot_output_bytes_under_way(const struct iot_output *output)
{
    enum iot_phase phase = IOT_GET(output->phase);
    return IOT_GET(output->opener) == IOT_BY_DUMP && (phase == IOT_PREPARE || phase == IOT_FLUSH)
               ? IOT_GET(output->begun_bytes)
               : 0;
}

/* The row whose name the open phase goes by. A plain file has its own name in every phase. */
IOT_INLINE struct iot_row *iot_output_row(const struct iot_output *output)
{
    return IOT_GET(output->phase) < IOT_OPEN || IOT_GET(output->opener) == IOT_BY_CALL
               ? atomic_load_explicit(&output->subject, memory_order_acquire)
               : output->iteration_row;
}

IOT_INLINE struct iot_wait iot_thread_wait_before(const struct iot_thread *thread, uint64_t now)
{
    struct iot_wait wait = thread->calls.wait;
    return (struct iot_wait){now < wait.until ? wait.ticks : 0, wait.until};
}

/* From ticks. The thread's dial has been read. */
IOT_INLINE struct iot_rank_times iot_thread_rank_times(const struct iot_thread *thread,
                                                       uint64_t stay, uint64_t waited)
{
    return (struct iot_rank_times){iot_clock_ns(stay, thread->dial.rate),
                                   iot_clock_ns(waited, thread->dial.rate), 0};
}

/* A dump of the API begins. */
void iot_thread_begin_meeting(struct iot_thread *thread, uint64_t now);

/* Ends the thread's activity, and its dump if it has one, with those flags. */
void iot_thread_stop_output(struct iot_thread *thread, uint64_t now, uint16_t flags);

/* The sum of all threads' `worker_bytes`. */
uint64_t iot_threads_worker_bytes(void);

/* What the open dump of the API has flushed, with the workers' bytes since it began. */
IOT_INLINE uint64_t iot_thread_dump_bytes(const struct iot_thread *thread)
{
    const struct iot_output *output = &thread->output;
    return IOT_GET(output->dump_bytes) + iot_threads_worker_bytes() - output->workers_before;
}

/* A further row for a name, which iot_thread_row() does not give. NULL without memory. */
IOT_COLD struct iot_row *iot_thread_new_row(struct iot_thread *thread, const struct iot_name *name);

IOT_COLD struct iot_row *iot_thread_add_row(struct iot_thread *thread, const struct iot_name *name);

/* The thread's row for a name. Never NULL. */
IOT_INLINE struct iot_row *iot_thread_row(struct iot_thread *thread, const struct iot_name *name)
{
    if (IOT_UNLIKELY(name->id >= thread->row_capacity || !thread->rows[name->id]))
        return iot_thread_add_row(thread, name);
    return thread->rows[name->id];
}

/* Adds to the thread's share of a total that has one phase. */
IOT_INLINE void iot_thread_add(struct iot_thread *thread, const struct iot_name *name,
                               uint64_t calls, uint64_t ticks, uint64_t amount)
{
    struct iot_cell *cell = iot_thread_row(thread, name)->cells;
    iot_raise(&cell->calls, calls);
    iot_watch_add(&cell->time, ticks);
    iot_raise(&cell->amount, amount);
}

/* Makes an extension or enlarges it, with zeros, which moves it. NULL, with a warning, leaves it as
 * it was. Keeps errno. */
IOT_COLD void *iot_thread_extend(struct iot_thread *thread, enum iot_extension which, size_t size);

/* In the child of a fork: leaves only the calling thread, outside any output. */
void iot_threads_forget_parent(uint64_t now);

/* For a call that has ended something. */
IOT_INLINE void iot_thread_hand_over(const struct iot_thread *thread, enum iot_occasion occasion)
{
    if (IOT_UNLIKELY(thread->mode & IOT_MODE_HAND_OVER))
        iot_hooks.hand_over(occasion);
}

/* Sets the level. Going to 0 ends each thread's open phase, as of now, at its next call. */
void iot_threads_set_level(unsigned level);

/* A region that the thread has open, or NULL. Needs the lock. */
const struct iot_name *iot_thread_open_region(const struct iot_thread *thread);

/* Warns, once, of that region, unless it is NULL. */
void iot_warn_open_region(const struct iot_name *name);

#endif
