/* Preloaded, it makes the disk beneath MPI-IO fail or dawdle, for the plugin's partial files.
 *
 *   BAD_RANK       the rank that meets it; default all
 *   BAD_WRITE      the first write of that rank that is hit, counted from 1
 *   BAD_BELOW      only writes below this offset count: 1 finds the metadata
 *   BAD_WAY        full: all writes fail from then on, and so does the plugin's probe
 *                  once: that write alone fails, with EIO unless it is asynchronous
 *                  short: that write stores half of its bytes, and only the next is refused
 *                  close: closing the file fails, as on NFS
 *                  slow: that write takes BAD_SECONDS
 *   BAD_FALLOCATE  absent, or hollow: it succeeds and reserves nothing, as on ZFS
 *
 * It leaves the file `hit` when a write was hit. */
#include <aio.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

#include <iotimes_config.h>

#define REAL(name)                                                                                 \
    __typeof__(name) *real = NULL;                                                                 \
    *(void **)&real = dlsym(RTLD_NEXT, #name)

enum fate { WELL, HALF, NO_SPACE, BROKEN };

static _Atomic long writes;

static bool is_set(const char *name, const char *value)
{
    const char *given = getenv(name);
    return given && strcmp(given, value) == 0;
}

static long number(const char *name)
{
    const char *given = getenv(name);
    return given ? strtol(given, NULL, 10) : 0;
}

static bool is_output(int descriptor)
{
    char link[40];
    char path[PATH_MAX] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
    const char *mark = readlink(link, path, sizeof path - 1) > 0 ? strstr(path, ".partial-") : NULL;
    return mark && strlen(mark) == strlen(".partial-XXXXXX");
}

static enum fate fate_of(int descriptor, off_t offset)
{
    const char *rank = getenv("BAD_RANK");
    if (!getenv("BAD_WRITE") || !is_output(descriptor) ||
        (rank && !is_set("PMI_RANK", rank) && !is_set("PMIX_RANK", rank)))
        return WELL;
    if (getenv("BAD_BELOW") && offset >= number("BAD_BELOW"))
        return WELL;
    long past = ++writes - number("BAD_WRITE");
    if (past == 0)
        close(creat("hit", 0666));
    if (past == 0 && is_set("BAD_WAY", "slow"))
        sleep((unsigned)number("BAD_SECONDS"));
    if (past == 0 && is_set("BAD_WAY", "once"))
        return BROKEN;
    if ((past == 0 || past == 1) && is_set("BAD_WAY", "short"))
        return past == 0 ? HALF : NO_SPACE;
    return past >= 0 && is_set("BAD_WAY", "full") ? NO_SPACE : WELL;
}

IOTIMES_API ssize_t pwrite(int fd, const void *buf, size_t n, off_t offset)
{
    REAL(pwrite);
    enum fate fate = fate_of(fd, offset);
    if (fate == WELL || fate == HALF)
        return real(fd, buf, fate == HALF ? n / 2 : n, offset);
    errno = fate == BROKEN ? EIO : ENOSPC;
    return -1;
}

IOTIMES_API ssize_t pwritev(int fd, const struct iovec *iovec, int count, off_t offset)
{
    REAL(pwritev);
    enum fate fate = fate_of(fd, offset);
    const struct iovec half = {iovec->iov_base, iovec->iov_len / 2};
    if (fate == WELL || fate == HALF)
        return fate == HALF ? real(fd, &half, 1, offset) : real(fd, iovec, count, offset);
    errno = fate == BROKEN ? EIO : ENOSPC;
    return -1;
}

IOTIMES_API int aio_write(struct aiocb *aiocbp)
{
    REAL(aio_write);
    if (fate_of(aiocbp->aio_fildes, aiocbp->aio_offset) != WELL)
        aiocbp->aio_fildes = open("/dev/full", O_WRONLY | O_CLOEXEC);
    return real(aiocbp);
}

IOTIMES_API FILE *fopen(const char *filename, const char *modes)
{
    REAL(fopen);
    bool full = is_set("BAD_WAY", "full") && strstr(filename, ".partial-") && !access("hit", F_OK);
    return real(full ? "/dev/full" : filename, modes);
}

IOTIMES_API int fallocate(int fd, int mode, off_t offset, off_t len)
{
    REAL(fallocate);
    if (!getenv("BAD_FALLOCATE") || !is_output(fd))
        return real(fd, mode, offset, len);
    if (is_set("BAD_FALLOCATE", "hollow"))
        return ftruncate(fd, offset + len);
    errno = EOPNOTSUPP;
    return -1;
}

IOTIMES_API int close(int fd)
{
    REAL(close);
    bool fails = is_set("BAD_WAY", "close") && writes > 0 && is_output(fd);
    int result = real(fd);
    if (fails)
        errno = EDQUOT;
    return fails ? -1 : result;
}
