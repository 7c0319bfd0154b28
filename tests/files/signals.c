/* Calls in signal handlers and on small stacks, and calls that a handler jumps out of. */
#include <errno.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <ucontext.h>
#include <unistd.h>

#include "scenario.h"

enum { PIECE = 100, SIGNALS = 3000 };

static void start_timer(void (*handler)(int), long microseconds)
{
    struct timeval period = {0, microseconds};
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART}, NULL);
    REQUIRE(setitimer(ITIMER_REAL, &(struct itimerval){period, period}, NULL) == 0);
}

static void stop_timer(void)
{
    start_timer(SIG_IGN, 0);
}

static int handler_fd;
static volatile sig_atomic_t signals;

static void write_in_handler(int number)
{
    (void)number;
    if (signals >= SIGNALS)
        return;
    int error = errno;
    put(handler_fd, PIECE);
    if (signals++ % 16 == 0) {
        int fd = append_to("opened_in_handler.dat");
        put(fd, PIECE);
        REQUIRE(close(fd) == 0);
    }
    errno = error;
}

/* The handler's writes interrupt everything, the start of recording included. */
static void storm(void)
{
    handler_fd = append_to("handler.dat");
    FILE *file = fopen("stream.dat", "w");
    start_timer(write_in_handler, 100);
    for (size_t i = 0; signals < SIGNALS; i++) {
        int fd = append_to("main.dat");
        for (int j = 0; j < 8; j++)
            put(fd, PIECE);
        REQUIRE(close(fd) == 0 && fprintf(file, "%500zu\n", i) > 0);
        void *volatile memory = malloc(5000 + i % 1000);
        free(memory);
    }
    stop_timer();
    REQUIRE(fclose(file) == 0 && close(handler_fd) == 0);
}

static sigjmp_buf landing;

static void jump(int number)
{
    (void)number;
    if (signals++ < SIGNALS)
        siglongjmp(landing, 1);
}

/* Out of writes, and whatever surrounds them. */
static void jumps(void)
{
    static int fd;
    fd = create("before.dat");
    put(fd, BLOCK);
    if (!sigsetjmp(landing, 1))
        start_timer(jump, 100);
    while (signals < SIGNALS)
        REQUIRE(pwrite(fd, block, PIECE, 0) == PIECE);
    stop_timer();
    REQUIRE(close(fd) == 0);
    write_afterwards();
}

/* Out of more calls than a thread can have open, each of which would wait for ever. */
static void timeouts(void)
{
    static int fd;
    fd = create("before.dat");
    put(fd, BLOCK);
    REQUIRE(flock(append_to("before.dat"), LOCK_EX) == 0);
    if (!sigsetjmp(landing, 1))
        start_timer(jump, 2000);
    if (signals < 20)
        REQUIRE(flock(fd, LOCK_EX) > 0);
    stop_timer();
    write_afterwards();
}

static void save_in_handler(int number)
{
    (void)number;
    save("handler.dat", BLOCK);
}

/* As a crash handler writes its report: on SIGSTKSZ's classic 8 KiB, beyond the kernel's frame. */
static void handler_stack(void)
{
    size_t page = (size_t)getpagesize();
    stack_t stack = {.ss_size = getauxval(AT_MINSIGSTKSZ) + 8192};
    char *memory = mmap(NULL, page + stack.ss_size, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    stack.ss_sp = memory + page;
    REQUIRE(mprotect(memory, page, PROT_NONE) == 0 && sigaltstack(&stack, NULL) == 0);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = save_in_handler, .sa_flags = SA_ONSTACK},
              NULL);
    REQUIRE(raise(SIGUSR1) == 0);
}

static void save_in_coroutine(void)
{
    save("coroutine.dat", BLOCK);
}

static void coroutine_stack(void)
{
    static ucontext_t caller, coroutine;
    size_t page = (size_t)getpagesize();
    size_t size = 16384;
    char *memory =
        mmap(NULL, page + size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    REQUIRE(mprotect(memory, page, PROT_NONE) == 0 && getcontext(&coroutine) == 0);
    coroutine.uc_stack = (stack_t){.ss_sp = memory + page, .ss_size = size};
    coroutine.uc_link = &caller;
    makecontext(&coroutine, save_in_coroutine, 0);
    REQUIRE(swapcontext(&caller, &coroutine) == 0);
}

const struct scenario scenarios[] = {
    {"storm", storm},
    {"jumps", jumps},
    {"timeouts", timeouts},
    {"handler-stack", handler_stack},
    {"coroutine-stack", coroutine_stack},
    {0},
};
