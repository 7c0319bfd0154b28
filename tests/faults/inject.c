/* Commands that make the disk, the memory, the threads and the clock fail. The linker's --wrap puts
 * these functions between the library and libc or its heap, so MPI and the sanitizers are left
 * alone. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <time.h>
#include <unistd.h>

#include <iotimes.h>

#include "core/clock.h"
#include "core/heap.h"
#include "core/signals.h"
#include "core/spawn.h"
#include "job.h"
#include "summary/peers.h"
#include "trace/module.h"

/* Declares real_NAME, which is libc's, and begins the definition of what the library calls. */
#define WRAP(type, name, parameters)                                                               \
    type real_##name parameters __asm__("__real_" #name);                                          \
    type wrap_##name parameters __asm__("__wrap_" #name);                                          \
    type wrap_##name parameters

enum operation { MKDIR, OPEN, WRITE, CLOSE, LOOKUP, THREAD, OPERATIONS };

static struct {
    atomic_int error;
    atomic_uint delay_ms;
    atomic_int waiting;
} faults[OPERATIONS];

static pthread_mutex_t write_lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_uint starving_ms;
static atomic_uint recoveries;
static atomic_long allocations;
static atomic_size_t allocated;
static atomic_long first_failure = LONG_MAX;
static atomic_long last_failure = LONG_MAX;
static atomic_long clock_shift_s;
static long node = -1;
static atomic_long free_bytes = -1;

/* Applies the operation's fault. False, with errno set, when it is to fail. Like libc at its worst,
 * it changes errno on success too. */
static bool proceed(enum operation operation)
{
    unsigned seen = recoveries;
    unsigned ms = faults[operation].delay_ms;
    if (ms) {
        faults[operation].waiting++;
        iot_sleep_on(&recoveries, seen, ms);
        faults[operation].waiting--;
    }
    int error = faults[operation].error;
    errno = error ? error : ENOTTY;
    return !error;
}

static bool may_allocate(void)
{
    long number = ++allocations;
    return number < first_failure || number > last_failure;
}

WRAP(int, mkdir, (const char *path, mode_t mode))
{
    return proceed(MKDIR) ? real_mkdir(path, mode) : -1;
}

/* The library opens nothing but new files in this way. */
WRAP(int, openat, (int folder, const char *name, int flags, mode_t mode))
{
    return proceed(OPEN) ? real_openat(folder, name, flags, mode) : -1;
}

WRAP(ssize_t, write, (int fd, const void *data, size_t size))
{
    uint64_t until = iot_clock_monotonic() + atomic_exchange(&starving_ms, 0) * IOT_NS_PER_MS;
    while (iot_clock_monotonic() < until)
        sched_yield();
    if (fd != STDERR_FILENO) {
        pthread_mutex_lock(&write_lock);
        pthread_mutex_unlock(&write_lock);
    }
    return fd == STDERR_FILENO || proceed(WRITE) ? real_write(fd, data, size) : -1;
}

WRAP(int, close, (int fd))
{
    bool written = (fcntl(fd, F_GETFL) & O_ACCMODE) == O_RDWR;
    return real_close(fd) == 0 && (!written || proceed(CLOSE)) ? 0 : -1;
}

WRAP(int, statvfs, (const char *path, struct statvfs *disk))
{
    int result = real_statvfs(path, disk);
    if (free_bytes >= 0)
        *disk = (struct statvfs){
            .f_frsize = 1000, .f_blocks = INT_MAX, .f_bavail = (fsblkcnt_t)free_bytes / 1000};
    return result;
}

/* Only the simulation's own file system, which holds the folder "simulation", is affected. */
WRAP(ssize_t, readlink, (const char *link, char *path, size_t size))
{
    ssize_t length = real_readlink(link, path, size);
    bool affected =
        length > 0 && memmem(path, (size_t)length, "/simulation", strlen("/simulation"));
    return !affected || proceed(LOOKUP) ? length : -1;
}

WRAP(int, pthread_create,
     (pthread_t * thread, const pthread_attr_t *attributes, void *(*body)(void *), void *data))
{
    return proceed(THREAD) ? real_pthread_create(thread, attributes, body, data) : errno;
}

WRAP(void *, iot_alloc, (size_t size))
{
    void *memory = may_allocate() ? real_iot_alloc(size) : NULL;
    allocated += iot_room(memory);
    return memory;
}

WRAP(void *, iot_grow, (void *old, size_t size))
{
    size_t before = iot_room(old);
    void *memory = may_allocate() ? real_iot_grow(old, size) : NULL;
    allocated += memory ? iot_room(memory) - before : 0;
    return memory;
}

WRAP(void, iot_free, (void *memory))
{
    allocated -= iot_room(memory);
    real_iot_free(memory);
}

WRAP(int, clock_gettime, (clockid_t clock, struct timespec *now))
{
    int result = real_clock_gettime(clock, now);
    if (clock == CLOCK_REALTIME)
        now->tv_sec += clock_shift_s;
    return result;
}

WRAP(int, gethostname, (char *name, size_t size))
{
    return node < 0 ? real_gethostname(name, size) : snprintf(name, size, "n%ld", node) < 0;
}

/* The operation that `value` starts with. */
static enum operation operation_of(const char *value)
{
    static const char *const names[OPERATIONS] = {"mkdir", "open",   "write",
                                                  "close", "lookup", "thread"};
    enum operation operation = 0;
    while (operation < THREAD && strncmp(value, names[operation], strlen(names[operation])) != 0)
        operation++;
    job_require(strncmp(value, names[operation], strlen(names[operation])) == 0, value);
    return operation;
}

/* OPERATION,ERROR, such as write,ENOSPC. */
static void fail(const char *value)
{
    static const struct {
        const char *name;
        int number;
    } errors[] = {{"ENOSPC", ENOSPC}, {"EDQUOT", EDQUOT}, {"EROFS", EROFS}, {"EAGAIN", EAGAIN}};
    for (size_t i = 0; i < sizeof errors / sizeof errors[0]; i++)
        if (strstr(value, errors[i].name))
            faults[operation_of(value)].error = errors[i].number;
    job_require(faults[operation_of(value)].error, value);
}

/* OPERATION does not return until `recover`; OPERATION,MS takes that long each time. */
static void stall(const char *value)
{
    const char *comma = strchr(value, ',');
    faults[operation_of(value)].delay_ms = comma ? (unsigned)job_number(comma + 1) : UINT_MAX;
}

/* MS: for so long, the next write is ready to run and gets nowhere, as on a crowded node. */
static void starve(const char *value)
{
    starving_ms = (unsigned)job_number(value);
}

/* As when this thread is inside another tool's wrapper of write(). */
static void hold_write_lock(const char *value)
{
    (void)value;
    pthread_mutex_lock(&write_lock);
}

static void await_stall(const char *value)
{
    while (!faults[operation_of(value)].waiting)
        job_sleep(5);
}

static void recover(const char *value)
{
    (void)value;
    for (size_t i = 0; i < OPERATIONS; i++)
        faults[i].delay_ms = 0;
    recoveries++;
    iot_wake(&recoveries);
}

/* N: the Nth allocation from now on fails, and so do all after it. */
static void no_memory(const char *value)
{
    first_failure = allocations + job_number(value);
}

static void no_memory_once(const char *value)
{
    last_failure = allocations + job_number(value);
    first_failure = last_failure;
}

static void print_allocations(const char *value)
{
    (void)value;
    printf("%ld\n", allocations + 0);
}

/* What the library holds, in KiB, once it has written what waits. */
static void print_heap(const char *value)
{
    (void)value;
    iotimes_flush();
    printf("%zu\n", allocated / 1024);
}

/* BYTES: the disk says that it has so many left. */
static void free_space(const char *value)
{
    free_bytes = job_number(value);
}

static void shift_clock(const char *value)
{
    clock_shift_s += job_number(value);
}

/* RANKS: so many share each host. */
static void spread_over_nodes(const char *value)
{
    node = job_rank / job_number(value);
}

static void describe_output(const char *path)
{
    iotimes_module_describe_output(path);
}

static void summarise_alone(const char *value)
{
    (void)value;
    iotimes_module_summary();
}

const struct command inject_commands[] = {
    {"fail", fail},
    {"stall", stall},
    {"starve", starve},
    {"hold-write-lock", hold_write_lock},
    {"await-stall", await_stall},
    {"recover", recover},
    {"no-memory", no_memory},
    {"no-memory-once", no_memory_once},
    {"print-allocations", print_allocations},
    {"print-heap", print_heap},
    {"free-space", free_space},
    {"shift-clock", shift_clock},
    {"per-node", spread_over_nodes},
    {"describe-output", describe_output},
    {"lone-summary", summarise_alone},
    {0},
};
