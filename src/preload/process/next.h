/* The C library's own functions, for the wrappers of this folder. */
#ifndef IOT_PROCESS_NEXT_H
#define IOT_PROCESS_NEXT_H

#include <signal.h>
#include <spawn.h>
#include <unistd.h>

#include "core/base.h"

#define IOT_PROCESS_CALLS(X)                                                                       \
    X(_exit)                                                                                       \
    X(daemon) X(kill) X(killpg) X(execve) X(execvpe) X(fexecve) X(posix_spawn) X(posix_spawnp)

struct iot_process_next {
#define X(name) __typeof__(name) *(name);
    IOT_PROCESS_CALLS(X)
#undef X
    bool usable; /* the core may be called */
};

/* The loader must not be asked in a signal handler or after vfork, so a constructor does that,
 * unless an earlier one is the caller. */
const struct iot_process_next *iot_process_next(void);

#endif
