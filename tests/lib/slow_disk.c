/* Preloaded, it makes a slow file system of the data files: those with .nc, .h5, .bp or .dat in
 * their paths. A byte that is written takes $SLOW_NS, or 100 ns. With $SLOW_CALL_US every call
 * takes so long, a sync ten times that, and reading as long as writing. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static long setting(const char *name, long otherwise)
{
    const char *value = getenv(name);
    return value ? strtol(value, NULL, 10) : otherwise;
}

static bool holds_data(int descriptor)
{
    char link[40];
    char path[4096] = "";
    (void)snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
    const char *name = readlink(link, path, sizeof path - 1) > 0 ? strrchr(path, '/') : NULL;
    return name && !strstr(name, ".locktest") &&
           (strstr(name, ".nc") || strstr(name, ".h5") || strstr(name, ".dat") ||
            strstr(path, ".bp/"));
}

static void delay(int descriptor, long calls, size_t bytes, bool writes)
{
    int saved = errno;
    long each = 1000 * setting("SLOW_CALL_US", 0);
    long ns = calls * each + (writes || each ? (long)bytes * setting("SLOW_NS", 100) : 0);
    if (ns && holds_data(descriptor))
        nanosleep(&(struct timespec){ns / 1000000000, ns % 1000000000}, NULL);
    errno = saved;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): these arguments are types and lists */
#define SLOW(type, name, parameters, arguments, ...)                                               \
    type slow_##name parameters __asm__(#name);                                                    \
    type slow_##name parameters                                                                    \
    {                                                                                              \
        type(*next) parameters = NULL;                                                             \
        *(void **)&next = dlsym(RTLD_NEXT, #name);                                                 \
        type result = next arguments;                                                              \
        delay(__VA_ARGS__);                                                                        \
        return result;                                                                             \
    }
/* NOLINTEND(bugprone-macro-parentheses) */
#define MOVED (result > 0 ? (size_t)result : 0)
#define TRANSFER(name, writes)                                                                     \
    SLOW(ssize_t, name, (int fd, void *data, size_t size), (fd, data, size), fd, 1, MOVED, writes)
#define PLACED(name, writes)                                                                       \
    SLOW(ssize_t, name, (int fd, void *data, size_t size, off_t at), (fd, data, size, at), fd, 1,  \
         MOVED, writes)
#define FAMILY(bits)                                                                               \
    PLACED(pwrite##bits, true)                                                                     \
    PLACED(pread##bits, false)                                                                     \
    PLACED(pwritev##bits, true)                                                                    \
    SLOW(int, open##bits, (const char *path, int flags, mode_t mode), (path, flags, mode), result, \
         1, 0, false)                                                                              \
    SLOW(int, lockf##bits, (int fd, int how, off_t size), (fd, how, size), fd, 10, 0, false)

FAMILY()
FAMILY(64)
TRANSFER(write, true)
TRANSFER(read, false)
SLOW(int, fsync, (int fd), (fd), fd, 10, 0, false)
