/* The MPI wrappers, for C and Fortran. They know no MPI header: every argument is an integer or a
 * pointer, and is passed on as one machine word. So they are harmless in a program of any MPI. */
#include <errno.h>

#include "preload/mpi/interface.h"
#include "trace/io.h"

static const char *const names[CALLS] = {
#define X(name, count) #name,
    OTHER_CALLS(X)
#undef X
#define IOT_C_CALL(category, name, count) #name,
#define IOT_FORTRAN_CALL(category, name, count, extra) #name,
#define IOT_IO_CALL(category, name, count, watcher, op, form) #name,
#include "preload/mpi/calls.h"
};

/* A serial stand-in for MPI, as some solvers bring, has no PMPI_ names. */
static const void *identify(struct iot_caller *caller)
{
    iot_function *mark = iot_caller_find(caller, AT_PMPI_Get_version);
    return mark && iot_mpi_is_timed() ? (const void *)(uintptr_t)mark : NULL;
}

struct iot_interface iot_mpi = {names, CALLS, identify, NULL};

/* The files that MPI opens while it starts are its own. */
static void hush(const struct iot_caller *caller, int change)
{
    if (caller->library)
        iotimes_io_hush(change);
}

static void start(struct iot_caller *caller)
{
    int saved = errno;
    struct iot_mpi_marks marks = {iot_caller_find(caller, AT_PMPI_Get_version),
                                  iot_caller_find(caller, AT_PMPI_Get_library_version),
                                  iot_caller_find(caller, AT_PMPI_Finalized)};
    if (marks.version)
        iot_mpi_start(&marks);
    errno = saved;
}

struct entry {
    iot_function *next;
    int depth;
};

/* Out of line, since there are some 700 wrappers. */
IOT_OUTLINE struct entry enter(enum iot_mpi_index index, enum iot_mpi_category category,
                               uintptr_t from)
{
    struct iot_caller *caller = iot_caller_at(&iot_mpi, from);
    iot_function *next = iot_caller_function(caller, index);
    return (struct entry){next, caller->library ? iotimes_module_mpi_enter(category) : 0};
}

#define PARAMETER(n) uintptr_t word##n
#define ARGUMENT(n) word##n
#define EXTRA_PARAMETER(n) uintptr_t extra##n
#define EXTRA_ARGUMENT(n) extra##n

/* NOLINTBEGIN(bugprone-macro-parentheses): these arguments are lists */
#define NEXT(name, parameters) ((int(*) parameters)iot_caller_function(caller, AT_##name))

/* A Fortran procedure returns nothing, and nobody looks at what its wrapper returns. */
#define TIMED(category, name, parameters, arguments)                                               \
    IOTIMES_API int name parameters                                                                \
    {                                                                                              \
        struct entry entry = enter(AT_##name, category, (uintptr_t)__builtin_return_address(0));   \
        int result = ((int(*) parameters)entry.next)arguments;                                     \
        if (entry.depth)                                                                           \
            iotimes_module_mpi_leave(entry.depth, category);                                       \
        return result;                                                                             \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

#define IOT_C_CALL(category, name, count)                                                          \
    TIMED(IOT_MPI_##category, name, (IOT_LIST_##count(PARAMETER)), (IOT_LIST_##count(ARGUMENT)))
#define IOT_FORTRAN_CALL(category, name, count, extra)                                             \
    TIMED(IOT_MPI_##category, name,                                                                \
          (IOT_LIST_##count(PARAMETER), IOT_LIST_##extra(EXTRA_PARAMETER)),                        \
          (IOT_LIST_##count(ARGUMENT), IOT_LIST_##extra(EXTRA_ARGUMENT)))
#define IOT_IO_CALL(category, name, count, watcher, op, form)
#include "preload/mpi/calls.h"

#define STARTING(name, count, starts_run)                                                          \
    IOTIMES_API int name(IOT_LIST_##count(PARAMETER))                                              \
    {                                                                                              \
        struct iot_caller *caller = IOT_CALLER(&iot_mpi);                                          \
        hush(caller, 1);                                                                           \
        int result = NEXT(name, (IOT_LIST_##count(PARAMETER)))(IOT_LIST_##count(ARGUMENT));        \
        hush(caller, -1);                                                                          \
        if (starts_run)                                                                            \
            start(caller);                                                                         \
        return result;                                                                             \
    }
#define X(name, count) STARTING(name, count, true)
INIT_CALLS(X)
#undef X
#define X(name, count) STARTING(name, count, false)
SESSION_CALLS(X)
#undef X

#define X(name, count)                                                                             \
    IOTIMES_API int name(const int *level, void *error)                                            \
    {                                                                                              \
        struct iot_caller *caller = IOT_CALLER(&iot_mpi);                                          \
        if (caller->library)                                                                       \
            iotimes_module_mpi_control(*level);                                                    \
        return NEXT(name, (const int *, void *))(level, error);                                    \
    }
FORTRAN_CONTROL_CALLS(X)
#undef X

/* What follows the level is another tool's. It is passed on from registers, and never looked at. */
IOTIMES_API int MPI_Pcontrol(int level, IOT_LIST_5(PARAMETER))
{
    struct iot_caller *caller = IOT_CALLER(&iot_mpi);
    if (caller->library)
        iotimes_module_mpi_control(level);
    return NEXT(MPI_Pcontrol, (int, ...))(level, IOT_LIST_5(ARGUMENT));
}

/* A library that did not start MPI asks this before all else, and so is bound (see binding.c)
 * before it tries a function that its MPI may lack. */
IOTIMES_API int MPI_Initialized(int *flag)
{
    struct iot_caller *caller = IOT_CALLER(&iot_mpi);
    if (IOT_GET(caller->functions[AT_MPI_Initialized]) ||
        iot_caller_find(caller, AT_MPI_Initialized))
        return NEXT(MPI_Initialized, (int *))(flag);
    return *flag = 0;
}
