/* The ways in which a process ends without running its destructors. Shells and Python's workers
 * leave by _exit, and an exec takes the background thread with it. */
#include <alloca.h>
#include <dlfcn.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/base.h"
#include "preload/bind/core.h"
#include "trace/module.h"

#define CALLS(X) X(_exit) X(execve) X(execv) X(execvp) X(execvpe) X(fexecve)

static struct {
#define X(name) __typeof__(name) *(name);
    CALLS(X)
#undef X
} next;

static bool usable;

/* The loader must not be asked in a signal handler or after vfork, so this comes beforehand, unless
 * an earlier constructor is the caller. */
static void find_next(void)
{
    if (next.fexecve)
        return;
#define X(name) *(void **)&next.name = dlsym(RTLD_NEXT, #name);
    CALLS(X)
#undef X
}

__attribute__((constructor)) static void prepare(void)
{
    find_next();
    usable = iot_core_is_usable();
    if (usable)
        iotimes_module_hold();
}

IOTIMES_API void _exit(int status)
{
    find_next();
    if (usable)
        iotimes_module_exit(true);
    next._exit(status);
    __builtin_unreachable();
}

IOTIMES_API void _Exit(int status)
{
    _exit(status);
}

static void before_exec(void)
{
    find_next();
    if (usable)
        iotimes_module_exec();
}

IOTIMES_API int execve(const char *path, char *const argv[], char *const envp[])
{
    before_exec();
    return next.execve(path, argv, envp);
}

IOTIMES_API int execv(const char *path, char *const argv[])
{
    before_exec();
    return next.execv(path, argv);
}

IOTIMES_API int execvp(const char *file, char *const argv[])
{
    before_exec();
    return next.execvp(file, argv);
}

IOTIMES_API int execvpe(const char *file, char *const argv[], char *const envp[])
{
    before_exec();
    return next.execvpe(file, argv, envp);
}

IOTIMES_API int fexecve(int fd, char *const argv[], char *const envp[])
{
    before_exec();
    return next.fexecve(fd, argv, envp);
}

/* The list ends with NULL, after which execle has the environment. */
static int exec_list(__typeof__(execve) *call, const char *path, const char *first, va_list list,
                     bool has_environment)
{
    va_list copy;
    va_copy(copy, list);
    size_t count = 1;
    for (const char *word = first; word; word = va_arg(copy, const char *))
        count++;
    char *const *environment = has_environment ? va_arg(copy, char *const *) : environ;
    va_end(copy);
    char **words = alloca(count * sizeof *words);
    for (size_t i = 0; i < count; i++)
        words[i] = i ? va_arg(list, char *) : (char *)first;
    return call(path, words, environment);
}

#define LIST_FORM(name, call, has_environment)                                                     \
    IOTIMES_API int name(const char *path, const char *arg, ...)                                   \
    {                                                                                              \
        va_list list;                                                                              \
        va_start(list, arg);                                                                       \
        int result = exec_list(call, path, arg, list, has_environment);                            \
        va_end(list);                                                                              \
        return result;                                                                             \
    }

LIST_FORM(execl, execve, false)
LIST_FORM(execle, execve, true)
LIST_FORM(execlp, execvpe, false)
