/* Descriptors are opened, duplicated, locked, mapped and closed. */
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "preload/libc/descriptors.h"
#include "preload/libc/paths.h"

static bool is_temporary(int flags)
{
    return (flags & O_TMPFILE) == O_TMPFILE;
}

static void begin(struct iot_opening *opening, bool watched, int folder, const char *path,
                  int flags)
{
    enum iot_access access = IOT_TO_UPDATE;
    if (flags & (O_TRUNC | O_EXCL))
        access = IOT_TO_CREATE;
    else if ((flags & O_ACCMODE) == O_RDONLY && !(flags & O_CREAT))
        access = IOT_TO_READ;
    if (is_temporary(flags))
        iot_opening_begin(opening, IOT_API_POSIX, AT_FDCWD,
                          watched && iot_path_is_readable(path) && !iot_path_is_left_out(path)
                              ? IOT_TEMPORARY
                              : NULL,
                          access);
    else
        iot_opening_begin(opening, IOT_API_POSIX, folder,
                          watched && !(flags & (O_PATH | O_DIRECTORY)) ? path : NULL, access);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): these arguments are lists */
#define OPEN_BODY(name, arguments, folder, flags)                                                  \
    struct iot_opening opening;                                                                    \
    begin(&opening, IOT_IS_WATCHED(), folder, path, flags);                                        \
    return iot_opening_end(&opening, IOT_NEXT(name) arguments);

#define OPEN(name, parameters, arguments, folder, flags)                                           \
    IOT_WRAP(int, name, parameters)                                                                \
    {                                                                                              \
        OPEN_BODY(name, arguments, folder, flags)                                                  \
    }

#define OPEN_WITH_MODE(name, parameters, arguments, folder)                                        \
    IOT_WRAP(int, name, parameters)                                                                \
    {                                                                                              \
        va_list rest;                                                                              \
        va_start(rest, flags);                                                                     \
        mode_t mode = flags & O_CREAT || is_temporary(flags) ? va_arg(rest, mode_t) : 0;           \
        va_end(rest);                                                                              \
        OPEN_BODY(name, arguments, folder, flags)                                                  \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

/* A temporary file goes by its template. */
#define FAMILY(bits)                                                                               \
    OPEN_WITH_MODE(open##bits, (const char *path, int flags, ...), (path, flags, mode), AT_FDCWD)  \
    OPEN_WITH_MODE(openat##bits, (int at, const char *path, int flags, ...),                       \
                   (at, path, flags, mode), at)                                                    \
    OPEN(__open##bits##_2, (const char *path, int flags), (path, flags), AT_FDCWD, flags)          \
    OPEN(__openat##bits##_2, (int at, const char *path, int flags), (at, path, flags), at, flags)  \
    OPEN(creat##bits, (const char *path, mode_t mode), (path, mode), AT_FDCWD, O_TRUNC)            \
    OPEN(mkstemp##bits, (char *path), (path), AT_FDCWD, O_EXCL)                                    \
    OPEN(mkostemp##bits, (char *path, int flags), (path, flags), AT_FDCWD, O_EXCL)                 \
    OPEN(mkstemps##bits, (char *path, int suffix), (path, suffix), AT_FDCWD, O_EXCL)               \
    OPEN(mkostemps##bits, (char *path, int suffix, int flags), (path, suffix, flags), AT_FDCWD,    \
         O_EXCL)
FAMILY()
FAMILY(64)

static void note_closing(bool concerns_core, bool begins)
{
    if (concerns_core)
        iotimes_io_closing(begins);
}

/* A number that is not in the table may be one that the core has open for a moment. */
IOT_WRAP(int, close, (int fd))
{
    bool watched = IOT_IS_WATCHED();
    bool blind = watched && !iot_descriptor_is_known(fd);
    int result = -1;
    note_closing(blind, true);
    if (watched && iot_libc.sees_closers &&
        iot_descriptor_next_kept((unsigned)fd, (unsigned)fd) != UINT_MAX) {
        errno = EBADF;
    } else {
        struct iot_leaf leaf = {0};
        iot_descriptor_close(&leaf, IOT_API_POSIX, fd);
        result = IOT_NEXT(close)(fd);
        iot_libc_leave(&leaf, result);
    }
    note_closing(blind, false);
    return result;
}

/* Closes the range up to the core's last descriptor in it, and returns where the rest begins. */
static unsigned close_between(unsigned first, unsigned last)
{
    int saved = errno;
    for (unsigned kept = 0; (kept = iot_descriptor_next_kept(first, last)) != UINT_MAX; first++) {
        for (; first < kept; first++) {
            iot_descriptor_close(NULL, IOT_API_POSIX, (int)first);
            syscall(SYS_close, first);
        }
    }
    iot_descriptors_forget(first, last);
    errno = saved;
    return first;
}

IOT_WRAP(int, close_range, (unsigned first, unsigned last, int flags))
{
    bool watched = IOT_IS_WATCHED();
    note_closing(watched, true);
    unsigned rest = flags ? first : close_between(first, last);
    int result = rest > last && rest != first ? 0 : IOT_NEXT(close_range)(rest, last, flags);
    note_closing(watched, false);
    return result;
}

IOT_WRAP(void, closefrom, (int first))
{
    bool watched = IOT_IS_WATCHED();
    note_closing(watched, true);
    IOT_NEXT(closefrom)((int)close_between(first < 0 ? 0 : (unsigned)first, UINT_MAX));
    note_closing(watched, false);
}

IOT_WRAP(int, dup, (int fd))
{
    return iot_descriptor_copy(fd, IOT_NEXT(dup)(fd));
}

IOT_WRAP(int, dup2, (int fd, int copy))
{
    return iot_descriptor_copy(fd, IOT_NEXT(dup2)(fd, copy));
}

IOT_WRAP(int, dup3, (int fd, int copy, int flags))
{
    return iot_descriptor_copy(fd, IOT_NEXT(dup3)(fd, copy, flags));
}

/* A number may have been a file's until a bare system call closed it, as libuv's do. */
static int renew(int fd)
{
    iot_descriptor_close(NULL, IOT_API_POSIX, fd);
    return fd;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): these arguments are lists */
#define MAKE(name, parameters, arguments)                                                          \
    IOT_WRAP(int, name, parameters)                                                                \
    {                                                                                              \
        return renew(IOT_NEXT(name) arguments);                                                    \
    }
#define MAKE_PAIR(name, parameters, arguments)                                                     \
    IOT_WRAP(int, name, parameters)                                                                \
    {                                                                                              \
        int result = IOT_NEXT(name) arguments;                                                     \
        for (int i = 0; result == 0 && i < 2; i++)                                                 \
            renew(ends[i]);                                                                        \
        return result;                                                                             \
    }
/* NOLINTEND(bugprone-macro-parentheses) */
MAKE(socket, (int domain, int type, int protocol), (domain, type, protocol))
MAKE(accept, (int fd, void *address, void *length), (fd, address, length))
MAKE(accept4, (int fd, void *address, void *length, int flags), (fd, address, length, flags))
MAKE(eventfd, (unsigned count, int flags), (count, flags))
MAKE_PAIR(pipe, (int *ends), (ends))
MAKE_PAIR(pipe2, (int *ends, int flags), (ends, flags))
MAKE_PAIR(socketpair, (int domain, int type, int protocol, int *ends),
          (domain, type, protocol, ends))

static bool is_lock(int command)
{
    return command == F_SETLK || command == F_SETLKW || command == F_GETLK ||
           command == F_OFD_SETLK || command == F_OFD_SETLKW || command == F_OFD_GETLK;
}

static int control(int (*next)(int, int, ...), int fd, int command, va_list rest, bool watched)
{
    struct iot_leaf leaf = {0};
    if (is_lock(command))
        iot_libc_enter(&leaf, IOT_OP_LOCK, fd, 0);
    int result = next(fd, command, va_arg(rest, void *));
    iot_libc_leave(&leaf, 0);
    bool copies = command == F_DUPFD || command == F_DUPFD_CLOEXEC;
    if (copies && watched)
        iot_descriptor_copy(fd, result);
    else if (copies && iot_libc_is_ready())
        iot_descriptor_keep(result);
    return result;
}

#define CONTROL(name)                                                                              \
    IOT_WRAP(int, name, (int fd, int command, ...))                                                \
    {                                                                                              \
        va_list rest;                                                                              \
        va_start(rest, command);                                                                   \
        int result = control(IOT_NEXT(name), fd, command, rest, IOT_IS_WATCHED());                 \
        va_end(rest);                                                                              \
        return result;                                                                             \
    }
CONTROL(fcntl)
CONTROL(fcntl64)

static void note_mapping(int fd, size_t length)
{
    struct iot_item *file = iot_descriptor_file(fd);
    if (file && !iot_path_is_memory(iot_item_facts(file)->path))
        iotimes_io_mapped(file, length);
}

/* An allocator that asks for memory before our constructor cannot have the loader allocate. Nor
 * can ThreadSanitizer check a call that it makes while it starts. */
#define MAP(name, symbol)                                                                          \
    static struct iot_next next_##name                                                             \
        __attribute__((section("iot_next"), used)) = {.text = #name};                              \
    IOTIMES_API __attribute__((no_sanitize("thread"))) void *iot_wrap_##name(                      \
        void *, size_t, int, int, int, off_t) __asm__(symbol);                                     \
    void *iot_wrap_##name(void *start, size_t length, int access, int flags, int fd, off_t offset) \
    {                                                                                              \
        if (!next_##name.function)                                                                 \
            return (void *)syscall(SYS_mmap, start, length, (long)access, (long)flags, (long)fd,   \
                                   offset);                                                        \
        void *result = IOT_NEXT(name)(start, length, access, flags, fd, offset);                   \
        if (result != MAP_FAILED && !(flags & MAP_ANONYMOUS) && !(access & PROT_EXEC))             \
            note_mapping(fd, length);                                                              \
        return result;                                                                             \
    }
MAP(mmap, "iot_wrap_mmap")
MAP(mmap64, "mmap64")

/* UCX overwrites the code of the mmap that dlsym finds. Calls bind to a symbol with a hidden
 * version, and dlsym passes over it, so UCX takes the C library's as it would without us. */
#ifdef __x86_64__
__asm__(".symver iot_wrap_mmap, mmap@GLIBC_2.2.5");
#else
__asm__(".symver iot_wrap_mmap, mmap@GLIBC_2.17");
#endif
