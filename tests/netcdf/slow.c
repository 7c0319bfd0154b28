/* Preloaded, it makes writing to a netCDF file take $SLOW_NS for each byte, or 100 ns. */
#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static void delay(int descriptor, size_t bytes)
{
    int saved = errno;
    const char *each = getenv("SLOW_NS");
    long ns = (long)bytes * (each ? strtol(each, NULL, 10) : 100);
    char link[40];
    char path[4096];
    (void)snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
    ssize_t length = readlink(link, path, sizeof path);
    if (length > 3 && memcmp(path + length - 3, ".nc", 3) == 0)
        nanosleep(&(struct timespec){ns / 1000000000, ns % 1000000000}, NULL);
    errno = saved;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
ssize_t write(int descriptor, const void *data, size_t bytes)
{
    ssize_t (*next)(int, const void *, size_t) = NULL;
    *(void **)&next = dlsym(RTLD_NEXT, "write");
    delay(descriptor, bytes);
    return next(descriptor, data, bytes);
}

ssize_t pwrite64(int descriptor, const void *data, size_t bytes, off64_t offset)
{
    ssize_t (*next)(int, const void *, size_t, off64_t) = NULL;
    *(void **)&next = dlsym(RTLD_NEXT, "pwrite64");
    delay(descriptor, bytes);
    return next(descriptor, data, bytes, offset);
}

ssize_t pwrite(int descriptor, const void *data, size_t bytes, off_t offset)
{
    return pwrite64(descriptor, data, bytes, offset);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
