/* The module's start and end, and finding the functions that it wraps. */
#include "preload/libc/wrap.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "preload/bind/core.h"
#include "preload/bind/objects.h"
#include "preload/libc/paths.h"

extern IOT_HIDDEN struct iot_next first_next[] __asm__("__start_iot_next");
extern IOT_HIDDEN struct iot_next last_next[] __asm__("__stop_iot_next");

struct iot_libc iot_libc;

static _Atomic pid_t own_pid;
static void (*finishers[2])(void);
static size_t finisher_count;

static long unsupported(void)
{
    errno = ENOSYS;
    return -1;
}

iot_function *iot_next_find(struct iot_next *next)
{
    int saved = errno;
    void *symbol = dlsym(RTLD_NEXT, next->text);
    iot_function *function = (iot_function *)unsupported;
    if (symbol)
        memcpy(&function, &symbol, sizeof function);
    else
        (void)dlerror();
    IOT_SET(next->function, function);
    errno = saved;
    return function;
}

bool iot_libc_in_child(void)
{
    return getpid() != IOT_GET(own_pid);
}

int64_t iot_libc_failure(int error)
{
    static const int refusals[] = {ENOSPC, EDQUOT, EIO,    EFBIG,  EROFS,     ESTALE,   EACCES,
                                   EPERM,  ENOENT, EMFILE, ENFILE, ETIMEDOUT, ENOTCONN, ENOTDIR};
    for (size_t i = 0; i < IOT_COUNT(refusals); i++)
        if (error == refusals[i])
            return IOT_FAILED;
    return 0;
}

void iot_libc_note(enum iot_api api, enum iot_op op, struct iot_item *file, size_t bytes)
{
    struct iot_leaf leaf = {0};
    if (file)
        iotimes_io_enter_leaf(&leaf, api, op, file, bytes);
    iot_libc_leave(&leaf, (int64_t)bytes);
}

void iot_libc_at_exit(void (*finish)(void))
{
    if (finisher_count < IOT_COUNT(finishers))
        finishers[finisher_count++] = finish;
}

/* The loader's own exit handler is registered later, and so runs the destructors before this.
 * Fortran's runtime writes its open units in one. */
static void end_process(int status, void *unused)
{
    (void)status;
    (void)unused;
    for (size_t i = finisher_count; i-- > 0 && !iot_libc_in_child();)
        finishers[i]();
    iotimes_module_exit(false);
}

static bool has_mpi(void)
{
    bool found = dlsym(RTLD_DEFAULT, "PMPI_Init");
    (void)dlerror();
    return found;
}

static bool is_first_with(const char *name)
{
    struct iot_object first;
    return iot_object_at((uintptr_t)dlsym(RTLD_DEFAULT, name), &first) &&
           (uintptr_t)is_first_with - first.start < first.end - first.start;
}

static void note_fork(void)
{
    IOT_SET(own_pid, getpid());
}

__attribute__((constructor)) static void begin_process(int count, char **arguments)
{
    int saved = errno;
    for (struct iot_next *next = first_next; next < last_next; next++)
        iot_next_get(next);
    struct iot_object core;
    if (iot_core_is_usable() && iotimes_io_watch_plain &&
        iot_object_at((uintptr_t)iotimes_io_watch_plain, &core) &&
        pthread_atfork(NULL, NULL, note_fork) == 0 && on_exit(end_process, NULL) == 0) {
        note_fork();
        iot_path_note_script(count > 1 ? arguments[1] : NULL);
        iot_libc.core_start = core.start;
        iot_libc.core_size = core.end - core.start;
        iot_libc.sees_closers = is_first_with("close");
        iotimes_io_watch_plain(iot_program_has_own_run, iot_path_is_interpreter() || has_mpi());
        iot_libc.ready = true;
    }
    errno = saved;
}
