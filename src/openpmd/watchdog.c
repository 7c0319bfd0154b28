/* The thread that looks on while a rank is inside a collective write. */
#include "openpmd/watchdog.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include <iotimes.h>

#include "openpmd/roll.h"

/* Times are counted in looks, so a job that was suspended has lost none. */
enum {
    LOOKS_PER_SECOND = 4,
    PATIENCE_IF_FRAGILE = 3 * LOOKS_PER_SECOND,
    PATIENCE = 30 * LOOKS_PER_SECOND,
    PATIENCE_WITH_FULL_DISK = 60 * LOOKS_PER_SECOND,
    SECONDS_TO_ABORT = 5
};

/* What has been seen of one call. */
struct findings {
    uint64_t serial;
    unsigned looks;
    unsigned failed_looks; /* since the file last changed, those at which a write had failed */
    unsigned full_looks;   /* and those in a row at which the disk was full */
    int write_error;
    int probe_error;
    struct stat file;
    struct iot_roll roll;
};

struct verdict {
    const struct iot_disk *disk;
    char text[sizeof(struct iot_failure) + 64];
};

static void *abort_job(void *data)
{
    const struct verdict *verdict = data;
    dprintf(STDERR_FILENO, "iotimes: %s\n", verdict->text);
    iot_disk_abandon(verdict->disk);
    iotimes_event("Output failed: %s", verdict->text);
    iotimes_flush();
    /* Launchers drop output that is still on its way. */
    nanosleep(&(struct timespec){.tv_nsec = 300000000}, NULL);
    PMPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    return NULL;
}

/* Only MPI_Abort() ends the other ranks under every launcher. But it can block beside the thread
 * that is inside MPI, as can the disk and stderr, so it gets a thread and a deadline. */
static _Noreturn void end_job(const struct iot_watchdog *watchdog, const struct findings *seen)
{
    struct verdict verdict = {.disk = watchdog->disk};
    int error = seen->write_error ? seen->write_error : seen->probe_error;
    struct iot_team alone = {.rank = watchdog->rank, .failure = watchdog->call.failure};
    errno = error;
    if (error)
        iot_team_fail_errno(&alone, "cannot write %s", watchdog->disk->final);
    iot_team_fail(&alone, IOTIMES_OPENPMD_IO, "HDF5 cannot write all the metadata of %s",
                  watchdog->disk->final);
    iot_disk_explain(watchdog->disk, &alone.failure);
    snprintf(verdict.text, sizeof verdict.text, "%s; ranks are stuck in MPI-IO, so the job ends",
             alone.failure.text);
    pthread_t thread;
    if (pthread_create(&thread, NULL, abort_job, &verdict) != 0)
        abort_job(&verdict);
    sleep(SECONDS_TO_ABORT);
    _exit(EXIT_FAILURE);
}

static void note_progress(const struct iot_disk *disk, struct findings *seen)
{
    struct stat before = seen->file;
    if (stat(disk->temporary, &seen->file) == 0 &&
        (seen->file.st_blocks != before.st_blocks || seen->file.st_mtime != before.st_mtime ||
         seen->file.st_mtim.tv_nsec != before.st_mtim.tv_nsec))
        seen->failed_looks = seen->full_looks = seen->roll.unanimous = 0;
}

/* A call that was slow before gets as long again. */
static bool outlasts(const struct findings *seen, unsigned looks, unsigned patience)
{
    return looks >= patience + (seen->looks - looks);
}

/* The network's system calls may overwrite errno, and a full disk may refuse the answers to a roll
 * call. So rank 0 also tries the disk. Syncing needs no more space, and does not spin. */
static bool disk_stays_full(const struct iot_watchdog *watchdog, const struct iot_watched *call,
                            struct findings *seen)
{
    if (watchdog->disk->allocated)
        return false;
    if (seen->looks % (2 * LOOKS_PER_SECOND) == 0) {
        int error = iot_disk_probe(watchdog->disk);
        seen->probe_error = error == ENOSPC || error == EDQUOT ? error : 0;
    }
    bool needs_space = call->kind != IOT_CALL_METADATA || seen->roll.spun;
    seen->full_looks = seen->probe_error && needs_space ? seen->full_looks + 1 : 0;
    return outlasts(seen, seen->full_looks, PATIENCE_WITH_FULL_DISK);
}

/* HDF5 also gives up on a write that stored only a part, which leaves no sign. */
static bool all_ranks_wait(const struct iot_watchdog *watchdog, const struct iot_watched *call,
                           struct findings *seen)
{
    unsigned period = iot_roll_period(watchdog->ranks) * LOOKS_PER_SECOND;
    return call->kind == IOT_CALL_METADATA && seen->looks % period == 0 &&
           iot_roll_turn(&seen->roll);
}

static bool is_stuck(const struct iot_watchdog *watchdog, const struct iot_watched *call,
                     struct findings *seen)
{
    bool failed = seen->write_error || call->failure.status != IOTIMES_OPENPMD_OK;
    bool leads = ++seen->looks >= LOOKS_PER_SECOND && watchdog->rank == 0;
    if (failed || leads)
        note_progress(watchdog->disk, seen);
    seen->failed_looks = failed ? seen->failed_looks + 1 : 0;
    bool fragile =
        call->kind == IOT_CALL_FRAGILE || (call->kind == IOT_CALL_METADATA && call->error);
    return outlasts(seen, seen->failed_looks, fragile ? PATIENCE_IF_FRAGILE : PATIENCE) ||
           all_ranks_wait(watchdog, call, seen) || (leads && disk_stays_full(watchdog, call, seen));
}

/* False when the thread is to end. */
static bool await_look(struct iot_watchdog *watchdog)
{
    struct timespec until;
    clock_gettime(CLOCK_MONOTONIC, &until);
    until.tv_nsec += 1000000000 / LOOKS_PER_SECOND;
    until.tv_sec += until.tv_nsec / 1000000000;
    until.tv_nsec %= 1000000000;
    while (!watchdog->stopping &&
           pthread_cond_timedwait(&watchdog->wake, &watchdog->lock, &until) == 0)
        continue;
    return !watchdog->stopping;
}

static void *watch(void *data)
{
    struct iot_watchdog *watchdog = data;
    struct findings seen = {0};
    pthread_mutex_lock(&watchdog->lock);
    while (await_look(watchdog)) {
        const struct iot_watched call = watchdog->call;
        if (!call.open)
            continue;
        int error = call.error ? *call.error : 0;
        pthread_mutex_unlock(&watchdog->lock);
        if (seen.serial != call.serial) {
            iot_roll_end(&seen.roll);
            seen = (struct findings){.serial = call.serial,
                                     .roll = {.path = watchdog->disk->temporary,
                                              .rank = watchdog->rank,
                                              .ranks = watchdog->ranks,
                                              .thread = call.thread}};
        }
        if (iot_disk_is_write_error(error) || !call.error)
            seen.write_error = error;
        bool stuck = is_stuck(watchdog, &call, &seen);
        pthread_mutex_lock(&watchdog->lock);
        /* The lock is kept, so that the rank cannot go on after all. */
        if (stuck && watchdog->call.serial == call.serial)
            end_job(watchdog, &seen);
    }
    pthread_mutex_unlock(&watchdog->lock);
    iot_roll_end(&seen.roll);
    return NULL;
}

static void destroy(struct iot_watchdog *watchdog)
{
    pthread_cond_destroy(&watchdog->wake);
    pthread_mutex_destroy(&watchdog->lock);
    watchdog->disk = NULL;
}

void iot_watchdog_start(struct iot_watchdog *watchdog, struct iot_team *team,
                        const struct iot_disk *disk)
{
    *watchdog = (struct iot_watchdog){.disk = disk, .rank = team->rank, .ranks = team->size};
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&watchdog->wake, &attributes);
    pthread_condattr_destroy(&attributes);
    pthread_mutex_init(&watchdog->lock, NULL);

    sigset_t all;
    sigset_t previous;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    int error = pthread_create(&watchdog->thread, NULL, watch, watchdog);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    if (error == 0)
        return;
    iot_team_fail(team, IOTIMES_OPENPMD_NO_MEMORY, "cannot start a thread: %s", strerror(error));
    destroy(watchdog);
}

void iot_watchdog_stop(struct iot_watchdog *watchdog)
{
    if (!watchdog->disk)
        return;
    pthread_mutex_lock(&watchdog->lock);
    watchdog->stopping = true;
    pthread_cond_signal(&watchdog->wake);
    pthread_mutex_unlock(&watchdog->lock);
    pthread_join(watchdog->thread, NULL);
    destroy(watchdog);
}

void iot_watchdog_enter(struct iot_watchdog *watchdog, enum iot_call_kind kind)
{
    pthread_mutex_lock(&watchdog->lock);
    watchdog->call.serial++;
    watchdog->call.open = true;
    watchdog->call.kind = kind;
    watchdog->call.thread = kind == IOT_CALL_METADATA ? syscall(SYS_gettid) : 0;
    watchdog->call.error = &errno;
    watchdog->call.failure.status = IOTIMES_OPENPMD_OK;
    errno = 0;
    pthread_mutex_unlock(&watchdog->lock);
}

void iot_watchdog_return(struct iot_watchdog *watchdog, const struct iot_team *team)
{
    pthread_mutex_lock(&watchdog->lock);
    watchdog->call.error = NULL;
    if (!iot_team_well(team))
        watchdog->call.failure = team->failure;
    pthread_mutex_unlock(&watchdog->lock);
}

void iot_watchdog_leave(struct iot_watchdog *watchdog)
{
    pthread_mutex_lock(&watchdog->lock);
    watchdog->call.serial++;
    watchdog->call.open = false;
    pthread_mutex_unlock(&watchdog->lock);
}
