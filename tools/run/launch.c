/* iotimes run: sets the settings, preloads the modules and becomes the program. */
#include "launch.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "core/warn.h"
#include "environment.h"
#include "node/identity.h"
#include "node/launch.h"
#include "options.h"
#include "program.h"

/* The last step before the program starts. The environment has its final settings. The core is
 * opened only now, so that the command works without it. */
static void begin_run(const char *module, char *const *command, bool watched)
{
    const char *(*announce)(char *const *, bool) = NULL;
    void *library = dlopen(module, RTLD_LAZY);
    *(void **)&announce = library ? dlsym(library, "iotimes_module_announce") : NULL;
    /* With its first thread glibc takes over a signal, which sigaction() does not let us save. */
    enum { THREAD_SIGNAL = 33 };
    unsigned long action[8] = {0};
    bool saved = syscall(SYS_rt_sigaction, THREAD_SIGNAL, NULL, action, NSIG / 8) == 0;
    if (announce)
        set_variable(IOT_RUN_VARIABLE, "%s", announce(command, watched));
    if (saved)
        syscall(SYS_rt_sigaction, THREAD_SIGNAL, action, NULL, NSIG / 8);
}

int launch(char **words)
{
    struct options options;
    int status = read_options(&options, words);
    if (!options.command)
        return status;
    char program[PATH_MAX];
    status = find_program(program, options.command[0], options.inherited);
    if (status != 0)
        return status;

    bool speaks = iot_launch_rank() == 0;
    char module[PATH_MAX];
    if (preload_modules(module, options.mpi, speaks)) {
        bool watched = !speaks || can_be_watched(program);
        if (!options.inherited)
            begin_run(module, options.command, watched);
    }
    /* Unlike execv, this hands a script without a #! line to the shell. */
    execvp(program, options.command);
    status = errno == ENOENT ? STATUS_NOT_FOUND : STATUS_NOT_EXECUTABLE;
    iot_warn("cannot run %s: %s", options.command[0],
             errno == ENOENT ? "its interpreter is missing" : strerror(errno));
    return status;
}
