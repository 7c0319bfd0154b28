/* The background thread's loop, and the callers that wait for it. */
#include "core/worker.h"

#include <errno.h>
#include <time.h>

#include "core/clock.h"
#include "core/gate.h"
#include "core/signals.h"
#include "core/spawn.h"
#include "core/usage.h"

enum {
    PATIENCE_MS = 1000,
    SLICE_MS = 50,
    BUSY_PERIOD_MS = 1,
    LONGEST_PERIOD_MS = 1000,
    RUNNABLE_DISCOUNT = 30,
    LAST_PATIENCES = 12
};
enum state { ABSENT, THREAD, ON_CALLER, ENDED };

static void work(void);

static iot_pass_fn *run_pass;
static unsigned period;
static struct iot_helper worker = {.body = work};
static atomic_bool has_thread;
static pthread_mutex_t one_at_a_time = PTHREAD_MUTEX_INITIALIZER; /* for passes on callers */
static _Atomic enum state state;

static atomic_uint requested;       /* counts requests */
static atomic_uint served;          /* its value when the latest finished pass began */
static _Atomic uint64_t turn = 2;   /* odd during a pass, and even between two */
static _Atomic uint64_t stalled_in; /* the turn in which a caller gave up */
static atomic_bool locked_out;
static _Atomic uint64_t progress;
static _Atomic uint64_t waited;

void iot_worker_progress(void)
{
    atomic_fetch_add(&progress, 1);
}

static enum iot_pass_result serve(unsigned request)
{
    atomic_fetch_add(&turn, 1);
    enum iot_pass_result result = run_pass();
    atomic_fetch_add(&turn, 1);
    iot_worker_progress();
    if (result == IOT_PASS_LAST)
        atomic_store(&state, ENDED);
    if (atomic_exchange(&served, request) != request || result == IOT_PASS_LAST)
        iot_wake(&served);
    return result;
}

/* A long period is slept in parts, to notice when the program has gone. */
static void rest(unsigned request, unsigned ms)
{
    while (ms > 0 && atomic_load(&requested) == request) {
        unsigned part = ms < LONGEST_PERIOD_MS ? ms : LONGEST_PERIOD_MS;
        iot_sleep_on(&requested, request, part);
        iot_spawn_exit_if_alone();
        ms -= part;
    }
}

static void work(void)
{
    for (;;) {
        unsigned request = atomic_load(&requested);
        iot_gate_begin_work();
        enum iot_pass_result result = serve(request);
        if (result != IOT_PASS_LAST)
            iot_usage_note_own();
        iot_gate_end_work();
        if (result == IOT_PASS_LAST)
            return;
        rest(request, result == IOT_PASS_BUSY ? BUSY_PERIOD_MS : period);
    }
}

static void serve_on_caller(void)
{
    sigset_t previous;
    iot_signals_hold(&previous);
    pthread_mutex_lock(&one_at_a_time);
    if (atomic_load(&state) == ON_CALLER)
        serve(0);
    pthread_mutex_unlock(&one_at_a_time);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
}

#if IOT_SANITIZED
/* A sanitizer's allocator has no fork handlers, so a child would find it locked for good if the
 * thread were starting or at work. */
static void await_rest(void)
{
    int saved = errno;
    uint64_t until = iot_clock_monotonic() + IOT_NS_PER_S;
    while (has_thread && (!IOT_GET(worker.id) || iot_spawn_is_runnable(&worker)) &&
           iot_clock_monotonic() < until)
        nanosleep(&(struct timespec){0, IOT_NS_PER_MS}, NULL);
    errno = saved;
}

__attribute__((constructor)) static void guard_forks(void)
{
    pthread_atfork(await_rest, NULL, NULL);
}
#endif

void iot_worker_announce(void)
{
    atomic_store(&state, THREAD);
}

int iot_worker_start(iot_pass_fn *pass, unsigned period_ms)
{
    run_pass = pass;
    period = period_ms;
    int error = iot_spawn(&worker);
    has_thread = !error;
    if (error) {
        atomic_store(&state, ON_CALLER);
        serve_on_caller();
    }
    return error == ECANCELED ? 0 : error;
}

/* Sleeps until a pass ends, for a slice at most, and returns how much of that is the disk's fault.
 * That is nothing between passes, and little while the thread computes or waits for a processor, so
 * neither a crowded node nor a suspended job is taken for a dead disk. */
static uint64_t sleep_slice(unsigned done)
{
    uint64_t before = iot_clock_monotonic();
    iot_sleep_on(&served, done, SLICE_MS);
    uint64_t slept = iot_clock_monotonic() - before;
    atomic_fetch_add(&waited, slept);
    if (atomic_load(&served) != done || atomic_load(&turn) % 2 == 0)
        return 0;
    slept = slept < SLICE_MS * IOT_NS_PER_MS ? slept : SLICE_MS * IOT_NS_PER_MS;
    return iot_spawn_is_runnable(&worker) ? slept / RUNNABLE_DISCOUNT : slept;
}

/* Gives the disk `patience` for each answer, and `limit` in all. */
static bool await_pass(uint64_t patience, uint64_t limit)
{
    unsigned request = atomic_fetch_add(&requested, 1) + 1;
    iot_wake(&requested);
    uint64_t seen = atomic_load(&progress);
    uint64_t stalled = 0;
    for (uint64_t total = 0; total <= limit;) {
        uint64_t seen_turn = atomic_load(&turn);
        unsigned done = atomic_load(&served);
        if ((int)(done - request) >= 0 || atomic_load(&state) != THREAD)
            return true;
        uint64_t slept = sleep_slice(done);
        total += slept;
        uint64_t latest = atomic_load(&progress);
        stalled = latest == seen ? stalled + slept : 0;
        seen = latest;
        /* A lock that is held beneath the handler will never come free. */
        bool hopeless = stalled > PATIENCE_MS * IOT_NS_PER_MS && iot_signals_end_in_handler() &&
                        iot_spawn_awaits_lock(&worker);
        if (hopeless || stalled > patience) {
            atomic_store(&locked_out, hopeless || iot_spawn_awaits_lock(&worker));
            atomic_store(&stalled_in, seen_turn);
            return false;
        }
    }
    atomic_store(&locked_out, iot_spawn_awaits_lock(&worker));
    return false;
}

static bool request_pass(uint64_t patience, uint64_t limit)
{
    enum state now = atomic_load(&state);
    if (now == ABSENT || now == ENDED || iot_mode_in_child())
        return false;
    int saved = errno;
    int cancellation = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    bool done = now == ON_CALLER || await_pass(patience, limit);
    if (atomic_load(&state) == ON_CALLER)
        serve_on_caller();
    pthread_setcancelstate(cancellation, NULL);
    errno = saved;
    return done;
}

bool iot_worker_has_thread(void)
{
    return atomic_load(&state) == THREAD;
}

void iot_worker_forget(void)
{
    atomic_store(&state, ABSENT);
    atomic_store(&turn, 2);
    atomic_store(&stalled_in, 0);
    atomic_store(&waited, 0);
    has_thread = false;
    one_at_a_time = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    iot_spawn_forget();
}

bool iot_worker_is_awaited(void)
{
    return atomic_load(&state) != THREAD || atomic_load(&requested) != atomic_load(&served);
}

bool iot_worker_stalled(void)
{
    return IOT_GET(stalled_in) == IOT_GET(turn);
}

bool iot_worker_locked_out(void)
{
    return atomic_load(&locked_out);
}

/* One answer from a disk that then stalls again is no recovery: a whole pass is. */
bool iot_worker_sync(void)
{
    return !iot_worker_stalled() && request_pass(PATIENCE_MS * IOT_NS_PER_MS, UINT64_MAX);
}

int iotimes_flush(void)
{
    iot_worker_sync();
    return 0;
}

bool iot_worker_finish(unsigned patience_ms)
{
    uint64_t patience = (patience_ms > SLICE_MS ? patience_ms : SLICE_MS) * IOT_NS_PER_MS;
    request_pass(patience, LAST_PATIENCES * patience);
    bool ended = atomic_load(&state) == ENDED;
    bool owned = atomic_exchange(&has_thread, false);
    if (owned && ended)
        iot_spawn_join(&worker);
    else if (owned)
        pthread_detach(worker.thread);
    return ended;
}

uint64_t iot_worker_cpu_time(void)
{
    return atomic_load(&state) == THREAD ? iot_clock_of_thread() : 0;
}

uint64_t iot_worker_waited(void)
{
    return IOT_GET(waited);
}
