/* Measuring a stdio call that may reach the kernel. */
#include "preload/stdio/stream.h"

#include <stdio_ext.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The macros of these names need setjmp or an unwinder's library, and a block of their own. */
void iot_cleanup_push(struct _pthread_cleanup_buffer *buffer, void (*handler)(void *),
                      void *data) __asm__("_pthread_cleanup_push");
void iot_cleanup_pop(struct _pthread_cleanup_buffer *buffer,
                     int run) __asm__("_pthread_cleanup_pop");

/* What glibc allocates for a stream's first call, at least. */
enum { FIRST_BUFFER = 4096 };

static void unlock(void *data)
{
    const struct iot_stream_call *call = data;
    if (call->locked)
        funlockfile(call->stream);
}

static void enter(struct iot_stream_call *call, uint64_t bytes)
{
    call->entered = true;
    iotimes_io_enter_leaf(&call->leaf, IOT_API_STDIO, call->op, iot_stream_file(call->stream),
                          bytes);
}

static void begin(struct iot_stream_call *call, FILE *stream, bool locked, enum iot_op op,
                  uint64_t expected)
{
    call->stream = stream;
    call->locked = locked;
    call->entered = false;
    call->op = op;
    call->leaf = (struct iot_leaf){.start = expected ? 0 : iotimes_io_now()};
    iot_cleanup_push(&call->cleanup, unlock, call);
    if (expected)
        enter(call, expected);
}

static void end(struct iot_stream_call *call, int64_t result)
{
    if (!call->entered && result)
        enter(call, result > 0 ? (uint64_t)result : 0);
    if (call->entered)
        iotimes_io_leave_leaf(&call->leaf, result);
    iot_cleanup_pop(&call->cleanup, true);
}

static size_t buffer_size(const FILE *stream)
{
    return stream->_IO_buf_base ? (size_t)(stream->_IO_buf_end - stream->_IO_buf_base)
                                : FIRST_BUFFER;
}

/* What a call has taken from the buffer cannot always be told, but the file's offset says what came
 * in. Asking for it is local, and ours, so it goes past any other tool. */
static int64_t offset_of(const FILE *stream)
{
    int saved = errno;
    int64_t offset = syscall(SYS_lseek, stream->_fileno, 0L, SEEK_CUR);
    errno = saved;
    return offset;
}

void iot_stream_begin_wide(struct iot_stream_call *call, FILE *stream, bool locked, enum iot_op op)
{
    call->before = offset_of(stream);
    begin(call, stream, locked, op, 0);
}

/* A full buffer is flushed in whole multiples of its size. */
void iot_stream_begin_write(struct iot_stream_call *call, FILE *stream, bool locked, size_t size)
{
    size_t pending = iot_stream_pending(stream);
    size_t whole = buffer_size(stream);
    size_t expected = size == SIZE_MAX          ? pending
                      : pending + size <= whole ? 0
                                                : (pending + size) / whole * whole;
    if (!pending && size != SIZE_MAX && !expected)
        iotimes_io_buffer(iot_stream_file(stream));
    call->before = stream->_mode > 0 ? offset_of(stream) : (int64_t)pending;
    begin(call, stream, locked, IOT_OP_WRITE, expected);
}

void iot_stream_end_write(struct iot_stream_call *call, int64_t added)
{
    if (added < 0)
        end(call, iot_libc_failure(errno));
    else if (call->stream->_mode > 0)
        iot_stream_end_read(call);
    else
        end(call, (int64_t)iot_excess((uint64_t)(call->before + added),
                                      iot_stream_pending(call->stream)));
}

void iot_stream_begin_read(struct iot_stream_call *call, FILE *stream, bool locked, size_t size)
{
    size_t whole = buffer_size(stream);
    call->before = offset_of(stream);
    begin(call, stream, locked, IOT_OP_READ, (size + whole - 1) / whole * whole);
}

void iot_stream_end_read(struct iot_stream_call *call)
{
    int64_t moved = offset_of(call->stream) - call->before;
    end(call, moved > 0 ? moved : 0);
}

/* The C library stays within the buffer only if it knows the file's offset. */
void iot_stream_begin_seek(struct iot_stream_seek *seek, FILE *stream)
{
    flockfile(stream);
    size_t pending = iot_stream_pending(stream);
    seek->offset =
        stream->_offset < 0
            ? -1
            : stream->_offset + (pending ? stream->_IO_write_ptr - stream->_IO_read_end : 0);
    if (stream->_mode > 0 && __fpending(stream))
        (void)fflush_unlocked(stream);
    if (pending && stream->_mode <= 0)
        iot_stream_begin_write(&seek->call, stream, true, SIZE_MAX);
    else
        begin(&seek->call, stream, true, IOT_OP_READ, 0);
}

int iot_stream_end_seek(struct iot_stream_seek *seek, int result)
{
    struct iot_stream_call *call = &seek->call;
    FILE *stream = call->stream;
    size_t filled =
        result == 0 && stream->_offset != seek->offset && __freadable(stream)
            ? iot_excess((uintptr_t)stream->_IO_read_end, (uintptr_t)stream->_IO_buf_base)
            : 0;
    if (call->op == IOT_OP_READ) {
        end(call, (int64_t)filled);
        return result;
    }
    iot_stream_end_write(call, result && ferror_unlocked(stream) ? -1 : 0);
    if (filled)
        iot_libc_note(IOT_API_STDIO, IOT_OP_READ, iot_stream_file(stream), filled);
    return result;
}
