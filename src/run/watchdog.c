/* Watches the threads' phases, and prints a line when they stand still. */
#include "run/watchdog.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

#include "core/spawn.h"
#include "core/warn.h"
#include "summary/position.h"

static void watch(void);

static const struct iot_identity *identity;
static struct iot_helper watchdog = {.body = watch};
static bool running;
static atomic_uint stopping;

struct digits {
    char text[21];
};

static struct digits spell_optional(uint64_t successor)
{
    struct digits digits = {"-"};
    if (successor)
        iot_spell_number(digits.text, successor - 1);
    return digits;
}

/* It allocates nothing: the rank may have stalled for lack of memory, or inside malloc. */
static bool report(uint64_t stalled)
{
    static char line[4 * IOT_NAME_LENGTH + 1024];
    struct iot_position position;
    const struct iot_name *subject = iot_position_find(&position);
    struct digits iteration = spell_optional(position.iteration);
    struct digits part = spell_optional(position.part);
    uint64_t tenths = stalled / (IOT_NS_PER_S / 10);
    char *end =
        line + snprintf(line, sizeof line,
                        "iotimes: stall: rank=%d host=%s seconds=%" PRIu64 ".%" PRIu64
                        " writes=%" PRIu64 " iteration=%s phase=%s kind=%s part=%s name=",
                        identity->rank, identity->host, tenths / 10, tenths % 10, position.writes,
                        iteration.text, position.phase, position.kind, part.text);
    end = iot_spell_escaped(end, subject->text, subject->length);
    *end++ = '\n';
    return iot_warn_line(line, (size_t)(end - line));
}

static void watch(void)
{
    unsigned period = (unsigned)iot_settings.stall_ms / 8 + 1;
    uint64_t mark = iot_position_mark();
    uint64_t since = iot_clock_monotonic();
    bool reported = false;
    while (!atomic_load(&stopping)) {
        iot_sleep_on(&stopping, 0, period < 1000 ? period : 1000);
        iot_spawn_exit_if_alone();
        uint64_t before = iot_clock_monotonic();
        uint64_t latest = iot_position_mark();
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
    if (error && error != ECANCELED)
        iot_warn("IOTIMES_STALL_S has no effect, because no thread can be started: %s",
                 iot_warn_reason(error));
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

void iot_watchdog_forget(void)
{
    running = false;
}
