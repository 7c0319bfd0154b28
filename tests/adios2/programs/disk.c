/* Preloaded, it stands for a file system on which each large write or read of ADIOS2's data takes
 * 100 ms. Writing them under a folder "full" fails. */
#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

enum { LARGE = 100000, DELAY_NS = 100000000 };

static int is_refused(int fd, size_t size)
{
    char link[64];
    char path[4096] = "";
    (void)snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    if (size < LARGE || readlink(link, path, sizeof path - 1) < 0 || !strstr(path, ".bp/data."))
        return 0;
    nanosleep(&(struct timespec){0, DELAY_NS}, NULL);
    if (!strstr(path, "/full/out"))
        return 0;
    errno = ENOSPC;
    return 1;
}

static size_t sum(const struct iovec *list, int count)
{
    size_t size = 0;
    for (int i = 0; i < count; i++)
        size += list[i].iov_len;
    return size;
}

#define REPLACE(name, parameters, arguments, size)                                                 \
    ssize_t own_##name parameters __asm__(#name);                                                  \
    ssize_t own_##name parameters                                                                  \
    {                                                                                              \
        __typeof__(own_##name) *next = NULL;                                                       \
        *(void **)&next = dlsym(RTLD_NEXT, #name);                                                 \
        return is_refused(fd, size) ? -1 : next arguments;                                         \
    }

REPLACE(write, (int fd, const void *data, size_t size), (fd, data, size), size)
REPLACE(writev, (int fd, const struct iovec *list, int count), (fd, list, count), sum(list, count))
REPLACE(read, (int fd, void *data, size_t size), (fd, data, size), size)
REPLACE(pread, (int fd, void *data, size_t size, off_t at), (fd, data, size, at), size)
