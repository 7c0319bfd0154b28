/* The ways in which a process ends without running its destructors. Shells leave by _exit, and a
 * pool ends its workers by a signal. */
#include <dlfcn.h>
#include <stdlib.h>

#include "preload/bind/core.h"
#include "preload/process/next.h"
#include "trace/module.h"

static struct iot_process_next next;

const struct iot_process_next *iot_process_next(void)
{
    if (next.posix_spawnp)
        return &next;
#define X(name) *(void **)&next.name = dlsym(RTLD_NEXT, #name);
    IOT_PROCESS_CALLS(X)
#undef X
    return &next;
}

static void end_at_once(void)
{
    if (iot_process_next()->usable)
        iotimes_module_exit(true);
}

__attribute__((constructor)) static void prepare(void)
{
    iot_process_next();
    next.usable = iot_core_is_usable();
    if (next.usable)
        iotimes_module_hold();
    (void)at_quick_exit(end_at_once);
}

IOTIMES_API void _exit(int status)
{
    end_at_once();
    next._exit(status);
    __builtin_unreachable();
}

IOTIMES_API void _Exit(int status)
{
    _exit(status);
}

/* Its own _exit cannot be seen, so the caller leaves here, and a child makes the call. */
IOTIMES_API int daemon(int nochdir, int noclose)
{
    pid_t child = iot_process_next()->usable ? fork() : 0;
    if (child > 0)
        _exit(0);
    return child < 0 ? -1 : next.daemon(nochdir, noclose);
}

static void before_signal(pid_t pid, int number)
{
    bool ends = number == SIGTERM || number == SIGKILL || number == SIGINT || number == SIGHUP;
    if (iot_process_next()->usable && ends)
        iotimes_module_kill(pid);
}

IOTIMES_API int kill(pid_t pid, int sig)
{
    before_signal(pid, sig);
    return next.kill(pid, sig);
}

IOTIMES_API int killpg(pid_t pgrp, int sig)
{
    before_signal(-pgrp, sig);
    return next.killpg(pgrp, sig);
}

/* In a program that was built with ThreadSanitizer, that sees the core's copies but not its atomic
 * operations. It would report races, and change the exit status. */
#if !IOT_SANITIZED
IOTIMES_API const char *iot_race_suppressions(void) __asm__("__tsan_default_suppressions");
const char *iot_race_suppressions(void)
{
    return "called_from_lib:libiotimes.so\n";
}
#endif
