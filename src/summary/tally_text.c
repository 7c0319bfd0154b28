/* Each line is a word and the members of a struct, between tabs. Members are only added, at the
 * end; kinds and phases stand as their labels, so that they may be renumbered. */
#include "summary/tally_text.h"

#include <stdlib.h>

#include "summary/folding.h"

struct member {
    uint16_t offset;
    uint16_t size; /* 0 ends a list */
    enum {
        NUMBER,
        REAL,
        WORDS,
        LIST
    } type; /* a list of uint32_t ends with 0, or when it is full */
};

/* NOLINTBEGIN(bugprone-macro-parentheses): a type and a member cannot have them */
#define MEMBER(type, name, how)                                                                    \
    {                                                                                              \
        offsetof(struct type, name), sizeof((struct type){0}.name), how                            \
    }
#define RANK(name) MEMBER(iot_rank, name, NUMBER)
#define PLACE(name, how) MEMBER(iot_rank, position.name, how)
#define JOB(name) MEMBER(iot_job_facts, name, NUMBER)
#define SPAN(name) MEMBER(iot_span, name, NUMBER)
#define DUMP(name) MEMBER(iot_dump, name, NUMBER)
#define VISIT(name) DUMP(meeting.name.stay), DUMP(meeting.name.waited), DUMP(meeting.name.end)
#define PATTERN(name, how) MEMBER(iot_pattern, name, how)
#define TRAFFIC(sort)                                                                              \
    PATTERN(traffic[sort].calls, NUMBER), PATTERN(traffic[sort].bytes, NUMBER),                    \
        PATTERN(traffic[sort].time, NUMBER), PATTERN(traffic[sort].slowest, NUMBER),               \
        PATTERN(traffic[sort].slowest_rank, NUMBER)
#define TOTAL(name) MEMBER(iot_entry, name, NUMBER)
#define EXTREME(name) TOTAL(name.value), TOTAL(name.rank)
/* NOLINTEND(bugprone-macro-parentheses) */

// clang-format off
static const struct member rank_members[] = {
    RANK(rank), RANK(size), RANK(origin), RANK(flags), RANK(ending), RANK(pid), RANK(born),
    RANK(times[0]), RANK(times[1]), RANK(times[2]), RANK(times[3]), RANK(dumps), RANK(steps),
    PLACE(phase, WORDS), PLACE(kind, WORDS), PLACE(name, WORDS), PLACE(part, NUMBER),
    PLACE(iteration, NUMBER), PLACE(writes, NUMBER), PLACE(since, NUMBER), PLACE(mpi, WORDS),
    PLACE(mpi_since, NUMBER), {0}};
static const struct member job_members[] = {
    JOB(ranks), JOB(start), JOB(end), JOB(failed_calls), JOB(children), JOB(metered),
    JOB(kernel_bytes), JOB(own_bytes), {0}};
static const struct member span_members[] = {
    SPAN(start), SPAN(end), SPAN(busy), SPAN(busy_at_most), {0}};
static const struct member pattern_members[] = {
    PATTERN(hash, NUMBER), PATTERN(text, WORDS), PATTERN(flags, NUMBER), PATTERN(ranks, NUMBER),
    PATTERN(files, NUMBER), PATTERN(sample, LIST), PATTERN(aggregators, NUMBER),
    PATTERN(aggregator_list, LIST), PATTERN(facts, WORDS), TRAFFIC(IOT_TRAFFIC_OUT),
    TRAFFIC(IOT_TRAFFIC_IN), TRAFFIC(IOT_TRAFFIC_COLLECTIVE), TRAFFIC(IOT_TRAFFIC_MAPPED),
    PATTERN(largest, NUMBER), {0}};
static const struct member dump_members[] = {
    DUMP(pattern), DUMP(number), DUMP(latest), DUMP(counter), DUMP(start), DUMP(end), DUMP(last),
    DUMP(closed), DUMP(held), DUMP(busy), DUMP(slowest), DUMP(bytes), DUMP(writes), DUMP(names),
    DUMP(count), DUMP(failed), DUMP(repeat), DUMP(ranks), DUMP(slowest_rank), DUMP(flags),
    DUMP(blur), DUMP(stream), VISIT(longest), VISIT(last), DUMP(meeting.lags),
    DUMP(meeting.last_rank), DUMP(file), {0}};
/* One rank's total follows from its first members. */
static const struct member own_members[] = {
    TOTAL(kept), TOTAL(calls), TOTAL(amount), EXTREME(max_time), TOTAL(max_extra.value), {0}};
static const struct member total_members[] = {
    TOTAL(kept), TOTAL(calls), TOTAL(amount), EXTREME(max_time), EXTREME(max_extra),
    EXTREME(min_time), EXTREME(min_amount), EXTREME(max_amount), TOTAL(min_time_extra),
    TOTAL(min_time_amount), MEMBER(iot_entry, time_sum, REAL), MEMBER(iot_entry, extra_sum, REAL),
    TOTAL(ranks), TOTAL(mixed), {0}};
// clang-format on

static const char *const span_words[IOT_JOB_SPANS] = {"output", "foreground", "reading"};

/* Carriage returns, which a copy may have gained, do not count. */
static uint64_t checksum(const char *text, const char *end)
{
    uint64_t sum = 0;
    for (; text < end; text++)
        sum = *text == '\r' ? sum : iot_hash_add(sum, text, 1);
    return sum;
}

static uint64_t load_number(const void *at, size_t size)
{
    return size == 8   ? *(const uint64_t *)at
           : size == 4 ? *(const uint32_t *)at
           : size == 2 ? *(const uint16_t *)at
                       : *(const uint8_t *)at;
}

static void store_number(void *at, size_t size, uint64_t number)
{
    if (size == 8)
        *(uint64_t *)at = number;
    else if (size == 4)
        *(uint32_t *)at = (uint32_t)number;
    else if (size == 2)
        *(uint16_t *)at = (uint16_t)number;
    else
        *(uint8_t *)at = (uint8_t)number;
}

static void put_list(struct iot_text *out, const uint32_t *list, size_t size)
{
    for (size_t i = 0; i < size / sizeof *list && list[i]; i++) {
        iot_text_put(out, i ? " " : "");
        iot_text_number(out, list[i]);
    }
}

static void take_list(uint32_t *list, size_t size, char *text)
{
    for (size_t i = 0; i < size / sizeof *list; i++)
        list[i] = (uint32_t)strtoul(text, &text, 10);
}

static void put_line(struct iot_text *out, const char *word, const void *data,
                     const struct member *member)
{
    iot_text_put(out, word);
    for (; member->size; member++) {
        const void *at = (const char *)data + member->offset;
        iot_text_put(out, "\t");
        if (member->type == WORDS)
            iot_text_escaped(out, at, strlen(at));
        else if (member->type == LIST)
            put_list(out, at, member->size);
        else if (member->type == REAL)
            iot_text_printf(out, "%.0f", *(const double *)at);
        else
            iot_text_number(out, load_number(at, member->size));
    }
    iot_text_put(out, "\n");
}

static void put_lines(struct iot_text *out, const char *word, const void *list, size_t length,
                      size_t size, const struct member *members)
{
    for (size_t at = 0; at < length; at += size)
        put_line(out, word, (const char *)list + at, members);
}

static void put_totals(struct iot_text *out, const struct iot_text *summary)
{
    struct iot_name previous = {.kind = IOT_KINDS};
    size_t offset = 0;
    for (const struct iot_entry *entry = NULL; (entry = iot_summary_next(summary, &offset));) {
        struct iot_name name = iot_entry_name(entry);
        if (iot_name_order(&previous, &name) != 0) {
            iot_text_printf(out, "%s\t%s\t", entry->catch_all ? "rest" : "name",
                            iot_kinds[name.kind].label);
            iot_text_escaped(out, name.text, name.length);
            iot_text_put(out, "\n");
        }
        previous = name;
        bool own = entry->ranks == 1 && !entry->mixed;
        iot_text_put(out, own ? "own\t" : "total\t");
        put_line(out, iot_kind_phase(name.kind, entry->cell), entry,
                 own ? own_members : total_members);
    }
}

void iot_tally_write(struct iot_text *out, const struct iot_tally *tally)
{
    const struct iot_job *job = &tally->job;
    size_t start = out->length;
    put_lines(out, "rank", tally->ranks.data, tally->ranks.length, sizeof(struct iot_rank),
              rank_members);
    put_line(out, "job", &job->facts, job_members);
    for (size_t i = 0; i < IOT_JOB_SPANS; i++)
        put_lines(out, span_words[i], job->spans[i].list,
                  job->spans[i].count * sizeof(struct iot_span), sizeof(struct iot_span),
                  span_members);
    put_lines(out, "pattern", job->patterns.data, job->patterns.length, sizeof(struct iot_pattern),
              pattern_members);
    put_lines(out, "dump", job->dumps.data, job->dumps.length, sizeof(struct iot_dump),
              dump_members);
    put_totals(out, &tally->summary);
    out->failed |= iot_tally_failed(tally);
    for (size_t at = 0; !out->failed && at < tally->listing.length;) {
        const struct iot_listed *listed = (const struct iot_listed *)(tally->listing.data + at);
        iot_text_put(out, "listed\t");
        iot_text_number(out, listed->rank);
        iot_text_put(out, "\t");
        iot_text_escaped(out, (const char *)(listed + 1), listed->length);
        iot_text_put(out, "\n");
        at += sizeof *listed + iot_round_to_8(listed->length);
    }
    uint64_t sum = out->failed ? 0 : checksum(out->data + start, out->data + out->length);
    iot_text_put(out, "end\t");
    iot_text_number(out, sum);
    iot_text_put(out, "\n");
}

struct reader {
    struct iot_tally *tally;
    struct iot_text entries;
    struct iot_name name; /* of the totals that follow; its text is NULL before the first */
    char *rest;           /* of the line */
};

static char *next_field(struct reader *reader)
{
    char *field = reader->rest;
    reader->rest += strcspn(field, "\t");
    if (*reader->rest)
        *reader->rest++ = '\0';
    return field;
}

/* In place. Returns the length, since there may be a NUL inside. */
static size_t unescape(char *text)
{
    char *to = text;
    for (const char *from = text; *from; to++) {
        *to = *from++;
        if (*to != '\\' || !*from)
            continue;
        char letter = *from++;
        *to = (char)(letter == 't' ? '\t' : letter == 'n' ? '\n' : letter == 'r' ? '\r' : letter);
        if (letter == 'x' && from[0] && from[1]) {
            *to = (char)strtoul((char[]){from[0], from[1], '\0'}, NULL, 16);
            from += 2;
        }
    }
    *to = '\0';
    return (size_t)(to - text);
}

static void take_members(struct reader *reader, void *data, const struct member *member)
{
    for (; member->size; member++) {
        void *at = (char *)data + member->offset;
        char *field = next_field(reader);
        if (member->type == WORDS)
            memcpy(at, field, iot_min(unescape(field), member->size - 1U));
        else if (member->type == LIST)
            take_list(at, member->size, field);
        else if (member->type == REAL)
            *(double *)at = strtod(field, NULL);
        else
            store_number(at, member->size, strtoull(field, NULL, 10));
    }
}

static bool take_name(struct reader *reader, bool catch_all)
{
    const char *label = next_field(reader);
    enum iot_kind kind = 0;
    while (kind < IOT_KINDS && strcmp(label, iot_kinds[kind].label) != 0)
        kind++;
    char *text = next_field(reader);
    size_t length = unescape(text);
    reader->name =
        (struct iot_name){text, (uint32_t)length, .id = catch_all ? kind : IOT_KINDS, .kind = kind};
    return kind < IOT_KINDS && length <= UINT16_MAX;
}

static bool take_total(struct reader *reader, bool own)
{
    const struct iot_kind_facts *kind = &iot_kinds[reader->name.kind];
    const char *label = next_field(reader);
    unsigned cells = kind->flags & IOT_KIND_OUTPUT ? IOT_CELLS : kind->cells;
    unsigned cell = 0;
    while (cell < cells && strcmp(label, iot_kind_phase(reader->name.kind, cell)) != 0)
        cell = cell + 1 == kind->cells ? IOT_PHASES : cell + 1;
    struct iot_entry entry = {.cell = (uint16_t)cell};
    take_members(reader, &entry, own ? own_members : total_members);
    if (own) {
        uint32_t kept = entry.kept;
        entry = iot_entry_of_rank(cell,
                                  (struct iot_figures){entry.calls, entry.max_time.value,
                                                       entry.max_extra.value, entry.amount},
                                  entry.max_time.rank);
        entry.kept = kept;
    }
    if (!reader->name.text || cell >= cells || !entry.ranks)
        return false;
    iot_summary_put(&reader->entries, entry, &reader->name);
    return true;
}

static bool take_rank(struct reader *reader)
{
    struct iot_rank rank = {0};
    take_members(reader, &rank, rank_members);
    size_t count = iot_tally_count(reader->tally);
    bool rises = !count || iot_tally_ranks(reader->tally)[count - 1].rank < rank.rank;
    iot_text_add(&reader->tally->ranks, &rank, sizeof rank);
    return rises && rank.rank <= INT32_MAX && rank.ending <= IOT_DIED;
}

static void take_span(struct reader *reader, struct iot_spans *spans)
{
    struct iot_span span = {0};
    take_members(reader, &span, span_members);
    if (span.start <= span.end &&
        (!spans->count || span.start >= spans->list[spans->count - 1].end))
        iot_spans_add(spans, span);
}

static bool take_line(struct reader *reader)
{
    struct iot_job *job = &reader->tally->job;
    const char *word = next_field(reader);
    for (size_t i = 0; i < IOT_JOB_SPANS; i++)
        if (strcmp(word, span_words[i]) == 0)
            take_span(reader, &job->spans[i]);
    if (strcmp(word, "own") == 0 || strcmp(word, "total") == 0)
        return take_total(reader, word[0] == 'o');
    if (strcmp(word, "name") == 0 || strcmp(word, "rest") == 0)
        return take_name(reader, word[0] == 'r');
    if (strcmp(word, "rank") == 0)
        return take_rank(reader);
    if (strcmp(word, "job") == 0) {
        take_members(reader, &job->facts, job_members);
    } else if (strcmp(word, "dump") == 0) {
        struct iot_dump dump = {0};
        take_members(reader, &dump, dump_members);
        iot_text_add(&job->dumps, &dump, sizeof dump);
    } else if (strcmp(word, "pattern") == 0) {
        struct iot_pattern pattern = {0};
        take_members(reader, &pattern, pattern_members);
        iot_text_add(&job->patterns, &pattern, sizeof pattern);
    } else if (strcmp(word, "listed") == 0) {
        uint64_t rank = strtoull(next_field(reader), NULL, 10);
        size_t length = unescape(reader->rest);
        iot_tally_list(reader->tally, rank, reader->rest, length);
    }
    return true;
}

bool iot_tally_read(struct iot_tally *tally, char *text)
{
    struct reader reader = {tally, .name = {0}};
    char *end = strstr(text, "\nend\t");
    bool sound = end && checksum(text, end + 1) == strtoull(end + strlen("\nend\t"), NULL, 10);
    for (char *line = text, *next = NULL; sound && line < end; line = next) {
        next = strchr(line, '\n') + 1;
        line[strcspn(line, "\r\n")] = '\0';
        reader.rest = line;
        sound = take_line(&reader);
    }
    iot_summary_sort(&tally->summary, &reader.entries, false);
    iot_text_free(&reader.entries);
    if (!sound)
        iot_tally_free(tally);
    return sound;
}
