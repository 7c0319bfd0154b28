/* A job of 100,000 ranks in one process. The ranks above 0 run the library's own reduction, highest
 * first, and leave their messages in mailboxes; rank 0 is a real run that reads them. Work is
 * counted in bytes merged, and memory in bytes allocated, so nothing here depends on the machine's
 * speed. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include <iotimes.h>

#include "core/heap.h"
#include "summary/streams.h"
#include "summary/summary.h"
#include "tap.h"

enum { LARGEST = 100000, NAMES = 25, SLOW_RANK = 77 };

struct mailbox {
    struct iot_text bytes;
    size_t taken;
    uint64_t sent_at; /* the work on the longest path that leads here */
};

/* The most of any rank, and in `messages` and `bytes` the sums over ranks. */
struct cost {
    uint64_t work, memory, received, messages, bytes;
};

static struct mailbox mailboxes[LARGEST];
static struct cost cost;
static int rolls_due; /* the next so many messages answer the call of the roll */
static struct {
    uint64_t work, received;
} own;

/* The linker's --wrap sends the library's buffers through these. */
void *real_grow(void *old, size_t size) __asm__("__real_iot_grow");
void *wrap_grow(void *old, size_t size) __asm__("__wrap_iot_grow");
void real_free(void *old) __asm__("__real_iot_free");
void wrap_free(void *old) __asm__("__wrap_iot_free");
static _Thread_local bool measuring;
static uint64_t allocated;

static uint64_t greater(uint64_t one, uint64_t other)
{
    return one > other ? one : other;
}

void *wrap_grow(void *old, size_t size)
{
    size_t before = iot_room(old);
    void *moved = real_grow(old, size);
    if (measuring) {
        allocated += iot_room(moved) - before;
        cost.memory = greater(cost.memory, allocated);
    }
    return moved;
}

void wrap_free(void *old)
{
    if (measuring)
        allocated -= iot_room(old);
    real_free(old);
}

/* What rank 0 sends down the tree is only counted. */
static bool post(struct iot_peers *peers, int to, const void *data, size_t size)
{
    cost.messages++;
    cost.bytes += size;
    if (to > peers->rank)
        return true;
    measuring = false;
    iot_text_add(&mailboxes[peers->rank].bytes, data, size);
    mailboxes[peers->rank].sent_at = own.work;
    measuring = true;
    return true;
}

/* While the run starts, the mailboxes are empty, and every message is a ping or an empty value. */
static bool collect(struct iot_peers *peers, int from, void *data, size_t size)
{
    (void)peers;
    struct mailbox *box = &mailboxes[from];
    own.received++;
    if (rolls_due) {
        rolls_due--;
        *(struct iot_roll *)data =
            (struct iot_roll){from < LARGEST - from ? from : LARGEST - from, 0};
        return true;
    }
    if (!box->bytes.data) {
        cost.messages++;
        cost.bytes += size;
        return true;
    }
    memcpy(data, box->bytes.data + box->taken, size);
    own.work = greater(own.work, box->sent_at);
    box->taken += size;
    if (box->taken == box->bytes.length) {
        real_free(box->bytes.data);
        *box = (struct mailbox){0};
    }
    return true;
}

static void counted_merge(struct iot_text *out, const struct iot_text *lower,
                          const struct iot_text *higher, const void *data)
{
    own.work += lower->length + higher->length;
    iot_summary_merge(out, lower, higher, data);
}

/* The run's total, and 100 that all ranks share; or with `distinct` one that no other rank has. */
static void summarise(struct iot_text *summary, int rank, bool distinct)
{
    static char texts[NAMES][16];
    static struct iot_name names[NAMES];
    static struct iot_total totals[1 + 4 * NAMES];
    struct iot_figures figures = {1, rank == SLOW_RANK ? 9 * IOT_NS_PER_S : IOT_NS_PER_S, 0, 1000};
    size_t count = 0;
    totals[count++] = (struct iot_total){iot_name_of_kind(IOT_KIND_RUN), .figures = figures};
    for (int i = 0; i < (distinct ? 1 : NAMES); i++) {
        /* Ranks far apart get neighbouring names. */
        uint64_t number = distinct ? (uint64_t)rank * 7919 % 100003 : (uint64_t)i;
        *iot_spell_number(texts[i], 1000000 + number) = '\0';
        names[i] = (struct iot_name){texts[i], 7, .id = IOT_KINDS, .kind = IOT_KIND_FIELD};
        for (unsigned cell = 0; cell < (distinct ? 1 : 4); cell++)
            totals[count++] = (struct iot_total){&names[i], cell, .figures = figures};
    }
    iot_summary_of_rank(summary, &(struct iot_snapshot){.sums = totals, .sum_count = count}, rank);
}

/* Runs the ranks from `size` - 1 down to `lowest`, and leaves the last one's summary in `result`.
 */
static struct cost reduce(int size, int lowest, bool distinct, struct iot_text *result)
{
    cost = (struct cost){0};
    for (int rank = size - 1; rank >= lowest; rank--) {
        struct iot_peers peers = {.rank = rank, .size = size, .send = post, .receive = collect};
        iot_text_free(result);
        own.work = own.received = allocated = 0;
        measuring = true;
        summarise(result, rank, distinct);
        iot_tree_reduce(&peers, result, counted_merge, NULL);
        measuring = false;
        cost.work = greater(cost.work, own.work);
        cost.received = greater(cost.received, own.received);
    }
    return cost;
}

static void describe(const char *what, int size, struct cost measured)
{
    diag("%s, %d ranks: %" PRIu64 " bytes merged on the longest path, %" PRIu64 " held and %" PRIu64
         " messages received by one rank; %" PRIu64 " messages of %" PRIu64 " bytes in all",
         what, size, measured.work, measured.memory, measured.received, measured.messages,
         measured.bytes);
}

static bool connect_peers(struct iot_peers *peers)
{
    return peers != NULL;
}

static void disconnect_peers(struct iot_peers *peers)
{
    (void)peers;
}

static void check_shared_names(void)
{
    struct iot_text result = {0};
    struct cost small = reduce(16, 0, false, &result);
    struct cost middle = reduce(1024, 0, false, &result);
    describe("101 totals", 16, small);
    describe("101 totals", 1024, middle);
    is_int(middle.work * 4, small.work * 10, "from 2^4 to 2^10 ranks, time grows by 10/4");

    static struct iot_peers root = {
        0, LARGEST, -1, NULL, connect_peers, post, collect, NULL, disconnect_peers, false};
    cost = (struct cost){0};
    iotimes_module_start(&root);
    diag("the start: %" PRIu64 " messages of %" PRIu64 " bytes for each rank", cost.messages / 17,
         cost.bytes / 17);
    is_int(cost.messages, 17 * 12, "at the start, rank 0 has 12 messages with each of 17 ranks");

    struct cost large = reduce(LARGEST, 1, false, &result);
    describe("101 totals, without rank 0", LARGEST, large);
    ok(large.work * 4 <= small.work * 17, "up to 100,000 ranks, time grows with their logarithm");
    ok(large.memory < small.memory + 4096, "and a rank's memory does not grow");
    is_int(large.messages, 2 * (LARGEST - 1), "each rank sends its length and its totals, once");
    iot_text_free(&result);

    own.received = 0;
    rolls_due = 17;
    iotimes_finalize();
    is_int(own.received, 4 * 17,
           "rank 0 hears from 17 ranks: that they are there, of their totals, and that they have "
           "no spans");
    ok(iot_text_load(&result, "iotimes-out/latest/summary.csv"), "and writes the summary");
    like(iot_text_string(&result), "^run,,total,100000,[0-9]+,100000,", "which covers every rank");
    like(iot_text_string(&result),
         "^field,1000024,flush,99999,99999000,99999,1.000080001,1.000000000,1,9.000000000,77,",
         "with exact sums, means and extremes");
    iot_text_free(&result);
}

static void check_distinct_names(void)
{
    struct iot_text result = {0};
    struct cost middle = reduce(16384, 0, true, &result);
    struct cost large = reduce(LARGEST, 0, true, &result);
    describe("a name for each rank", 16384, middle);
    describe("a name for each rank", LARGEST, large);
    ok(large.memory < middle.memory * 11 / 10, "with a name for each rank, memory stops growing");
    ok(large.work <= middle.work + 3 * (2 * result.length), "and each doubling adds one merge");

    uint64_t entries = 0;
    uint64_t calls = 0;
    size_t offset = 0;
    for (const struct iot_entry *entry = NULL; (entry = iot_summary_next(&result, &offset));) {
        entries += entry->kind == IOT_KIND_FIELD;
        calls += entry->kind == IOT_KIND_FIELD ? entry->calls : 0;
    }
    is_int(entries, IOT_NAME_CAP + 1, "the summary keeps 4,096 names and (other)");
    is_int(calls, LARGEST, "which together have every call");
    iot_text_free(&result);
}

/* In each of 100 dumps the ranks write one after another, for 1 us each. */
static struct cost reduce_turns(int size, struct iot_job *job)
{
    cost = (struct cost){0};
    for (int rank = size - 1; rank >= 0; rank--) {
        struct iot_peers peers = {.rank = rank, .size = size, .send = post, .receive = collect};
        iot_job_free(job);
        job->facts = (struct iot_job_facts){1, 0, 100 * IOT_NS_PER_S, .children = 0};
        for (uint64_t dump = 0; dump < 100; dump++) {
            uint64_t start = dump * IOT_NS_PER_S + 1000 * (uint64_t)rank;
            struct iot_dump own = {.number = dump,
                                   .start = start,
                                   .end = start + 1000,
                                   .last = start + 1000,
                                   .busy = 1000,
                                   .count = 1,
                                   .ranks = 1,
                                   .flags = IOT_DUMP_NAMED};
            iot_spans_add(&job->spans[IOT_JOB_OUTPUT], iot_span_full(start, start + 1000));
            iot_text_add(&job->dumps, &own, sizeof own);
        }
        iot_job_reduce(&peers, job);
    }
    measuring = false;
    return cost;
}

static void check_dumps(void)
{
    struct iot_job job = {0};
    struct cost small = reduce_turns(16, &job);
    struct cost large = reduce_turns(4096, &job);
    diag("100 dumps: each rank sends %" PRIu64 " messages of %" PRIu64 " bytes in all",
         large.messages / 4095, large.bytes / 4095);
    is_int(large.bytes / 4095, small.bytes / 15,
           "a rank's spans and dumps are no larger in a larger job");
    struct iot_job_figures figures = iot_streams_find(&job);
    is_int(figures.dumps, 100, "whose dumps are all counted once");
    is_int(figures.output_time, 100 * 4096 * 1000, "with the time of every rank's turn");
    iot_job_free(&job);
}

int main(void)
{
    check_shared_names();
    check_distinct_names();
    check_dumps();
    return done_testing();
}
