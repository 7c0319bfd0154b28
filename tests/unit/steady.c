/* In the steady state a call makes no system call, and memory does not grow with the calls. */
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <iotimes.h>

#include "tap.h"

static atomic_int system_calls;
static _Atomic enum { STARTING, UNFILTERED, RECORDED } progress;

static void record(uint64_t step)
{
    iotimes_step_begin(step);
    iotimes_layer_begin("layer");
    iotimes_step_count("count", step);
    iotimes_layer_end();
    iotimes_step_end();
}

static void dump(void)
{
    iotimes_region_begin("output");
    iotimes_iteration_begin(1);
    iotimes_field_begin("E", 1, 1);
    iotimes_component_flush(0);
    iotimes_event("note %d", 1);
    iotimes_iteration_end();
    iotimes_loop_end(iotimes_loop_begin(NULL));
    iotimes_region_end(NULL);
}

static void count_system_call(int signal)
{
    (void)signal;
    system_calls++;
}

/* Makes every system call of this thread a signal, but for clock_gettime, which is one on machines
 * without a fast clock, and what it takes to return from the signal and to end. */
static bool trap_system_calls(void)
{
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_rt_sigreturn, 3, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_clock_gettime, 2, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_exit, 1, 0),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRAP),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog filter = {sizeof rules / sizeof rules[0], rules};
    return signal(SIGSYS, count_system_call) != SIG_ERR &&
           prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0;
}

/* The thread leaves without its exit handlers, which would make system calls. */
static void *record_filtered(void *unused)
{
    for (int i = 0; i < 4000; i++)
        dump();
    iotimes_flush();
    if (!trap_system_calls()) {
        progress = UNFILTERED;
        return unused;
    }
    for (int i = 0; i < 500; i++)
        dump();
    getppid();
    progress = RECORDED;
    syscall(SYS_exit, 0);
    return unused;
}

static void check_system_calls(void)
{
    const char *description = "recording makes no system call, and the test's own one is seen";
    pthread_t thread;
    pthread_create(&thread, NULL, record_filtered, NULL);
    pthread_join(thread, NULL);
    if (progress == UNFILTERED)
        skip(description, "needs seccomp");
    else
        is_int(system_calls, 1, "%s", description);
}

/* All that the process has mapped. */
static size_t heap(void)
{
    char line[128] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    if (!file || !fgets(line, sizeof line, file) || fclose(file) != 0)
        abort();
    return strtoul(line, NULL, 10) * (size_t)getpagesize();
}

static void check_memory(void)
{
    const uint64_t steps = 10000000;
    size_t early = 0;
    for (uint64_t step = 0; step < steps; step++) {
        record(step);
        early = step == 1000 ? heap() : early;
    }
    /* The background thread needs more for a moment whenever it hands over the totals. */
    size_t late = heap();
    for (int look = 0; look < 10; look++) {
        usleep(20000);
        size_t size = heap();
        late = size < late ? size : late;
    }
    /* The queue to steps.csv may have grown to its cap meanwhile. */
    ok(late < early + 2500000, "memory stays flat over ten million steps: %zu to %zu", early, late);
    ok(iotimes_step_seconds(steps - 4096) > 0 && iotimes_step_seconds(steps - 4097) == 0,
       "the latest 4,096 can be read");
    is_int(iotimes_total_calls("step", NULL, NULL), steps, "all are totalled");
    iotimes_finalize();

    FILE *file = fopen("iotimes-out/latest/steps.csv", "r");
    uint64_t rows = 0;
    for (char line[256]; file && fgets(line, sizeof line, file);)
        rows += strtoull(line, NULL, 10) == rows && line[0] != 's';
    if (file)
        (void)fclose(file);
    is_int(rows, steps, "and steps.csv has each, in order");
}

int main(void)
{
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    skip_all("sanitizers allocate and make system calls of their own");
#endif
    iotimes_init();
    check_system_calls();
    check_memory();
    return done_testing();
}
