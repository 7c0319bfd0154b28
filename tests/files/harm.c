/* Calls at the worst moments, and calls whose every result is printed. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/uio.h>
#include <ucontext.h>
#include <unistd.h>

#include "scenario.h"

enum { UNTOUCHED = 4242, CLOSED = 999, PIECE = 100, SIGNALS = 3000 };

/* Prints a call's result and errno. */
#define SHOW(call) (errno = UNTOUCHED, show(#call, (long)(call)))

/* The background thread holds a descriptor for a moment when it opens a file, so a number is not
 * shown. */
#define SHOW_OPEN(call) (errno = UNTOUCHED, show_open(#call, call))

static int show_open(const char *call, int fd)
{
    printf("%s %s, errno %d\n", call, fd < 0 ? "fails" : "opens", errno);
    return fd;
}

static long show(const char *call, long result)
{
    printf("%s = %ld, errno %d\n", call, result, errno);
    return result;
}

static void posix_results(void)
{
    struct stat status = {0};
    struct flock lock = {.l_type = F_WRLCK, .l_len = 7};
    static char long_path[5000];
    memset(long_path, 'x', sizeof long_path - 1);

    int fd = SHOW_OPEN(open("posix.dat", O_RDWR | O_CREAT | O_TRUNC, 0640));
    SHOW(fstat(fd, &status) + (long)status.st_mode);
    SHOW(write(fd, block, BLOCK));
    SHOW(write(fd, block, 0));
    SHOW(lseek(fd, 0, SEEK_CUR));
    SHOW(pread(fd, block, BLOCK, PIECE));
    SHOW(read(fd, block, 1));
    SHOW(pwrite(fd, block, 1, -1));
    SHOW(ftruncate(fd, -1));
    SHOW(posix_fallocate(fd, -1, 1));
    SHOW(fcntl(fd, F_SETLK, &lock));
    SHOW(fcntl(fd, F_GETLK, &lock) + lock.l_type);
    SHOW(fcntl(fd, F_GETFL));
    SHOW(fcntl(fd, F_GETFD));
    SHOW(close((int)SHOW(fcntl(fd, F_DUPFD, 77))));
    SHOW(dup2(fd, fd) == fd);
    SHOW(dup3(fd, fd, 0));
    SHOW(dup2(CLOSED, fd));
    SHOW(sendfile(fd, CLOSED, NULL, 1));
    SHOW(write(fd, block, 1));
    SHOW(flock(fd, LOCK_EX));
    int reading = SHOW_OPEN(open("posix.dat", O_RDONLY));
    SHOW(flock(reading, LOCK_EX | LOCK_NB));
    SHOW(write(reading, block, 1));
    SHOW(mmap(NULL, 1, PROT_WRITE, MAP_SHARED, reading, 0) == MAP_FAILED);
    SHOW(close(reading));
    SHOW(fsync(fd));
    SHOW(close(fd));
    SHOW(close(fd));

    SHOW(write(-1, block, 1));
    SHOW(read(1 << 30, block, 1));
    SHOW(fsync(CLOSED));
    SHOW(open("absent", O_RDONLY));
    SHOW(open("", O_RDONLY));
    SHOW(open(long_path, O_RDONLY));
    SHOW(open(".", O_WRONLY));
    SHOW(openat(CLOSED, "absent", O_RDONLY));
    SHOW(stat("posix.dat", &status) + status.st_size);
    SHOW(stat("absent", &status));
    SHOW(mkdir(".", 0755));
    SHOW(rename("absent", "other"));
    SHOW(unlink("absent"));
    fd = SHOW_OPEN(open(".", O_TMPFILE | O_WRONLY, 0604));
    SHOW(fstat(fd, &status) + (long)status.st_mode);
    SHOW(close(fd));
}

static void stdio_results(void)
{
    SHOW(!fopen("absent", "r"));
    SHOW(!fopen("stdio.dat", "?"));
    FILE *file = NULL;
    SHOW(!(file = fopen("stdio.dat", "w")));
    REQUIRE(file);
    SHOW(fileno(file) > STDERR_FILENO);
    SHOW(fprintf(file, "%m %d %g %s %Lg %d %d %d %g\n", 1, 2.5, "3", 4.5L, 5, 6, 7, 8.5));
    SHOW(fwrite(block, 0, 5, file));
    SHOW(fwrite(block, 10, BLOCK / 10, file));
    SHOW(ftell(file));
    SHOW(fseek(file, -1, SEEK_SET));
    SHOW(getc(file));
    SHOW(ferror(file));
    SHOW(fclose(file));

    file = fopen("stdio.dat", "r");
    REQUIRE(file);
    SHOW(fread(block, BLOCK / 3, 3, file));
    SHOW(fread(block, BLOCK / 3, 3, file));
    SHOW(feof(file));
    SHOW(fputs("text", file));
    SHOW(fclose(file));

    file = fopen("/dev/full", "w");
    REQUIRE(file);
    SHOW(fputs("text", file));
    SHOW(fflush(file));
    SHOW(fputs("text", file));
    SHOW(fclose(file));
}

/* The first round comes before the process has recorded anything. */
static void results(void)
{
    for (int round = 0; round < 2; round++) {
        posix_results();
        stdio_results();
        pause_ms(50);
    }
}

/* The kernel answers these with EFAULT. */
static void bad_pointers(void)
{
    int fd = create("posix.dat");
    void *forbidden = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    SHOW(write(fd, forbidden, 1));
    SHOW(writev(fd, forbidden, 1));
    SHOW(preadv(fd, forbidden, 1, 0));
    SHOW(fcntl(fd, F_SETLK, forbidden));
    SHOW(open(forbidden, O_RDONLY));
    SHOW(open(forbidden, O_WRONLY | O_CREAT, 0600));
    SHOW(stat(forbidden, &(struct stat){0}));
    SHOW(unlink(forbidden));
    SHOW(rename(forbidden, "other"));
}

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

static int append_to(const char *path)
{
    int fd = open(path, O_WRONLY | O_CREAT | O_APPEND, 0644);
    REQUIRE(fd >= 0);
    return fd;
}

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

static void write_afterwards(void)
{
    save("after.1.dat", BLOCK);
    save("after.2.dat", BLOCK);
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
        REQUIRE(flock(fd, LOCK_EX) == UNTOUCHED);
    stop_timer();
    write_afterwards();
}

/* The child rearranges its descriptors in its parent's memory, as Python's does. */
static void vforks(void)
{
    int own = create("parent.dat");
    int other = create("other.dat");
    put(own, BLOCK);
    /* NOLINTBEGIN(clang-analyzer-*fork) */
    pid_t child = vfork();
    if (child == 0) {
        dup2(other, own);
        close(other);
        /* A lower number is free if the background thread had it for a moment. */
        int fd = 0;
        while (fd >= 0 && fd < other)
            fd = open("opened_by_child.dat", O_WRONLY | O_CREAT, 0644);
        if (fd == other)
            execlp("true", "true", NULL);
        _exit(1);
    }
    /* NOLINTEND(clang-analyzer-*fork) */
    reap(child);
    put(own, BLOCK);
    put(other, BLOCK);
    REQUIRE(close(own) == 0 && close(other) == 0);
}

static int early_fd = -1;
static FILE *early_file;

static void before_constructors(int argc, char **argv, char **environment)
{
    (void)environment;
    if (argc < 2 || strcmp(argv[1], "early") != 0)
        return;
    save("earliest.dat", BLOCK);
    early_fd = create("early.dat");
    early_file = fopen("early_stream.dat", "w");
    REQUIRE(early_file && fputs("text", early_file) >= 0 && access("input", R_OK) == 0);
}
__attribute__((section(".preinit_array"), used)) static __typeof__(before_constructors) *preinit =
    before_constructors;

static void early(void)
{
    put(early_fd, BLOCK);
    REQUIRE(fwrite(block, 1, BLOCK, early_file) == BLOCK && fclose(early_file) == 0);
}

__attribute__((destructor)) static void late(void)
{
    if (early_fd >= 0)
        save("late.dat", BLOCK);
}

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

static void thread_stack(void)
{
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    REQUIRE(pthread_attr_setstacksize(&attributes, (size_t)PTHREAD_STACK_MIN) == 0);
    REQUIRE(pthread_create(&thread, &attributes, save_in_thread, "thread.dat") == 0);
    joined(thread);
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

static uint32_t open_descriptors(void)
{
    uint32_t set = 0;
    for (int fd = 0; fd < 32; fd++)
        set |= (uint32_t)(fcntl(fd, F_GETFD) >= 0) << fd;
    return set;
}

/* Prints the low descriptors that stay open once the trace has begun. */
static void numbers(void)
{
    uint32_t lasting = UINT32_MAX;
    save("first.dat", BLOCK);
    pause_ms(200);
    for (int i = 0; i < 100; i++, pause_ms(3))
        lasting &= open_descriptors();
    printf("%x\n", lasting);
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
    {"results", results},
    {"bad-pointers", bad_pointers},
    {"storm", storm},
    {"jumps", jumps},
    {"timeouts", timeouts},
    {"vforks", vforks},
    {"early", early},
    {"handler-stack", handler_stack},
    {"thread-stack", thread_stack},
    {"busy-forks", busy_forks},
    {"coroutine-stack", coroutine_stack},
    {"flushing-forks", flushing_forks},
    {"numbers", numbers},
    {"cancels", cancels},
    {"races", races},
    {0},
};
