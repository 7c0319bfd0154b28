/* The calls for wide characters. */
#include <wchar.h>

#include "preload/stdio/stream.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): these arguments are types and lists */
#define CALL(type, name, parameters, arguments, on, locks, op)                                     \
    IOT_WRAP(type, name, parameters)                                                               \
    {                                                                                              \
        FILE *own = on;                                                                            \
        if (!iot_stream_is_file(own))                                                              \
            return IOT_NEXT(name) arguments;                                                       \
        struct iot_stream_call call;                                                               \
        if (locks)                                                                                 \
            flockfile(own);                                                                        \
        iot_stream_begin_wide(&call, own, locks, IOT_OP_##op);                                     \
        type result = IOT_NEXT(name) arguments;                                                    \
        iot_stream_end_read(&call);                                                                \
        return result;                                                                             \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

#define STREAM FILE *stream
#define FORMAT const wchar_t *format

// clang-format off
#define FAMILY(form, locks)                                                                        \
    CALL(wint_t, fputwc##form, (wchar_t one, STREAM), (one, stream), stream, locks, WRITE)         \
    CALL(wint_t, putwc##form, (wchar_t one, STREAM), (one, stream), stream, locks, WRITE)          \
    CALL(wint_t, putwchar##form, (wchar_t one), (one), stdout, locks, WRITE)                       \
    CALL(int, fputws##form, (const wchar_t *text, STREAM), (text, stream), stream, locks, WRITE)   \
    CALL(wint_t, fgetwc##form, (STREAM), (stream), stream, locks, READ)                            \
    CALL(wint_t, getwc##form, (STREAM), (stream), stream, locks, READ)                             \
    CALL(wint_t, getwchar##form, (void), (), stdin, locks, READ)                                   \
    CALL(wchar_t *, fgetws##form, (wchar_t *text, int size, STREAM), (text, size, stream),         \
         stream, locks, READ)                                                                      \
    CALL(wchar_t *, __fgetws##form##_chk, (wchar_t *text, size_t room, int size, STREAM),          \
         (text, room, size, stream), stream, locks, READ)
FAMILY(, true)
FAMILY(_unlocked, false)

#define FORMATTED(list_form, form, op)                                                             \
    CALL(int, list_form, (STREAM, FORMAT, va_list list), (stream, format, list), stream, true, op) \
    IOT_VARIADIC(form, (STREAM, FORMAT, ...), list_form, (stream, format, list))
FORMATTED(vfwprintf, fwprintf, WRITE)
FORMATTED(vfwscanf, fwscanf, READ)
FORMATTED(__isoc99_vfwscanf, __isoc99_fwscanf, READ)
FORMATTED(__isoc23_vfwscanf, __isoc23_fwscanf, READ)
CALL(int, __vfwprintf_chk, (STREAM, int flag, FORMAT, va_list list), (stream, flag, format, list),
     stream, true, WRITE)
IOT_VARIADIC(__fwprintf_chk, (STREAM, int flag, FORMAT, ...),
             __vfwprintf_chk, (stream, flag, format, list))
IOT_VARIADIC(wprintf, (FORMAT, ...), vfwprintf, (stdout, format, list))
IOT_VARIADIC(__wprintf_chk, (int flag, FORMAT, ...), __vfwprintf_chk, (stdout, flag, format, list))
// clang-format on
