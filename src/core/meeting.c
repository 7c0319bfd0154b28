/* Merging the ranks' parts in a dump, and judging them. */
#include "core/meeting.h"

static uint64_t ready(struct iot_rank_times times)
{
    return iot_excess(times.end, times.stay);
}

void iot_meeting_seal(struct iot_meeting *meeting, uint64_t end, int rank)
{
    meeting->longest.end = end;
    *meeting = (struct iot_meeting){meeting->longest, meeting->longest, 0, (uint64_t)rank};
}

void iot_meeting_join(struct iot_meeting *sum, uint32_t ranks, const struct iot_meeting *more,
                      uint32_t more_ranks)
{
    uint64_t own = ready(sum->last);
    uint64_t theirs = ready(more->last);
    sum->lags +=
        more->lags + ranks * iot_excess(theirs, own) + more_ranks * iot_excess(own, theirs);
    if (theirs > own || (theirs == own && more->last_rank < sum->last_rank)) {
        sum->last = more->last;
        sum->last_rank = more->last_rank;
    }
    if (more->longest.waited > sum->longest.waited)
        sum->longest = more->longest;
}

static void add_times(struct iot_rank_times *sum, struct iot_rank_times more)
{
    *sum = (struct iot_rank_times){sum->stay + more.stay, sum->waited + more.waited,
                                   iot_max(sum->end, more.end)};
}

void iot_meeting_append(struct iot_meeting *sum, const struct iot_meeting *more)
{
    sum->last_rank = more->lags > sum->lags ? more->last_rank : sum->last_rank;
    sum->lags += more->lags;
    add_times(&sum->longest, more->longest);
    add_times(&sum->last, more->last);
}

/* MPI's times show that the other rank waited, so it may well go on to write for long after. It
 * only must not have left much earlier. And where most ranks came as late, none stands out. */
uint64_t iot_meeting_delay(const struct iot_meeting *meeting, uint32_t ranks)
{
    uint64_t lag = iot_excess(ready(meeting->last), ready(meeting->longest));
    uint64_t gain = iot_excess(lag, iot_excess(meeting->last.end, meeting->longest.end));
    uint64_t usual_lag = ranks > 1 ? meeting->lags / (ranks - 1) : 0;
    uint64_t wait = (uint64_t)iot_meeting_wait((double)lag, (double)gain);
    wait = iot_min(wait, iot_excess(meeting->longest.waited, meeting->last.waited));
    return usual_lag >= wait / 2 ? iot_min(wait, usual_lag) : 0;
}
