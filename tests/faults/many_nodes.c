/* Usage: many-nodes FOLDER
 * Leaves the node files of a killed job: 100,000 ranks on 1,000 nodes, each with 100 totals and 100
 * dumps. Rank 77,777 is late for every dump, and rank 54,321 has not come to the last. Prints how
 * many writes a second such a job makes. */
#include <stdio.h>

#include "node/file.h"
#include "node/node_file.h"
#include "node/pace.h"

enum { NODES = 1000, LOCAL = 100, RANKS = NODES * LOCAL, NAMES = 25, DUMPS = 100 };
enum { LATE = 77777, HUNG = 54321 };

#define START (UINT64_C(1716472984) * IOT_NS_PER_S)

static void add_totals(struct iot_tally *tally, int rank)
{
    for (int i = 0; i < NAMES; i++) {
        char text[8];
        struct iot_name name = {text, (uint32_t)snprintf(text, sizeof text, "f%02d", i),
                                .id = IOT_KINDS, .kind = IOT_KIND_FIELD};
        for (unsigned cell = IOT_SETUP; cell <= IOT_OTHER; cell++) {
            struct iot_figures figures = {DUMPS, 1000 + (uint64_t)rank, 1000, 0};
            if (cell == IOT_FLUSH)
                figures = (struct iot_figures){DUMPS, (rank == LATE ? 1 : 4) * IOT_NS_PER_S,
                                               (rank == LATE ? 4 : 1) * IOT_NS_PER_S, 4000};
            iot_summary_put(&tally->summary, iot_entry_of_rank(cell, figures, rank), &name);
        }
    }
}

static struct iot_tally tally_of(int rank)
{
    uint64_t end = START + IOT_NS_PER_S * 10 * DUMPS;
    struct iot_tally tally = {.job.facts = {1, .start = START, .end = end}};
    struct iot_rank row = {
        (uint64_t)rank,
        RANKS,
        1,
        IOT_RANK_RECORDED | IOT_RANK_BUSY,
        .pid = 1,
        .times = {end - START, DUMPS * IOT_NS_PER_S},
        .dumps = DUMPS,
        .position = {"flush", "field", "reduce", "f00", 1, DUMPS + 1, NAMES * DUMPS + 1, end, end}};
    if (rank == HUNG)
        row.position = (struct iot_position){"between", "iteration", .iteration = DUMPS,
                                             .writes = (uint64_t)NAMES * DUMPS, .since = end};
    iot_text_add(&tally.ranks, &row, sizeof row);
    add_totals(&tally, rank);
    for (uint64_t i = 0; i < DUMPS; i++) {
        uint64_t start = START + i * 10 * IOT_NS_PER_S + (uint64_t)rank;
        struct iot_dump dump = {.number = i,
                                .latest = i,
                                .start = start,
                                .end = start + IOT_NS_PER_S,
                                .last = start + IOT_NS_PER_S,
                                .busy = IOT_NS_PER_S,
                                .slowest = IOT_NS_PER_S,
                                .bytes = 1000,
                                .count = 1,
                                .ranks = 1,
                                .slowest_rank = rank,
                                .flags = IOT_DUMP_NAMED};
        iot_text_add(&tally.job.dumps, &dump, sizeof dump);
        iot_spans_add(&tally.job.spans[IOT_JOB_OUTPUT], iot_span_full(start, dump.end));
        iot_spans_add(&tally.job.spans[IOT_JOB_FOREGROUND], iot_span_full(start, dump.end));
    }
    return tally;
}

static bool write_node(const char *folder, int node)
{
    struct iot_pile pile = {0};
    for (int rank = node * LOCAL; rank < (node + 1) * LOCAL; rank++) {
        struct iot_tally own = tally_of(rank);
        iot_pile_add(&pile, &own);
    }
    struct iot_tally sum = iot_pile_sum(&pile);
    struct iot_node_facts facts = {sum.job.facts.end, iot_pace(RANKS, LOCAL, NODES), .host = ""};
    (void)snprintf(facts.host, sizeof facts.host, "n%04d", node);
    char name[IOT_NODE_NAME_SIZE];
    iot_node_file_name(name, facts.host, 0);
    struct iot_text text = {0};
    iot_node_file_text(&text, &facts, &sum);
    bool written = iot_file_replace(folder, name + 1, &text);
    iot_text_free(&text);
    iot_tally_free(&sum);
    return written;
}

int main(int argc, char **argv)
{
    for (int node = 0; node < NODES; node++)
        if (argc != 2 || !write_node(argv[1], node))
            return 1;
    printf("%.0f\n", NODES * 1e9 / (double)iot_pace(RANKS, LOCAL, NODES));
    return 0;
}
