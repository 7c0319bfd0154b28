/** @file
 * The output plugin: writes fields and particle species as openPMD 1.1.0 through parallel HDF5, a
 * file per iteration, and traces every phase. The plugin also works when the tracer is compiled
 * out.
 *
 * These rules hold for every call unless its comment says otherwise.
 *
 * - It is collective over the series' communicator, and for one thread at a time. Members marked
 *   *own* describe this rank's share. All others must be the same on every rank, which is checked.
 * - Structs begin with their size and only grow: set `size` to their `sizeof`. A member left at 0
 *   has its default. Nothing that a struct points to is used after the call.
 * - It returns 0 or a negative #iotimes_openpmd_status, the same on every rank.
 *   iotimes_openpmd_error() then names the cause and the rank.
 * - A failure discards the open iteration, and a file of its name stays as it was. Calls up to and
 *   including iotimes_openpmd_end_iteration() return the same failure, so it is enough to check
 *   that one. The series can go on with another iteration.
 * - If a failed write leaves ranks stuck in MPI-IO, the job is ended, with the cause on stderr.
 */
#ifndef IOTIMES_OPENPMD_H
#define IOTIMES_OPENPMD_H

#include <stddef.h>
#include <stdint.h>

#include <mpi.h>

#include <iotimes_config.h>

#ifdef __cplusplus
extern "C" {
#endif

/** @name Errors */
/** @{ */

/** What a call returns. Later releases may add negative values. */
enum iotimes_openpmd_status {
    IOTIMES_OPENPMD_OK = 0,
    IOTIMES_OPENPMD_INVALID = -1,   /**< bad arguments, or ranks that disagree */
    IOTIMES_OPENPMD_NO_MEMORY = -2, /**< an allocation failed */
    IOTIMES_OPENPMD_NO_SPACE = -3,  /**< a full disk, a quota or a file-size limit */
    IOTIMES_OPENPMD_DENIED = -4,    /**< no permission, or a read-only file system */
    IOTIMES_OPENPMD_EXISTS = -5,    /**< the file exists, and is to be kept */
    IOTIMES_OPENPMD_IO = -6,        /**< any other failure of HDF5, MPI-IO or the file system */
    IOTIMES_OPENPMD_FILL = -7,      /**< a fill callback failed */
    IOTIMES_OPENPMD_DEVICE = -8     /**< a copy from a GPU failed */
};

/** One line about this thread's latest failure, or "" when there was none. It is valid until the
 * thread's next call. Not collective. */
IOTIMES_API const char *iotimes_openpmd_error(void);

/** @} */
/** @name Series and iterations */
/** @{ */

/** A series of iterations that is being written. */
typedef struct iotimes_openpmd iotimes_openpmd;

/** How a series is written. */
struct iotimes_openpmd_options {
    size_t size;                  /**< `sizeof` this struct */
    const char *author;           /**< for the file; default none */
    const char *software;         /**< the simulation's name; default "iotimes" */
    const char *software_version; /**< the simulation's release */
    int independent;              /**< nonzero: write independently, not collectively */
    int keep_existing;            /**< nonzero: fail rather than replace an iteration's file */
    int sync;                     /**< nonzero: an iteration ends when it has reached the disk */
    int no_reserve;               /**< nonzero: only check for disk space, do not allocate it */
    uint64_t buffer_bytes;        /**< *own*: the most memory for packing; default 128 MiB */
    uint64_t alignment;           /**< datasets at least this large start at multiples of it */
};

/** Starts a series, makes its folder and checks that every rank can use it.
 * @param comm the ranks that write; it is duplicated
 * @param pattern the files' path, in whose last part `%T` stands for the iteration, or `%06T` for
 *        the iteration padded to 6 digits: "out/simData_%06T.h5"
 * @param hints MPI-IO hints, which are copied, or `MPI_INFO_NULL`
 * @param options NULL for the defaults
 * @param[out] series the new series, or NULL after a failure */
IOTIMES_API int iotimes_openpmd_create(MPI_Comm comm, const char *pattern, MPI_Info hints,
                                       const struct iotimes_openpmd_options *options,
                                       iotimes_openpmd **series);

/** Frees a series, before `MPI_Finalize`. NULL is accepted. An iteration that is still open is
 * discarded, which counts as a failure. */
IOTIMES_API int iotimes_openpmd_destroy(iotimes_openpmd *series);

/** Sets the `cudaStream_t` on which device and managed memory is read, after the work queued in it.
 * At first that is the default stream. Host memory, pinned or not, is read without waiting. Not
 * collective. */
IOTIMES_API int iotimes_openpmd_set_stream(iotimes_openpmd *series, void *stream);

/** A moment of the simulation. */
struct iotimes_openpmd_iteration {
    size_t size;         /**< `sizeof` this struct */
    uint64_t index;      /**< usually the step */
    double time;         /**< in units of `time_unit_si` */
    double dt;           /**< the latest time step; default 1 */
    double time_unit_si; /**< seconds per unit of time; default 1 */
};

/** Creates an iteration's file under a temporary name. */
IOTIMES_API int iotimes_openpmd_begin_iteration(iotimes_openpmd *series,
                                                const struct iotimes_openpmd_iteration *iteration);

/** Closes the iteration's file and gives it its final name. */
IOTIMES_API int iotimes_openpmd_end_iteration(iotimes_openpmd *series);

/** @} */
/** @name Records */
/** @{ */

/** The type of a record's values, in memory and in the file. */
enum iotimes_openpmd_type {
    IOTIMES_OPENPMD_FLOAT = 1,
    IOTIMES_OPENPMD_DOUBLE,
    IOTIMES_OPENPMD_INT8,
    IOTIMES_OPENPMD_UINT8,
    IOTIMES_OPENPMD_INT16,
    IOTIMES_OPENPMD_UINT16,
    IOTIMES_OPENPMD_INT32,
    IOTIMES_OPENPMD_UINT32,
    IOTIMES_OPENPMD_INT64,
    IOTIMES_OPENPMD_UINT64
};

/** A quantity of up to 3 components: a field, or a property of particles. Names consist of letters,
 * digits and underscores. */
struct iotimes_openpmd_record {
    size_t size;                    /**< `sizeof` this struct */
    const char *name;               /**< "E", "momentum" */
    enum iotimes_openpmd_type type; /**< of every component */
    const char *components[3];      /**< "x", "y", "z"; none for a scalar, which uses index 0 */
    /** *Own*: each component's array, guard cells included, in host, CUDA device or managed memory.
     * NULL when this rank has no values, or when a fill callback supplies them. */
    const void *data[3];
    /** In place of `data`: the one value, in host memory, that a component has everywhere. */
    const void *constant[3];
    size_t stride;  /**< *own*: bytes from a value to the next in an array of structs */
    size_t pitch;   /**< *own*, fields: bytes from a row to the next, when rows are padded */
    double unit_si; /**< the factor that converts values to SI; default 1 */
    /** Powers of length, mass, time, current, temperature, amount and luminous intensity. */
    double unit_dimension[7];
    double time_offset;    /**< from the iteration's time, in its unit */
    double position[3][3]; /**< fields: each component's place in its cell, per axis, in [0, 1) */
};

/** @} */
/** @name Fields */
/** @{ */

/** A Cartesian grid and this rank's block of it. Axes are in C order: the last varies fastest. The
 * ranks' blocks must cover the grid without overlap, and may be empty. */
struct iotimes_openpmd_grid {
    size_t size;           /**< `sizeof` this struct */
    unsigned dimensions;   /**< 1 to 3 */
    int allow_gaps;        /**< nonzero: cells may belong to no rank, and then read as 0 */
    uint64_t global[3];    /**< cells of the whole grid */
    uint64_t offset[3];    /**< *own*: where the block starts in the grid */
    uint64_t extent[3];    /**< *own*: the block's cells, without guard cells */
    uint64_t guard[3];     /**< *own*: guard cells that precede the block in the array */
    uint64_t allocated[3]; /**< *own*: the array's cells; default `extent + 2 * guard` */
    const char *axes[3];   /**< labels; default "z", "y", "x", of which fewer axes take the last */
    double spacing[3];     /**< a cell's size; default 1 */
    double origin[3];      /**< where the grid starts */
    double unit_si;        /**< metres per unit of `spacing` and `origin`; default 1 */
};

/** Writes a field, without its guard cells. */
IOTIMES_API int iotimes_openpmd_write_field(iotimes_openpmd *series,
                                            const struct iotimes_openpmd_grid *grid,
                                            const struct iotimes_openpmd_record *field);

/** @} */
/** @name Particles */
/** @{ */

/** The particles that a fill callback is asked for. Later releases may add members at the end. */
struct iotimes_openpmd_slice {
    size_t size;    /**< `sizeof` this struct in the library */
    uint64_t first; /**< the first particle, counted within this rank's share */
    uint64_t count; /**< how many: at least 1 */
    /** `buffers[r][c]` is host memory for `count` values of component c of record r, or NULL for a
     * component that has `data` or a `constant`. */
    void *const (*buffers)[3];
};

/** Fills a slice's buffers and returns 0, or anything else to fail the iteration. Slices come in
 * order. Ranks get different numbers of calls, so it must not communicate, nor use the series. */
typedef int iotimes_openpmd_fill_fn(const struct iotimes_openpmd_slice *slice, void *data);

/** A particle species and this rank's share of it. Shares are stored in the order of the ranks. */
struct iotimes_openpmd_species {
    size_t size;        /**< `sizeof` this struct */
    const char *name;   /**< "e" */
    uint64_t particles; /**< *own*: how many this rank has, which may be 0 */
    /** An array that includes "position". Without "positionOffset", that is written as constant 0.
     * A record "id" must be a scalar of #IOTIMES_OPENPMD_UINT64. */
    const struct iotimes_openpmd_record *records;
    size_t record_count; /**< the length of `records` */
    /** *Own*: particles per slice; default as many as fit `buffer_bytes`, which a given number
     * overrides. It is lowered so that no component's slice exceeds 1 GiB. */
    uint64_t slice;
    iotimes_openpmd_fill_fn *fill; /**< *own*: supplies components without `data` or `constant` */
    void *fill_data;               /**< *own*: passed to `fill` */
    /** *Own*: the lower corner of a box that holds this rank's particles, "positionOffset"
     * included, per component of "position" and in its unit. */
    double patch_offset[3];
    /** *Own*: the box's size. When any rank gives one, each rank's share becomes a patch, and all
     * that have particles must give one. */
    double patch_extent[3];
};

/** Writes a species, slice by slice. */
IOTIMES_API int iotimes_openpmd_write_species(iotimes_openpmd *series,
                                              const struct iotimes_openpmd_species *species);

/** @} */

#ifdef __cplusplus
}
#endif

#endif
