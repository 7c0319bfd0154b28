/* Lists of spans stay short, keep their busy time, and bound the time of a union. */
#include <stdlib.h>

#include "../faults/chance.h"
#include "core/spans.h"
#include "tap.h"

enum { LENGTH = 4000000 };

static bool busy[LENGTH];

/* Adds spans of up to `longest` with gaps of up to `gap`, and marks them. Returns their sum. */
static uint64_t fill(struct iot_spans *spans, uint64_t *state, uint64_t from, uint64_t to,
                     unsigned longest, unsigned gap)
{
    uint64_t sum = 0;
    for (uint64_t start = from, end = 0; (end = start + 1 + chance(state, longest)) < to;
         start = end + chance(state, gap)) {
        iot_spans_add(spans, iot_span_full(start, end));
        sum += end - start;
        for (uint64_t time = start; time < end; time++)
            busy[time] = true;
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

/* Unites 8 lists, and gives the true time too. With `turns`, each has one long span of its own. */
static struct iot_span unite(unsigned longest, unsigned gap, bool turns, uint64_t *truth)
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
    struct iot_span sum = iot_spans_sum(&all);
    sum.busy = all.count <= IOT_SPAN_CAP ? sum.busy : 0;
    iot_spans_free(&all);
    *truth = count_and_clear();
    return sum;
}

int main(void)
{
    uint64_t state = 1;
    struct iot_spans spans = {0};
    uint64_t sum = fill(&spans, &state, 0, LENGTH, 10, 20);
    ok(spans.count > IOT_SPAN_CAP / 4 && spans.count <= IOT_SPAN_CAP,
       "some 250,000 spans become a short list, but not a single span");
    is_int(iot_spans_sum(&spans).busy, sum, "that keeps their time");
    iot_spans_free(&spans);
    count_and_clear();

    uint64_t truth = 0;
    struct iot_span both = unite(5000, 50000, false, &truth);
    ok(both.busy == truth && both.busy_at_most == truth, "the union of short lists is exact");
    both = unite(10, 400, false, &truth);
    ok(both.busy > 0 && both.busy <= truth && truth <= both.busy_at_most,
       "that of overflowing ones lies between its bounds");
    both = unite(2, 400, true, &truth);
    ok(both.busy > truth / 100 * 99 && both.busy <= truth,
       "and long spans among many tiny ones stay where they were");
    return done_testing();
}
