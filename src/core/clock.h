/* Ticks, which are cheap to read, and their meaning in nanoseconds and in UNIX time.
 *
 * UNIX time here is the monotonic clock plus the difference that the system clock had from it at
 * the start. NTP steers both alike, so the two part only when someone sets the system clock, and
 * such a step must not show up as time spent in a phase. */
#ifndef IOT_CLOCK_H
#define IOT_CLOCK_H

#include "core/base.h"
#include "core/counter.h"
#include "core/mode.h"

/* A tick count and its UNIX time in nanoseconds. */
struct iot_anchor {
    uint64_t ticks;
    uint64_t ns;
};

/* Chooses the clock and takes its first reading, once. Everything below needs it. */
void iot_clock_start(void);
bool iot_clock_started(void);

/* From now on the clock stands still, and the program's own is no longer called. */
void iot_clock_stop(uint64_t ticks);

/* Ticks, when they do not come from the counter. Keeps errno. */
uint64_t iot_clock_call(void);

IOT_INLINE uint64_t iot_clock_read(unsigned mode)
{
    return IOT_UNLIKELY(!(mode & IOT_MODE_COUNTER)) ? iot_clock_call() : iot_counter_read();
}

IOT_INLINE uint64_t iot_clock_now(void)
{
    return iot_clock_read(IOT_GET(iot_mode));
}

/* Like iot_clock_now(), but gives the latest reading of a program's clock without calling it: for
 * places where its data may be gone. */
uint64_t iot_clock_peek(void);

/* The first reading. */
struct iot_anchor iot_clock_origin(void);

/* An anchor for the ticks around `now`, which was just read. */
struct iot_anchor iot_clock_anchor(uint64_t now);

/* For how many ticks an anchor gives UNIX time to well within a millisecond. */
uint64_t iot_clock_anchor_life(void);

/* Nanoseconds per tick. */
double iot_clock_rate(void);

IOT_INLINE uint64_t iot_clock_ns(uint64_t ticks, double rate)
{
    return rate == 1 ? ticks : (uint64_t)((double)ticks * rate + 0.5);
}

/* Turns one thread's ticks into UNIX time. Starts as {0}. */
struct iot_dial {
    struct iot_anchor anchor;
    uint64_t due; /* when it needs a new anchor */
    double rate;
};

IOT_COLD void iot_dial_set(struct iot_dial *dial, uint64_t ticks);

/* For ticks of the counter that come before it is due. */
IOT_INLINE uint64_t iot_dial_read_soon(const struct iot_dial *dial, uint64_t ticks)
{
    int64_t since = (int64_t)(ticks - dial->anchor.ticks);
    return dial->anchor.ns + (uint64_t)(int64_t)((double)since * dial->rate);
}

IOT_INLINE uint64_t iot_dial_read(struct iot_dial *dial, uint64_t ticks)
{
    if (IOT_UNLIKELY(ticks >= dial->due))
        iot_dial_set(dial, ticks);
    return dial->rate == 1 ? dial->anchor.ns + (ticks - dial->anchor.ticks)
                           : iot_dial_read_soon(dial, ticks);
}

/* The run begins now, although the clock will start later. */
void iot_clock_begin_early(void);

/* How many nanoseconds before the first reading the run began. */
uint64_t iot_clock_head_start(void);

/* The system clock less our UNIX time, in nanoseconds: 0 unless it has been set. */
int64_t iot_clock_step(void);

const char *iot_clock_name(void);

/* Our UNIX time now, or 0 if that is the program's to say. */
uint64_t iot_clock_unix(void);

/* The system clock in nanoseconds. It needs no start. */
uint64_t iot_clock_system(void);

/* The monotonic clock in nanoseconds, whatever the ticks come from. It needs no start. */
uint64_t iot_clock_monotonic(void);

/* The processor time of this thread in nanoseconds. It is a system call, and needs no start. */
uint64_t iot_clock_of_thread(void);

#endif
