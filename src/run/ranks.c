/* The rules that choose the traced ranks. */
#include "run/ranks.h"

#include <limits.h>

#include "core/sort.h"
#include "core/warn.h"
#include "node/choice.h"
#include "summary/tree.h"

const char *iot_ranks_rule_name(enum iot_rank_rule rule)
{
    static const char *const names[] = {"first", "spread", "node", "slowest", "none", "list"};
    return names[rule];
}

void iot_ranks_settle(struct iot_rank_plan *plan, int size, const struct iot_peers *peers,
                      bool warn)
{
    enum iot_rank_rule rule = (enum iot_rank_rule)plan->choice.rule;
    const char *lack = NULL;
    if (rule == IOT_RANKS_SLOWEST && !peers)
        lack = "iotimes_mpi_init, with collective calls allowed";
    else if (rule == IOT_RANKS_SLOWEST && peers->ends_mute)
        lack =
            "iotimes_mpi_init before any call to HDF5 or another library that acts in MPI_Finalize";
    if (rule == IOT_RANKS_SPREAD && size == 0)
        lack = "the number of ranks, which this launcher does not tell";
    if (lack && warn)
        iot_warn("IOTIMES_RANKS=%s needs %s; using first", iot_ranks_rule_name(rule), lack);
    if (lack)
        plan->choice.rule = IOT_RANKS_FIRST;
    if (plan->cap == 0)
        plan->choice.rule = IOT_RANKS_NONE;
}

/* The k-th of `count` picks spread evenly over `size` things. */
static int spread(int k, int count, int size)
{
    return (int)((int64_t)k * size / count);
}

static int smaller(int one, int other)
{
    return one < other ? one : other;
}

static bool is_in_earlier_range(const struct iot_rank_choice *choice, int range, int rank)
{
    for (int i = 0; i < range; i++)
        if (rank >= choice->ranges[i].first && rank <= choice->ranges[i].last)
            return true;
    return false;
}

/* Where the size is unknown, run.json lists no rank from this one up. */
enum { LISTED_WHEN_UNKNOWN = 1024 };

static bool choose_listed(const struct iot_rank_plan *plan, int rank, int size,
                          struct iot_text *chosen)
{
    const struct iot_rank_choice *choice = &plan->choice;
    int last_rank = size ? size - 1 : plan->cap < INT_MAX ? INT_MAX : rank + LISTED_WHEN_UNKNOWN;
    int count = 0;
    bool traced = false;
    bool cut = false;
    bool absent = false;
    for (int range = 0; range < choice->range_count; range++) {
        absent |= size && choice->ranges[range].last >= size;
        int last = smaller(choice->ranges[range].last, last_rank);
        for (int64_t next = choice->ranges[range].first; next <= last && !cut; next++) {
            int listed = (int)next;
            if (is_in_earlier_range(choice, range, listed) || (cut = count++ == plan->cap))
                continue;
            traced |= listed == rank;
            if (rank == 0)
                iot_text_add(chosen, &listed, sizeof listed);
        }
    }
    if (rank == 0 && cut)
        iot_warn("IOTIMES_RANKS lists more ranks than the cap of %d trace files, and is cut to its "
                 "first %d",
                 plan->cap, plan->cap);
    else if (rank == 0 && absent)
        iot_warn("IOTIMES_RANKS lists ranks that this run of %d does not have", size);
    return traced;
}

static bool choose_by_node(struct iot_peers *peers, int cap, struct iot_text *chosen)
{
    int node = 0;
    int nodes = 1;
    bool traced =
        peers->lead_node(peers, &node, &nodes) && iot_is_spread(node, smaller(cap, nodes), nodes);
    if (traced)
        iot_text_add(chosen, &peers->rank, sizeof peers->rank);
    iot_tree_reduce(peers, chosen, iot_tree_concatenate, NULL);
    return traced;
}

bool iot_ranks_choose(const struct iot_rank_plan *plan, struct iot_peers *peers, int rank, int size,
                      struct iot_text *chosen)
{
    int rule = plan->choice.rule;
    if (rule == IOT_RANKS_LIST)
        return choose_listed(plan, rank, size, chosen);
    if (rule == IOT_RANKS_NODE)
        return peers && choose_by_node(peers, plan->cap, chosen);
    if (rule != IOT_RANKS_FIRST && rule != IOT_RANKS_SPREAD)
        return false;

    int count = smaller(plan->cap, size ? size : LISTED_WHEN_UNKNOWN);
    for (int k = 0; rank == 0 && k < count; k++) {
        int picked = rule == IOT_RANKS_FIRST ? k : spread(k, count, size);
        iot_text_add(chosen, &picked, sizeof picked);
    }
    return rule == IOT_RANKS_FIRST ? rank < plan->cap : iot_is_spread(rank, count, size);
}

struct candidate {
    uint64_t score;
    int64_t rank;
};

static int better_first(const void *left, const void *right)
{
    const struct candidate *one = left;
    const struct candidate *other = right;
    if (one->score != other->score)
        return one->score > other->score ? -1 : 1;
    return (one->rank > other->rank) - (one->rank < other->rank);
}

static void keep_best(struct iot_text *out, const struct iot_text *lower,
                      const struct iot_text *higher, const void *cap)
{
    iot_tree_concatenate(out, lower, higher, NULL);
    size_t count = out->length / sizeof(struct candidate);
    if (count)
        iot_sort(out->data, count, sizeof(struct candidate), better_first);
    const int *kept = cap;
    if (count > (size_t)*kept)
        out->length = (size_t)*kept * sizeof(struct candidate);
}

bool iot_ranks_choose_highest(struct iot_peers *peers, int cap, uint64_t score,
                              struct iot_text *chosen)
{
    if (cap >= peers->size)
        return iot_ranks_choose(&(struct iot_rank_plan){.cap = cap}, peers, peers->rank,
                                peers->size, chosen);
    struct iot_text best = {0};
    iot_text_add(&best, &(struct candidate){score, peers->rank}, sizeof(struct candidate));
    iot_tree_reduce(peers, &best, keep_best, &cap);
    iot_tree_broadcast_text(peers, &best);

    bool traced = false;
    for (size_t at = 0; at < best.length; at += sizeof(struct candidate)) {
        int rank = (int)((const struct candidate *)(best.data + at))->rank;
        traced |= rank == peers->rank;
        if (peers->rank == 0)
            iot_text_add(chosen, &rank, sizeof rank);
    }
    iot_text_free(&best);
    return traced;
}
