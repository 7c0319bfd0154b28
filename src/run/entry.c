/* The ways into a run. They share a file so that a static link which can start one also follows its
 * forks, and ends it. */
#include "gpu/gpu.h"
#include "run/run.h"
#include "trace/module.h"

int iotimes_init(void)
{
    return iot_run_begin(NULL);
}

int iotimes_module_start(struct iot_peers *peers)
{
    return iot_run_begin(peers);
}

__attribute__((constructor(101))) static void begin_process(void)
{
    iot_run_follow_forks();
}

/* A destructor runs after the program's own exit handlers, which may still record or finalize. */
__attribute__((destructor(101))) static void finish_at_exit(void)
{
    if (!iot_hooks.has_own_run)
        iotimes_module_exit(false);
    else if (iot_run.state == IOT_RUN_RUNNING && !iot_mode_in_child())
        iot_gpu_collect(true);
}
