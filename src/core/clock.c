/* The three sources of ticks: the processor's counter, clock_gettime, and the program's clock. */
#include "core/clock.h"

#include <errno.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include <iotimes.h>

#include "core/settings.h"
#include "core/signals.h"
#include "core/text.h"
#include "core/warn.h"

static iotimes_clock_fn *custom;
static void *custom_data;
static _Atomic uint64_t custom_latest;

static atomic_bool started;
static bool counting;
static uint64_t epoch; /* the system clock less the monotonic one, at the start */
static struct iot_anchor origin;
static _Atomic uint64_t stopped_at;
static atomic_bool stopped;

static uint64_t early_at; /* on the monotonic clock */
static pid_t early_process;
static uint64_t head_start;

static _Atomic double rate = 1;
static _Atomic uint64_t rate_span;

static uint64_t read_ns(clockid_t clock)
{
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * IOT_NS_PER_S + (uint64_t)now.tv_nsec;
}

uint64_t iot_clock_monotonic(void)
{
    return read_ns(CLOCK_MONOTONIC);
}

uint64_t iot_clock_of_thread(void)
{
    return read_ns(CLOCK_THREAD_CPUTIME_ID);
}

uint64_t iot_clock_system(void)
{
    return read_ns(CLOCK_REALTIME);
}

uint64_t iot_clock_unix(void)
{
    return custom ? 0 : iot_clock_started() ? iot_clock_monotonic() + epoch : iot_clock_system();
}

static uint64_t read_counter(void)
{
    return iot_counter_read();
}

/* Reads `clock` between two readings of `other`, and gives their middle as its ticks. The tightest
 * of three tries is kept, because the thread may lose the processor in any one. */
static struct iot_anchor pair(uint64_t (*other)(void), clockid_t clock)
{
    struct iot_anchor best = {0};
    uint64_t tightest = UINT64_MAX;
    for (int attempt = 0; attempt < 3; attempt++) {
        uint64_t before = other();
        uint64_t ns = read_ns(clock);
        uint64_t width = other() - before;
        if (width <= tightest) {
            tightest = width;
            best = (struct iot_anchor){before + width / 2, ns};
        }
    }
    return best;
}

static uint64_t measure_epoch(void)
{
    struct iot_anchor both = pair(iot_clock_monotonic, CLOCK_REALTIME);
    return both.ns - both.ticks;
}

/* The kernel keeps time by the counter only while it finds it steady and equal on all cores. */
static bool kernel_trusts_counter(void)
{
    struct iot_text source = {0};
    bool trusted =
        iot_text_load(&source,
                      "/sys/devices/system/clocksource/clocksource0/current_clocksource") &&
        strcmp(iot_text_string(&source), IOT_COUNTER_SOURCE "\n") == 0;
    iot_text_free(&source);
    return trusted;
}

static void start(void)
{
    iot_mode_start();
    counting = !custom && IOT_COUNTER_SOURCE[0] != '\0' &&
               (iot_settings.clock == IOT_CLOCK_COUNTER ||
                (iot_settings.clock == IOT_CLOCK_AUTO && kernel_trusts_counter()));
    epoch = measure_epoch();
    if (counting)
        iot_mode_change(0, IOT_MODE_COUNTER);
    origin = iot_clock_anchor(iot_clock_now());
    if (!custom && early_process == getpid())
        head_start = origin.ns - epoch - early_at;
    atomic_store(&started, true);
}

void iot_clock_begin_early(void)
{
    early_at = iot_clock_monotonic();
    early_process = getpid();
}

uint64_t iot_clock_head_start(void)
{
    return head_start;
}

void iot_clock_start(void)
{
    static struct iot_once once;
    iot_signals_once(&once, start);
}

bool iot_clock_started(void)
{
    return atomic_load(&started);
}

int iotimes_set_clock(iotimes_clock_fn *now, void *data)
{
    if (iot_clock_started()) {
        IOT_WARN_ONCE("iotimes_set_clock is ignored: it must come before the first event and "
                      "before iotimes_init");
        return -1;
    }
    custom = now;
    custom_data = data;
    return 0;
}

void iot_clock_stop(uint64_t ticks)
{
    IOT_SET(stopped_at, ticks);
    atomic_store(&stopped, true);
    iot_mode_change(IOT_MODE_COUNTER, 0);
}

uint64_t iot_clock_call(void)
{
    if (atomic_load(&stopped))
        return IOT_GET(stopped_at);
    if (!custom)
        return counting ? iot_counter_read() : iot_clock_monotonic();
    int saved = errno;
    uint64_t now = custom(custom_data);
    errno = saved;
    uint64_t latest = IOT_GET(custom_latest);
    while (latest < now && !atomic_compare_exchange_weak(&custom_latest, &latest, now)) {
    }
    return now;
}

uint64_t iot_clock_peek(void)
{
    return custom ? IOT_GET(custom_latest) : iot_clock_now();
}

struct iot_anchor iot_clock_origin(void)
{
    return origin;
}

struct iot_anchor iot_clock_anchor(uint64_t now)
{
    if (custom)
        return (struct iot_anchor){now, now};
    struct iot_anchor anchor =
        counting ? pair(read_counter, CLOCK_MONOTONIC) : (struct iot_anchor){now, now};
    anchor.ns += epoch;
    return anchor;
}

uint64_t iot_clock_anchor_life(void)
{
    return counting ? iot_counter_moment() : IOT_NS_PER_S;
}

/* The rate is measured over the run so far, so start-up needs no calibration pause. It is measured
 * again only when the run has become 16 times longer: that bounds the error of any duration at
 * about a microsecond, and lets a finished total read the same twice. */
double iot_clock_rate(void)
{
    if (counting && (iot_counter_read() - origin.ticks) / 16 >= atomic_load(&rate_span)) {
        struct iot_anchor now = iot_clock_anchor(0);
        if (now.ticks > origin.ticks && now.ns > origin.ns) {
            IOT_SET(rate, (double)(now.ns - origin.ns) / (double)(now.ticks - origin.ticks));
            atomic_store(&rate_span, now.ticks - origin.ticks);
        }
    }
    return IOT_GET(rate);
}

/* The rate is only as good as the run is long, so a young run's anchors are short-lived. */
void iot_dial_set(struct iot_dial *dial, uint64_t ticks)
{
    dial->anchor = iot_clock_anchor(ticks);
    dial->rate = iot_clock_rate();
    uint64_t life = iot_min(iot_clock_anchor_life(), dial->anchor.ticks - origin.ticks);
    dial->due = counting ? dial->anchor.ticks + life : UINT64_MAX;
}

int64_t iot_clock_step(void)
{
    return custom ? 0 : (int64_t)(measure_epoch() - epoch);
}

const char *iot_clock_name(void)
{
    return custom ? "program" : counting ? IOT_COUNTER_SOURCE : "clock_gettime";
}
