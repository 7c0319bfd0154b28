/* Ranks and run ids, from launchers' variables or made up. */
#include "node/identity.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <time.h>
#include <unistd.h>

#include "core/parse.h"

/* In order of authority: an MPI launcher started inside a Slurm job inherits Slurm's variables. */
static const struct launcher {
    const char *rank;
    const char *size;
    const char *job; /* NULL where none is known; with `step`, the same on all ranks of a launch */
    const char *step;
} launchers[] = {
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "PMIX_NAMESPACE", NULL},
    {"PMI_RANK", "PMI_SIZE", NULL, NULL},
    {"PALS_RANKID", NULL, "PALS_APID", NULL},
    {"FLUX_TASK_RANK", "FLUX_JOB_SIZE", "FLUX_JOB_ID", NULL},
    {"PMIX_RANK", NULL, "PMIX_NAMESPACE", NULL},
    {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", "SLURM_JOB_ID", "SLURM_STEP_ID"},
};

static const char *variable(const char *name)
{
    const char *value = name ? getenv(name) : NULL;
    return value && *value ? value : NULL;
}

static int number_in(const char *name)
{
    const char *text = variable(name);
    int number = text ? iot_parse_digits(&text) : -1;
    return number >= 0 && !*text ? number : -1;
}

/* A batch script has rank 0 without a step: what it starts itself is a serial program. */
static int rank_under(const struct launcher *launcher)
{
    int rank = number_in(launcher->rank);
    bool batch = launcher->step && !variable(launcher->step) && !variable(launcher->size);
    return rank == 0 && batch ? -1 : rank;
}

static void find_rank(struct iot_identity *identity)
{
    identity->rank = -1;
    identity->size = 0;
    /* Launchers that do not tell the size are often started through one that does. */
    for (size_t i = 0; i < IOT_COUNT(launchers) && identity->size == 0; i++) {
        int rank = rank_under(&launchers[i]);
        if (identity->rank < 0)
            identity->rank = rank;
        if (rank >= 0 && rank == identity->rank && number_in(launchers[i].size) > rank)
            identity->size = number_in(launchers[i].size);
    }
    if (identity->rank < 0) {
        identity->rank = 0;
        identity->size = 1;
    }
}

int iot_identity_launcher_rank(void)
{
    struct iot_identity identity;
    find_rank(&identity);
    return identity.rank;
}

static int parent_of(int pid)
{
    char path[64];
    (void)snprintf(path, sizeof path, "/proc/%d/status", pid);
    struct iot_text status = {0};
    iot_text_load(&status, path);
    const char *line = strstr(iot_text_string(&status), "\nPPid:\t");
    if (line)
        line += strlen("\nPPid:\t");
    int parent = line ? iot_parse_digits(&line) : -1;
    iot_text_free(&status);
    return parent;
}

/* MPICH's launcher puts no job id into the environment. But every rank descends from one of its
 * proxies, whose arguments have the address at which mpiexec listens. */
static bool find_hydra_job(char *job, size_t size)
{
    static const char option[] = "\0--control-port";
    bool found = false;
    for (int pid = getppid(), depth = 0; pid > 1 && depth < 16 && !found; depth++) {
        char path[64];
        (void)snprintf(path, sizeof path, "/proc/%d/cmdline", pid);
        struct iot_text arguments = {0};
        iot_text_load(&arguments, path);
        const char *at =
            memmem(iot_text_string(&arguments), arguments.length, option, sizeof option);
        found = at != NULL;
        if (found)
            (void)snprintf(job, size, "mpiexec-%s", at + sizeof option);
        else
            pid = parent_of(pid);
        iot_text_free(&arguments);
    }
    return found;
}

static bool find_job(char *job, size_t size)
{
    for (size_t i = 0; i < IOT_COUNT(launchers); i++) {
        const struct launcher *launcher = &launchers[i];
        const char *step = variable(launcher->step);
        if (rank_under(launcher) < 0)
            continue;
        if (!launcher->job && find_hydra_job(job, size))
            return true;
        if (variable(launcher->job)) {
            (void)snprintf(job, size, "job-%s%s%s", variable(launcher->job), step ? "." : "",
                           step ? step : "");
            return true;
        }
    }
    return false;
}

static void make_safe(char *name)
{
    for (name += strspn(name, IOT_RUN_ID_CHARACTERS); *name;
         name += strspn(name, IOT_RUN_ID_CHARACTERS))
        *name = '-';
}

/* The date and time, the process, and bits that differ between hosts and containers. */
static void make_up_id(char *id, size_t size)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    char date[32];
    iot_spell_date(date, (uint64_t)now.tv_sec * IOT_NS_PER_S, 1);
    /* Addresses are random, and unlike the kernel's random bytes they are no secret of libc's. */
    uint64_t noise = ((uint64_t)now.tv_nsec ^ getauxval(AT_RANDOM)) * UINT64_C(0x9e3779b97f4a7c15);
    (void)snprintf(id, size, "%.4s%.2s%.2s-%.2s%.2s%.2s-%d-%06x", date, date + 5, date + 8,
                   date + 11, date + 14, date + 17, (int)getpid(), (unsigned)(noise >> 40));
}

static void find_name(struct iot_run_name *name, bool alone, int member)
{
    *name = (struct iot_run_name){0};
    char own[100];
    bool shared = !alone && find_job(own, sizeof own);
    if (!shared)
        make_up_id(own, sizeof own);
    make_safe(own);
    char suffix[16] = "";
    if (!alone && member >= 0)
        (void)snprintf(suffix, sizeof suffix, "-%d", member);

    bool chosen = iot_settings.run_id[0];
    (void)snprintf(name->id, sizeof name->id, "%.100s%s", chosen ? iot_settings.run_id : own,
                   suffix);
    /* With no launcher to ask, the user's id is all that the ranks have in common. */
    if (chosen || shared)
        (void)snprintf(name->token, sizeof name->token, "%s", alone || shared ? own : "any");
}

void iot_identity_find(struct iot_identity *identity, const struct iot_peers *peers, bool connected)
{
    *identity = (struct iot_identity){0};
    if (peers) {
        identity->rank = peers->rank;
        identity->size = peers->size;
    } else {
        find_rank(identity);
    }
    int member = peers ? peers->member : -1;
    find_name(&identity->name, connected || identity->size == 1, member);
    if (gethostname(identity->host, sizeof identity->host - 1) != 0 || !identity->host[0])
        memcpy(identity->host, "unknown", sizeof "unknown");
    make_safe(identity->host);
}

/* A launcher's name stands for the whole job, and for its own numbering of the ranks. */
bool iot_identity_can_share(const struct iot_identity *identity, const struct iot_peers *peers)
{
    return identity->name.token[0] && peers->member < 0 && peers->rank == identity->rank;
}
