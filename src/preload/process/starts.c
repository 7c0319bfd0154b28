/* Starting another program. An exec takes the background thread with it, and the program is only
 * seen if its environment has the modules. All of this may run after vfork, and so allocates
 * nothing. */
#include <alloca.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "node/identity.h"
#include "preload/process/next.h"
#include "trace/module.h"

#define PRELOAD "LD_PRELOAD="
#define OURS "/libiotimes-preload-"

/* AddressSanitizer unmarks a frame when it returns, and after vfork these stay in the parent's
 * stack. */
#define MAY_NOT_RETURN __attribute__((no_sanitize_address))

/* Our entries of LD_PRELOAD, each with a colon after it. Empty outside `iotimes run`. */
static char modules[2 * PATH_MAX];

__attribute__((constructor)) static void note_modules(void)
{
    const char *list = getenv(IOT_RUN_VARIABLE) ? getenv("LD_PRELOAD") : NULL;
    for (size_t used = 0, length = 0; list && *list; list += length + (list[length] != '\0')) {
        length = strcspn(list, ": ");
        if (memmem(list, length, OURS, strlen(OURS)) && used + length + 1 < sizeof modules)
            used +=
                (size_t)snprintf(modules + used, sizeof modules - used, "%.*s:", (int)length, list);
    }
}

/* One of the calls that start a program, but for the environment. */
struct start {
    int (*call)(const struct start *start, char *const *environment);
    const char *path;
    char *const *words;
    bool replaces; /* this process */
    int fd;
    pid_t *child;
    const posix_spawn_file_actions_t *actions;
    const posix_spawnattr_t *attributes;
};

struct findings {
    size_t count;
    const char *preload; /* the entry, or NULL */
    bool has_run;
};

static struct findings look_at(char *const *environment)
{
    struct findings found = {0};
    for (; environment && environment[found.count]; found.count++) {
        const char *entry = environment[found.count];
        if (strncmp(entry, PRELOAD, strlen(PRELOAD)) == 0 && entry[strlen(PRELOAD)])
            found.preload = entry;
        found.has_run |= strncmp(entry, IOT_RUN_VARIABLE "=", sizeof IOT_RUN_VARIABLE) == 0;
    }
    return found;
}

static void tell_of_escape(const struct start *start)
{
    static atomic_bool told;
    if (iotimes_module_launcher_rank() != 0 || atomic_exchange(&told, true))
        return;
    char text[512];
    (void)snprintf(text, sizeof text,
                   "%.300s is started without LD_PRELOAD, so its output is not seen",
                   start->words && start->words[0] ? start->words[0] : start->path);
    iotimes_module_warn(text);
}

/* A script that sets LD_PRELOAD for another tool has not meant to drop this one. */
MAY_NOT_RETURN static int start_program(struct start start, char *const *environment)
{
    struct findings found = look_at(environment);
    bool watching = iot_process_next()->usable && modules[0];
    if (watching && !found.preload)
        tell_of_escape(&start);
    if (watching && start.replaces && (!found.preload || !found.has_run))
        iotimes_module_exit(false);
    else if (iot_process_next()->usable && start.replaces)
        iotimes_module_exec();
    if (!watching || !found.preload || !found.has_run || strstr(found.preload, OURS))
        return start.call(&start, environment);

    char **copy = alloca((found.count + 1) * sizeof *copy);
    char *entry = alloca(strlen(found.preload) + strlen(modules) + 1);
    stpcpy(stpcpy(stpcpy(entry, PRELOAD), modules), found.preload + strlen(PRELOAD));
    for (size_t i = 0; i <= found.count; i++)
        copy[i] = environment[i] == found.preload ? entry : environment[i];
    return start.call(&start, copy);
}

static int call_execve(const struct start *start, char *const *environment)
{
    return iot_process_next()->execve(start->path, start->words, environment);
}

static int call_execvpe(const struct start *start, char *const *environment)
{
    return iot_process_next()->execvpe(start->path, start->words, environment);
}

static int call_fexecve(const struct start *start, char *const *environment)
{
    return iot_process_next()->fexecve(start->fd, start->words, environment);
}

static int call_spawn(const struct start *start, char *const *environment)
{
    return iot_process_next()->posix_spawn(start->child, start->path, start->actions,
                                           start->attributes, start->words, environment);
}

static int call_spawnp(const struct start *start, char *const *environment)
{
    return iot_process_next()->posix_spawnp(start->child, start->path, start->actions,
                                            start->attributes, start->words, environment);
}

MAY_NOT_RETURN IOTIMES_API int execve(const char *path, char *const argv[], char *const envp[])
{
    return start_program((struct start){call_execve, path, argv, .replaces = true}, envp);
}

MAY_NOT_RETURN IOTIMES_API int execvpe(const char *file, char *const argv[], char *const envp[])
{
    return start_program((struct start){call_execvpe, file, argv, .replaces = true}, envp);
}

MAY_NOT_RETURN IOTIMES_API int fexecve(int fd, char *const argv[], char *const envp[])
{
    return start_program((struct start){call_fexecve, "a program", argv, true, .fd = fd}, envp);
}

IOTIMES_API int execv(const char *path, char *const argv[])
{
    return execve(path, argv, environ);
}

IOTIMES_API int execvp(const char *file, char *const argv[])
{
    return execvpe(file, argv, environ);
}

IOTIMES_API int posix_spawn(pid_t *pid, const char *path,
                            const posix_spawn_file_actions_t *file_actions,
                            const posix_spawnattr_t *attrp, char *const argv[], char *const envp[])
{
    return start_program(
        (struct start){call_spawn, path, argv, false, -1, pid, file_actions, attrp}, envp);
}

IOTIMES_API int posix_spawnp(pid_t *pid, const char *file,
                             const posix_spawn_file_actions_t *file_actions,
                             const posix_spawnattr_t *attrp, char *const argv[], char *const envp[])
{
    return start_program(
        (struct start){call_spawnp, file, argv, false, -1, pid, file_actions, attrp}, envp);
}

/* The list ends with NULL, after which execle has the environment. */
MAY_NOT_RETURN static int exec_list(__typeof__(execve) *call, const char *path, const char *first,
                                    va_list list, bool has_environment)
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

#define LIST_FORM(name, path, call, has_environment)                                               \
    MAY_NOT_RETURN IOTIMES_API int name(const char *(path), const char *arg, ...)                  \
    {                                                                                              \
        va_list list;                                                                              \
        va_start(list, arg);                                                                       \
        int result = exec_list(call, path, arg, list, has_environment);                            \
        va_end(list);                                                                              \
        return result;                                                                             \
    }

LIST_FORM(execl, path, execve, false)
LIST_FORM(execle, path, execve, true)
LIST_FORM(execlp, file, execvpe, false)
