/* Open MPI's mpirun keeps its environment from ranks that it reaches by ssh. So when this module is
 * loaded into it, `iotimes run` becomes the agent through which its daemons start every rank.
 * Unlike a list of variables to pass on, that leaves -x and mca_base_env_list to the user. */
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "preload/handover.h"

/* The parameter that names the agent, if this is Open MPI's launcher under any of its names. */
static const char *find_parameter(void)
{
    char path[PATH_MAX];
    ssize_t length = readlink("/proc/self/exe", path, sizeof path - 1);
    path[length > 0 ? length : 0] = '\0';
    const char *name = basename(path);
    if (strcmp(name, "orterun") == 0)
        return "OMPI_MCA_orte_fork_agent";
    if (strcmp(name, "prte") == 0 || strcmp(name, "prterun") == 0)
        return "PRTE_MCA_odls_base_exec_agent";
    return NULL;
}

/* Open MPI splits the agent at spaces. The user's own follows ours. */
static void set_agent(const char *parameter, const char *launcher)
{
    const char *modules = getenv("LD_PRELOAD");
    bool mpi = modules && strstr(modules, "libiotimes-preload-mpi");
    const char *other = getenv(parameter);
    char *variables = iot_handover_pack(IOT_HANDOVER_DEFAULT, NULL);
    char *agent = NULL;
    if (variables && asprintf(&agent, "%s run %s%s --%s%s", launcher, variables,
                              mpi ? "" : " --no-mpi", other ? " " : "", other ? other : "") >= 0) {
        setenv(parameter, agent, 1);
        free(agent);
    }
    free(variables);
}

__attribute__((constructor)) static void reach_other_nodes(void)
{
    int saved = errno;
    const char *launcher = getenv(IOT_LAUNCHER);
    const char *parameter = launcher && !strchr(launcher, ' ') ? find_parameter() : NULL;
    if (parameter)
        set_agent(parameter, launcher);
    errno = saved;
}
