/* Summaries as summary.csv and ranks.csv. */
#include <inttypes.h>
#include <stdlib.h>

#include "summary/summary_csv.h"

/* Each column is put after a comma, and left empty unless it is `known`. */
static void put_number(struct iot_text *out, bool known, uint64_t number)
{
    iot_text_put(out, ",");
    if (known)
        iot_text_printf(out, "%" PRIu64, number);
}

static void put_seconds(struct iot_text *out, bool known, uint64_t ns)
{
    iot_text_put(out, ",");
    if (known)
        iot_text_seconds(out, ns);
}

static void put_mean(struct iot_text *out, bool known, double sum, uint64_t ranks)
{
    double mean = sum / (double)ranks + 0.5;
    put_seconds(out, known, mean >= 0 && mean < 1e19 ? (uint64_t)mean : 0);
}

static void put_extreme(struct iot_text *out, bool known, struct iot_extreme extreme,
                        void (*put_value)(struct iot_text *, bool, uint64_t))
{
    put_value(out, known, extreme.value);
    put_number(out, known, (uint64_t)extreme.rank);
}

/* Puts kind, name, phase, calls and bytes. False for a total that has no figures. */
static bool put_key(struct iot_text *out, const struct iot_entry *entry)
{
    struct iot_name name = iot_entry_name(entry);
    iot_text_printf(out, "%s,", iot_kinds[iot_kind_shown(entry->kind, entry->cell)].label);
    iot_text_csv(out, name.text);
    iot_text_put(out, ",");
    iot_text_csv(out, iot_name_phase(&name, entry->cell));
    bool known = !iot_name_is_unavailable(&name);
    put_number(out, known, entry->calls);
    put_number(out, known, iot_kinds[entry->kind].flags & IOT_KIND_COUNTS ? 0 : entry->amount);
    return known;
}

static void put_row(struct iot_text *out, const struct iot_entry *entry, uint64_t covered)
{
    unsigned flags = iot_kinds[entry->kind].flags;
    bool known = put_key(out, entry);
    bool exact = known && !entry->mixed;
    bool bytes = exact && !(flags & IOT_KIND_COUNTS) && entry->amount > 0;
    bool lead = exact && flags & IOT_KIND_OUTPUT && iot_cell_is_output(entry->cell);
    uint64_t ranks = entry->mixed ? covered : entry->ranks;

    put_number(out, true, ranks);
    put_mean(out, known, entry->time_sum, ranks);
    put_extreme(out, exact, entry->min_time, put_seconds);
    put_extreme(out, exact, entry->max_time, put_seconds);
    put_number(out, flags & IOT_KIND_COUNTS, entry->amount);
    put_mean(out, entry->kind == IOT_KIND_REGION, entry->extra_sum, ranks);
    put_extreme(out, bytes, entry->min_amount, put_number);
    put_extreme(out, bytes, entry->max_amount, put_number);
    put_mean(out, lead, entry->extra_sum, ranks);
    put_extreme(out, lead, entry->max_extra, put_seconds);
    put_seconds(out, lead, entry->min_time_extra);
    put_number(out, bytes, entry->min_time_amount);
    iot_text_printf(out, ",%s,,,,,,\n",
                    entry->cell < IOT_PHASES ? "" : iot_kinds[entry->kind].label);
}

void iot_summary_csv(struct iot_text *out, const struct iot_text *summary)
{
    iot_text_put(out, "kind,name,phase,calls,bytes,ranks,mean_s,min_s,min_rank,max_s,max_rank,"
                      "count,mean_self_s,min_bytes,min_bytes_rank,max_bytes,max_bytes_rank,"
                      "mean_lead_s,max_lead_s,max_lead_rank,min_rank_lead_s,min_rank_bytes,"
                      "of,iteration,stream,start_s,end_s,wait_s,late_rank\n");
    uint64_t covered = 0; /* from the first entry, the run's total, which every rank has */
    size_t offset = 0;
    for (const struct iot_entry *entry = NULL; (entry = iot_summary_next(summary, &offset));) {
        covered = covered ? covered : entry->ranks;
        put_row(out, entry, covered);
    }
}

/* A row of the whole job's. Times are nanoseconds, and what is UNKNOWN is left empty. */
struct job_row {
    const char *kind, *name, *phase;
    uint64_t calls, bytes, ranks, time, least, most, most_rank, count, iteration, stream, start,
        end, wait, late_rank;
};

#define UNKNOWN UINT64_MAX

static struct job_row job_row(const char *kind, const char *name, const char *phase, uint64_t ranks,
                              uint64_t time)
{
    return (struct job_row){kind,    name,    phase,   0,       0,       ranks,
                            time,    UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN,
                            UNKNOWN, UNKNOWN, UNKNOWN, 0,       0};
}

static void put_job_row(struct iot_text *out, struct job_row row)
{
    iot_text_printf(out, "%s,", row.kind);
    iot_text_csv(out, row.name);
    iot_text_put(out, ",");
    iot_text_csv(out, row.phase);
    iot_text_printf(out, ",%" PRIu64 ",%" PRIu64 ",%" PRIu64, row.calls, row.bytes, row.ranks);
    put_seconds(out, true, row.time);
    put_seconds(out, row.least != UNKNOWN, row.least);
    iot_text_put(out, ",");
    put_seconds(out, row.most != UNKNOWN, row.most);
    put_number(out, row.most_rank != UNKNOWN, row.most_rank);
    put_number(out, row.count != UNKNOWN, row.count);
    iot_text_put(out, ",,,,,,,,,,,");
    put_number(out, row.stream != UNKNOWN, row.iteration);
    put_number(out, row.stream != UNKNOWN, row.stream);
    put_seconds(out, row.start != UNKNOWN, row.start);
    put_seconds(out, row.end != UNKNOWN, row.end);
    put_seconds(out, row.wait, row.wait);
    put_number(out, row.wait, row.late_rank);
    iot_text_put(out, "\n");
}

static void put_dump(struct iot_text *out, const struct iot_job *job, const struct iot_dump *dump)
{
    uint64_t whole = iot_dump_whole(dump);
    const char *state = whole ? "whole" : dump->failed ? "failed" : "unfinished";
    const char *name = iot_job_pattern(job, dump->pattern ? dump->pattern : dump->file);
    struct job_row row = job_row("dump", name, state, dump->ranks, dump->busy);
    row.calls = whole ? whole : dump->count;
    row.bytes = dump->bytes;
    row.most = dump->slowest;
    row.most_rank = (uint64_t)dump->slowest_rank;
    row.count = dump->pattern ? dump->writes : UNKNOWN;
    row.iteration = dump->number;
    row.stream = dump->stream;
    row.start = dump->start;
    row.end = dump->last;
    row.wait = iot_meeting_delay(&dump->meeting, dump->ranks);
    row.late_rank = dump->meeting.last_rank;
    put_job_row(out, row);
}

static void put_traffic(struct iot_text *out, const struct iot_pattern *pattern)
{
    static const char *const phases[IOT_TRAFFICS] = {"output", "read", "collective", "mapped"};
    for (size_t sort = 0; sort < IOT_TRAFFICS; sort++) {
        const struct iot_traffic *traffic = &pattern->traffic[sort];
        struct job_row row = job_row("files", pattern->text, phases[sort], pattern->ranks,
                                     traffic->time / pattern->ranks);
        row.calls = traffic->calls;
        row.bytes = traffic->bytes;
        if (sort <= IOT_TRAFFIC_IN && traffic->calls) {
            row.most = traffic->slowest;
            row.most_rank = traffic->slowest_rank;
        }
        row.count = sort == IOT_TRAFFIC_OUT ? pattern->files : UNKNOWN;
        if (sort == IOT_TRAFFIC_OUT || traffic->calls)
            put_job_row(out, row);
    }
}

static void put_pattern(struct iot_text *out, const struct iot_pattern *pattern)
{
    put_traffic(out, pattern);
    char phase[sizeof pattern->facts] = "apart";
    struct job_row row = job_row("files", pattern->text, phase, pattern->ranks, 0);
    if (!(pattern->flags & IOT_PATTERN_COUNTED))
        put_job_row(out, row);
    for (const char *line = pattern->facts, *end = NULL; (end = strchr(line, '\n'));
         line = end + 1) {
        *(char *)mempcpy(phase, line, (size_t)(end - line)) = '\0';
        put_job_row(out, row);
    }
    (void)snprintf(phase, sizeof phase, "largest_input=%" PRIu64, pattern->largest);
    if (pattern->largest)
        put_job_row(out, row);
    char *to = stpcpy(phase, "aggregators");
    for (size_t i = 0; i < IOT_AGGREGATORS_LISTED && pattern->aggregator_list[i]; i++)
        to = iot_spell_number(stpcpy(to, i ? "," : "="), pattern->aggregator_list[i] - 1);
    *to = '\0';
    row.count = pattern->aggregators;
    if (pattern->aggregators)
        put_job_row(out, row);
}

void iot_job_csv(struct iot_text *out, const struct iot_job *job,
                 const struct iot_job_figures *figures)
{
    uint64_t ranks = job->facts.ranks;
    struct job_row rows[] = {job_row("job", "", "total", ranks, figures->run_time),
                             job_row("job", "", "output", ranks, figures->output_time),
                             job_row("job", "", "read", ranks, figures->read_time),
                             job_row("job", "", "background", ranks, figures->background_time),
                             job_row("job", "", "program", ranks, figures->program_time),
                             job_row("job", "", "failed", ranks, figures->failed_time)};
    rows[0].calls = 1;
    rows[0].start = job->facts.start;
    rows[0].end = job->facts.end;
    rows[1].calls = figures->dumps;
    rows[1].bytes = figures->bytes;
    rows[1].least = figures->output_time;
    rows[1].most = figures->output_time_at_most;
    rows[2].bytes = figures->read_bytes;
    rows[5].calls = figures->failed_dumps;
    rows[5].count = job->facts.failed_calls;
    for (size_t i = 0; i < IOT_COUNT(rows); i++)
        put_job_row(out, rows[i]);
    struct job_row children = job_row("job", "", "children", ranks, 0);
    children.calls = job->facts.children;
    if (children.calls)
        put_job_row(out, children);
    struct job_row kernel = job_row("job", "", "kernel", ranks, 0);
    kernel.bytes = job->facts.kernel_bytes;
    if (job->facts.metered)
        put_job_row(out, kernel);
    for (size_t i = 0; i < iot_job_pattern_count(job); i++)
        if (iot_job_patterns(job)[i].ranks)
            put_pattern(out, &iot_job_patterns(job)[i]);
    for (size_t i = 0; i < iot_job_dump_count(job); i++)
        put_dump(out, job, &iot_job_dumps(job)[i]);
}

/* A name may hold such a line, but the job's rows come after all names. */
struct iot_extent iot_summary_csv_extent(const struct iot_text *csv)
{
    static const char key[] = "\njob,,total,1,0,";
    const char *row = NULL;
    for (const char *at = iot_text_string(csv); (at = strstr(at, key)); at++)
        row = at + strlen(key);
    const char *end = row ? strchr(row, '\n') : NULL;
    const char *comma = end ? memrchr(row, ',', (size_t)(end - row)) : NULL;
    if (!comma)
        return (struct iot_extent){0};
    char *point = NULL;
    struct iot_extent extent = {strtoull(row, NULL, 10),
                                strtoull(comma + 1, &point, 10) * IOT_NS_PER_S};
    extent.end += *point == '.' ? strtoull(point + 1, NULL, 10) : 0;
    return extent;
}

void iot_summary_rank_csv(struct iot_text *out, const struct iot_text *own, int rank)
{
    size_t offset = 0;
    for (const struct iot_entry *entry = NULL; (entry = iot_summary_next(own, &offset));) {
        iot_text_printf(out, "%d,", rank);
        bool known = put_key(out, entry);
        put_number(out, iot_kinds[entry->kind].flags & IOT_KIND_COUNTS, entry->amount);
        put_seconds(out, known, entry->min_time.value);
        iot_text_put(out, "\n");
    }
}
