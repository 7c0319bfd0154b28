/* From rounds to dumps: trifles are left out, and patterns that are written together are joined. */
#include "summary/streams.h"

#include "core/sort.h"

enum { SMALL_WRITE = 4096, SMALL_BUFFER = 16 * 1024, SMALL_ROUND = 64 * 1024 };

/* The dumps of one pattern, or of several that have been joined, in the order of time. */
struct group {
    struct iot_dump *list;
    size_t size;
};

static uint64_t bytes_each(const struct iot_dump *dump)
{
    return dump->bytes / iot_max(dump->count, 1);
}

/* A plain file's writes are its buffer's, whatever it holds, so only a round's size tells. */
static bool is_plain_trifle(const struct iot_dump *dump, uint64_t largest)
{
    uint64_t bytes = bytes_each(dump);
    bool has_own_file = dump->flags & IOT_DUMP_NUMBERED && (dump->closed || dump->held);
    return (bytes < SMALL_WRITE && !has_own_file) ||
           (bytes < SMALL_BUFFER && bytes < largest / 10) ||
           (bytes < SMALL_ROUND && bytes < largest / 100);
}

static bool is_dump(const struct iot_dump *dump, uint64_t largest)
{
    if (dump->flags & IOT_DUMP_NAMED || dump->failed)
        return dump->count;
    if (dump->flags & IOT_DUMP_PLAIN)
        return dump->writes && !is_plain_trifle(dump, largest);
    return dump->writes &&
           (dump->bytes / dump->writes >= SMALL_WRITE || bytes_each(dump) >= largest / 10);
}

/* Returns how many are left. */
static size_t keep_dumps(struct iot_dump *list, size_t count)
{
    uint64_t largest = 0;
    for (size_t i = 0; i < count; i++)
        largest = iot_max(largest, bytes_each(&list[i]));
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (is_dump(&list[i], largest))
            list[kept++] = list[i];
    return kept;
}

static int by_start(const void *left, const void *right)
{
    const struct iot_dump *one = left;
    const struct iot_dump *other = right;
    int order = iot_compare(one->start, other->start);
    if (!order)
        order = iot_compare(one->pattern != 0, other->pattern != 0);
    if (!order)
        order = iot_compare(one->number, other->number);
    return order ? order : iot_compare(one->pattern, other->pattern);
}

static int by_pattern_and_start(const void *left, const void *right)
{
    int order = iot_compare(((const struct iot_dump *)left)->pattern,
                            ((const struct iot_dump *)right)->pattern);
    return order ? order : by_start(left, right);
}

static int by_first_start(const void *left, const void *right)
{
    return by_start(((const struct group *)left)->list, ((const struct group *)right)->list);
}

/* The time in which a file of one dump was open, and no rank was in output or reading. */
static uint64_t program_time(const struct iot_job *job, struct iot_dump *list, size_t count)
{
    iot_sort(list, count, sizeof *list, by_start);
    struct iot_spans busy = {0};
    iot_spans_unite(&busy, &job->spans[IOT_JOB_OUTPUT]);
    iot_spans_unite(&busy, &job->spans[IOT_JOB_READING]);
    uint64_t time = 0;
    uint64_t covered = 0;
    for (const struct iot_dump *dump = list; dump < list + count; dump++) {
        uint64_t start = iot_max(dump->start, covered);
        if (dump->held) {
            uint64_t output = iot_spans_within(&busy, dump->start, dump->last);
            time +=
                iot_min(iot_excess(dump->held, dump->slowest), dump->last - dump->start - output);
        }
        if (dump->held || dump->closed <= start)
            continue;
        covered = dump->closed;
        time += covered - start - iot_spans_within(&busy, start, covered);
    }
    iot_spans_free(&busy);
    return time;
}

/* Rounds that other threads or ranks make during a dump of the API are part of it. The list is in
 * the order of time. Returns how many are left. */
static size_t join_helpers(struct iot_dump *list, size_t count)
{
    struct iot_dump *around = NULL;
    size_t kept = 0;
    for (const struct iot_dump *dump = list; dump < list + count; dump++) {
        if (dump->pattern && around && dump->end <= around->end && dump->count <= around->count) {
            around->bytes += dump->bytes;
            around->names |= dump->names;
            around->failed = iot_max(around->failed, dump->failed);
            continue;
        }
        around = dump->pattern ? around : &list[kept];
        list[kept++] = *dump;
    }
    return kept;
}

static uint64_t mean_pause(struct group group)
{
    uint64_t sum = 0;
    for (size_t i = 1; i < group.size; i++)
        sum += iot_excess(group.list[i].start, group.list[i - 1].end);
    return sum / iot_max(group.size - 1, 1);
}

static bool are_written_together(struct group one, struct group other)
{
    size_t pairs = iot_min(one.size, other.size);
    if (!one.list->pattern || !other.list->pattern ||
        iot_max(one.size, other.size) - pairs > (pairs > 1) ||
        (pairs == 1 && one.list->names == other.list->names && !(one.list->flags & IOT_DUMP_NAMED)))
        return false;
    uint64_t limit = iot_max(IOT_PAUSE_NS, mean_pause(one) / 4);
    size_t near = 0;
    for (const struct iot_dump *a = one.list, *b = other.list; a < one.list + pairs; a++, b++) {
        if ((a->flags ^ b->flags) & IOT_DUMP_NAMED ||
            (a->flags & IOT_DUMP_NAMED && a->number != b->number) ||
            (a == one.list && a->count != b->count))
            return false;
        const struct iot_dump *later = a->start > b->start ? a : b;
        const struct iot_dump *earlier = later == a ? b : a;
        near += later->start < earlier->end + limit && !(later->flags & IOT_DUMP_APART);
    }
    return 2 * near >= pairs;
}

static uint64_t delay_of(const struct iot_dump *dump)
{
    return iot_meeting_delay(&dump->meeting, dump->ranks);
}

/* The result lies where the longer one did, and the rest is left with a count of 0. */
static struct group join(struct group one, struct group other)
{
    struct group longer = other.size > one.size ? other : one;
    uint64_t pattern = one.list->pattern;
    for (size_t i = 0; i < iot_min(one.size, other.size); i++) {
        struct iot_dump sum = one.list[i];
        iot_dump_join(&sum, &other.list[i]);
        sum.ranks = (uint32_t)iot_max(one.list[i].ranks, other.list[i].ranks);
        sum.meeting = delay_of(&other.list[i]) > delay_of(&one.list[i]) ? other.list[i].meeting
                                                                        : one.list[i].meeting;
        if (one.list[i].slowest_rank == other.list[i].slowest_rank &&
            other.list[i].start >= one.list[i].last)
            sum.slowest = one.list[i].slowest + other.list[i].slowest;
        one.list[i].count = other.list[i].count = 0;
        longer.list[i] = sum;
    }
    for (size_t i = 0; i < longer.size; i++)
        longer.list[i].pattern = pattern;
    return longer;
}

/* Returns how many dumps are left. */
static size_t join_patterns(struct iot_dump *list, size_t count)
{
    struct group groups[IOT_PATTERN_CAP + 3]; /* with the API's, and two kinds of overflow */
    size_t size = 0;
    iot_sort(list, count, sizeof *list, by_pattern_and_start);
    for (size_t i = 0; i < count; i++) {
        if (!i || (list[i].pattern != list[i - 1].pattern && size < IOT_COUNT(groups)))
            groups[size++] = (struct group){&list[i], 0};
        groups[size - 1].size++;
    }
    iot_sort(groups, size, sizeof *groups, by_first_start);
    size_t joined = 0;
    for (size_t i = 0; i < size; i++) {
        size_t with = 0;
        while (with < joined && !are_written_together(groups[with], groups[i]))
            with++;
        groups[with] = with < joined ? join(groups[with], groups[i]) : groups[i];
        joined += with == joined;
    }
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (list[i].count)
            list[kept++] = list[i];
    return kept;
}

static int compare_streams(const struct iot_dump *one, const struct iot_dump *other)
{
    int order = iot_compare(one->pattern, other->pattern);
    if (!order)
        order = iot_compare(one->file, other->file);
    return order ? order : iot_compare(one->names, other->names);
}

static int by_stream(const void *left, const void *right)
{
    int order = compare_streams(left, right);
    return order ? order : by_start(left, right);
}

/* Streams are numbered in the order of their first dumps. `repeat` holds each dump's place in the
 * order of time, and `source` that of its stream's first. */
static void number_streams(struct iot_dump *list, size_t count)
{
    iot_sort(list, count, sizeof *list, by_start);
    for (uint32_t i = 0; i < count; i++)
        list[i].repeat = i;
    iot_sort(list, count, sizeof *list, by_stream);
    for (size_t i = 0; i < count; i++) {
        bool same = i && !compare_streams(&list[i], &list[i - 1]);
        list[i].source =
            same ? (uint32_t)iot_min(list[i - 1].source, list[i].repeat) : list[i].repeat;
    }
    for (size_t i = 0; i < count; i++) {
        while (list[i].repeat != i) {
            struct iot_dump held = list[list[i].repeat];
            list[list[i].repeat] = list[i];
            list[i] = held;
        }
    }
    for (uint32_t i = 0, streams = 0; i < count; i++)
        list[i].stream = list[i].source == i ? streams++ : list[list[i].source].stream;
}

static void count_dump(struct iot_job_figures *figures, const struct iot_job *job,
                       struct iot_dump *dump)
{
    uint64_t wall = iot_spans_within(&job->spans[IOT_JOB_OUTPUT], dump->start, dump->last);
    dump->busy = iot_max(iot_min(wall, dump->busy), dump->slowest);
    figures->dumps += iot_dump_whole(dump);
    figures->failed_dumps += dump->failed;
    figures->unfinished_dumps += dump->count - dump->failed - iot_dump_whole(dump);
    if (dump->failed == dump->count) {
        figures->failed_time += dump->busy;
        figures->failed_bytes += dump->bytes;
        dump->bytes = 0;
    }
}

struct iot_job_figures iot_streams_find(struct iot_job *job)
{
    uint64_t output = iot_spans_sum(&job->spans[IOT_JOB_OUTPUT]);
    struct iot_job_figures figures = {
        .run_time = job->facts.end - job->facts.start,
        .output_time = output,
        .output_time_at_most = iot_spans_at_most(&job->spans[IOT_JOB_OUTPUT]),
        .read_time = iot_spans_sum(&job->spans[IOT_JOB_READING]),
        .background_time = iot_excess(output, iot_spans_sum(&job->spans[IOT_JOB_FOREGROUND])),
    };
    struct iot_dump *list = iot_job_dumps(job);
    size_t count = keep_dumps(list, iot_job_dump_count(job));
    if (count) {
        figures.program_time = program_time(job, list, count);
        count = join_patterns(list, join_helpers(list, count));
        number_streams(list, count);
    }
    job->dumps.length = count * sizeof *list;
    for (size_t i = 0; i < count; i++)
        count_dump(&figures, job, &list[i]);
    return figures;
}
