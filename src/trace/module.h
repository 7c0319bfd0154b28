/* What libiotimes offers its own other libraries: the plugin, the MPI wrappers and the back ends.
 * It is exported but not installed, and may change in any release. The rules at the top of
 * iotimes.h hold, and the calls that the plugin makes compile out like those. */
#ifndef IOT_MODULE_H
#define IOT_MODULE_H

#include <iotimes.h>

/* A preloaded module gets whichever libiotimes the program was linked with, and must load even if
 * that one lacks these calls. */
#ifdef IOT_PRELOADED
#define IOT_MODULE_API IOTIMES_API __attribute__((weak))
#pragma weak iotimes_level
#else
#define IOT_MODULE_API IOTIMES_API
#endif

/* The plugin writes <name>.partial-<token> and renames it. Such a file has the pattern of <name>.
 */
#define IOT_PARTIAL_MARK ".partial-"
enum { IOT_TOKEN_LENGTH = 6 };

/* Adds a fact, such as "hdf5" and its version, to the `system` object of run.json. */
IOT_MODULE_API int iotimes_module_describe(const char *key, const char *value);

/* Tells where the simulation writes. The background thread looks up the file system's type. */
IOT_MODULE_API int iotimes_module_describe_output(const char *path);

/* The write just done was to be collective and was not, for this reason. */
IOT_MODULE_API int iotimes_module_not_collective(const char *reason);

/* While a thread is hushed, the files that it opens are left out: they are a runtime's own. Calls
 * nest, with +1 and -1. This starts nothing. */
IOT_MODULE_API void iotimes_io_hush(int change);

#if IOTIMES_ENABLED

#include "core/kinds.h"

/* Prints a warning in the library's form. */
IOT_MODULE_API void iotimes_module_warn(const char *text);

/* Adds the start of what MPI_Get_library_version gave to run.json. */
IOT_MODULE_API void iotimes_module_describe_mpi(const char *version);

/* Starts the run, right after MPI_Init, in a program whose MPI can only be asked that. */
IOT_MODULE_API void iotimes_module_init_after_mpi(bool (*has_ended)(void));

/* For a preloaded module's constructor. If this is the process that `iotimes run` became, the run
 * lasts until it ends, whether or not it records. */
IOT_MODULE_API void iotimes_module_hold(void);

/* The process is about to exit, `at_once` by _exit, or to exec. Safe in a signal handler and after
 * vfork. */
IOT_MODULE_API void iotimes_module_exit(bool at_once);
IOT_MODULE_API void iotimes_module_exec(void);

/* It is about to end those processes by a signal. Likewise safe. */
IOT_MODULE_API void iotimes_module_kill(int pid);

/* For `iotimes run`, before it becomes the `command`: begins a run, which is over at once unless
 * that can be `watched`. Returns the value of IOT_RUN. */
IOT_MODULE_API const char *iotimes_module_announce(char *const *command, bool watched);

/* Starts the run as iotimes_init() does. */
IOT_MODULE_API void iotimes_module_init(void);

/* Whether the process has recorded anything or started a run. This call and the next two do
 * neither. */
IOT_MODULE_API bool iotimes_module_in_use(void);

/* The rank that the launcher's variables give, else 0. */
IOT_MODULE_API int iotimes_module_launcher_rank(void);

/* The settings. They are constant. */
IOT_MODULE_API const struct iot_settings *iotimes_module_settings(void);

/* The categories of MPI time: constant, name. */
#define IOT_MPI_CATEGORY_TABLE(X)                                                                  \
    X(ALL_TO_ALL, "all-to-all")                                                                    \
    X(BROADCAST, "broadcast")                                                                      \
    X(PROBE, "probe")                                                                              \
    X(REDUCE, "reduce")                                                                            \
    X(GATHER, "gather")                                                                            \
    X(SCATTER, "scatter")                                                                          \
    X(REQUEST, "request")                                                                          \
    X(WAIT, "wait")                                                                                \
    X(POINT_TO_POINT, "point-to-point")                                                            \
    X(BARRIER, "barrier")                                                                          \
    X(COMMUNICATOR, "communicator")                                                                \
    X(FILE, "file")                                                                                \
    X(TOTAL, "total")

enum iot_mpi_category {
#define X(constant, name) IOT_MPI_##constant,
    IOT_MPI_CATEGORY_TABLE(X)
#undef X
        IOT_MPI_CATEGORIES
};

extern IOT_HIDDEN const char *const iot_mpi_categories[IOT_MPI_CATEGORIES];

/* Starts timing an MPI call. Returns its depth among the thread's open calls, or 0 when it is not
 * counted, as when it is nested in another; else iotimes_module_mpi_leave() must follow. */
IOT_MODULE_API int iotimes_module_mpi_enter(enum iot_mpi_category category);
IOT_MODULE_API void iotimes_module_mpi_leave(int depth, enum iot_mpi_category category);

/* The open MPI call, if it is of that category, goes on counting as MPI time, but is no layer any
 * more: the files that are opened in it are the program's. */
IOT_MODULE_API void iotimes_module_mpi_uncover(enum iot_mpi_category category);

/* An MPI call that is a watched call too. */
struct iot_mpi_io {
    int depth;
    bool counted; /* as MPI time */
};

/* These are iotimes_io_enter(), or for a queue iotimes_io_enter_deferred(), and iotimes_io_leave().
 * A call that `counts` is MPI time too, by the same readings of the clock. So is one that an outer
 * wrapper, such as Fortran's, has begun to time: they take that wrapper's place. */
struct iot_item;
IOT_MODULE_API struct iot_mpi_io iotimes_module_mpi_enter_io(enum iot_mpi_category category,
                                                             bool counts, enum iot_op op,
                                                             struct iot_item *item, uint64_t bytes);
IOT_MODULE_API void iotimes_module_mpi_leave_io(struct iot_mpi_io call,
                                                enum iot_mpi_category category, int64_t result);

/* Between those two, a count that rises with each call by which the thread locks a file. */
IOT_MODULE_API uint64_t iotimes_module_mpi_locks(void);

/* What MPI_Pcontrol does. */
IOT_MODULE_API void iotimes_module_mpi_control(int level);

#else
#define iotimes_module_describe(...) IOTIMES_OFF(iotimes_module_describe(__VA_ARGS__))
#define iotimes_module_describe_output(...) IOTIMES_OFF(iotimes_module_describe_output(__VA_ARGS__))
#define iotimes_io_hush(change) ((void)(change))
#define iotimes_module_not_collective(...) IOTIMES_OFF(iotimes_module_not_collective(__VA_ARGS__))
#endif

#endif
