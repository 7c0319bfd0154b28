/* A stdio call is recorded only if it reaches the kernel, with the bytes that leave or enter the
 * buffer. Those follow from the buffer's pointers, which the inline forms of getc and putc have
 * made part of the C library's interface. They are read under the stream's lock. Nothing here
 * changes errno. */
#ifndef IOT_STDIO_STREAM_H
#define IOT_STDIO_STREAM_H

#include <pthread.h>
#include <stdio.h>

#include "preload/libc/descriptors.h"

/* False if it is left out, as a stream in memory is. */
IOT_INLINE bool iot_stream_is_file(const FILE *stream)
{
    return stream && stream->_fileno >= 0 && iot_descriptor_is_file(stream->_fileno);
}

IOT_INLINE struct iot_item *iot_stream_file(const FILE *stream)
{
    return stream && stream->_fileno >= 0 ? iot_descriptor_file(stream->_fileno) : NULL;
}

IOT_INLINE size_t iot_stream_pending(const FILE *stream)
{
    return iot_excess((uintptr_t)stream->_IO_write_ptr, (uintptr_t)stream->_IO_write_base);
}

/* How much can be written without any chance of a flush. */
IOT_INLINE size_t iot_stream_room(const FILE *stream)
{
    return iot_excess((uintptr_t)stream->_IO_write_end, (uintptr_t)stream->_IO_write_ptr);
}

IOT_INLINE size_t iot_stream_unread(const FILE *stream)
{
    return iot_excess((uintptr_t)stream->_IO_read_end, (uintptr_t)stream->_IO_read_ptr);
}

/* A call that may reach the kernel. It lies in the wrapper's frame. */
struct iot_stream_call {
    FILE *stream;
    bool locked;  /* by the wrapper; the call's end unlocks it, as does a cancellation */
    bool entered; /* else it is recorded afterwards, if it has moved anything */
    enum iot_op op;
    int64_t before; /* what was pending, or the file's offset */
    struct iot_leaf leaf;
    struct _pthread_cleanup_buffer cleanup;
};

/* A call begins that will add about `size` bytes, or with SIZE_MAX flush the stream. */
void iot_stream_begin_write(struct iot_stream_call *call, FILE *stream, bool locked, size_t size);

/* It has added so many, or is negative and has failed. */
void iot_stream_end_write(struct iot_stream_call *call, int64_t added);

/* A call begins that will read `size` bytes beyond the buffer, or with 0 may read. */
void iot_stream_begin_read(struct iot_stream_call *call, FILE *stream, bool locked, size_t size);

/* This ends a wide stream's calls too. */
void iot_stream_end_read(struct iot_stream_call *call);

/* A seek, which writes what is pending, and may fill the buffer. It locks the stream. */
struct iot_stream_seek {
    struct iot_stream_call call;
    int64_t offset; /* of the file, if the seek stays within the buffer; -1 if it cannot */
};

void iot_stream_begin_seek(struct iot_stream_seek *seek, FILE *stream);

/* Returns the result. */
int iot_stream_end_seek(struct iot_stream_seek *seek, int result);

/* A wide stream's buffer is private, so each of its calls goes by the file's offset. */
void iot_stream_begin_wide(struct iot_stream_call *call, FILE *stream, bool locked, enum iot_op op);

#endif
