/* Tells the user at exit why a program was not traced. */
#include <errno.h>
#include <unistd.h>

#include "preload/bind/binding.h"
#include "preload/bind/core.h"
#include "trace/module.h"

static pid_t own_pid;

__attribute__((constructor)) static void note_start(void)
{
    own_pid = getpid();
}

__attribute__((destructor)) static void explain(void)
{
    const char *trouble = getpid() == own_pid ? iot_core_trouble() : NULL;
    if (trouble && (!iotimes_module_launcher_rank || iotimes_module_launcher_rank() == 0))
        iot_tell("`iotimes run` added nothing to %s: %s", program_invocation_short_name, trouble);
}
