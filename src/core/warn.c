/* Warnings on stderr. They allocate nothing, and bypass stdio, whose lock the program may hold. */
#include "core/warn.h"

#include <errno.h>
#include <locale.h>
#include <poll.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "core/signals.h"

enum { SLICE_MS = 50, SLICES = 20 };

static atomic_int own_rank = -1;
static const char *_Atomic folder = "";

void iot_warn_set_rank(int rank)
{
    IOT_SET(own_rank, rank);
}

void iot_warn_set_folder(const char *path)
{
    atomic_store(&folder, path);
}

const char *iot_warn_folder(void)
{
    return atomic_load(&folder);
}

/* The C locale is a constant of libc's, and needs no freeing. */
const char *iot_warn_reason(int error)
{
    return strerror_l(error, newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

static bool await_stderr(void)
{
    struct pollfd request = {.fd = STDERR_FILENO, .events = POLLOUT};
    /* A signal cuts short one slice only. */
    for (int slice = 0; slice < SLICES; slice++) {
        int ready = poll(&request, 1, SLICE_MS);
        if (ready > 0 || (ready < 0 && errno != EINTR))
            return true;
    }
    return false;
}

bool iot_warn_line(const char *line, size_t length)
{
    int cancellation = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    bool ready = await_stderr();
    if (ready)
        iot_signals_write(STDERR_FILENO, line, length);
    pthread_setcancelstate(cancellation, NULL);
    return ready;
}

void iot_warn(const char *format, ...)
{
    int saved = errno;
    char line[2048] = "iotimes: ";
    size_t length = strlen(line);
    int rank = IOT_GET(own_rank);
    if (rank >= 0)
        length += (size_t)snprintf(line + length, sizeof line - length, "rank %d: ", rank);

    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(line + length, sizeof line - length, format, arguments);
    va_end(arguments);

    for (; line[length]; length++)
        if ((unsigned char)line[length] < ' ' || line[length] == '\x7f')
            line[length] = '?';
    line[length++] = '\n';
    iot_warn_line(line, length);
    errno = saved;
}

void iot_warn_memory(const char *lost)
{
    IOT_WARN_ONCE("out of memory: %s; the program goes on, with its timing files in %.1500s", lost,
                  iot_warn_folder());
}
