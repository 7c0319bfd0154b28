/* Watches the threads' phases, and prints a line when they stand still. */
#include "run/watchdog.h"

#include <inttypes.h>
#include <stdio.h>

#include "core/spawn.h"
#include "core/thread.h"
#include "core/warn.h"

static void watch(void);

static const struct iot_identity *identity;
static struct iot_helper watchdog = {.body = watch};
static bool running;
static atomic_uint stopping;

/* A number that changes with every phase call. */
static uint64_t mark_progress(void)
{
    uint64_t mark = 0;
    for (const struct iot_thread *thread = iot_threads(); thread; thread = thread->next)
        mark += IOT_GET(thread->output.since) + IOT_GET(thread->output.detours);
    return mark;
}

/* Needs the lock. */
static uint64_t count_writes(void)
{
    uint64_t writes = 0;
    for (const struct iot_thread *thread = iot_threads(); thread; thread = thread->next)
        for (const struct iot_row *row = thread->first_row; row; row = row->next)
            if (iot_kinds[row->name->kind].flags & IOT_KIND_OUTPUT)
                writes += IOT_GET(row->cells[IOT_FLUSH].calls);
    return writes;
}

/* A thread that has done its share of a dump rests in `other`, so that says less than the rest. */
static int suspicion(const struct iot_thread *thread)
{
    enum iot_phase phase = IOT_GET(thread->output.phase);
    return thread->finished || phase == IOT_BETWEEN ? 0 : phase == IOT_OTHER ? 1 : 2;
}

/* The most suspect thread, and among equals the one that moved last. Needs the lock. */
static const struct iot_output *find_stalled(void)
{
    static const struct iot_output nowhere = {.phase = IOT_BETWEEN, .part = IOT_NO_PART};
    const struct iot_output *found = &nowhere;
    int highest = 0;
    for (const struct iot_thread *thread = iot_threads(); thread; thread = thread->next) {
        uint64_t since = IOT_GET(thread->output.since);
        int level = suspicion(thread);
        if (IOT_GET(thread->output.detours) &&
            (level > highest || (level == highest && since >= IOT_GET(found->since)))) {
            found = &thread->output;
            highest = level;
        }
    }
    return found;
}

struct digits {
    char text[21];
};

static struct digits spell_optional(uint64_t number, bool known)
{
    struct digits digits = {"-"};
    if (known)
        iot_spell_number(digits.text, number);
    return digits;
}

/* It allocates nothing: the rank may have stalled for lack of memory, or inside malloc. */
static bool report(uint64_t stalled)
{
    iot_lock();
    const struct iot_output *output = find_stalled();
    enum iot_phase phase = IOT_GET(output->phase);
    const struct iot_name *subject =
        phase < IOT_OPEN ? IOT_GET(output->subject)->name : iot_name_of_kind(IOT_KIND_ITERATION);
    struct digits iteration =
        spell_optional(IOT_GET(output->iteration), IOT_GET(output->has_iteration));
    int64_t index = IOT_GET(output->part);
    uint64_t writes = count_writes();
    iot_unlock();

    static char line[4 * IOT_NAME_LENGTH + 1024];
    struct digits part = spell_optional((uint64_t)index, index >= 0);
    uint64_t tenths = stalled / (IOT_NS_PER_S / 10);
    char *end = line + snprintf(line, sizeof line,
                                "iotimes: stall: rank=%d host=%s seconds=%" PRIu64 ".%" PRIu64
                                " writes=%" PRIu64 " iteration=%s phase=%s kind=%s part=%s name=",
                                identity->rank, identity->host, tenths / 10, tenths % 10, writes,
                                iteration.text, iot_kinds[IOT_KIND_ITERATION].phases[phase],
                                iot_kinds[subject->kind].label, part.text);
    end = iot_spell_escaped(end, subject->text, subject->length);
    *end++ = '\n';
    return iot_warn_line(line, (size_t)(end - line));
}

static void watch(void)
{
    unsigned period = (unsigned)iot_settings.stall_ms / 8 + 1;
    uint64_t mark = mark_progress();
    uint64_t since = iot_clock_monotonic();
    bool reported = false;
    while (!atomic_load(&stopping)) {
        iot_sleep_on(&stopping, 0, period < 1000 ? period : 1000);
        iot_spawn_exit_if_alone();
        uint64_t before = iot_clock_monotonic();
        uint64_t latest = mark_progress();
        /* At level 0 phase calls are not counted, so their absence says nothing. */
        if (latest != mark || !iot_mode_is_on()) {
            mark = latest;
            since = iot_clock_monotonic();
            reported = false;
        } else if (!reported && before - since >= (uint64_t)iot_settings.stall_ms * IOT_NS_PER_MS) {
            reported = report(before - since);
        }
    }
}

void iot_watchdog_start(const struct iot_identity *own)
{
    if (!iot_settings.stall_ms)
        return;
    identity = own;
    int error = iot_spawn(&watchdog);
    running = !error;
    char reason[128];
    if (error)
        iot_warn("IOTIMES_STALL_S has no effect, because no thread can be started: %s",
                 strerror_r(error, reason, sizeof reason));
}

void iot_watchdog_stop(void)
{
    if (!running)
        return;
    running = false;
    atomic_store(&stopping, 1);
    iot_wake(&stopping);
    iot_spawn_join(&watchdog);
}
