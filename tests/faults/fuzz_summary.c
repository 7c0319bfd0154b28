/* Fuzzes the summary's merge. The input describes the totals of a few ranks, four bytes to a total.
 * However their merges are grouped, the result must be the same, sorted, and lack nothing. Then the
 * input is written over a summary, and whatever reads that must stay within it. */
#include <string.h>

#include "fuzz.h"
#include "summary/summary_csv.h"

enum { RANKS = 5, RUN_LENGTH = 1500, TOTALS = 256 + 4 * RUN_LENGTH };

struct rank {
    struct iot_total totals[TOTALS];
    struct iot_name names[TOTALS];
    char texts[TOTALS][8];
    size_t count;
};

static struct rank ranks[RANKS];

/* `key` 0 is the kind's catch-all; others include names with a phase of their own. */
static void add_total(struct rank *rank, enum iot_kind kind, unsigned cell, unsigned key,
                      unsigned value)
{
    if (rank->count == TOTALS)
        return;
    char *text = rank->texts[rank->count];
    uint32_t length = (uint32_t)(iot_spell_number(text, key) - text);
    text[length] = '\0';
    text[0] = "0\0=\",\n\xff-ab"[text[0] - '0'];
    rank->names[rank->count] = (struct iot_name){text, length, .id = IOT_KINDS, .kind = kind};
    rank->totals[rank->count] = (struct iot_total){
        key ? &rank->names[rank->count] : iot_name_of_kind(kind), cell % iot_kinds[kind].cells,
        .figures = {1, value % 7, value % 5, value}};
    rank->count++;
}

static int compare_totals(const void *left, const void *right)
{
    const struct iot_total *one = left;
    const struct iot_total *other = right;
    int order = iot_name_order(one->name, other->name);
    return order ? order : (int)one->cell - (int)other->cell;
}

/* Returns the calls that the rank has. */
static uint64_t summarise(struct iot_text *out, struct rank *rank)
{
    qsort(rank->totals, rank->count, sizeof rank->totals[0], compare_totals);
    size_t kept = 0;
    for (size_t i = 0; i < rank->count; i++)
        if (!kept || compare_totals(&rank->totals[kept - 1], &rank->totals[i]) != 0)
            rank->totals[kept++] = rank->totals[i];
    struct iot_snapshot snapshot = {.sums = rank->totals, .sum_count = kept};
    iot_summary_of_rank(out, &snapshot, (int)(rank - ranks));
    return kept;
}

static void describe_ranks(const uint8_t *data, size_t size)
{
    for (size_t i = 0; i < RANKS; i++) {
        ranks[i].count = 0;
        add_total(&ranks[i], IOT_KIND_RUN, IOT_RUN_TOTAL, 0, 1);
    }
    for (size_t at = 0; at + 4 <= size && at < 1024; at += 4) {
        const uint8_t *bytes = data + at;
        /* A value of ~ stands for a long run of names, so that the cap on names is in reach. */
        for (unsigned i = 0; i < (bytes[3] == '~' && at < 32 ? RUN_LENGTH : 1); i++)
            add_total(&ranks[bytes[0] % RANKS], bytes[1] % IOT_KINDS, bytes[0] / RANKS,
                      bytes[2] + 256 * i, bytes[3]);
    }
}

/* Replaces `sum` by its union with `other`, which lies above or below it. */
static void merge_into(struct iot_text *sum, const struct iot_text *other, bool above)
{
    struct iot_text both = {0};
    iot_summary_merge(&both, above ? sum : other, above ? other : sum, NULL);
    iot_text_free(sum);
    *sum = both;
}

static void check_entries(const struct iot_text *summary, uint64_t calls)
{
    size_t offset = 0;
    for (const struct iot_entry *entry = NULL, *previous = NULL;
         (entry = iot_summary_next(summary, &offset)); previous = entry) {
        REQUIRE(!previous || iot_entry_order(previous, entry) < 0);
        REQUIRE(entry->mixed || entry->ranks <= RANKS);
        REQUIRE(entry->min_time.value <= entry->max_time.value);
        calls -= entry->calls;
    }
    REQUIRE(offset == summary->length && calls == 0);
}

static void read_damaged(struct iot_text *summary, const struct iot_text *sound,
                         const uint8_t *data, size_t size)
{
    for (size_t at = 0; at + 2 <= size; at += 2)
        summary->data[(data[at] + at / 16 * 256) % summary->length] = (char)data[at + 1];
    summary->length -= size % summary->length;
    struct iot_text text = {0};
    iot_summary_csv(&text, summary);
    iot_summary_rank_csv(&text, summary, 0);
    iot_summary_delay(sound, summary);
    iot_summary_delay(summary, sound);
    merge_into(summary, sound, true);
    iot_summary_csv(&text, summary);
    iot_text_free(&text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    describe_ranks(data, size);
    struct iot_text own[RANKS] = {0};
    struct iot_text upwards = {0};
    struct iot_text downwards = {0};
    uint64_t calls = 0;
    for (size_t i = 0; i < RANKS; i++)
        calls += summarise(&own[i], &ranks[i]);
    for (size_t i = 0; i < RANKS; i++) {
        merge_into(&upwards, &own[i], true);
        merge_into(&downwards, &own[RANKS - 1 - i], false);
    }
    check_entries(&upwards, calls);
    REQUIRE(upwards.length == downwards.length);
    REQUIRE(memcmp(upwards.data, downwards.data, upwards.length) == 0);

    read_damaged(&own[0], &own[1], data, size);
    iot_text_free(&upwards);
    iot_text_free(&downwards);
    for (size_t i = 0; i < RANKS; i++)
        iot_text_free(&own[i]);
    return 0;
}
