/* The calls that read from a stream. */
#include <string.h>
#include <sys/types.h>

#include "preload/stdio/stream.h"

/* A scan that has so much before it seldom needs more. */
enum { LONG_SCAN = 512 };

/* These two give how many bytes the buffer lacks, at least. */
IOT_INLINE size_t lack(const FILE *stream, size_t size)
{
    return iot_excess(size, iot_stream_unread(stream));
}

static size_t lack_of_line(const FILE *stream, int end, size_t limit)
{
    size_t unread = iot_stream_unread(stream);
    return unread < limit && !(unread && memchr(stream->_IO_read_ptr, end, unread));
}

/* NOLINTBEGIN(bugprone-macro-parentheses): these arguments are types and lists */
#define GET(type, name, parameters, arguments, from, locks, lacking)                               \
    IOT_WRAP(type, name, parameters)                                                               \
    {                                                                                              \
        FILE *own = from;                                                                          \
        if (!iot_stream_is_file(own))                                                              \
            return IOT_NEXT(name) arguments;                                                       \
        if (locks)                                                                                 \
            flockfile(own);                                                                        \
        size_t bytes = lacking;                                                                    \
        if (IOT_LIKELY(!bytes)) {                                                                  \
            type result = IOT_NEXT(name) arguments;                                                \
            if (locks)                                                                             \
                funlockfile(own);                                                                  \
            return result;                                                                         \
        }                                                                                          \
        struct iot_stream_call call;                                                               \
        iot_stream_begin_read(&call, own, locks, bytes);                                           \
        type result = IOT_NEXT(name) arguments;                                                    \
        iot_stream_end_read(&call);                                                                \
        return result;                                                                             \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

#define STREAM FILE *stream
#define LINE lack_of_line(own, '\n', size > 1 ? (size_t)size - 1 : 0)

#define FAMILY(form, locks)                                                                        \
    GET(size_t, fread##form, (void *data, size_t size, size_t count, STREAM),                      \
        (data, size, count, stream), stream, locks, lack(own, size *count))                        \
    GET(size_t, __fread##form##_chk, (void *data, size_t room, size_t size, size_t count, STREAM), \
        (data, room, size, count, stream), stream, locks, lack(own, size *count))                  \
    GET(char *, fgets##form, (char *text, int size, STREAM), (text, size, stream), stream, locks,  \
        LINE)                                                                                      \
    GET(char *, __fgets##form##_chk, (char *text, size_t room, int size, STREAM),                  \
        (text, room, size, stream), stream, locks, LINE)                                           \
    GET(int, fgetc##form, (STREAM), (stream), stream, locks, lack(own, 1))                         \
    GET(int, getc##form, (STREAM), (stream), stream, locks, lack(own, 1))                          \
    GET(int, getchar##form, (void), (), stdin, locks, lack(own, 1))
FAMILY(, true)
FAMILY(_unlocked, false)

// clang-format off
GET(int, _IO_getc, (STREAM), (stream), stream, true, lack(own, 1))
GET(int, getw, (STREAM), (stream), stream, true, lack(own, sizeof(int)))
/* What the inline getc_unlocked calls when the buffer is empty. */
GET(int, __uflow, (STREAM), (stream), stream, false, lack(own, 1))
GET(int, __underflow, (STREAM), (stream), stream, false, lack(own, 1))
GET(ssize_t, getline, (char **line, size_t *room, STREAM), (line, room, stream), stream, true,
    lack_of_line(own, '\n', SIZE_MAX))
GET(ssize_t, getdelim, (char **line, size_t *room, int end, STREAM), (line, room, end, stream),
    stream, true, lack_of_line(own, end, SIZE_MAX))
GET(ssize_t, __getdelim, (char **line, size_t *room, int end, STREAM), (line, room, end, stream),
    stream, true, lack_of_line(own, end, SIZE_MAX))
// clang-format on

/* A long scan that refills the buffer even so is counted, but not timed. */
static int scan(int (*next)(FILE *, const char *, va_list), STREAM, const char *format,
                va_list list)
{
    if (!iot_stream_is_file(stream))
        return next(stream, format, list);
    flockfile(stream);
    if (iot_stream_unread(stream) < LONG_SCAN) {
        struct iot_stream_call call;
        iot_stream_begin_read(&call, stream, true, 0);
        int result = next(stream, format, list);
        iot_stream_end_read(&call);
        return result;
    }
    const char *before = stream->_IO_read_ptr;
    funlockfile(stream);
    int result = next(stream, format, list);
    flockfile(stream);
    size_t filled =
        stream->_IO_read_ptr < before ? (size_t)(stream->_IO_read_end - stream->_IO_read_base) : 0;
    funlockfile(stream);
    if (filled)
        iot_libc_note(IOT_API_STDIO, IOT_OP_READ, iot_stream_file(stream), filled);
    return result;
}

/* The standards differ in what a format means, so each has its own names. */
#define SCANS(standard)                                                                            \
    IOT_WRAP(int, standard##vfscanf, (STREAM, const char *format, va_list list))                   \
    {                                                                                              \
        return scan(IOT_NEXT(standard##vfscanf), stream, format, list);                            \
    }                                                                                              \
    IOT_WRAP(int, standard##vscanf, (const char *format, va_list list))                            \
    {                                                                                              \
        return scan(IOT_NEXT(standard##vfscanf), stdin, format, list);                             \
    }                                                                                              \
    IOT_VARIADIC(standard##fscanf, (STREAM, const char *format, ...), standard##vfscanf,           \
                 (stream, format, list))                                                           \
    IOT_VARIADIC(standard##scanf, (const char *format, ...), standard##vscanf, (format, list))
SCANS()
SCANS(__isoc99_)
SCANS(__isoc23_)
