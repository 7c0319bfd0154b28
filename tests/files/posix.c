/* Every form of POSIX's calls, each on a file that is named after it. The names have no digits,
 * which patterns would fold: "large" stands for 64. */
#include <aio.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include "core/base.h"
#include "scenario.h"

/* What _FORTIFY_SOURCE makes of some calls. */
int __open_2(const char *, int);
int __open64_2(const char *, int);
int __openat_2(int, const char *, int);
int __openat64_2(int, const char *, int);
ssize_t __read_chk(int, void *, size_t, size_t);
ssize_t __pread_chk(int, void *, size_t, off_t, size_t);
ssize_t __pread64_chk(int, void *, size_t, off64_t, size_t);

/* What a program calls that was built before glibc 2.33. The linker cannot bind these past a
 * sanitizer's own. */
#if defined __x86_64__ && !IOT_SANITIZED
#define OLD(name, parameters)                                                                      \
    int old_##name parameters;                                                                     \
    __asm__(".symver old_" #name ", __" #name "@GLIBC_2.2.5")
OLD(xstat, (int, const char *, struct stat *));
OLD(xstat64, (int, const char *, struct stat64 *));
OLD(lxstat, (int, const char *, struct stat *));
OLD(lxstat64, (int, const char *, struct stat64 *));
#define OLD_LOOKUPS(X)                                                                             \
    X(xstat, old_xstat(1, path, &status))                                                          \
    X(xstat_large, old_xstat64(1, path, &status64))                                                \
    X(lxstat, old_lxstat(1, path, &status))                                                        \
    X(lxstat_large, old_lxstat64(1, path, &status64))
#else
#define OLD_LOOKUPS(X)
#endif

enum { NEW = O_WRONLY | O_CREAT | O_TRUNC, OLD_FILE = O_WRONLY | O_TRUNC, SPARE_FD = 700 };

static const struct iovec halves[] = {{block, 1000}, {block + 1000, BLOCK - 1000}};
static struct stat status;
static struct stat64 status64;
static struct flock whole = {.l_type = F_WRLCK};

#define ASYNCHRONOUS(suffix)                                                                       \
    static ssize_t later##suffix(int (*start)(struct aiocb##suffix *), int code, int fd, off_t at) \
    {                                                                                              \
        struct aiocb##suffix request = {.aio_fildes = fd, .aio_lio_opcode = code};                 \
        struct aiocb##suffix *list[] = {&request};                                                 \
        request.aio_buf = block;                                                                   \
        request.aio_nbytes = BLOCK;                                                                \
        request.aio_offset = at;                                                                   \
        request.aio_sigevent.sigev_notify = SIGEV_NONE;                                            \
        REQUIRE((start ? start(&request) : lio_listio##suffix(LIO_WAIT, list, 1, NULL)) == 0);     \
        while (aio_error##suffix(&request) == EINPROGRESS)                                         \
            aio_suspend##suffix((const struct aiocb##suffix *const *)list, 1, NULL);               \
        return aio_return##suffix(&request);                                                       \
    }
ASYNCHRONOUS()
ASYNCHRONOUS(64)

static int source;

static int moved(int from, int to)
{
    REQUIRE(to >= 0 && to != from && close(from) == 0);
    return to;
}

#define WRITES(X)                                                                                  \
    X(write, write(fd, block, BLOCK))                                                              \
    X(pwrite, pwrite(fd, block, BLOCK, at))                                                        \
    X(pwrite_large, pwrite64(fd, block, BLOCK, at))                                                \
    X(writev, writev(fd, halves, 2))                                                               \
    X(pwritev, pwritev(fd, halves, 2, at))                                                         \
    X(pwritev_large, pwritev64(fd, halves, 2, at))                                                 \
    X(pwritev_flags, pwritev2(fd, halves, 2, at, 0))                                               \
    X(pwritev_large_flags, pwritev64v2(fd, halves, 2, at, 0))

#define READS(X)                                                                                   \
    X(read, read(fd, block, BLOCK))                                                                \
    X(read_chk, __read_chk(fd, block, BLOCK, BLOCK))                                               \
    X(pread, pread(fd, block, BLOCK, at))                                                          \
    X(pread_chk, __pread_chk(fd, block, BLOCK, at, BLOCK))                                         \
    X(pread_large, pread64(fd, block, BLOCK, at))                                                  \
    X(pread_large_chk, __pread64_chk(fd, block, BLOCK, at, BLOCK))                                 \
    X(readv, readv(fd, halves, 2))                                                                 \
    X(preadv, preadv(fd, halves, 2, at))                                                           \
    X(preadv_large, preadv64(fd, halves, 2, at))                                                   \
    X(preadv_flags, preadv2(fd, halves, 2, at, 0))                                                 \
    X(preadv_large_flags, preadv64v2(fd, halves, 2, at, 0))

#define COPIES(X)                                                                                  \
    X(sendfile, sendfile(fd, source, &at, BLOCK))                                                  \
    X(sendfile_large, sendfile64(fd, source, &at, BLOCK))                                          \
    X(copy_file_range, copy_file_range(source, &at, fd, NULL, BLOCK, 0))

#define LATER_WRITES(X)                                                                            \
    X(aio_write, later(aio_write, 0, fd, at))                                                      \
    X(aio_write_large, later64(aio_write64, 0, fd, at))                                            \
    X(listed_write, later(NULL, LIO_WRITE, fd, at))                                                \
    X(listed_write_large, later64(NULL, LIO_WRITE, fd, at))

#define LATER_READS(X)                                                                             \
    X(aio_read, later(aio_read, 0, fd, at))                                                        \
    X(aio_read_large, later64(aio_read64, 0, fd, at))                                              \
    X(listed_read, later(NULL, LIO_READ, fd, at))                                                  \
    X(listed_read_large, later64(NULL, LIO_READ, fd, at))

/* Each gives a descriptor for the file that `fd` has open, and closes that one. */
#define OPENS(X)                                                                                   \
    X(open, moved(fd, open(path, NEW, 0644)))                                                      \
    X(open_large, moved(fd, open64(path, NEW, 0644)))                                              \
    X(openat, moved(fd, openat(AT_FDCWD, path, NEW, 0644)))                                        \
    X(openat_large, moved(fd, openat64(AT_FDCWD, path, NEW, 0644)))                                \
    X(creat, moved(fd, creat(path, 0644)))                                                         \
    X(creat_large, moved(fd, creat64(path, 0644)))                                                 \
    X(open_chk, moved(fd, __open_2(path, OLD_FILE)))                                               \
    X(open_large_chk, moved(fd, __open64_2(path, OLD_FILE)))                                       \
    X(openat_chk, moved(fd, __openat_2(AT_FDCWD, path, OLD_FILE)))                                 \
    X(openat_large_chk, moved(fd, __openat64_2(AT_FDCWD, path, OLD_FILE)))

#define DUPLICATES(X)                                                                              \
    X(dup, moved(fd, dup(fd)))                                                                     \
    X(dup_to, moved(fd, dup2(fd, SPARE_FD)))                                                       \
    X(dup_flags, moved(fd, dup3(fd, SPARE_FD, O_CLOEXEC)))                                         \
    X(dupfd, moved(fd, fcntl(fd, F_DUPFD, SPARE_FD)))                                              \
    X(dupfd_large, moved(fd, fcntl64(fd, F_DUPFD_CLOEXEC, 0)))

#define SYNCS(X)                                                                                   \
    X(fsync, fsync(fd))                                                                            \
    X(fdatasync, fdatasync(fd))                                                                    \
    X(sync_file_range, sync_file_range(fd, 0, 0, SYNC_FILE_RANGE_WRITE))

#define LOCKS(X)                                                                                   \
    X(flock, flock(fd, LOCK_EX))                                                                   \
    X(lockf, lockf(fd, F_LOCK, 0))                                                                 \
    X(lockf_large, lockf64(fd, F_LOCK, 0))                                                         \
    X(setlk, fcntl(fd, F_SETLK, &whole))                                                           \
    X(setlkw, fcntl(fd, F_SETLKW, &whole))                                                         \
    X(setlkw_large, fcntl64(fd, F_SETLKW, &whole))                                                 \
    X(ofd_setlkw, fcntl(fd, F_OFD_SETLKW, &whole))

#define RESIZES(X)                                                                                 \
    X(ftruncate, ftruncate(fd, 10))                                                                \
    X(ftruncate_large, ftruncate64(fd, 10))                                                        \
    X(truncate, truncate(path, 10))                                                                \
    X(truncate_large, truncate64(path, 10))                                                        \
    X(fallocate, fallocate(fd, 0, 0, 10) != 0 && errno != EOPNOTSUPP)                              \
    X(fallocate_large, fallocate64(fd, 0, 0, 10) != 0 && errno != EOPNOTSUPP)                      \
    X(posix_fallocate, posix_fallocate(fd, 0, 10))                                                 \
    X(posix_fallocate_large, posix_fallocate64(fd, 0, 10))

#define NAMES(X)                                                                                   \
    X(stat, stat(path, &status))                                                                   \
    X(stat_large, stat64(path, &status64))                                                         \
    X(lstat, lstat(path, &status))                                                                 \
    X(lstat_large, lstat64(path, &status64))                                                       \
    X(fstatat, fstatat(AT_FDCWD, path, &status, 0))                                                \
    X(fstatat_large, fstatat64(AT_FDCWD, path, &status64, 0))                                      \
    X(statx, statx(AT_FDCWD, path, 0, STATX_SIZE, &(struct statx){0}))                             \
    X(access, access(path, F_OK))                                                                  \
    OLD_LOOKUPS(X)                                                                                 \
    X(rename, rename(path, path))                                                                  \
    X(renameat, renameat(AT_FDCWD, path, AT_FDCWD, path))                                          \
    X(renameat_flags, renameat2(AT_FDCWD, path, AT_FDCWD, path, 0))                                \
    X(unlink, unlink(path))                                                                        \
    X(unlinkat, unlinkat(AT_FDCWD, path, 0))                                                       \
    X(remove, remove(path))

struct form {
    const char *path;
    ssize_t (*call)(const char *path, int fd, off_t at);
};

#define FUNCTION(name, expression)                                                                 \
    static ssize_t by_##name(const char *path, int fd, off_t at)                                   \
    {                                                                                              \
        (void)path, (void)fd, (void)at;                                                            \
        return expression;                                                                         \
    }
#define ROW(name, expression) {#name ".dat", by_##name},

/* A scenario that drives each form of a list, and prints its file's name. */
#define SCENARIO(name, LIST, drive)                                                                \
    LIST(FUNCTION)                                                                                 \
    static void name(void)                                                                         \
    {                                                                                              \
        static const struct form forms[] = {LIST(ROW)};                                            \
        for (size_t i = 0; i < COUNT(forms); i++) {                                                \
            drive(&forms[i]);                                                                      \
            puts(forms[i].path);                                                                   \
        }                                                                                          \
    }

static void write_thrice(const struct form *form)
{
    int fd = create(form->path);
    for (off_t i = 0; i < 3; i++)
        REQUIRE(form->call(form->path, fd, i * BLOCK) == BLOCK);
    REQUIRE(close(fd) == 0);
}

static void move_to_the_end(const struct form *form, int fd)
{
    ssize_t bytes = 0;
    for (off_t at = 0; (bytes = form->call(form->path, fd, at)) > 0; at += bytes)
        continue;
    REQUIRE(bytes == 0 && close(fd) == 0);
}

static void read_input(const struct form *form)
{
    move_to_the_end(form, open(input_as(form->path), O_RDONLY));
}

static void copy_input(const struct form *form)
{
    source = open("input", O_RDONLY);
    move_to_the_end(form, create(form->path));
    REQUIRE(close(source) == 0);
}

static void write_through_it(const struct form *form)
{
    int fd = (int)form->call(form->path, create(form->path), 0);
    put(fd, BLOCK);
    REQUIRE(close(fd) == 0);
}

static void call_once(const struct form *form)
{
    int fd = create(form->path);
    put(fd, BLOCK);
    REQUIRE(form->call(form->path, fd, 0) == 0 && close(fd) == 0);
}

SCENARIO(writes, WRITES, write_thrice)
SCENARIO(reads, READS, read_input)
SCENARIO(copies, COPIES, copy_input)
SCENARIO(later_writes, LATER_WRITES, write_thrice)
SCENARIO(later_reads, LATER_READS, read_input)
SCENARIO(opens, OPENS, write_through_it)
SCENARIO(duplicates, DUPLICATES, write_through_it)
SCENARIO(syncs, SYNCS, call_once)
SCENARIO(locks, LOCKS, call_once)
SCENARIO(resizes, RESIZES, call_once)
SCENARIO(names, NAMES, call_once)

static void folders(void)
{
    save("data", BLOCK);
    REQUIRE(mkdir("one", 0755) == 0 && mkdirat(AT_FDCWD, "other", 0755) == 0);
    REQUIRE(stat("one", &status) == 0 && rmdir("one") == 0);
}

/* Two files of one name, in two folders. */
static void relative(void)
{
    const char *names[] = {"left", "right"};
    for (size_t i = 0; i < COUNT(names); i++) {
        REQUIRE(mkdir(names[i], 0755) == 0);
        int folder = open(names[i], O_RDONLY | O_DIRECTORY);
        int fd = openat(folder, "data", NEW, 0644);
        put(fd, BLOCK / (i + 1));
        REQUIRE(close(fd) == 0 && close(folder) == 0);
    }
}

static void temporary(void)
{
    char names[][16] = {"a-XXXXXX", "b-XXXXXX", "c-XXXXXX", "d-XXXXXX.dat", "e-XXXXXX.dat"};
    int fds[] = {mkstemp(names[0]), mkstemp64(names[1]), mkostemp(names[2], O_CLOEXEC),
                 mkstemps(names[3], 4), mkostemps(names[4], 4, O_CLOEXEC)};
    for (size_t i = 0; i < COUNT(fds); i++) {
        put(fds[i], BLOCK);
        REQUIRE(close(fds[i]) == 0);
    }
}

const struct scenario scenarios[] = {
    {"writes", writes},
    {"reads", reads},
    {"copies", copies},
    {"later-writes", later_writes},
    {"later-reads", later_reads},
    {"opens", opens},
    {"duplicates", duplicates},
    {"syncs", syncs},
    {"locks", locks},
    {"resizes", resizes},
    {"names", names},
    {"folders", folders},
    {"relative", relative},
    {"temporary", temporary},
    {0},
};
