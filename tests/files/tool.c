/* Another preloaded tool. It notes the calls on data files that reach it, in a log that it opens
 * and writes from inside them. */
#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "scenario.h"

#define REPLACE(type, name, parameters, arguments, noted)                                          \
    EXPORTED type own_##name parameters __asm__(#name);                                            \
    type own_##name parameters                                                                     \
    {                                                                                              \
        __typeof__(own_##name) *next = NULL;                                                       \
        *(void **)&next = dlsym(RTLD_NEXT, #name);                                                 \
        if (noted)                                                                                 \
            note(#name "\n");                                                                      \
        return next arguments;                                                                     \
    }

static void note(const char *line)
{
    int fd = openat(AT_FDCWD, "tool.log", O_WRONLY | O_CREAT | O_APPEND, 0644);
    if (pwrite(fd, line, strlen(line), 0) < 0 || close(fd) != 0)
        _exit(1);
}

REPLACE(int, open, (const char *path, int flags, mode_t mode), (path, flags, mode),
        strstr(path, ".dat"))
REPLACE(ssize_t, write, (int fd, const void *data, size_t size), (fd, data, size), size == BLOCK)
REPLACE(FILE *, fopen, (const char *path, const char *mode), (path, mode), strstr(path, ".dat"))
REPLACE(size_t, fwrite, (const void *data, size_t size, size_t count, FILE *file),
        (data, size, count, file), count == BLOCK)
