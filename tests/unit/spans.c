/* Lists of spans stay short, keep their busy time, and bound the time of a union. */
#include <inttypes.h>
#include <stdio.h>

#include "../faults/chance.h"
#include "core/spans.h"
#include "tap.h"

enum { LENGTH = 4000000 };

static bool busy[LENGTH];

static void add(struct iot_spans *spans, uint64_t start, uint64_t end)
{
    iot_spans_add(spans, iot_span_full(start, end));
    for (uint64_t time = start; time < end; time++)
        busy[time] = true;
}

/* Adds spans of up to `longest` with gaps of up to `gap`, and marks them. Returns their sum. */
static uint64_t fill(struct iot_spans *spans, uint64_t *state, uint64_t from, uint64_t to,
                     unsigned longest, unsigned gap)
{
    uint64_t sum = 0;
    for (uint64_t start = from, end = 0; (end = start + 1 + chance(state, longest)) < to;
         start = end + chance(state, gap)) {
        add(spans, start, end);
        sum += end - start;
    }
    return sum;
}

static uint64_t count_and_clear(void)
{
    uint64_t count = 0;
    for (size_t time = 0; time < LENGTH; time++) {
        count += busy[time];
        busy[time] = false;
    }
    return count;
}

struct bounds {
    uint64_t least;
    uint64_t truth;
    uint64_t most;
};

static struct bounds measure_and_free(struct iot_spans *all)
{
    struct bounds found = {all->count <= IOT_SPAN_CAP ? iot_spans_sum(all) : 0, count_and_clear(),
                           iot_spans_at_most(all)};
    printf("# %" PRIu64 " <= %" PRIu64 " <= %" PRIu64 "\n", found.least, found.truth, found.most);
    iot_spans_free(all);
    return found;
}

/* Unites 8 lists. With `turns`, each has one long span of its own. */
static struct bounds unite_random(unsigned longest, unsigned gap, bool turns)
{
    uint64_t state = 1;
    struct iot_spans all = {0};
    for (uint64_t i = 0; i < 8; i++) {
        struct iot_spans own = {0};
        uint64_t turn = turns ? i * (LENGTH / 8) : LENGTH;
        fill(&own, &state, 0, turn, longest, gap);
        if (turns) {
            fill(&own, &state, turn, turn + LENGTH / 8, 1000, 1);
            fill(&own, &state, turn + LENGTH / 8, LENGTH, longest, gap);
        }
        iot_spans_unite(&all, &own);
        iot_spans_free(&own);
    }
    return measure_and_free(&all);
}

/* Unites 8 ranks that are busy for 20 in every 320, each `shift` after the one before and up to
 * `jitter` late. Rank 0 also writes a log, for 1 in between. */
static struct bounds unite_in_step(unsigned shift, unsigned jitter, bool logs)
{
    uint64_t state = 1;
    struct iot_spans all = {0};
    for (uint64_t rank = 0; rank < 8; rank++) {
        struct iot_spans own = {0};
        for (uint64_t step = 0; step + 640 < LENGTH; step += 320) {
            uint64_t start = step + rank * shift;
            add(&own, start + chance(&state, jitter + 1), start + 20);
            if (logs && !rank)
                add(&own, step + 100, step + 101);
        }
        iot_spans_unite(&all, &own);
        iot_spans_free(&own);
    }
    return measure_and_free(&all);
}

static bool within_percent(uint64_t value, uint64_t truth, uint64_t percent)
{
    return 100 * value >= (100 - percent) * truth && 100 * value <= (100 + percent) * truth;
}

int main(void)
{
    uint64_t state = 1;
    struct iot_spans spans = {0};
    uint64_t sum = fill(&spans, &state, 0, LENGTH, 10, 20);
    ok(spans.count > IOT_SPAN_CAP / 4 && spans.count <= IOT_SPAN_CAP,
       "some 250,000 spans become a short list, but not a single span");
    is_int(iot_spans_sum(&spans), sum, "that keeps their time");
    iot_spans_free(&spans);
    count_and_clear();

    struct bounds found = unite_random(5000, 50000, false);
    ok(found.least == found.truth && found.most == found.truth,
       "the union of short lists is exact");
    found = unite_random(10, 400, false);
    ok(found.least > 0 && found.least <= found.truth && found.truth <= found.most,
       "that of overflowing ones lies between its bounds");
    found = unite_random(2, 400, true);
    ok(found.least > found.truth / 100 * 99 && found.least <= found.truth,
       "and long spans among many tiny ones stay where they were");
    found = unite_in_step(0, 1, false);
    ok(within_percent(found.least, found.truth, 3), "ranks that write together count once");
    found = unite_in_step(0, 1, true);
    ok(within_percent(found.least, found.truth, 3), "also if one of them writes in between");
    found = unite_in_step(40, 0, false);
    ok(found.least <= found.truth && within_percent(found.most, found.truth, 1),
       "ranks that never do reach the upper bound");
    return done_testing();
}
