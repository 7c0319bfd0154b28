/* What the wrappers may not spend: locks and the program's allocator in a read or write, and
 * memory for each file. */
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "core/base.h"
#include "scenario.h"

enum { ALLOCATING = 1, LOCKING = 2 };

static _Thread_local unsigned forbidden;

#if !IOT_SANITIZED
static void check(unsigned deed)
{
    if (forbidden & deed) {
        forbidden = 0;
        REQUIRE(deed != ALLOCATING);
        REQUIRE(deed != LOCKING);
    }
}

#define REPLACE(type, name, parameters, arguments)                                                 \
    type libc_##name parameters __asm__("__libc_" #name);                                          \
    EXPORTED type own_##name parameters __asm__(#name);                                            \
    type own_##name parameters                                                                     \
    {                                                                                              \
        check(ALLOCATING);                                                                         \
        return libc_##name arguments;                                                              \
    }
REPLACE(void *, malloc, (size_t size), (size))
REPLACE(void *, calloc, (size_t count, size_t size), (count, size))
REPLACE(void *, realloc, (void *old, size_t size), (old, size))

EXPORTED int pthread_mutex_lock(pthread_mutex_t *mutex)
{
    static int (*next)(pthread_mutex_t *);
    check(LOCKING);
    if (!next)
        *(void **)&next = dlsym(RTLD_NEXT, "pthread_mutex_lock");
    return next(mutex);
}
#endif

/* A thread enters the library's lists in its first write and its first read. */
static void *transfer(void *fd)
{
    forbidden = ALLOCATING;
    for (int i = 0; i < 5000; i++) {
        size_t bytes = i % 100 ? 100 : BLOCK;
        REQUIRE(pwrite(*(int *)fd, block, bytes, 0) == (ssize_t)bytes);
        REQUIRE(pread(*(int *)fd, block, bytes, 0) == (ssize_t)bytes);
        forbidden |= LOCKING;
        if (i % 2000 == 0)
            pause_ms(50);
    }
    forbidden = 0;
    return NULL;
}

/* In the first thread, and in one that has done nothing else. */
static void transfers(void)
{
    int fd = create("data.dat");
    pthread_t thread;
    transfer(&fd);
    REQUIRE(pthread_create(&thread, NULL, transfer, &fd) == 0 && pthread_join(thread, NULL) == 0);
    REQUIRE(close(fd) == 0);
}

/* Spells a number in digits, which patterns fold, or in letters. */
static const char *spell(char text[4], int number, char zero)
{
    for (int i = 2; i >= 0; i--, number /= 10)
        text[i] = (char)(zero + number % 10);
    text[3] = 0;
    return text;
}

static long peak_kib(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

/* Writes 10 bytes to THOUSANDS times 1,000 paths, whose folders are links to this one. After the
 * first 30,000 the process may hardly grow. */
static void many_files(char zero)
{
    const char *setting = getenv("THOUSANDS");
    REQUIRE(setting);
    long thousands = strtol(setting, NULL, 10);
    long settled = 0;
    for (int i = 0; i < thousands; i++) {
        char folder[4];
        REQUIRE(symlink(".", spell(folder, i, zero)) == 0);
        for (int j = 0; j < 1000; j++) {
            char path[16];
            snprintf(path, sizeof path, "%s/%s.dat", folder, spell((char[4]){0}, j, zero));
            int fd = open(path, O_WRONLY | O_CREAT, 0644);
            put(fd, 10);
            REQUIRE(close(fd) == 0);
        }
        if (i < 30)
            settled = peak_kib();
    }
    REQUIRE(peak_kib() - settled < 8192);
}

static void numbered_files(void)
{
    many_files('0');
}

static void lettered_files(void)
{
    many_files('a');
}

const struct scenario scenarios[] = {
    {"transfers", transfers},
    {"numbered-files", numbered_files},
    {"lettered-files", lettered_files},
    {0},
};
