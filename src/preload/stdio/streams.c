/* Streams are opened, flushed, positioned and closed. */
#include <fcntl.h>
#include <stdio_ext.h>
#include <string.h>

#include "preload/stdio/stream.h"

/* The C library's list of all streams. */
void iot_streams_lock(void) __asm__("_IO_list_lock");
void iot_streams_unlock(void) __asm__("_IO_list_unlock");
void *iot_streams_first(void) __asm__("_IO_iter_begin");
void *iot_streams_next(void *place) __asm__("_IO_iter_next");
FILE *iot_streams_at(void *place) __asm__("_IO_iter_file");

static int flush(int (*next)(FILE *), FILE *stream, bool locks)
{
    if (!iot_stream_is_file(stream))
        return next(stream);
    struct iot_stream_call call;
    if (locks)
        flockfile(stream);
    iot_stream_begin_write(&call, stream, locks, SIZE_MAX);
    int result = next(stream);
    iot_stream_end_write(&call, result);
    return result;
}

static int flush_all(int (*next)(FILE *));

IOT_WRAP(int, fflush, (FILE * stream))
{
    return stream ? flush(IOT_NEXT(fflush), stream, true) : flush_all(IOT_NEXT(fflush));
}

IOT_WRAP(int, fflush_unlocked, (FILE * stream))
{
    return stream ? flush(IOT_NEXT(fflush_unlocked), stream, false)
                  : flush_all(IOT_NEXT(fflush_unlocked));
}

/* A call that flushes among other things has that done first, so that the time of writing is not
 * taken for that of closing. Returns the error, or 0. */
static int flush_first(FILE *stream)
{
    int saved = errno;
    if (!iot_stream_is_file(stream))
        return 0;
    flockfile(stream);
    bool pending = __fpending(stream);
    funlockfile(stream);
    int error = pending && flush(IOT_NEXT(fflush), stream, true) != 0 ? errno : 0;
    errno = saved;
    return error;
}

static int with_error(int result, int error)
{
    if (error)
        errno = error;
    return error ? EOF : result;
}

static int each_stream(int (*visit)(FILE *))
{
    int error = 0;
    int cancellation = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    iot_streams_lock();
    for (void *place = iot_streams_first(); place; place = iot_streams_next(place)) {
        FILE *stream = iot_streams_at(place);
        int result = __fpending(stream) ? visit(stream) : 0;
        error = result ? result : error;
    }
    iot_streams_unlock();
    pthread_setcancelstate(cancellation, NULL);
    return error;
}

static int flush_all(int (*next)(FILE *))
{
    int error = each_stream(flush_first);
    return with_error(next(NULL), error);
}

IOT_WRAP(int, fcloseall, (void))
{
    int error = each_stream(flush_first);
    return with_error(IOT_NEXT(fcloseall)(), error);
}

/* A stream that another thread is stuck in is left to the C library, and only counted. */
static int flush_at_exit(FILE *stream)
{
    if (ftrylockfile(stream) != 0) {
        iot_libc_note(IOT_API_STDIO, IOT_OP_WRITE, iot_stream_file(stream), __fpending(stream));
        return 0;
    }
    (void)flush_first(stream);
    funlockfile(stream);
    return 0;
}

/* The C library would do this next, where it cannot be timed. */
static void flush_open_streams(void)
{
    each_stream(flush_at_exit);
}

__attribute__((constructor(102))) static void prepare(void)
{
    iot_libc_at_exit(flush_open_streams);
}

IOT_WRAP(int, fclose, (FILE * stream))
{
    int error = flush_first(stream);
    struct iot_leaf leaf = {0};
    iot_descriptor_close(&leaf, IOT_API_STDIO, stream ? stream->_fileno : -1);
    int result = IOT_NEXT(fclose)(stream);
    iot_libc_leave(&leaf, result);
    return with_error(result, error);
}

static void begin_open(struct iot_opening *opening, const char *path, const char *mode)
{
    bool updates = *mode == 'a' || memchr(mode, '+', strcspn(mode, ","));
    iot_opening_begin(opening, IOT_API_STDIO, AT_FDCWD, iot_libc_is_ready() ? path : NULL,
                      *mode == 'w' ? IOT_TO_CREATE
                      : updates    ? IOT_TO_UPDATE
                                   : IOT_TO_READ);
}

static FILE *end_open(struct iot_opening *opening, FILE *stream)
{
    iot_opening_end(opening, stream ? stream->_fileno : -1);
    return stream;
}

/* Without a path, the stream stays on its file. */
static FILE *reopen(FILE *(*next)(const char *, const char *, FILE *), const char *path,
                    const char *mode, FILE *stream)
{
    (void)flush_first(stream);
    if (!path)
        return next(path, mode, stream);
    struct iot_leaf leaf = {0};
    iot_descriptor_close(&leaf, IOT_API_STDIO, stream->_fileno);
    iot_libc_leave(&leaf, 0);
    struct iot_opening opening;
    begin_open(&opening, path, mode);
    return end_open(&opening, next(path, mode, stream));
}

/* NOLINTBEGIN(bugprone-macro-parentheses): these arguments are lists */
#define SEEK(name, parameters, arguments)                                                          \
    IOT_WRAP(int, name, parameters)                                                                \
    {                                                                                              \
        if (!iot_stream_is_file(stream))                                                           \
            return IOT_NEXT(name) arguments;                                                       \
        struct iot_stream_seek seek;                                                               \
        iot_stream_begin_seek(&seek, stream);                                                      \
        return iot_stream_end_seek(&seek, IOT_NEXT(name) arguments);                               \
    }

/* The old buffer is flushed. */
#define BUFFER(name, parameters, arguments)                                                        \
    IOT_WRAP(void, name, parameters)                                                               \
    {                                                                                              \
        (void)flush_first(stream);                                                                 \
        IOT_NEXT(name) arguments;                                                                  \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

#define FAMILY(bits)                                                                               \
    IOT_WRAP(FILE *, fopen##bits, (const char *path, const char *mode))                            \
    {                                                                                              \
        struct iot_opening opening;                                                                \
        begin_open(&opening, path, mode);                                                          \
        return end_open(&opening, IOT_NEXT(fopen##bits)(path, mode));                              \
    }                                                                                              \
    IOT_WRAP(FILE *, tmpfile##bits, (void))                                                        \
    {                                                                                              \
        struct iot_opening opening;                                                                \
        begin_open(&opening, IOT_TEMPORARY, "r+");                                                 \
        return end_open(&opening, IOT_NEXT(tmpfile##bits)());                                      \
    }                                                                                              \
    IOT_WRAP(FILE *, freopen##bits, (const char *path, const char *mode, FILE *stream))            \
    {                                                                                              \
        return reopen(IOT_NEXT(freopen##bits), path, mode, stream);                                \
    }                                                                                              \
    SEEK(fseeko##bits, (FILE * stream, off_t offset, int whence), (stream, offset, whence))        \
    SEEK(fsetpos##bits, (FILE * stream, const void *position), (stream, position))
FAMILY()
FAMILY(64)
SEEK(fseek, (FILE * stream, long offset, int whence), (stream, offset, whence))

IOT_WRAP(void, rewind, (FILE * stream))
{
    struct iot_stream_seek seek;
    bool watched = iot_stream_is_file(stream);
    if (watched)
        iot_stream_begin_seek(&seek, stream);
    IOT_NEXT(rewind)(stream);
    if (watched)
        iot_stream_end_seek(&seek, 0);
}

BUFFER(setbuf, (FILE * stream, char *buffer), (stream, buffer))
BUFFER(setbuffer, (FILE * stream, char *buffer, size_t size), (stream, buffer, size))

IOT_WRAP(int, setvbuf, (FILE * stream, char *buffer, int mode, size_t size))
{
    int error = buffer || mode == _IONBF ? flush_first(stream) : 0;
    return error ? with_error(0, error) : IOT_NEXT(setvbuf)(stream, buffer, mode, size);
}
