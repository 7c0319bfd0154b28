/* iotimes run: sets the settings, preloads the modules and becomes the program. */
#include "launch.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "core/warn.h"
#include "environment.h"
#include "node/identity.h"
#include "options.h"
#include "program.h"

/* The last step before the program starts, unless it inherits a run. The settings are final. */
static void begin_run(void)
{
    set_variable("IOT_RUN_PID", "%ld", (long)getpid());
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

    bool speaks = iot_identity_launcher_rank() == 0;
    if (preload_modules(options.mpi, speaks)) {
        if (speaks)
            explain_program(program);
        if (!options.inherited)
            begin_run();
    }
    /* Unlike execv, this hands a script without a #! line to the shell. */
    execvp(program, options.command);
    status = errno == ENOENT ? STATUS_NOT_FOUND : STATUS_NOT_EXECUTABLE;
    iot_warn("cannot run %s: %s", options.command[0],
             errno == ENOENT ? "its interpreter is missing" : strerror(errno));
    return status;
}
