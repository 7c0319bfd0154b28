/* The launchers' variables. */
#include "node/launch.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/proc.h"
#include "core/settings.h"

/* In order of authority: an MPI launcher started inside a Slurm job inherits Slurm's variables. */
static const struct launcher {
    const char *rank;
    const char *size;
    const char *job; /* with `step` and `salt`, the same on all ranks of a launch */
    const char *step;
    const char *salt;
    const char *node;
    bool hydra;
} launchers[] = {
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "PMIX_NAMESPACE",
     .salt = "OMPI_MCA_orte_precondition_transports"},
    {"PMI_RANK", "PMI_SIZE", "I_MPI_HYDRA_UUID", .node = "MPIR_CVAR_CH3_INTERFACE_HOSTNAME",
     .hydra = true},
    {"PALS_RANKID", .job = "PALS_APID", .node = "PALS_NODEID"},
    {"FLUX_TASK_RANK", "FLUX_JOB_SIZE", .job = "FLUX_JOB_ID"},
    {"PMIX_RANK", .job = "PMIX_NAMESPACE"},
    {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", "SLURM_JOB_ID", "SLURM_STEP_ID", "SLURM_RESTART_COUNT",
     .node = "SLURM_NODEID"},
};

static const char *variable(const char *name)
{
    const char *value = name ? getenv(name) : NULL;
    return value && *value ? value : NULL;
}

int iot_launch_number(const char *name)
{
    const char *text = variable(name);
    int number = text ? iot_parse_digits(&text) : -1;
    return number >= 0 && !*text ? number : -1;
}

/* Under `srun --pty bash` the shell is task 0, and what one types there is no task at all. The
 * tasks of an srun that is typed there may inherit the port, but have no terminal. */
static bool is_typed_into_task(void)
{
    int task = iot_launch_number("SLURM_TASK_PID");
    if (!variable("SLURM_PTY_PORT") || task == getpid())
        return false;
    struct iot_proc shell = iot_proc_read(task, 0);
    return !shell.state || shell.has_terminal;
}

/* A batch script has rank 0 without a step: what it starts itself is a serial program. */
static int rank_under(const struct launcher *launcher)
{
    int rank = iot_launch_number(launcher->rank);
    bool batch = launcher->step && !variable(launcher->step) && !variable(launcher->size);
    /* Slurm's plugins for MPI give the task their own variables too. */
    bool shell = rank == 0 && launcher > launchers && !variable("MPI_LOCALNRANKS") &&
                 iot_launch_number("SLURM_PROCID") == 0 && is_typed_into_task();
    return rank == 0 && (batch || shell) ? -1 : rank;
}

static struct iot_launch find_rank(void)
{
    struct iot_launch launch = {.rank = -1};
    /* Launchers that do not tell the size are often started through one that does. */
    for (size_t i = 0; i < IOT_COUNT(launchers) && launch.size == 0; i++) {
        int rank = rank_under(&launchers[i]);
        if (launch.rank < 0)
            launch.rank = rank;
        if (rank >= 0 && rank == launch.rank && iot_launch_number(launchers[i].size) > rank)
            launch.size = iot_launch_number(launchers[i].size);
    }
    return launch.rank < 0 ? (struct iot_launch){.size = 1} : launch;
}

int iot_launch_rank(void)
{
    return find_rank().rank;
}

/* MPICH's launcher puts no job id into the environment. But every rank descends from one of its
 * proxies, whose arguments have the address at which mpiexec listens. */
static void find_hydra_job(struct iot_launch *launch)
{
    static const char option[] = "\0--control-port";
    for (int pid = getppid(), depth = 0; pid > 1 && depth < 16 && !launch->job[0]; depth++) {
        char path[64];
        (void)snprintf(path, sizeof path, "/proc/%d/cmdline", pid);
        struct iot_text arguments = {0};
        iot_text_load(&arguments, path);
        const char *at =
            memmem(iot_text_string(&arguments), arguments.length, option, sizeof option);
        if (at)
            (void)snprintf(launch->job, sizeof launch->job, "mpiexec-%s", at + sizeof option);
        else
            pid = iot_proc_read(pid, 0).parent;
        iot_text_free(&arguments);
    }
}

static uint64_t hash_of(const char *text)
{
    return text ? iot_hash_add(0, text, strlen(text)) : 0;
}

/* What runs before the launcher has no such variable, and shares its node with the first ranks. */
static uint64_t find_node(const char *node)
{
    char host[256] = "";
    (void)gethostname(host, sizeof host - 1);
    return node && (strcmp(node, "0") == 0 || strcmp(node, host) == 0) ? 0 : hash_of(node);
}

struct iot_launch iot_launch_find(void)
{
    struct iot_launch launch = find_rank();
    for (size_t i = 0; i < IOT_COUNT(launchers) && !launch.job[0]; i++) {
        const struct launcher *launcher = &launchers[i];
        const char *step = variable(launcher->step);
        if (rank_under(launcher) < 0)
            continue;
        if (launcher->hydra)
            find_hydra_job(&launch);
        if (!launch.job[0] && variable(launcher->job))
            (void)snprintf(launch.job, sizeof launch.job, "job-%s%s%s", variable(launcher->job),
                           step ? "." : "", step ? step : "");
        launch.salt = hash_of(variable(launcher->salt));
        launch.node = find_node(variable(launcher->node));
    }
    return launch;
}
