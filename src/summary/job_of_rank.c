/* Collects this process's part of the job from its threads and its rounds. */

#include "core/sort.h"
#include "core/usage.h"
#include "summary/job.h"
#include "trace/rounds.h"

/* Times are on this process's clock. */
struct collection {
    struct iot_job *job;
    struct iot_dial dial;
    uint64_t start; /* what came before has been reset */
    uint64_t end;
    uint64_t offset;
    uint32_t sources;
};

static void add_span(const struct collection *collection, struct iot_spans *to,
                     struct iot_span span)
{
    /* An exit may have interrupted the thread while it added this span, or the one before. */
    uint64_t after = to->count ? to->list[to->count - 1].end + collection->offset : 0;
    if (span.end < span.start || span.end < after)
        return;
    span = iot_span_cut(span, iot_max(collection->start, after), collection->end);
    span.start -= collection->offset;
    span.end -= collection->offset;
    iot_spans_add(to, span);
}

static int by_number(const void *left, const void *right)
{
    const struct iot_dump *one = left;
    const struct iot_dump *other = right;
    int order = iot_compare(one->source, other->source);
    if (!order)
        order = iot_compare(one->flags & IOT_DUMP_NAMED, other->flags & IOT_DUMP_NAMED);
    if (!order)
        order = iot_compare(one->number, other->number);
    return order ? order : iot_compare(one->repeat, other->repeat);
}

/* A number that one thread, or one pattern, has again is another dump. */
static void number_repeats(struct iot_dump *list, size_t count)
{
    iot_sort(list, count, sizeof *list, by_number);
    for (size_t i = 0; i < count; i++) {
        bool again = i && list[i - 1].source == list[i].source &&
                     list[i - 1].number == list[i].number &&
                     !((list[i - 1].flags ^ list[i].flags) & IOT_DUMP_NAMED);
        list[i].repeat = again ? list[i - 1].repeat + (list[i].count > 0) : 0;
    }
}

static void add_dumps(struct collection *collection, uint64_t pattern,
                      const struct iot_dumps *earlier, const struct iot_dump *latest)
{
    struct iot_job *job = collection->job;
    size_t first = iot_job_dump_count(job);
    collection->sources++;
    for (uint32_t i = 0; i < earlier->count + (latest != NULL); i++) {
        struct iot_dump dump = i < earlier->count ? earlier->list[i] : *latest;
        if (dump.last < collection->start)
            continue;
        dump.pattern = pattern;
        dump.source = dump.source && !earlier->blur ? ~dump.source : collection->sources;
        dump.repeat = i;
        dump.blur = earlier->blur;
        dump.start = iot_max(dump.start, collection->start) - collection->offset;
        dump.end = iot_max(dump.end, collection->start) - collection->offset;
        dump.last -= collection->offset;
        dump.closed = dump.closed > collection->start ? dump.closed - collection->offset : 0;
        iot_text_add(&job->dumps, &dump, sizeof dump);
    }
    if (iot_job_dump_count(job) > first)
        number_repeats(iot_job_dumps(job) + first, iot_job_dump_count(job) - first);
}

/* `open` is what it is doing now, if anything. Needs its latch. */
static void add_activity(struct collection *collection, const struct iot_activity *activity,
                         struct iot_span open, bool foreground)
{
    struct iot_spans *all = collection->job->spans;
    for (enum iot_doing doing = 0; doing < IOT_IDLE; doing++) {
        struct iot_spans spans = {0};
        for (size_t i = 0; i < activity->spans[doing].count; i++)
            add_span(collection, &spans, iot_span_read(&activity->spans[doing].list[i]));
        if (doing == activity->doing)
            add_span(collection, &spans, open);
        iot_spans_unite(&all[doing == IOT_READING ? IOT_JOB_READING : IOT_JOB_OUTPUT], &spans);
        if (foreground && doing == IOT_WRITING)
            iot_spans_unite(&all[IOT_JOB_FOREGROUND], &spans);
        iot_spans_free(&spans);
    }
}

static void add_thread(struct collection *collection, struct iot_thread *thread)
{
    struct iot_activity *activity = &thread->activity;
    const struct iot_output *output = &thread->output;
    if (!iot_latch_take(&activity->latch))
        return;
    uint64_t until = iot_output_rests(output)
                         ? iot_dial_read(&collection->dial, IOT_GET(output->since))
                         : collection->end;
    uint64_t since = activity->doing == IOT_IDLE ? until : iot_min(IOT_GET(activity->since), until);
    add_activity(collection, activity, iot_span_full(since, until), thread->main);
    const struct iot_dumps *dumps = &activity->dumps;
    bool in_dump = activity->in_dump && !(dumps->count && dumps->list[dumps->count - 1].last >
                                                              IOT_GET(activity->dump_start));
    struct iot_dump open = {
        .end = collection->end,
        .bytes = iot_excess(IOT_GET(output->dump_bytes), iot_output_bytes_under_way(output)),
        .names = IOT_GET(output->names),
        .flags = IOT_DUMP_UNFINISHED};
    iot_activity_describe(activity, &open);
    add_dumps(collection, 0, &activity->dumps, in_dump ? &open : NULL);
    iot_latch_drop(&activity->latch);
}

static void add_threads(struct collection *collection)
{
    if (!iot_latch_take(&iot_retired.latch))
        return;
    add_activity(collection, &iot_retired, (struct iot_span){0}, false);
    add_dumps(collection, 0, &iot_retired.dumps, NULL);
    for (struct iot_thread *thread = iot_threads(); thread; thread = thread->next)
        add_thread(collection, thread);
    iot_latch_drop(&iot_retired.latch);
}

static void add_rounds(uint64_t pattern, const struct iot_dumps *earlier,
                       const struct iot_dump *latest, void *data)
{
    add_dumps(data, pattern, earlier, latest);
}

/* Reads that were only counted came before the clock started, or next to all of them did. */
static void add_early_reads(struct collection *collection)
{
    uint64_t time = 0;
    for (const struct iot_fileset *set = iot_filesets(); set; set = set->next)
        for (size_t op = 0; op < IOT_OPS && IOT_GET(set->counts); op++)
            time += IOT_GET(set->counted[IOT_TRAFFIC_IN][op].time);
    uint64_t end = iot_clock_origin().ns;
    time = iot_min(time, iot_excess(end, collection->start));
    struct iot_spans spans = {0};
    if (time)
        add_span(collection, &spans, (struct iot_span){collection->start, end, time, time});
    iot_spans_unite(&collection->job->spans[IOT_JOB_READING], &spans);
    iot_spans_free(&spans);
}

static bool is_named(const struct iot_dump *dumps, size_t count, uint64_t pattern)
{
    for (size_t i = 0; i < count; i++)
        if (dumps[i].file == pattern)
            return true;
    return false;
}

/* A forked child has all its parent's, and tells only of those that it has used. */
static void add_filesets(struct collection *collection, int rank)
{
    struct iot_job *job = collection->job;
    size_t own_dumps = iot_job_dump_count(job);
    iot_filesets_locate();
    for (struct iot_fileset *set = iot_filesets(); set; set = set->next) {
        struct iot_pattern pattern = iot_fileset_sum(set, rank);
        size_t before = iot_job_dump_count(job);
        iot_rounds_visit(set, add_rounds, collection);
        if (pattern.ranks || (pattern.flags & IOT_PATTERN_WRITTEN &&
                              (!iot_mode_forked() || iot_job_dump_count(job) > before ||
                               is_named(iot_job_dumps(job), own_dumps, pattern.hash))))
            iot_text_add(&job->patterns, &pattern, sizeof pattern);
    }
}

void iot_job_of_rank(struct iot_job *job, struct iot_moment moment, int rank, int64_t clock_offset)
{
    struct collection collection = {job, .offset = (uint64_t)clock_offset};
    collection.end = iot_dial_read(&collection.dial, moment.now);
    iot_lock();
    uint64_t reset_at = iot_totals_reset_at();
    iot_unlock();
    collection.start = reset_at ? iot_dial_read(&collection.dial, reset_at)
                                : iot_clock_origin().ns - iot_clock_head_start();
    collection.end = iot_max(collection.end, collection.start);
    struct iot_usage usage = iot_usage_read(false);
    job->facts = (struct iot_job_facts){1,
                                        collection.start - collection.offset,
                                        collection.end - collection.offset,
                                        iot_rounds_failed_calls(),
                                        .metered = usage.known && !reset_at,
                                        usage.written,
                                        usage.own};

    add_threads(&collection);
    add_early_reads(&collection);
    add_filesets(&collection, rank);
    iot_job_match_dumps(job, true);

    for (size_t i = 0; i < iot_job_dump_count(job); i++) {
        struct iot_dump *dump = &iot_job_dumps(job)[i];
        dump->ranks = 1;
        dump->slowest_rank = rank;
        iot_meeting_seal(&dump->meeting, dump->last, rank);
        dump->busy = dump->slowest = iot_min(
            dump->busy, iot_spans_touching(&job->spans[IOT_JOB_OUTPUT], dump->start, dump->last));
    }
}
