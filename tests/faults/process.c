/* Commands about the process itself: how it ends, its signals, its children and its limits. */
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <iotimes.h>

#include "job.h"

enum { NOBODY = 65534, HANDLER_STATUS = 42 };

static void pause_for(const char *value)
{
    job_sleep(job_number(value));
}

static void say(const char *value)
{
    puts(value);
}

static int await_status(pid_t child)
{
    int status = -1;
    job_require(child > 0 && waitpid(child, &status, 0) == child, "wait for the child");
    return status;
}

static bool succeeds(const char *script)
{
    pid_t child = -1;
    char *arguments[] = {"sh", "-c", (char *)script, NULL};
    posix_spawnp(&child, "sh", NULL, NULL, arguments, environ);
    return await_status(child) == 0;
}

static void shell(const char *script)
{
    job_require(succeeds(script), script);
}

static void until(const char *script)
{
    while (!succeeds(script))
        job_sleep(20);
}

static void change_folder(const char *path)
{
    job_require(chdir(path) == 0, path);
}

static void leave(const char *value)
{
    exit((int)job_number(value));
}

static void leave_main_thread(const char *value)
{
    (void)value;
    pthread_exit(NULL);
}

static void crash(const char *value)
{
    (void)value;
    job_require(signal(SIGSEGV, SIG_DFL) != SIG_ERR, "reset a sanitizer's handler");
    volatile char *page = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    *page = 1;
}

static void leave_at_once(const char *value)
{
    _exit((int)job_number(value));
}

static void kill_self(const char *value)
{
    kill(getpid(), (int)job_number(value));
    job_sleep(60000);
}

static void run_at_exit(int status, void *word)
{
    (void)status;
    job_run(word);
}

static void at_exit(const char *word)
{
    on_exit(run_at_exit, (void *)word);
}

static void print_signals(const char *value)
{
    (void)value;
    sigset_t mask;
    pthread_sigmask(SIG_SETMASK, NULL, &mask);
    for (int number = 1; number <= SIGSYS; number++) {
        struct sigaction action;
        sigaction(number, NULL, &action);
        printf("%p%s ", (void *)action.sa_handler, sigismember(&mask, number) ? "-blocked" : "");
    }
    puts("");
}

/* A thread of the library's that took SIGUSR1 would end the process. */
static void await_own_signal(const char *value)
{
    (void)value;
    sigset_t wanted;
    sigemptyset(&wanted);
    sigaddset(&wanted, SIGUSR1);
    pthread_sigmask(SIG_BLOCK, &wanted, NULL);
    kill(getpid(), SIGUSR1);
    job_sleep(50);
    job_require(sigwaitinfo(&wanted, NULL) == SIGUSR1, "the program gets its signal");
}

static void exit_from_handler(int number)
{
    (void)number;
    exit(HANDLER_STATUS); /* NOLINT(bugprone-signal-handler,cert-sig30-c): as many programs do */
}

/* MS: a handler will call exit() then. */
static void exit_after(const char *value)
{
    job_require(signal(SIGALRM, exit_from_handler) != SIG_ERR, "install a handler");
    long ms = job_number(value);
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {ms / 1000, ms % 1000 * 1000}}, NULL);
}

/* Until a handler calls exit(), it is mostly under the lock of malloc or, with "totals", the
 * library.
 */
static void exit_inside(const char *value)
{
    exit_after("20");
    for (bool totals = strcmp(value, "totals") == 0;;) {
        if (totals)
            iotimes_total_calls("field", NULL, NULL);
        void *volatile too_large_to_cache = totals ? NULL : malloc(5000);
        free(too_large_to_cache);
    }
}

static pid_t child_pid;

/* With "raw", no fork handler runs, as with _Fork and clone. */
static void fork_child(const char *value)
{
    child_pid = *value ? (pid_t)syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0) : fork();
    job_is_child = child_pid == 0;
}

static void reap(const char *value)
{
    (void)value;
    if (job_is_child)
        exit(0);
    job_require(await_status(child_pid) == 0, "the child succeeds");
}

/* A child that cannot run its program often calls exit(), in its parent's memory. */
static void vfork_and_exit(const char *value)
{
    (void)value;
    pid_t child = vfork(); /* NOLINT(clang-analyzer-security.insecureAPI.vfork) */
    if (child == 0)
        exit(0); /* NOLINT(clang-analyzer-unix.Vfork) */
    await_status(child);
}

static void forks(const char *value)
{
    for (long i = job_number(value); i > 0; i--) {
        fork_child("");
        job_run("child:every-call=child");
        reap("");
    }
}

static void set_limit(unsigned resource, rlim_t value)
{
    struct rlimit limit;
    getrlimit(resource, &limit);
    limit.rlim_cur = value;
    job_require(setrlimit(resource, &limit) == 0, "set a limit");
}

static void limit_size(const char *value)
{
    set_limit(RLIMIT_FSIZE, (rlim_t)job_number(value));
}

static void limit_descriptors(const char *value)
{
    set_limit(RLIMIT_NOFILE, (rlim_t)job_number(value));
}

/* Leaves no address space, and then takes what is left of the heap. */
static void exhaust_memory(const char *value)
{
    (void)value;
    static void *hoard;
    set_limit(RLIMIT_AS, 0);
    for (size_t size = 1 << 16; size >= sizeof hoard; size /= 2) {
        for (void **piece = NULL; (piece = malloc(size)); hoard = piece)
            *piece = hoard;
    }
}

static void drop_root(const char *value)
{
    (void)value;
    job_require(geteuid() != 0 || setuid(NOBODY) == 0, "give up root");
}

/* Like a daemon, it closes every descriptor; then its own file gets their numbers. */
static void reuse_descriptors(const char *path)
{
    int fd = open(path, O_WRONLY | O_CREAT, 0666);
    for (int other = STDERR_FILENO + 1; other < 64; other++)
        job_require(other == fd || dup2(fd, other) == other, path);
}

static void close_stdout(const char *value)
{
    (void)value;
    close(STDOUT_FILENO);
}

/* Makes stderr a pipe that is "closed", or full. */
static void spoil_stderr(const char *value)
{
    int ends[2];
    job_require(pipe2(ends, O_NONBLOCK) == 0 && signal(SIGPIPE, SIG_DFL) != SIG_ERR, "a pipe");
    while (write(ends[1], "........", 8) > 0) {
    }
    fcntl(ends[1], F_SETFL, 0);
    dup2(ends[1], STDERR_FILENO);
    if (strcmp(value, "closed") == 0)
        close(ends[0]);
}

const struct command process_commands[] = {
    {"sleep", pause_for},
    {"say", say},
    {"sh", shell},
    {"until", until},
    {"chdir", change_folder},
    {"exit", leave},
    {"_exit", leave_at_once},
    {"pthread-exit", leave_main_thread},
    {"crash", crash},
    {"kill", kill_self},
    {"at-exit", at_exit},
    {"print-signals", print_signals},
    {"await-own-signal", await_own_signal},
    {"exit-after", exit_after},
    {"exit-inside", exit_inside},
    {"fork", fork_child},
    {"reap", reap},
    {"vfork-and-exit", vfork_and_exit},
    {"forks", forks},
    {"limit-size", limit_size},
    {"limit-descriptors", limit_descriptors},
    {"exhaust-memory", exhaust_memory},
    {"drop-root", drop_root},
    {"reuse-descriptors", reuse_descriptors},
    {"close-stdout", close_stdout},
    {"spoil-stderr", spoil_stderr},
    {0},
};
