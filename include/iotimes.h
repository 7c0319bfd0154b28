/** @file
 * iotimes: where the time goes when a simulation writes its output.
 *
 * These rules hold for every call unless its comment says otherwise.
 *
 * - It may be made from any thread, in any order, also before iotimes_init() and after
 *   iotimes_finalize(). It is not collective, and not for signal handlers.
 * - It keeps `errno`, and copies the names that it is given.
 * - A call that returns `int` gives 0, or -1 when it was misused and therefore ignored. Each kind
 *   of misuse gets one warning on stderr. Trouble with files never fails a call.
 * - When the tracer is compiled out (#IOTIMES_ENABLED is 0), a call yields 0 and its arguments are
 *   type-checked but not evaluated.
 * - At level 0 a recording call mostly returns without entering the library, through a macro of its
 *   name. Its arguments are still evaluated, once. Defining `IOTIMES_NO_INLINE` leaves these out.
 */
#ifndef IOTIMES_H
#define IOTIMES_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include <iotimes_config.h>

#ifdef __cplusplus
extern "C" {
#endif

/** @name The run */
/** @{ */

/** The release of the library in use, such as "1.0.0". */
IOTIMES_API const char *iotimes_version(void);

/** Starts a run without MPI. The rank comes from the launcher's variables, else it is 0. Events
 * recorded earlier belong to the run. A process has one run: a second call does nothing. */
IOTIMES_API int iotimes_init(void);

/** Ends the run and completes its files. Collective after iotimes_mpi_init(). It happens by itself
 * in `MPI_Finalize`, and without the collective part at exit. Totals stay readable afterwards. */
IOTIMES_API int iotimes_finalize(void);

/** Waits until the events recorded so far are in the trace file, or the disk has stalled. */
IOTIMES_API int iotimes_flush(void);

/** Changes the level for all threads: 0 off; 1 phases traced, everything totalled; 2 regions
 * traced too. */
IOTIMES_API int iotimes_set_level(int level);

/** The current level. */
IOTIMES_API int iotimes_level(void);

/** A clock: nanoseconds since the UNIX epoch. It runs only inside iotimes calls, on the thread
 * that makes them, and never after iotimes_finalize(). It must make none itself. */
typedef uint64_t iotimes_clock_fn(void *data);

/** Replaces the clock. It must come before the first event and before iotimes_init(). */
IOTIMES_API int iotimes_set_clock(iotimes_clock_fn *now, void *data);

/** Adds a key and its value, such as a model version, to rank 0's `run.json`. Setting a key again
 * replaces its value. */
IOTIMES_API int iotimes_metadata(const char *key, const char *value);

/** @} */
/** @name Output phases
 * Each call writes one trace line and opens a phase, which lasts until the thread's next phase
 * call. */
/** @{ */

/** Starts the dump of an iteration, and opens `open`. */
IOTIMES_API int iotimes_iteration_begin(uint64_t iteration);

/** Names the file of the dump that this thread has begun. The phase stays as it is. Dumps whose
 * paths differ only in numbers are a stream, such as the plots, and only those are compared. A dump
 * of several files names each before it writes it; the first sets the stream. */
IOTIMES_API int iotimes_iteration_file(const char *path);

/** Starts a field, of which this rank writes `bytes` over all components, and opens `setup`. */
IOTIMES_API int iotimes_field_begin(const char *name, uint64_t bytes, uint64_t cells);

/** Opens `prepare`: the component's data is gathered, converted or copied off a device. */
IOTIMES_API int iotimes_component_prepare(unsigned component);

/** Opens `flush`: the component is handed to the I/O library. */
IOTIMES_API int iotimes_component_flush(unsigned component);

/** Ends the component, and opens `other`. */
IOTIMES_API int iotimes_component_end(unsigned component);

/** Starts a particle species, and opens `setup`. */
IOTIMES_API int iotimes_species_begin(const char *name);

/** Opens `prepare` for a slice that starts `offset` particles into this rank's share. */
IOTIMES_API int iotimes_slice_prepare(unsigned slice, uint64_t bytes, uint64_t particles,
                                      uint64_t offset);

/** Opens `flush`: the slice is handed to the I/O library. */
IOTIMES_API int iotimes_slice_flush(unsigned slice);

/** Ends the slice, and opens `other`. */
IOTIMES_API int iotimes_slice_end(unsigned slice);

/** Opens `flush` for what remains of the species, such as its patches. */
IOTIMES_API int iotimes_species_flush(void);

/** Ends the species, and opens `other`. */
IOTIMES_API int iotimes_species_end(void);

/** Opens `close`: the iteration's file is closed. */
IOTIMES_API int iotimes_iteration_close(void);

/** Ends the dump, and opens `between`, which is not dump time. */
IOTIMES_API int iotimes_iteration_end(void);

/** Writes a note into the trace, formatted as by `printf`. The phase stays as it is. A note that
 * begins with "Output failed:" makes the thread's open dump a failed one, which has no bytes. One
 * that begins with "Read failed:" takes the bytes from its open read. */
IOTIMES_API int iotimes_event(const char *format, ...) IOTIMES_PRINTF(1, 2);

/** @} */
/** @name Reads
 * Reading is counted apart from output, also inside a dump, whose open phase waits meanwhile. Reads
 * nest, per thread, and the outermost has the name, the time and the bytes. */
/** @{ */

/** Starts a read of `bytes` by this rank, such as that of a restart or of one of its fields. With 0
 * it has the bytes of the reads, or under `iotimes run` of the watched calls, that it holds. */
IOTIMES_API int iotimes_read_begin(const char *name, uint64_t bytes);

/** Ends the thread's latest read. Without one it does nothing. */
IOTIMES_API int iotimes_read_end(void);

/** @} */
/** @name Regions
 * Named timers that nest, per thread. A region that is entered again while it is open counts every
 * call, and its time once. */
/** @{ */

/** Enters a region. */
IOTIMES_API int iotimes_region_begin(const char *name);

/** Leaves the thread's latest open region of that name, or with NULL its latest open region.
 * Regions entered after it stay open. */
IOTIMES_API int iotimes_region_end(const char *name);

/** The seconds spent in a region so far, summed over threads, also while it is open. */
IOTIMES_API double iotimes_region_seconds(const char *name);

/** How often a region has been entered, summed over threads. */
IOTIMES_API uint64_t iotimes_region_calls(const char *name);

/** With 0, regions entered from now on, on any thread, are not timed; otherwise they are again.
 * Their ends still have to match. */
IOTIMES_API int iotimes_region_enable(int enable);

/** Starts a range that only NVTX tools see. */
IOTIMES_API int iotimes_range_begin(const char *name);

/** Ends the thread's latest range. */
IOTIMES_API int iotimes_range_end(void);

/** @} */
/** @name Loops */
/** @{ */

/** A running loop, or 0, which every loop call ignores. */
typedef uintptr_t iotimes_loop;

/** Starts timing a loop, which is called `function` when `name` is NULL or empty. */
IOTIMES_API iotimes_loop iotimes_loop_begin_in(const char *name, const char *function);

/** Starts timing a loop, which is called after the enclosing function when `name` is NULL. */
#define iotimes_loop_begin(name) iotimes_loop_begin_in(name, __func__)

/** Counts chunks of work. Any thread may do so: they go to the thread that began the loop. */
IOTIMES_API int iotimes_loop_chunks(iotimes_loop loop, uint64_t chunks);

/** Ends a loop, on the thread that began it. */
IOTIMES_API int iotimes_loop_end(iotimes_loop loop);

/** @} */
/** @name Simulation timing
 * Steps, layers and sub-models nest, per thread. A sub-model may have steps, layers and counts of
 * its own, whose names then start with the sub-model's and a slash. */
/** @{ */

/** Ends the stage `before` the simulation and starts `during`. The first step implies it. */
IOTIMES_API int iotimes_simulation_begin(void);

/** Ends the stage `during` and starts `after`. */
IOTIMES_API int iotimes_simulation_end(void);

/** Starts a step. */
IOTIMES_API int iotimes_step_begin(uint64_t step);

/** Ends the latest step, and whatever is still open inside it. */
IOTIMES_API int iotimes_step_end(void);

/** Starts a layer: a named part of a step. */
IOTIMES_API int iotimes_layer_begin(const char *name);

/** Ends the latest layer. */
IOTIMES_API int iotimes_layer_end(void);

/** Starts a sub-model, which runs inside a step. */
IOTIMES_API int iotimes_submodel_begin(const char *name);

/** Ends the latest sub-model. */
IOTIMES_API int iotimes_submodel_end(void);

/** Records a count, such as a particle population, for the open step. Counts of one name within a
 * step add up. */
IOTIMES_API int iotimes_step_count(const char *name, uint64_t count);

/** The seconds that a finished step took. The latest 4,096 step numbers are kept; others give 0. */
IOTIMES_API double iotimes_step_seconds(uint64_t step);

/** A count's value in the latest step that had it. */
IOTIMES_API uint64_t iotimes_step_counted(const char *name);

/** @} */
/** @name Reading this rank's totals
 * A total has a kind, a name and a phase, as in `summary.csv`: ("field", "E", "flush"),
 * ("loop", "push", "total"), ("simulation", "", "during"). NULL for a name or a phase matches
 * all of them, and the matches are added up. */
/** @{ */

/** The seconds of the matching totals, summed over threads. */
IOTIMES_API double iotimes_total_seconds(const char *kind, const char *name, const char *phase);

/** The calls of the matching totals, summed over threads. */
IOTIMES_API uint64_t iotimes_total_calls(const char *kind, const char *name, const char *phase);

/** Sets the totals of one kind, or with NULL all, back to zero on every thread: after a warm-up,
 * say. What is open goes on counting from now. The trace stays as it is. */
IOTIMES_API int iotimes_reset(const char *kind);

/** iotimes_stat::thread of a sum over all threads. */
#define IOTIMES_ALL_THREADS (-1)

/** One total. Later releases may add members at the end. */
struct iotimes_stat {
    size_t size;         /**< `sizeof` this struct in the library */
    const char *kind;    /**< "field", "region", "loop", ... */
    const char *name;    /**< empty for kinds without names */
    const char *phase;   /**< "total" for kinds without phases */
    int thread;          /**< from 0, or #IOTIMES_ALL_THREADS */
    uint64_t calls;      /**< how often it was begun */
    uint64_t bytes;      /**< written or transferred */
    uint64_t count;      /**< a loop's chunks, or the sum of a count */
    double seconds;      /**< including what is nested in it */
    double self_seconds; /**< of a region: without the regions nested in it */
};

/** Receives a total, which is valid until it returns. Anything but 0 ends the visit. */
typedef int iotimes_visitor(const struct iotimes_stat *stat, void *data);

/** Hands every total to `visitor`: each thread's, then the sums over threads. The visitor may make
 * any iotimes call. Returns what the visitor last returned. */
IOTIMES_API int iotimes_visit(iotimes_visitor *visitor, void *data);

/** @} */
/** @name Printing this rank's tables */
/** @{ */

/** The forms of the region table. */
enum iotimes_layout {
    IOTIMES_FLAT, /**< a row per name */
    IOTIMES_TREE  /**< a row per call path */
};

/** Prints the regions, longest first, with calls, total, self time and share. Shares are of the
 * region `root`, or with NULL of the run so far. `title` may be NULL. */
IOTIMES_API int iotimes_print_regions(FILE *out, const char *title, const char *root,
                                      enum iotimes_layout layout);

/** Prints the loops: a table per thread, then the sums over threads. */
IOTIMES_API int iotimes_print_loops(FILE *out);

/** Prints the stages, steps, layers, sub-models and counts. */
IOTIMES_API int iotimes_print_steps(FILE *out);

/** Prints every table that has rows. */
IOTIMES_API int iotimes_print(FILE *out);

/** @} */

#ifdef __cplusplus
}
#endif

#include <iotimes_gpu.h>
#include <iotimes_inline.h>
#include <iotimes_off.h>

#endif
