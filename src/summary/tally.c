/* Adding tallies up, and turning them into summaries. */
#include "summary/tally.h"

#include "core/sort.h"
#include "summary/folding.h"
#include "summary/summary_csv.h"

void iot_tally_free(struct iot_tally *tally)
{
    iot_text_free(&tally->ranks);
    iot_text_free(&tally->summary);
    iot_job_free(&tally->job);
    iot_text_free(&tally->listing);
}

void iot_tally_measure(struct iot_tally *tally)
{
    struct iot_job copy = {0};
    iot_job_add(&copy, &tally->job);
    struct iot_job_figures figures = iot_streams_find(&copy);
    iot_job_free(&copy);
    struct iot_rank *rank = iot_tally_ranks(tally);
    rank->times[IOT_RUN_TOTAL] = figures.run_time;
    rank->times[IOT_RUN_OUTPUT] = figures.output_time;
    rank->times[IOT_RUN_READ] = figures.read_time;
    rank->times[IOT_RUN_BACKGROUND] = figures.background_time;
    rank->dumps = figures.dumps + figures.unfinished_dumps;
}

/* Which of a rank's processes tells most of where the rank is. */
static int weight(const struct iot_rank *rank)
{
    bool in_output = rank->position.phase[0] && strcmp(rank->position.phase, "between") != 0;
    return (rank->flags & IOT_RANK_BUSY ? 8 : 0) + (rank->ending == IOT_DIED ? 4 : 0) +
           (rank->flags & IOT_RANK_RECORDED ? 2 : 0) + in_output;
}

void iot_tally_add_rank(struct iot_rank *sum, const struct iot_rank *more)
{
    uint64_t writes = sum->position.writes + more->position.writes;
    if (weight(more) > weight(sum))
        sum->position = more->position;
    sum->position.writes = writes;
    if (!sum->pid || (more->flags & ~sum->flags & IOT_RANK_BUSY)) {
        sum->pid = more->pid;
        sum->born = more->born;
    }
    sum->size = iot_max(sum->size, more->size);
    sum->flags |= more->flags;
    sum->ending = iot_max(sum->ending, more->ending);
    sum->times[IOT_RUN_TOTAL] = iot_max(sum->times[IOT_RUN_TOTAL], more->times[IOT_RUN_TOTAL]);
    for (size_t i = IOT_RUN_OUTPUT; i < IOT_RUN_PHASES; i++)
        sum->times[i] += more->times[i];
    sum->dumps += more->dumps;
    sum->steps += more->steps;
}

/* Returns whether a rank has recorded in both. */
static bool merge_ranks(struct iot_text *out, const struct iot_tally *one,
                        const struct iot_tally *other)
{
    bool overlap = false;
    size_t counts[] = {iot_tally_count(one), iot_tally_count(other)};
    const struct iot_rank *first = iot_tally_ranks(one);
    const struct iot_rank *second = iot_tally_ranks(other);
    for (size_t i = 0, j = 0; i < counts[0] || j < counts[1];) {
        int order = j == counts[1]   ? -1
                    : i == counts[0] ? 1
                                     : iot_compare(first[i].rank, second[j].rank);
        struct iot_rank rank = order <= 0 ? first[i++] : second[j++];
        if (order == 0) {
            overlap |= rank.flags & second[j].flags & IOT_RANK_RECORDED;
            iot_tally_add_rank(&rank, &second[j++]);
        }
        iot_text_add(out, &rank, sizeof rank);
    }
    return overlap;
}

static void add_process(struct iot_tally *sum, struct iot_tally *more)
{
    if (more->job.facts.start < sum->job.facts.start) {
        struct iot_job earlier = more->job;
        more->job = sum->job;
        sum->job = earlier;
    }
    iot_job_add_process(&sum->job, &more->job);
    iot_folding_of_rank(&sum->summary);
}

static void add_ranks(struct iot_tally *sum, const struct iot_tally *more)
{
    struct iot_job *job = &sum->job;
    iot_job_add(job, &more->job);
    job->facts.ranks = iot_tally_count(sum);
    for (struct iot_dump *dump = iot_job_dumps(job), *end = dump + iot_job_dump_count(job);
         dump < end; dump++)
        dump->ranks = (uint32_t)iot_min(dump->ranks, job->facts.ranks);
}

/* Returns whether the sum is now of several processes of one rank, and has yet to be measured. */
static bool add(struct iot_tally *sum, struct iot_tally *more)
{
    bool alone = false;
    if (!sum->ranks.data && !iot_tally_failed(sum)) {
        iot_tally_free(sum);
        *sum = *more;
        *more = (struct iot_tally){0};
    }
    struct iot_text ranks = {.failed = iot_tally_failed(sum) || iot_tally_failed(more)};
    sum->ranks.failed = ranks.failed;
    if (more->ranks.data && !ranks.failed) {
        bool overlap = merge_ranks(&ranks, sum, more);
        iot_text_free(&sum->ranks);
        sum->ranks = ranks;
        alone = iot_tally_count(sum) == 1 && !ranks.failed;
        struct iot_text summary = {0};
        (alone ? iot_summary_merge : iot_folding_merge)(&summary, &sum->summary, &more->summary,
                                                        &overlap);
        iot_text_free(&sum->summary);
        sum->summary = summary;
        iot_text_add(&sum->listing, more->listing.data, more->listing.length);
        if (alone)
            add_process(sum, more);
        else
            add_ranks(sum, more);
    }
    iot_tally_free(more);
    return alone;
}

void iot_tally_add(struct iot_tally *sum, struct iot_tally *more)
{
    if (add(sum, more))
        iot_tally_measure(sum);
}

/* Like a binary counter, so that only tallies of like size are added. */
void iot_pile_add(struct iot_pile *pile, struct iot_tally *more)
{
    size_t level = 0;
    for (; pile->count >> level & 1 && level + 1 < IOT_COUNT(pile->levels); level++) {
        iot_tally_add(&pile->levels[level], more);
        *more = pile->levels[level];
        pile->levels[level] = (struct iot_tally){0};
    }
    iot_tally_add(&pile->levels[level], more);
    pile->count++;
}

struct iot_tally iot_pile_sum(struct iot_pile *pile)
{
    for (size_t level = 1; level < IOT_COUNT(pile->levels); level++)
        iot_tally_add(&pile->levels[level], &pile->levels[level - 1]);
    struct iot_tally sum = pile->levels[IOT_COUNT(pile->levels) - 1];
    *pile = (struct iot_pile){0};
    return sum;
}

static void swap_totals(struct iot_tally *one, struct iot_tally *other)
{
    struct iot_tally held = *one;
    one->summary = other->summary;
    other->summary = held.summary;
    memcpy(one->job.spans, other->job.spans, sizeof held.job.spans);
    memcpy(other->job.spans, held.job.spans, sizeof held.job.spans);
}

void iot_kin_add(struct iot_kin *kin, struct iot_tally *more)
{
    struct iot_tally totals = {.job.facts.ranks = 1};
    iot_text_add(&totals.ranks, more->ranks.data, more->ranks.length);
    swap_totals(&totals, more);
    iot_pile_add(&kin->totals, &totals);
    kin->several |= add(&kin->rest, more);
}

struct iot_tally iot_kin_sum(struct iot_kin *kin)
{
    struct iot_tally sum = kin->rest;
    struct iot_tally totals = iot_pile_sum(&kin->totals);
    sum.ranks.failed |= iot_tally_failed(&totals);
    swap_totals(&sum, &totals);
    iot_tally_free(&totals);
    if (kin->several && !iot_tally_failed(&sum))
        iot_tally_measure(&sum);
    *kin = (struct iot_kin){0};
    return sum;
}

void iot_tally_summary(struct iot_text *out, const struct iot_tally *tally)
{
    const struct iot_rank *ranks = iot_tally_ranks(tally);
    for (unsigned cell = 0; cell < IOT_RUN_PHASES; cell++) {
        struct iot_entry sum = {0};
        for (size_t i = 0; i < iot_tally_count(tally); i++) {
            uint64_t calls = cell == IOT_RUN_OUTPUT ? ranks[i].dumps : cell == IOT_RUN_TOTAL;
            struct iot_entry entry =
                iot_entry_of_rank(cell, (struct iot_figures){calls, .time = ranks[i].times[cell]},
                                  (int64_t)ranks[i].rank);
            if (!calls && !ranks[i].times[cell])
                continue;
            if (sum.ranks)
                iot_entry_combine(&sum, &entry);
            else
                sum = entry;
        }
        if (sum.ranks)
            iot_summary_put(out, sum, iot_name_of_kind(IOT_KIND_RUN));
    }
    iot_text_add(out, tally->summary.data, tally->summary.length);
    out->failed |= iot_tally_failed(tally);
}

void iot_tally_list(struct iot_tally *tally, uint64_t rank, const char *rows, size_t length)
{
    static const char padding[8];
    iot_text_add(&tally->listing, &(struct iot_listed){rank, length}, sizeof(struct iot_listed));
    iot_text_add(&tally->listing, rows, length);
    iot_text_add(&tally->listing, padding, iot_round_to_8(length) - length);
}

static int by_rank(const void *left, const void *right)
{
    return iot_compare((*(const struct iot_listed *const *)left)->rank,
                       (*(const struct iot_listed *const *)right)->rank);
}

void iot_tally_ranks_csv(struct iot_text *out, const struct iot_tally *tally)
{
    const struct iot_text *listing = &tally->listing;
    struct iot_text index = {.failed = listing->failed};
    for (size_t at = 0; !index.failed && at < listing->length;) {
        const struct iot_listed *listed = (const struct iot_listed *)(listing->data + at);
        iot_text_add(&index, &listed, sizeof(const struct iot_listed *));
        at += sizeof *listed + iot_round_to_8(listed->length);
    }
    const struct iot_listed **list = (const struct iot_listed **)index.data;
    size_t count = index.length / sizeof(const struct iot_listed *);
    iot_sort(list, count, sizeof(const struct iot_listed *), by_rank);
    iot_text_put(out, count ? IOT_RANKS_CSV_HEADER : "");
    for (size_t i = 0; i < count; i++)
        iot_text_add(out, list[i] + 1, list[i]->length);
    out->failed |= index.failed;
    iot_text_free(&index);
}

struct iot_job_figures iot_tally_csv(struct iot_text *out, const struct iot_text *summary,
                                     struct iot_job *job)
{
    struct iot_job_figures figures = iot_streams_find(job);
    figures.read_bytes = iot_summary_bytes(summary, IOT_READ);
    /* A dump that failed on some ranks only still has the others' bytes in the totals. */
    figures.bytes = iot_excess(iot_summary_bytes(summary, IOT_FLUSH), figures.failed_bytes);
    iot_summary_csv(out, summary);
    iot_job_csv(out, job, &figures);
    out->failed |= summary->failed;
    return figures;
}

uint64_t iot_tally_size(const struct iot_tally *tally)
{
    uint64_t size = 0;
    for (size_t i = 0; i < iot_tally_count(tally); i++)
        size = iot_max(size, iot_tally_ranks(tally)[i].size);
    return size;
}

bool iot_tally_is_over(const struct iot_tally *tally)
{
    const struct iot_rank *ranks = iot_tally_ranks(tally);
    for (size_t i = 0; i < iot_tally_count(tally); i++)
        if (ranks[i].ending == IOT_DIED || (ranks[i].pid && !(ranks[i].flags & IOT_RANK_OVER)))
            return false;
    return true;
}
