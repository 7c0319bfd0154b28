/* The calls that write to a stream. */
#include <string.h>

#include "preload/stdio/stream.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): these arguments are types and lists */
#define PUT(type, name, parameters, arguments, to, locks, length, succeeded)                       \
    IOT_WRAP(type, name, parameters)                                                               \
    {                                                                                              \
        FILE *own = to;                                                                            \
        if (!iot_stream_is_file(own))                                                              \
            return IOT_NEXT(name) arguments;                                                       \
        size_t bytes = length;                                                                     \
        if (locks)                                                                                 \
            flockfile(own);                                                                        \
        if (IOT_LIKELY(bytes <= iot_stream_room(own) && iot_stream_pending(own))) {                \
            type result = IOT_NEXT(name) arguments;                                                \
            if (locks)                                                                             \
                funlockfile(own);                                                                  \
            return result;                                                                         \
        }                                                                                          \
        struct iot_stream_call call;                                                               \
        iot_stream_begin_write(&call, own, locks, bytes);                                          \
        type result = IOT_NEXT(name) arguments;                                                    \
        iot_stream_end_write(&call, succeeded ? (int64_t)bytes : -1);                              \
        return result;                                                                             \
    }
#define PUT_TEXT(name, parameters, arguments, to, locks, length)                                   \
    PUT(int, name, parameters, arguments, to, locks, length, result != EOF)

/* How long the text will be is not known, but a file's lines are mostly alike. */
#define PRINT(name, parameters, arguments, to)                                                     \
    IOT_WRAP(int, name, parameters)                                                                \
    {                                                                                              \
        FILE *own = to;                                                                            \
        struct iot_item *file = iot_stream_file(own);                                              \
        if (!file)                                                                                 \
            return IOT_NEXT(name) arguments;                                                       \
        struct iot_stream_call call;                                                               \
        flockfile(own);                                                                            \
        iot_stream_begin_write(&call, own, true, IOT_GET(data_of(file)->printed));                 \
        int result = IOT_NEXT(name) arguments;                                                     \
        if (result >= 0 && (file = iot_stream_file(own)))                                          \
            IOT_SET(data_of(file)->printed, (uint32_t)result);                                     \
        iot_stream_end_write(&call, result);                                                       \
        return result;                                                                             \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

IOT_INLINE struct iot_libc_file *data_of(const struct iot_item *file)
{
    return iot_item_facts(file)->data;
}

#define STREAM FILE *stream
#define FORMAT const char *format

#define FAMILY(form, locks)                                                                        \
    PUT(size_t, fwrite##form, (const void *data, size_t size, size_t count, STREAM),               \
        (data, size, count, stream), stream, locks, size *count, result == count)                  \
    PUT_TEXT(fputs##form, (const char *text, STREAM), (text, stream), stream, locks, strlen(text)) \
    PUT_TEXT(fputc##form, (int byte, STREAM), (byte, stream), stream, locks, 1)                    \
    PUT_TEXT(putc##form, (int byte, STREAM), (byte, stream), stream, locks, 1)                     \
    PUT_TEXT(putchar##form, (int byte), (byte), stdout, locks, 1)
FAMILY(, true)
FAMILY(_unlocked, false)

// clang-format off
PUT_TEXT(_IO_putc, (int byte, STREAM), (byte, stream), stream, true, 1)
PUT_TEXT(puts, (const char *text), (text), stdout, true, strlen(text) + 1)
PUT(int, putw, (int word, STREAM), (word, stream), stream, true, sizeof word, result == 0)

PRINT(vfprintf, (STREAM, FORMAT, va_list list), (stream, format, list), stream)
PRINT(vprintf, (FORMAT, va_list list), (format, list), stdout)
PRINT(__vfprintf_chk, (STREAM, int flag, FORMAT, va_list list), (stream, flag, format, list), stream)
PRINT(__vprintf_chk, (int flag, FORMAT, va_list list), (flag, format, list), stdout)
IOT_VARIADIC(fprintf, (STREAM, FORMAT, ...), vfprintf, (stream, format, list))
IOT_VARIADIC(printf, (FORMAT, ...), vprintf, (format, list))
IOT_VARIADIC(__fprintf_chk, (STREAM, int flag, FORMAT, ...), __vfprintf_chk, (stream, flag, format, list))
IOT_VARIADIC(__printf_chk, (int flag, FORMAT, ...), __vprintf_chk, (flag, format, list))
// clang-format on

/* What the inline putc_unlocked calls when it has no room. */
IOT_WRAP(int, __overflow, (STREAM, int byte))
{
    if (!iot_stream_is_file(stream))
        return IOT_NEXT(__overflow)(stream, byte);
    struct iot_stream_call call;
    iot_stream_begin_write(&call, stream, false, byte == EOF ? SIZE_MAX : 1);
    int result = IOT_NEXT(__overflow)(stream, byte);
    iot_stream_end_write(&call, result == EOF ? -1 : byte != EOF);
    return result;
}
