/* Sending the ranks' parts of a job, and merging them. */
#include "summary/job.h"

#include "core/sort.h"
#include "core/warn.h"
#include "summary/lineup.h"
#include "summary/pairing.h"
#include "trace/naming.h"

/* Its arrays follow it, in the order of the sizes. */
struct header {
    struct iot_job_facts facts;
    uint64_t span_sizes[IOT_JOB_SPANS];
    uint64_t dumps_size;
    uint64_t patterns_size;
};

static struct iot_pattern *find_pattern(const struct iot_job *job, uint64_t hash)
{
    for (size_t i = 0; i < iot_job_pattern_count(job); i++)
        if (iot_job_patterns(job)[i].hash == hash)
            return &iot_job_patterns(job)[i];
    return NULL;
}

const char *iot_job_pattern(const struct iot_job *job, uint64_t hash)
{
    const struct iot_pattern *pattern = find_pattern(job, hash);
    return pattern ? pattern->text : hash ? IOT_OTHER_PATTERNS : "";
}

static bool has_room(const struct iot_job *job, bool written)
{
    size_t count = 0;
    for (size_t i = 0; i < iot_job_pattern_count(job); i++)
        count += (bool)(iot_job_patterns(job)[i].flags & IOT_PATTERN_WRITTEN) == written;
    return count <= (written ? IOT_PATTERN_CAP : IOT_INPUT_PATTERN_CAP);
}

static void add_pattern(struct iot_job *job, struct iot_pattern pattern, bool same_rank)
{
    struct iot_pattern *sum = find_pattern(job, pattern.hash);
    if (!sum && !has_room(job, pattern.flags & IOT_PATTERN_WRITTEN)) {
        memcpy(pattern.text, IOT_OTHER_PATTERNS, sizeof IOT_OTHER_PATTERNS);
        pattern.hash = iot_text_hash(pattern.text, strlen(pattern.text));
        pattern.facts[0] = '\0';
        sum = find_pattern(job, pattern.hash);
    }
    if (!sum) {
        iot_text_add(&job->patterns, &pattern, sizeof pattern);
        return;
    }
    iot_pattern_add(sum, &pattern, same_rank);
    sum->ranks = iot_min(sum->ranks, job->facts.ranks);
}

static int by_pattern(const void *left, const void *right)
{
    return iot_compare(((const struct iot_dump *)left)->pattern,
                       ((const struct iot_dump *)right)->pattern);
}

/* Both have the same blur. */
static int compare_keys(const struct iot_dump *one, const struct iot_dump *other)
{
    int order = iot_compare(one->flags & IOT_DUMP_NAMED, other->flags & IOT_DUMP_NAMED);
    if (!order && !one->blur && !(one->flags & IOT_DUMP_NAMED))
        return iot_compare(one->stream, other->stream);
    return order ? order
                 : iot_compare(iot_dump_key(one, one->blur), iot_dump_key(other, one->blur));
}

static int compare_repeats(const struct iot_dump *one, const struct iot_dump *other)
{
    return one->flags & IOT_DUMP_NAMED ? iot_compare(one->repeat, other->repeat) : 0;
}

/* Equal for what one source adds up, among those of a key. */
static int compare_in_source(const struct iot_dump *one, const struct iot_dump *other)
{
    int order = iot_compare(one->source, other->source);
    if (order)
        return order;
    return one->blur ? iot_compare(iot_dump_file(one, one->blur), iot_dump_file(other, one->blur))
                     : compare_repeats(one, other);
}

/* Equal for what different sources join. Only the API's dumps have a `repeat` in spite of a blur.
 */
static int compare_places(const struct iot_dump *one, const struct iot_dump *other)
{
    int order = compare_keys(one, other);
    return order || (one->blur && one->pattern) ? order : compare_repeats(one, other);
}

static int by_key(const void *left, const void *right)
{
    const struct iot_dump *one = left;
    const struct iot_dump *other = right;
    int order = compare_keys(one, other);
    if (!order)
        order = compare_in_source(one, other);
    return order ? order : iot_compare(one->start, other->start);
}

static int by_key_and_start(const void *left, const void *right)
{
    const struct iot_dump *one = left;
    const struct iot_dump *other = right;
    int order = compare_places(one, other);
    return order ? order : iot_compare(one->start, other->start);
}

static bool is_continued(const struct iot_dump *last, const struct iot_dump *next)
{
    return !compare_keys(last, next) && !compare_in_source(last, next) &&
           (last->blur || !next->count);
}

static size_t combine(struct iot_dump *list, size_t count, bool same_source)
{
    iot_sort(list, count, sizeof *list, same_source ? by_key : by_key_and_start);
    size_t kept = 1;
    for (size_t i = 1; i < count; i++) {
        struct iot_dump *last = &list[kept - 1];
        if (same_source ? !is_continued(last, &list[i]) : compare_places(last, &list[i]) != 0)
            list[kept++] = list[i];
        else
            (same_source ? iot_dump_append : iot_dump_join)(last, &list[i]);
    }
    return kept;
}

/* Returns how many are left of one pattern's dumps. */
static size_t match(struct iot_dump *list, size_t count, bool one_rank)
{
    uint16_t blur = 0;
    for (size_t i = 0; i < count; i++)
        blur = (uint16_t)iot_max(blur, list[i].blur);
    if (!blur)
        iot_line_up(list, count);
    do {
        for (size_t i = 0; i < count; i++)
            list[i].blur = blur;
        count = combine(list, count, true);
        if (!list->pattern)
            iot_pair_by_file(list, count, one_rank);
        count = combine(list, count, false);
        for (size_t i = 0; i < count; i++)
            list[i].source = 0;
        blur++;
    } while (count > IOT_DUMP_CAP);
    return count;
}

void iot_job_match_dumps(struct iot_job *job, bool one_rank)
{
    if (job->dumps.failed)
        iot_warn_memory("some dumps are not counted");
    job->dumps.failed = false;
    struct iot_dump *list = iot_job_dumps(job);
    size_t count = iot_job_dump_count(job);
    if (count)
        iot_sort(list, count, sizeof *list, by_pattern);
    size_t kept = 0;
    for (size_t first = 0, next = 0; first < count; first = next) {
        while (next < count && list[next].pattern == list[first].pattern)
            next++;
        size_t left = match(list + first, next - first, one_rank);
        memmove(list + kept, list + first, left * sizeof *list);
        kept += left;
    }
    job->dumps.length = kept * sizeof *list;
}

void iot_job_pack(struct iot_text *out, const struct iot_job *job)
{
    struct header header = {job->facts, {0}, job->dumps.length, job->patterns.length};
    for (size_t i = 0; i < IOT_JOB_SPANS; i++)
        header.span_sizes[i] = job->spans[i].count * sizeof(struct iot_span);
    if (!job->facts.ranks)
        return;
    iot_text_add(out, &header, sizeof header);
    for (size_t i = 0; i < IOT_JOB_SPANS; i++)
        iot_text_add(out, job->spans[i].list, header.span_sizes[i]);
    iot_text_add(out, job->dumps.data, job->dumps.length);
    iot_text_add(out, job->patterns.data, job->patterns.length);
}

/* Patterns beyond the cap share one. The rounds of each are still a source of their own, since they
 * may have been written together. */
static void add_dumps(struct iot_job *job, const struct iot_dump *dumps, size_t count,
                      bool same_rank)
{
    uint32_t source = 0;
    bool known = false;
    for (size_t i = 0; i < count; i++) {
        struct iot_dump dump = dumps[i];
        if (!i || dump.pattern != dumps[i - 1].pattern) {
            source++;
            known = !dump.pattern || find_pattern(job, dump.pattern);
        }
        dump.source = source;
        dump.pattern = known ? dump.pattern : 1;
        iot_text_add(&job->dumps, &dump, sizeof dump);
    }
    iot_job_match_dumps(job, same_rank);
}

static void add(struct iot_job *job, const struct iot_job *more, bool same_rank)
{
    if (!more->facts.ranks)
        return;
    struct iot_job_facts *facts = &job->facts;
    facts->start = facts->ranks ? iot_min(facts->start, more->facts.start) : more->facts.start;
    facts->end = iot_max(facts->end, more->facts.end);
    facts->ranks += more->facts.ranks;
    facts->failed_calls += more->facts.failed_calls;
    facts->children += more->facts.children;
    facts->metered += more->facts.metered;
    facts->kernel_bytes += more->facts.kernel_bytes;
    facts->own_bytes += more->facts.own_bytes;
    for (size_t i = 0; i < IOT_JOB_SPANS; i++)
        iot_spans_unite(&job->spans[i], &more->spans[i]);
    for (size_t i = 0; i < iot_job_pattern_count(more); i++)
        add_pattern(job, iot_job_patterns(more)[i], same_rank);
    add_dumps(job, iot_job_dumps(more), iot_job_dump_count(more), same_rank);
}

void iot_job_add(struct iot_job *job, const struct iot_job *more)
{
    add(job, more, false);
}

void iot_job_add_packed(struct iot_job *job, const struct iot_text *packed)
{
    const struct header *header = (const struct header *)packed->data;
    if (packed->failed || packed->length < sizeof *header)
        return;
    uint64_t size = sizeof *header + header->dumps_size + header->patterns_size;
    for (size_t i = 0; i < IOT_JOB_SPANS; i++)
        size += header->span_sizes[i];
    if (size != packed->length)
        return;

    struct iot_job more = {.facts = header->facts};
    char *at = packed->data + sizeof *header;
    for (size_t i = 0; i < IOT_JOB_SPANS; at += header->span_sizes[i++])
        more.spans[i] = (struct iot_spans){(struct iot_span *)at, .count = header->span_sizes[i] /
                                                                           sizeof(struct iot_span)};
    more.dumps = (struct iot_text){at, .length = header->dumps_size};
    more.patterns = (struct iot_text){at + header->dumps_size, .length = header->patterns_size};
    iot_job_add(job, &more);
}

/* If the `count` dumps of a later process, all of one pattern, come after those that the job has of
 * it, numbers them as the job's next, and moves them there. */
static bool follow_on(struct iot_job *job, struct iot_dump *list, size_t count, bool job_ended)
{
    const struct iot_dump *earlier = iot_job_dumps(job);
    uint64_t last = 0;
    uint64_t rounds = 0;
    uint32_t repeats = 0;
    for (const struct iot_dump *dump = earlier; dump < earlier + iot_job_dump_count(job); dump++) {
        if (dump->pattern != list->pattern)
            continue;
        last = iot_max(last, dump->last);
        repeats = (uint32_t)iot_max(repeats, dump->repeat + 1);
        if (!(dump->flags & IOT_DUMP_NAMED))
            rounds = iot_max(rounds, dump->number + dump->count);
    }
    for (size_t i = 0; i < count; i++)
        if (!last || (!job_ended && list[i].start < last + IOT_PAUSE_NS))
            return false;
    for (struct iot_dump *dump = list; dump < list + count; dump++) {
        dump->source = 0;
        if (dump->flags & IOT_DUMP_NAMED)
            dump->repeat += repeats;
        else
            dump->number += rounds;
    }
    iot_text_add(&job->dumps, list, count * sizeof *list);
    return true;
}

void iot_job_add_process(struct iot_job *job, struct iot_job *later)
{
    struct iot_dump *list = iot_job_dumps(later);
    size_t count = iot_job_dump_count(later);
    size_t kept = 0;
    for (size_t first = 0, next = 0; first < count; first = next) {
        while (next < count && list[next].pattern == list[first].pattern)
            next++;
        if (follow_on(job, list + first, next - first, job->facts.end <= later->facts.start))
            continue;
        memmove(list + kept, list + first, (next - first) * sizeof *list);
        kept += next - first;
    }
    later->dumps.length = kept * sizeof *list;
    add(job, later, true);
    job->facts.ranks = 1;
    for (size_t i = 0; i < iot_job_dump_count(job); i++)
        iot_job_dumps(job)[i].ranks = 1;
}

uint64_t iot_job_delay(const struct iot_text *dumps, int rank)
{
    const struct iot_dump *list = (const struct iot_dump *)dumps->data;
    uint64_t delay = 0;
    for (size_t i = 0; i < dumps->length / sizeof *list; i++)
        if (list[i].meeting.last_rank == (uint64_t)rank)
            delay += iot_meeting_delay(&list[i].meeting, list[i].ranks);
    return delay;
}

void iot_job_free(struct iot_job *job)
{
    for (size_t i = 0; i < IOT_JOB_SPANS; i++)
        iot_spans_free(&job->spans[i]);
    iot_text_free(&job->dumps);
    iot_text_free(&job->patterns);
    *job = (struct iot_job){0};
}
