/* Thousands of short processes of one rank come and go on a node's board. */
#include <inttypes.h>
#include <stdio.h>

#include "node/adding.h"
#include "node/pace.h"
#include "summary/tally_text.h"
#include "tap.h"

enum { PROCESSES = 3000, BYTES = 100, PATTERN = 7 };

#define START (UINT64_C(1716472984) * IOT_NS_PER_S)

static bool accept_any(struct iot_board *board, void *unused)
{
    return board && !unused;
}

static struct iot_board *new_board(void)
{
    static struct iot_identity identity;
    (void)snprintf(identity.name.id, sizeof identity.name.id, "%" PRIu64, iot_clock_system());
    return iot_board_attach(&identity, accept_any, NULL);
}

/* It writes once for a millisecond, under a name of its own, and in a round if it is a `dumper`. */
static struct iot_tally process(unsigned number, uint64_t start, uint64_t end, bool dumper)
{
    struct iot_tally tally = {.job.facts = {1, .start = start, .end = end}};
    iot_text_add(&tally.ranks, &(struct iot_rank){0, 1, .flags = IOT_RANK_RECORDED},
                 sizeof(struct iot_rank));
    char text[200];
    struct iot_name name = {text, (uint32_t)snprintf(text, sizeof text, "%0150u", number),
                            .id = IOT_KINDS, .kind = IOT_KIND_FIELD};
    struct iot_figures figures = {1, IOT_NS_PER_MS, 0, BYTES};
    iot_summary_put(&tally.summary, iot_entry_of_rank(IOT_FLUSH, figures, 0), &name);
    struct iot_span span = iot_span_full(end - IOT_NS_PER_MS, end);
    iot_spans_add(&tally.job.spans[IOT_JOB_OUTPUT], span);
    struct iot_pattern pattern = {.hash = PATTERN, .text = "out", .flags = IOT_PATTERN_WRITTEN};
    struct iot_dump dump = {PATTERN,        .start = span.start, .end = end, .last = end,
                            .bytes = BYTES, .count = 1,          .ranks = 1};
    iot_text_add(&tally.job.patterns, &pattern, dumper ? sizeof pattern : 0);
    iot_text_add(&tally.job.dumps, &dump, dumper ? sizeof dump : 0);
    return tally;
}

/* False if there is no seat for it. */
static bool end_on(struct iot_board *board, struct iot_tally tally)
{
    struct iot_text text = {0};
    iot_tally_write(&text, &tally);
    struct iot_seat *seat = iot_board_seat(board);
    if (seat)
        *seat =
            (struct iot_seat){IOT_SEAT_RECORDER, IOT_EXITED, .size = 1, .end = tally.job.facts.end};
    bool seated = seat && iot_board_put(board, seat, &text);
    iot_text_free(&text);
    iot_tally_free(&tally);
    return seated;
}

static struct iot_tally nth(unsigned number)
{
    uint64_t start = START + 2 * IOT_NS_PER_MS * number;
    return process(number, start, start + IOT_NS_PER_MS, false);
}

static size_t seats_taken(struct iot_board *board)
{
    size_t taken = 0;
    IOT_EACH_SEAT (seat, board)
        taken += seat->use != IOT_SEAT_FREE;
    return taken;
}

static void check_sum(struct iot_board *board, const char *when)
{
    struct iot_tally sum = iot_adding_all(board, 0);
    is_int(iot_summary_bytes(&sum.summary, IOT_FLUSH), PROCESSES * BYTES, "%s: all bytes", when);
    is_int(iot_tally_count(&sum) == 1 ? iot_tally_ranks(&sum)->times[IOT_RUN_OUTPUT] : 0,
           PROCESSES * IOT_NS_PER_MS, "%s: all output time, of one rank", when);
    iot_tally_free(&sum);
}

static void test_one_after_another(void)
{
    struct iot_board *board = new_board();
    size_t seated = 0;
    size_t rewritten = 0;
    for (unsigned i = 0; i < PROCESSES; i++) {
        seated += end_on(board, nth(i));
        uint64_t changes = board->changes;
        iot_adding_ended(board, 0);
        rewritten += board->changes != changes ? iot_board_chunks(board, board->seats) : 0;
    }
    is_int(seated, PROCESSES, "each process finds a seat");
    size_t size = iot_board_chunks(board, board->seats);
    ok(size > 100 && rewritten < (size_t)5 * PROCESSES,
       "and rewrites a few chunks, however large the sum: %zu in all, of a sum of %zu", rewritten,
       size);
    ok(board->seat_count < size / 2, "they take few seats: %u", board->seat_count);
    check_sum(board, "added as they came");

    while (seats_taken(board) < IOT_SEATS - 1)
        *iot_board_seat(board) = (struct iot_seat){IOT_SEAT_STANDBY, .rank = 1};
    end_on(board, nth(PROCESSES));
    iot_adding_ended(board, 0);
    size_t own = 0;
    IOT_EACH_SEAT (seat, board)
        own += seat->use == IOT_SEAT_RECORDER;
    is_int(own, 1, "on a crowded node they share one at once");
    iot_board_detach(board);
}

static void test_all_at_the_end(void)
{
    struct iot_board *board = new_board();
    for (unsigned i = 0; i < PROCESSES; i++)
        end_on(board, nth(i));
    check_sum(board, "added at the end");
    iot_board_detach(board);
}

/* Taken in pairs, the third program's round would pass for a part of the second's. */
static void test_beside_a_monitor(void)
{
    struct iot_board *board = new_board();
    for (unsigned i = 1; i <= 3; i++)
        end_on(board, process(i, START + i * IOT_NS_PER_S, START + (i + 1) * IOT_NS_PER_S, true));
    end_on(board, process(0, START, START + 5 * IOT_NS_PER_S, false));
    struct iot_tally sum = iot_adding_all(board, 0);
    is_int(iot_job_dump_count(&sum.job), 3, "three programs beside a long one have three rounds");
    iot_tally_free(&sum);
    iot_board_detach(board);
}

int main(void)
{
    test_one_after_another();
    test_all_at_the_end();
    test_beside_a_monitor();
    is_int(iot_pace_of_size(800000), 800 * IOT_NS_PER_MS,
           "a large node file is written less often");
    is_int(iot_pace_of_size(50000000), 2 * IOT_NS_PER_S, "but every 2 s");
    return done_testing();
}
