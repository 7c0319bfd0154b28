/* Calls of threads that are cancelled, forked from, or raced by a close. */
#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "scenario.h"

enum { PIECE = 100 };

static pthread_t start_thread(void *(*function)(void *), void *argument)
{
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, function, argument) == 0);
    return thread;
}

static void *joined(pthread_t thread)
{
    void *result = NULL;
    REQUIRE(pthread_join(thread, &result) == 0);
    return result;
}

static void *save_in_thread(void *path)
{
    save(path, BLOCK);
    return NULL;
}

static void thread_stack(void)
{
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    REQUIRE(pthread_attr_setstacksize(&attributes, (size_t)PTHREAD_STACK_MIN) == 0);
    REQUIRE(pthread_create(&thread, &attributes, save_in_thread, "thread.dat") == 0);
    joined(thread);
}

static atomic_int progress;

static void *append_until_told(void *path)
{
    while (progress >= 0) {
        int fd = append_to(path);
        put(fd, PIECE);
        REQUIRE(close(fd) == 0);
    }
    return NULL;
}

/* Each child is a copy of a process whose other threads are in the middle of their calls. */
static void busy_forks(void)
{
    pthread_t threads[] = {start_thread(append_until_told, "left.dat"),
                           start_thread(append_until_told, "right.dat")};
    for (int i = 0; i < 30; i++) {
        pid_t child = fork();
        if (child == 0) {
            put(append_to("children.dat"), BLOCK);
            _exit(0);
        }
        reap(child);
    }
    progress = -1;
    for (size_t i = 0; i < COUNT(threads); i++)
        joined(threads[i]);
}

static void *write_for_ever(void *fd)
{
    for (;; progress++)
        REQUIRE(pwrite(*(int *)fd, block, PIECE, 0) == PIECE);
}

static void *print_for_ever(void *file)
{
    for (;; progress++)
        REQUIRE(fprintf(file, "%5000d", 1) > 0 && fwrite(block, 1, 5000, file) == 5000 &&
                fseek(file, 0, SEEK_SET) == 0);
}

static void cancel_soon(void *(*function)(void *), void *argument)
{
    progress = 0;
    pthread_t thread = start_thread(function, argument);
    while (progress < 3)
        pause_ms(1);
    REQUIRE(pthread_cancel(thread) == 0 && joined(thread) == PTHREAD_CANCELED);
}

/* None of these calls is a cancellation point, but the last. */
static void *go_on_while_cancelled(void *fd)
{
    pthread_cancel(pthread_self());
    REQUIRE(ftruncate(*(int *)fd, BLOCK) == 0 && mkdir("folder", 0755) == 0);
    REQUIRE(stat("before.dat", &(struct stat){0}) == 0 && dup(*(int *)fd) >= 0);
    progress = -1;
    put(*(int *)fd, PIECE);
    return NULL;
}

static void cancels(void)
{
    int fd = create("before.dat");
    REQUIRE(joined(start_thread(go_on_while_cancelled, &fd)) == PTHREAD_CANCELED && progress == -1);
    FILE *file = fopen("before_stream.dat", "w");
    for (int i = 0; i < 20; i++) {
        cancel_soon(write_for_ever, &fd);
        cancel_soon(print_for_ever, file);
    }
    REQUIRE(ftrylockfile(file) == 0);
    funlockfile(file);
    REQUIRE(fclose(file) == 0 && close(fd) == 0);
    write_afterwards();
}

static void *fork_until_told(void *unused)
{
    while (progress >= 0) {
        int child = fork();
        if (!child)
            _exit(0);
        reap(child);
    }
    return unused;
}

static void *flush_all_streams(void *file)
{
    REQUIRE(fputs("line\n", file) >= 0 && fflush(NULL) == 0);
    return NULL;
}

/* A thread's first call comes under the lock of all streams, which a fork takes too. */
static void flushing_forks(void)
{
    FILE *file = fopen("lines.dat", "w");
    REQUIRE(file && fwrite(block, BLOCK, 1, file) == 1);
    pthread_t forker = start_thread(fork_until_told, NULL);
    for (int i = 0; i < 300; i++)
        joined(start_thread(flush_all_streams, file));
    progress = -1;
    joined(forker);
    REQUIRE(fclose(file) == 0);
}

static atomic_long raced_bytes;

static void *write_to_whatever(void *fd)
{
    /* Most writes are empty, so that little of the time is the kernel's. */
    for (unsigned i = 0; progress >= 0; i++) {
        size_t size = i % 16 ? 0 : PIECE;
        ssize_t bytes = write(*(int *)fd, block, size);
        REQUIRE(bytes == (ssize_t)size || errno == EBADF);
        raced_bytes += bytes > 0 ? bytes : 0;
    }
    return NULL;
}

static void reopen_as(int fd, const char *path)
{
    int opened = append_to(path);
    REQUIRE(dup2(opened, fd) == fd && close(opened) == 0);
}

static void stall(int number)
{
    (void)number;
    int saved = errno;
    nanosleep(&(struct timespec){.tv_nsec = 3000000}, NULL);
    errno = saved;
}

/* The writers are stopped anywhere, for many closes. Prints how many bytes were written. */
static void races(void)
{
    int fd = 40;
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = stall, .sa_flags = SA_RESTART}, NULL);
    reopen_as(fd, "left.dat");
    pthread_t threads[] = {start_thread(write_to_whatever, &fd),
                           start_thread(write_to_whatever, &fd)};
    for (int i = 0; i < 20000 || raced_bytes < 10L * BLOCK; i++) {
        if (i % 200 == 0)
            REQUIRE(pthread_kill(threads[i / 200 % 2], SIGUSR1) == 0);
        REQUIRE(close(fd) == 0);
        reopen_as(fd, i % 2 ? "left.dat" : "right.dat");
    }
    progress = -1;
    for (size_t i = 0; i < COUNT(threads); i++)
        joined(threads[i]);
    REQUIRE(close(fd) == 0);
    printf("%ld\n", (long)raced_bytes);
    write_afterwards();
}

const struct scenario scenarios[] = {
    {"thread-stack", thread_stack}, {"busy-forks", busy_forks}, {"flushing-forks", flushing_forks},
    {"cancels", cancels},           {"races", races},           {0},
};
