/* Spawned ranks get mpiexec's environment, so at the root of a spawn `iotimes run` is put before
 * their command. The PMPI_ names are wrapped too, because the Fortran bindings end in those.
 *
 * As in wrappers.c no MPI header is known, and a handle is a machine word. All that MPI is asked
 * here it answers without communicating. */
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "preload/bind/binding.h"
#include "preload/bind/core.h"
#include "preload/handover.h"
#include "preload/mpi/handles.h"
#include "preload/search.h"
#include "trace/module.h"

/* The last is no function, and only tells Open MPI from the others. */
#define SYMBOLS(X)                                                                                 \
    X(PMPI_Get_version)                                                                            \
    X(MPI_Comm_spawn)                                                                              \
    X(PMPI_Comm_spawn)                                                                             \
    X(MPI_Comm_spawn_multiple)                                                                     \
    X(PMPI_Comm_spawn_multiple)                                                                    \
    X(PMPI_Comm_rank)                                                                              \
    X(PMPI_Info_create)                                                                            \
    X(PMPI_Info_free) X(PMPI_Info_get) X(PMPI_Info_dup) X(PMPI_Info_delete) X(ompi_mpi_info_null)

enum index {
#define X(name) AT_##name,
    SYMBOLS(X)
#undef X
        SYMBOL_COUNT
};

static const char *const names[SYMBOL_COUNT] = {
#define X(name) #name,
    SYMBOLS(X)
#undef X
};

static const void *identify(struct iot_caller *caller)
{
    for (size_t i = AT_PMPI_Comm_rank; i <= AT_PMPI_Info_delete; i++)
        if (!iot_caller_find(caller, i))
            return NULL;
    return iot_core_is_usable() ? names : NULL;
}

static struct iot_interface mpi = {names, SYMBOL_COUNT, identify, NULL};

/* NOLINTNEXTLINE(bugprone-macro-parentheses): a list of types */
#define CALL(spawn, name, ...)                                                                     \
    ((int (*)(__VA_ARGS__))iot_caller_function((spawn)->caller, AT_##name))

/* The root's new arguments. Each array has a place for each command. */
struct spawn {
    struct iot_caller *caller;
    bool outermost;
    struct iot_mpi_handles handles;
    char *launcher;
    char *variables;
    int count;
    char **commands;
    char ***arguments;
    char *infos; /* handles */
    struct owned {
        char **arguments;
        char *command;
        bool has_info;
        union iot_mpi_handle info;
    } * owned;
    const char *missed; /* a command that was left as it is */
};

/* A binding or another tool passes the call on, to the next of our wrappers. */
static _Thread_local bool spawning;

/* False if the call is to be passed on as it is. Only the root's arguments may be looked at. */
static bool begin(struct spawn *spawn, int root, uintptr_t comm)
{
    spawn->outermost = !spawning;
    spawning = true;
    spawn->launcher = getenv(IOT_LAUNCHER);
    int rank = -1;
    if (!spawn->outermost || !spawn->caller->library || !spawn->launcher ||
        CALL(spawn, PMPI_Comm_rank, uintptr_t, int *)(comm, &rank) != 0 || rank != root)
        return false;
    char parent[32];
    (void)snprintf(parent, sizeof parent, "IOT_SPAWNED_BY=%d", iotimes_module_launcher_rank());
    spawn->variables = iot_handover_pack(IOT_HANDOVER_FORCED, parent);
    return spawn->variables &&
           iot_mpi_handles_learn(&spawn->handles,
                                 iot_caller_function(spawn->caller, AT_PMPI_Info_create),
                                 iot_caller_function(spawn->caller, AT_PMPI_Info_free));
}

/* `value` has room for PATH_MAX bytes. */
static bool get_key(const struct spawn *spawn, uintptr_t info, const char *key, char *value)
{
    int found = 0;
    return info != spawn->handles.no_info &&
           CALL(spawn, PMPI_Info_get, uintptr_t, const char *, int, char *,
                int *)(info, key, PATH_MAX - 1, value, &found) == 0 &&
           found;
}

/* Open MPI starts from the spawner's folder, and looks for a bare name there too. Others start from
 * mpiexec's, which PWD still names if the spawner has moved. */
static bool would_start(const char *command, const char *wdir, bool open_mpi)
{
    char path[PATH_MAX];
    if (iot_search_program(path, command, wdir))
        return true;
    if (open_mpi)
        return iot_search_folder(path, command, wdir);
    const char *first = getenv("PWD");
    char folder[PATH_MAX];
    return first && wdir[0] != '/' &&
           snprintf(folder, sizeof folder, "%s/%s", first, wdir) < PATH_MAX &&
           iot_search_program(path, command, folder);
}

static bool copy_without_path(const struct spawn *spawn, struct owned *owned, uintptr_t info)
{
    owned->has_info = CALL(spawn, PMPI_Info_dup, uintptr_t, void *)(info, &owned->info) == 0;
    return owned->has_info && CALL(spawn, PMPI_Info_delete, uintptr_t, const char *)(
                                  iot_mpi_handle_at(&spawn->handles, &owned->info), "path") == 0;
}

static char **prefix_arguments(const struct spawn *spawn, char *command, char *const *given)
{
    char *ours[] = {"run", spawn->variables, "--", command};
    size_t count = 0;
    while (given && given[count])
        count++;
    char **arguments = calloc(IOT_COUNT(ours) + count + 1, sizeof *arguments);
    for (size_t i = 0; arguments && i < IOT_COUNT(ours) + count; i++)
        arguments[i] = i < IOT_COUNT(ours) ? ours[i] : given[i - IOT_COUNT(ours)];
    return arguments;
}

/* A command that is not there is left as it is, so that MPI reports it in its own way. */
static bool put_launcher_before(struct spawn *spawn, size_t index)
{
    struct owned *owned = &spawn->owned[index];
    char *place = spawn->infos + index * spawn->handles.size;
    uintptr_t info = iot_mpi_handle_at(&spawn->handles, place);
    bool open_mpi = iot_caller_find(spawn->caller, AT_ompi_mpi_info_null);
    char value[PATH_MAX];
    /* Open MPI ignores this key. The others would put it before the launcher's path. */
    bool has_path = !open_mpi && get_key(spawn, info, "path", value);
    char *command = NULL;
    if (asprintf(&command, "%s%s%s", has_path ? value : "", has_path ? "/" : "",
                 spawn->commands[index]) < 0)
        return false;
    owned->command = command;
    if (!would_start(command, get_key(spawn, info, "wdir", value) ? value : ".", open_mpi) ||
        access(spawn->launcher, X_OK) != 0 || (has_path && !copy_without_path(spawn, owned, info)))
        return false;
    owned->arguments = prefix_arguments(spawn, command, spawn->arguments[index]);
    if (!owned->arguments)
        return false;
    spawn->commands[index] = spawn->launcher;
    spawn->arguments[index] = owned->arguments;
    if (has_path)
        memcpy(place, &owned->info, spawn->handles.size);
    return true;
}

static bool rewrite(struct spawn *spawn, int count, char *const *commands, char **const *arguments,
                    const void *infos)
{
    static char *none[] = {NULL};
    if (count <= 0 || !commands || !infos)
        return false;
    size_t size = (size_t)count;
    spawn->commands = calloc(size, sizeof *spawn->commands);
    spawn->arguments = calloc(size, sizeof *spawn->arguments);
    spawn->infos = calloc(size, spawn->handles.size);
    spawn->owned = calloc(size, sizeof *spawn->owned);
    if (!spawn->commands || !spawn->arguments || !spawn->infos || !spawn->owned)
        return false;
    spawn->count = count;
    memcpy(spawn->infos, infos, size * spawn->handles.size);
    for (size_t i = 0; i < size; i++) {
        spawn->commands[i] = commands[i];
        spawn->arguments[i] = arguments && arguments[i] ? arguments[i] : none;
        if (commands[i] && !put_launcher_before(spawn, i))
            spawn->missed = commands[i];
    }
    return true;
}

static int end(struct spawn *spawn, int result)
{
    int saved = errno;
    if (spawn->missed && result == 0)
        iot_tell("the spawned ranks of %s are not traced: `iotimes run` could not be put before it",
                 spawn->missed);
    for (int i = 0; i < spawn->count; i++) {
        if (spawn->owned[i].has_info)
            CALL(spawn, PMPI_Info_free, void *)(&spawn->owned[i].info);
        free(spawn->owned[i].arguments);
        free(spawn->owned[i].command);
    }
    free(spawn->owned);
    free(spawn->infos);
    free(spawn->arguments);
    free(spawn->commands);
    free(spawn->variables);
    spawning = !spawn->outermost;
    errno = saved;
    return result;
}

#define ONE_PARAMETERS                                                                             \
    char *command, char **arguments, int ranks, uintptr_t info, int root, uintptr_t comm,          \
        void *intercomm, int *errors
#define MANY_PARAMETERS                                                                            \
    int count, char **commands, char ***arguments, const int *ranks, const void *infos, int root,  \
        uintptr_t comm, void *intercomm, int *errors

static int spawn_one(struct iot_caller *caller, enum index index, ONE_PARAMETERS)
{
    int saved = errno;
    struct spawn spawn = {.caller = caller};
    if (begin(&spawn, root, comm)) {
        union iot_mpi_handle given = {.word = info};
        if (spawn.handles.size == sizeof(int))
            given.number = (int)info;
        if (rewrite(&spawn, 1, &command, &arguments, &given)) {
            command = spawn.commands[0];
            arguments = spawn.arguments[0];
            info = iot_mpi_handle_at(&spawn.handles, spawn.infos);
        }
    }
    errno = saved;
    int (*next)(ONE_PARAMETERS) = (int (*)(ONE_PARAMETERS))iot_caller_function(caller, index);
    return end(&spawn, next(command, arguments, ranks, info, root, comm, intercomm, errors));
}

static int spawn_many(struct iot_caller *caller, enum index index, MANY_PARAMETERS)
{
    int saved = errno;
    struct spawn spawn = {.caller = caller};
    if (begin(&spawn, root, comm) && rewrite(&spawn, count, commands, arguments, infos)) {
        commands = spawn.commands;
        arguments = spawn.arguments;
        infos = spawn.infos;
    }
    errno = saved;
    int (*next)(MANY_PARAMETERS) = (int (*)(MANY_PARAMETERS))iot_caller_function(caller, index);
    return end(&spawn,
               next(count, commands, arguments, ranks, infos, root, comm, intercomm, errors));
}

#define WRAPPERS(prefix)                                                                           \
    IOTIMES_API int prefix##_Comm_spawn(ONE_PARAMETERS)                                            \
    {                                                                                              \
        return spawn_one(IOT_CALLER(&mpi), AT_##prefix##_Comm_spawn, command, arguments, ranks,    \
                         info, root, comm, intercomm, errors);                                     \
    }                                                                                              \
    IOTIMES_API int prefix##_Comm_spawn_multiple(MANY_PARAMETERS)                                  \
    {                                                                                              \
        return spawn_many(IOT_CALLER(&mpi), AT_##prefix##_Comm_spawn_multiple, count, commands,    \
                          arguments, ranks, infos, root, comm, intercomm, errors);                 \
    }
WRAPPERS(MPI)
WRAPPERS(PMPI)
