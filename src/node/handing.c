/* Taking this process's tally, and deciding when. */
#include "node/handing.h"

#include <errno.h>

#include "core/signals.h"
#include "core/warn.h"
#include "node/alignment.h"
#include "node/pace.h"
#include "summary/folding.h"
#include "summary/position.h"
#include "summary/tally_text.h"

/* The time between two, as a multiple of what one takes; and how much may be spent ahead of that.
 */
enum { MILESTONE_SHARE = 20, USUAL_SHARE = 200, ALLOWANCE_MS = 20 };

static struct handing {
    pthread_mutex_t lock;
    struct iot_board *board;
    const struct iot_identity *identity;
    struct iot_seat *_Atomic seat; /* NULL unless tallies are to be handed over */
    uint64_t mark;
    uint64_t at;   /* when it was done last, */
    uint64_t cost; /* and what that took */
    /* The program's threads do it after a region or output while that has taken a small share of
     * their time, and after any call while it has taken a tiny one. */
    _Atomic uint64_t paid_until;
    _Atomic uint64_t usual_from;
} handing = {.lock = PTHREAD_MUTEX_INITIALIZER};

void iot_handing_begin(struct iot_board *board, struct iot_seat *seat,
                       const struct iot_identity *identity)
{
    handing.board = board;
    handing.identity = identity;
    handing.seat = seat;
}

void iot_handing_forget(void)
{
    handing = (struct handing){.lock = PTHREAD_MUTEX_INITIALIZER};
}

/* A board that is full still has room for the sums of each kind. Adds its waits to the cost. */
static void put_tally(struct iot_tally *tally)
{
    bool fits = false;
    for (int attempt = 0; attempt < 2 && !fits && !iot_tally_failed(tally); attempt++) {
        if (attempt) {
            IOT_WARN_ONCE("the memory that this node's ranks share is full, so the summary has "
                          "this process's totals as (other)");
            iot_summary_forget_names(&tally->summary);
        }
        struct iot_text text = {0};
        iot_tally_write(&text, tally);
        tally->ranks.failed = text.failed;
        uint64_t asked = iot_clock_monotonic();
        bool locked = iot_board_lock(handing.board);
        handing.cost += iot_clock_monotonic() - asked;
        if (locked) {
            fits = iot_board_put(handing.board, handing.seat, &text);
            iot_board_unlock(handing.board);
        }
        iot_text_free(&text);
        if (!locked) {
            IOT_WARN_ONCE(
                "the summary may lack this process's latest totals: another one on this node is "
                "stopped, or gets no processor, while it holds their shared memory");
            return;
        }
    }
    if (!fits)
        iot_warn_memory("the summary lacks this process's latest totals");
}

/* Needs the lock of `handing`. The program's own clock is never called from here. Time without a
 * processor is no cost: the program would have lost it too, and it would put off the next ones.
 * False if there was nothing new. */
static bool hand_over(bool last)
{
    int64_t offset = iot_alignment_offset(handing.board, handing.identity);
    IOT_SET(handing.seat->behind, false);
    uint64_t mark = iot_position_fine_mark() + (uint64_t)offset;
    if (mark == handing.mark && handing.at && !last)
        return false;
    uint64_t before = iot_clock_of_thread();
    handing.cost = 0;
    struct iot_snapshot snapshot;
    iot_snapshot_take_at(&snapshot, (struct iot_moment){iot_clock_peek(), iot_clock_rate()});
    struct iot_tally tally = {0};
    iot_tally_of_process(&tally, &snapshot, handing.identity->rank, offset);
    iot_snapshot_free(&snapshot);
    tally.job.facts.children = handing.identity->child;
    put_tally(&tally);
    IOT_SET(handing.seat->bytes, 0);
    iot_tally_free(&tally);
    handing.mark = mark;
    handing.at = iot_clock_monotonic();
    handing.cost += iot_clock_of_thread() - before;
    return true;
}

void iot_handing_after(enum iot_occasion occasion)
{
    struct iot_seat *seat = handing.seat;
    if (!seat)
        return;
    IOT_SET(seat->behind, true);
    uint64_t now = iot_clock_monotonic();
    bool affordable =
        IOT_GET(handing.paid_until) <= now + ALLOWANCE_MS * IOT_NS_PER_MS * MILESTONE_SHARE &&
        (occasion != IOT_AFTER_CALL || now >= IOT_GET(handing.usual_from));
    if ((!affordable && occasion != IOT_AFTER_OUTPUT) || iot_mode_in_child())
        return;
    int saved = errno;
    sigset_t previous;
    iot_signals_hold(&previous);
    pthread_mutex_lock(&handing.lock);
    if (handing.seat && affordable) {
        if (hand_over(false))
            IOT_SET(handing.paid_until,
                    iot_max(IOT_GET(handing.paid_until), now) + MILESTONE_SHARE * handing.cost);
        IOT_SET(handing.usual_from, now + USUAL_SHARE * handing.cost);
    } else if (handing.seat) {
        IOT_SET(seat->bytes, iot_position_bytes());
    }
    pthread_mutex_unlock(&handing.lock);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    errno = saved;
}

/* Three times in each of the node's periods is enough, but a child may go at any moment. */
static bool is_due(void)
{
    uint64_t wait = handing.seat->essential
                        ? iot_max(IOT_GET(handing.board->period), IOT_LEAST_PERIOD_NS) / 3
                        : 0;
    wait = iot_max(wait, iot_min(USUAL_SHARE * handing.cost, 2 * IOT_NS_PER_S));
    return iot_clock_monotonic() - handing.at >= wait;
}

void iot_handing_tend(bool now)
{
    pthread_mutex_lock(&handing.lock);
    if (handing.seat && (now || is_due()))
        hand_over(false);
    pthread_mutex_unlock(&handing.lock);
}

void iot_handing_end(void)
{
    pthread_mutex_lock(&handing.lock);
    if (handing.seat)
        hand_over(true);
    handing.seat = NULL;
    pthread_mutex_unlock(&handing.lock);
}
