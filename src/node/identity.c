/* Ranks and run ids: inherited from `iotimes run`, taken from the launcher, or made up. */
#include "node/identity.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "core/mode.h"
#include "core/proc.h"
#include "node/launch.h"

/* The numbers that the variable begins with. The run's id and its token follow. */
enum { PID, ORIGIN, SETTINGS, RANK, SIZE, NUMBERS };

void iot_absolute_path(struct iot_text *out, const char *path)
{
    char here[PATH_MAX];
    if (path[0] != '/' && getcwd(here, sizeof here))
        iot_text_printf(out, "%s/", strcmp(here, "/") == 0 ? "" : here);
    iot_text_put(out, path);
}

static void make_safe(char *name)
{
    for (name += strspn(name, IOT_RUN_ID_CHARACTERS); *name;
         name += strspn(name, IOT_RUN_ID_CHARACTERS))
        *name = '-';
}

/* The date and time, the process, and bits that differ between hosts and containers. A child
 * that is forked before the run starts comes to the same id as its parent. */
static void make_up_id(char *id, size_t size)
{
    static uint64_t made;
    struct timespec now = iot_mode_birth().time;
    char date[32];
    iot_spell_date(date, (uint64_t)now.tv_sec * IOT_NS_PER_S, 1);
    /* Addresses are random, and unlike the kernel's random bytes they are no secret of libc's. */
    uint64_t noise =
        (((uint64_t)now.tv_nsec + made++) ^ getauxval(AT_RANDOM)) * UINT64_C(0x9e3779b97f4a7c15);
    (void)snprintf(id, size, "%.4s%.2s%.2s-%.2s%.2s%.2s-%d-%06x", date, date + 5, date + 8,
                   date + 11, date + 14, date + 17, iot_mode_birth().pid, (unsigned)(noise >> 40));
}

static void find_name(struct iot_run_name *name, const struct iot_launch *launch, bool alone,
                      int member)
{
    *name = (struct iot_run_name){0};
    char own[sizeof launch->job];
    bool shared = !alone && launch->job[0];
    if (shared)
        memcpy(own, launch->job, sizeof own);
    else
        make_up_id(own, sizeof own);
    make_safe(own);
    char suffix[16] = "";
    if (!alone && member >= 0)
        (void)snprintf(suffix, sizeof suffix, "-%d", member);

    bool chosen = iot_settings.run_id[0];
    (void)snprintf(name->id, sizeof name->id, "%.100s%s", chosen ? iot_settings.run_id : own,
                   suffix);
    /* With no launcher to ask, the user's id is all that the ranks have in common. */
    if (shared && launch->salt)
        (void)snprintf(name->token, sizeof name->token, "%s-%08x", own, (unsigned)launch->salt);
    else if (chosen || shared)
        (void)snprintf(name->token, sizeof name->token, "%s", alone || shared ? own : "any");
}

static uint64_t add_string(uint64_t hash, const char *string)
{
    return iot_hash_add(hash, string, strlen(string) + 1);
}

/* A process that is given another folder or id is meant to make a run of its own. */
static uint64_t hash_settings(void)
{
    return add_string(add_string(0, iot_settings.output), iot_settings.run_id);
}

static void find_surroundings(struct iot_identity *identity, const struct iot_launch *launch)
{
    *identity = (struct iot_identity){launch->rank, launch->size, launch->rank,
                                      .head = !iot_mode_forked(), .child = iot_mode_forked()};
    if (gethostname(identity->host, sizeof identity->host - 1) != 0 || !identity->host[0])
        memcpy(identity->host, "unknown", sizeof "unknown");
    make_safe(identity->host);
    struct iot_text output = {0};
    iot_absolute_path(&output, iot_settings.output);
    (void)snprintf(identity->output, sizeof identity->output, "%s",
                   output.failed ? iot_settings.output : output.data);
    iot_text_free(&output);

    uint64_t domain = iot_proc_domain();
    int first = iot_mode_birth().pid;
    char process[48] = "";
    (void)snprintf(process, sizeof process, "%d %" PRIu64, first, iot_proc_read(first, 0).born);
    identity->origin = add_string(domain, process);
    identity->node = add_string(domain + launch->node, identity->host);
    identity->job = add_string(launch->salt, launch->job);
    identity->launch = hash_settings() + identity->job + (uint64_t)launch->rank;
}

static const char *take_word(char *word, size_t size, const char *text)
{
    text += *text == ' ';
    size_t length = strcspn(text, " ");
    (void)snprintf(word, size, "%.*s", (int)length, text);
    make_safe(word);
    return text + length;
}

static bool inherit(struct iot_identity *identity)
{
    char *text = getenv(IOT_RUN_VARIABLE);
    uint64_t numbers[NUMBERS] = {0};
    for (size_t i = 0; text && i < NUMBERS; i++)
        numbers[i] = strtoull(text, &text, 10);
    struct iot_run_name name = {0};
    if (text)
        take_word(name.token, sizeof name.token, take_word(name.id, sizeof name.id, text));
    if (!name.token[0] || numbers[SETTINGS] != hash_settings())
        return false;
    identity->name = name;
    identity->under_run = true;
    identity->head &= identity->origin == numbers[ORIGIN];
    identity->origin = numbers[ORIGIN];
    int spawner = iot_launch_number("IOT_SPAWNED_BY");
    identity->child |= spawner >= 0;
    identity->inner =
        numbers[SIZE] == 1 && !identity->head && (identity->size != 1 || spawner >= 0);
    if (spawner >= 0 || !identity->inner) {
        identity->place = identity->rank = identity->inner ? spawner : (int)numbers[RANK];
        identity->size = (int)numbers[SIZE];
    }
    return true;
}

/* A program that starts itself again, as Python's multiprocessing does, is making workers. */
static bool is_worker(void)
{
    char path[32];
    struct stat own;
    struct stat parents;
    (void)snprintf(path, sizeof path, "/proc/%d/exe", (int)getppid());
    return stat("/proc/self/exe", &own) == 0 && stat(path, &parents) == 0 &&
           own.st_dev == parents.st_dev && own.st_ino == parents.st_ino;
}

bool iot_identity_may_be_root(void)
{
    const char *text = getenv(IOT_RUN_VARIABLE);
    return text && strtol(text, NULL, 10) == getpid();
}

void iot_identity_find(struct iot_identity *identity, const struct iot_peers *peers, bool connected)
{
    struct iot_launch launch = iot_launch_find();
    find_surroundings(identity, &launch);
    int member = peers ? peers->member : -1;
    /* Under a launcher that is not known, each rank's `iotimes run` took itself for the only one.
     */
    bool misled = peers && peers->size > 1 && launch.size == 1 && iot_identity_may_be_root();
    bool inherited = member < 0 && !misled && inherit(identity);
    struct iot_identity begun = *identity;
    if (!inherited && launch.rank == 0 && inherit(&begun) && begun.head)
        identity->unused = begun.name;
    identity->connected = connected;
    identity->with_mpi = peers && !identity->child;
    identity->child |= inherited && !identity->head && !peers && is_worker();
    /* A task that initialises MPI for itself alone is still one of the launcher's. */
    if (peers && peers->size &&
        !(inherited && (identity->child || (!connected && peers->size == 1)))) {
        identity->rank = peers->rank;
        identity->size = peers->size;
    }
    if (!inherited) {
        identity->place = connected ? -1 : identity->rank;
        find_name(&identity->name, &launch, connected || identity->size == 1, member);
    }
}

void iot_identity_begin(struct iot_identity *identity, struct iot_text *variable)
{
    struct iot_launch launch = iot_launch_find();
    find_surroundings(identity, &launch);
    struct iot_run_name *name = &identity->name;
    find_name(name, &launch, launch.size == 1, -1);
    /* A child that comes after the run's end must not take the folder for its own. */
    if (!name->token[0])
        memcpy(name->token, name->id, sizeof name->token);
    identity->under_run = true;
    iot_text_printf(variable, "%d %" PRIu64 " %" PRIu64 " %d %d %s %s", (int)getpid(),
                    identity->origin, hash_settings(), identity->rank, identity->size, name->id,
                    name->token);
}

/* A launcher's name stands for the whole job, and for its own numbering of the ranks. */
bool iot_identity_can_share(const struct iot_identity *identity, const struct iot_peers *peers)
{
    return identity->name.token[0] && peers->member < 0 && peers->rank == identity->rank;
}
