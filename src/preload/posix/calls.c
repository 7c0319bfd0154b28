/* The calls on one descriptor, and those that copy between two. */
#include <stdarg.h>
#include <sys/uio.h>
#include <unistd.h>

#include "preload/libc/descriptors.h"

/* A copy is often asked for far more than there is. */
enum { LIKELY_COPY = 1 << 20 };

/* NOLINTBEGIN(bugprone-macro-parentheses): these arguments are types and lists */
#define CALL(type, name, parameters, arguments, op, bytes, outcome)                                \
    IOT_WRAP(type, name, parameters)                                                               \
    {                                                                                              \
        struct iot_item *file = IOT_IS_WATCHED() ? iot_descriptor_file(fd) : NULL;                 \
        if (!file)                                                                                 \
            return IOT_NEXT(name) arguments;                                                       \
        struct iot_leaf leaf = {0};                                                                \
        iotimes_io_enter_leaf(&leaf, IOT_API_POSIX, IOT_OP_##op, file, bytes);                     \
        type result = IOT_NEXT(name) arguments;                                                    \
        iotimes_io_leave_leaf(&leaf, outcome);                                                     \
        return result;                                                                             \
    }
#define MOVE(name, parameters, arguments, op, bytes)                                               \
    CALL(ssize_t, name, parameters, arguments, op, bytes, iot_libc_result(result))
#define SYNC(name, parameters, arguments)                                                          \
    CALL(int, name, parameters, arguments, SYNC, 0, iot_libc_result(result))
#define OTHER(name, parameters, arguments, op) CALL(int, name, parameters, arguments, op, 0, 0)
/* NOLINTEND(bugprone-macro-parentheses) */

/* A vector is not looked into, since a bad one has to be an error and no crash. */
#define VECTOR int fd, const struct iovec *vector, int count
#define FORMS(verb, op)                                                                            \
    MOVE(verb, (int fd, void *data, size_t size), (fd, data, size), op, size)                      \
    MOVE(p##verb, (int fd, void *data, size_t size, off_t at), (fd, data, size, at), op, size)     \
    MOVE(p##verb##64, (int fd, void *data, size_t size, off_t at), (fd, data, size, at), op, size) \
    MOVE(verb##v, (VECTOR), (fd, vector, count), op, 0)                                            \
    MOVE(p##verb##v, (VECTOR, off_t at), (fd, vector, count, at), op, 0)                           \
    MOVE(p##verb##v64, (VECTOR, off_t at), (fd, vector, count, at), op, 0)                         \
    MOVE(p##verb##v2, (VECTOR, off_t at, int flags), (fd, vector, count, at, flags), op, 0)        \
    MOVE(p##verb##v64v2, (VECTOR, off_t at, int flags), (fd, vector, count, at, flags), op, 0)
FORMS(write, WRITE)
FORMS(read, READ)

// clang-format off
MOVE(__read_chk, (int fd, void *data, size_t size, size_t room), (fd, data, size, room), READ, size)
MOVE(__pread_chk, (int fd, void *data, size_t size, off_t at, size_t room),
     (fd, data, size, at, room), READ, size)
MOVE(__pread64_chk, (int fd, void *data, size_t size, off_t at, size_t room),
     (fd, data, size, at, room), READ, size)
CALL(int, vdprintf, (int fd, const char *format, va_list list), (fd, format, list),
     WRITE, 0, iot_libc_result(result))
CALL(int, __vdprintf_chk, (int fd, int flag, const char *format, va_list list),
     (fd, flag, format, list), WRITE, 0, iot_libc_result(result))
IOT_VARIADIC(dprintf, (int fd, const char *format, ...), vdprintf, (fd, format, list))
IOT_VARIADIC(__dprintf_chk, (int fd, int flag, const char *format, ...),
             __vdprintf_chk, (fd, flag, format, list))

SYNC(fsync, (int fd), (fd))
SYNC(fdatasync, (int fd), (fd))
SYNC(syncfs, (int fd), (fd))
SYNC(sync_file_range, (int fd, off_t at, off_t size, unsigned flags), (fd, at, size, flags))

OTHER(flock, (int fd, int how), (fd, how), LOCK)
#define SIZED(bits)                                                                                \
    OTHER(lockf##bits, (int fd, int how, off_t size), (fd, how, size), LOCK)                       \
    OTHER(ftruncate##bits, (int fd, off_t size), (fd, size), META)                                 \
    OTHER(fallocate##bits, (int fd, int how, off_t at, off_t size), (fd, how, at, size), META)     \
    OTHER(posix_fallocate##bits, (int fd, off_t at, off_t size), (fd, at, size), META)
SIZED()
SIZED(64)
// clang-format on

/* The time of a copy is the write's, if that is to a file. */
static bool begin_copy(struct iot_leaf *leaf, int from, int to, size_t size)
{
    bool writes = iot_descriptor_is_file(to);
    iot_libc_enter(leaf, writes ? IOT_OP_WRITE : IOT_OP_READ, writes ? to : from,
                   iot_min(size, LIKELY_COPY));
    return writes;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): these are lists */
#define COPY(name, parameters, arguments)                                                          \
    IOT_WRAP(ssize_t, name, parameters)                                                            \
    {                                                                                              \
        struct iot_leaf leaf = {0};                                                                \
        bool writes = begin_copy(&leaf, from, to, size);                                           \
        ssize_t result = IOT_NEXT(name) arguments;                                                 \
        iot_libc_leave(&leaf, result);                                                             \
        if (writes && result > 0)                                                                  \
            iot_libc_note(IOT_API_POSIX, IOT_OP_READ, iot_descriptor_file(from), (size_t)result);  \
        return result;                                                                             \
    }
#define BETWEEN (int from, off_t *from_at, int to, off_t *to_at, size_t size, unsigned flags)
/* NOLINTEND(bugprone-macro-parentheses) */
COPY(sendfile, (int to, int from, off_t *at, size_t size), (to, from, at, size))
COPY(sendfile64, (int to, int from, off_t *at, size_t size), (to, from, at, size))
COPY(copy_file_range, BETWEEN, (from, from_at, to, to_at, size, flags))
COPY(splice, BETWEEN, (from, from_at, to, to_at, size, flags))
