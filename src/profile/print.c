/* The printing calls, and every table but the regions'. */
#include <errno.h>

#include <iotimes.h>

#include "core/heap.h"
#include "core/signals.h"
#include "core/warn.h"
#include "profile/steps.h"
#include "profile/table.h"

typedef void table_fn(struct iot_text *out, const struct iot_snapshot *snapshot);

static bool has_kind(const struct iot_snapshot *snapshot, enum iot_kind first, enum iot_kind last)
{
    for (size_t i = 0; i < snapshot->sum_count; i++)
        if (snapshot->sums[i].name->kind >= first && snapshot->sums[i].name->kind <= last)
            return true;
    return false;
}

static void put_title(struct iot_text *out, const char *title)
{
    iot_text_printf(out, "%s%s\n", out->length ? "\n" : "", title);
}

static void put_loop_row(struct iot_text *out, struct iot_figures loop, uint64_t whole,
                         const char *name)
{
    iot_table_number(out, loop.calls);
    iot_table_number(out, loop.amount);
    iot_table_ms(out, loop.time);
    if (loop.amount)
        iot_table_real(out, (double)loop.time / (double)loop.amount, 1);
    else
        iot_table_blank(out);
    iot_table_share(out, loop.time, whole);
    iot_table_name(out, 0, name);
}

static void put_thread_loops(struct iot_text *out, const struct iot_snapshot *snapshot, int thread)
{
    const struct iot_total **rows = iot_table_rows(out, snapshot, IOT_KIND_LOOP, thread);
    if (!rows && thread != IOTIMES_ALL_THREADS)
        return;
    char title[48] = "Loops, all threads";
    if (thread != IOTIMES_ALL_THREADS)
        (void)snprintf(title, sizeof title, "Loops, thread %d", thread);
    put_title(out, title);
    iot_table_header(
        out, (const char *[]){"calls", "chunks", "total ms", "ns/chunk", "share", "loop", NULL});
    struct iot_figures all = {0};
    for (size_t i = 0; rows && rows[i]; i++)
        iot_figures_add(&all, rows[i]->figures);
    for (size_t i = 0; rows && rows[i]; i++)
        put_loop_row(out, rows[i]->figures, all.time, rows[i]->name->text);
    put_loop_row(out, all, all.time, "(total)");
    iot_free(rows);
}

static void put_loops(struct iot_text *out, const struct iot_snapshot *snapshot)
{
    for (size_t i = 0; i < snapshot->count - snapshot->sum_count; i++)
        if (i == 0 || snapshot->totals[i].thread != snapshot->totals[i - 1].thread)
            put_thread_loops(out, snapshot, snapshot->totals[i].thread);
    put_thread_loops(out, snapshot, IOTIMES_ALL_THREADS);
}

/* Ends a row with the total's kind, name and phase, as far as they tell it apart. */
static void put_label(struct iot_text *out, const struct iot_total *total)
{
    const struct iot_name *name = total->name;
    const char *phase = iot_name_phase(name, total->cell);
    iot_text_printf(out, "  %s", iot_kinds[name->kind].label);
    if (*name->text && strcmp(name->text, iot_kinds[name->kind].label) != 0) {
        iot_text_put(out, " ");
        iot_text_escaped(out, name->text, strlen(name->text));
    }
    if (strcmp(phase, "total") != 0) {
        iot_text_put(out, ": ");
        iot_text_escaped(out, phase, strlen(phase));
    }
    iot_text_put(out, "\n");
}

static void put_step_extremes(struct iot_text *out)
{
    struct {
        uint64_t number, ticks;
    } ends[2] = {{0, UINT64_MAX}, {0, 0}};
    unsigned long long kept = 0;
    iot_lock();
    for (const struct iot_thread *thread = iot_threads(); thread; thread = thread->next) {
        uint64_t count = thread->history ? atomic_load(&thread->history->count) : 0;
        for (size_t i = 0; i < count && i < IOT_STEP_HISTORY; i++, kept++) {
            uint64_t ticks = IOT_GET(thread->history->steps[i].ticks);
            for (size_t longest = 0; longest < 2; longest++) {
                if (longest ? ticks < ends[1].ticks : ticks >= ends[0].ticks)
                    continue;
                ends[longest].number = IOT_GET(thread->history->steps[i].number);
                ends[longest].ticks = ticks;
            }
        }
    }
    iot_unlock();
    for (size_t longest = 0; kept > 1 && longest < 2; longest++) {
        iot_table_blank(out);
        iot_table_ms(out, iot_clock_ns(ends[longest].ticks, iot_clock_rate()));
        iot_table_blank(out);
        iot_table_blank(out);
        iot_text_printf(out, "  step %llu, the %s of the latest %llu\n",
                        (unsigned long long)ends[longest].number, longest ? "longest" : "shortest",
                        kept);
    }
}

static void put_counts(struct iot_text *out, const struct iot_snapshot *snapshot)
{
    put_title(out, "Counts");
    iot_table_header(out, (const char *[]){"calls", "sum", "mean", "latest step", "count", NULL});
    for (size_t i = 0; i < snapshot->sum_count; i++) {
        const struct iot_total *total = &snapshot->sums[i];
        if (total->name->kind != IOT_KIND_COUNT)
            continue;
        iot_table_number(out, total->figures.calls);
        iot_table_number(out, total->figures.amount);
        iot_table_real(out, (double)total->figures.amount / (double)total->figures.calls, 1);
        iot_table_number(out, iotimes_step_counted(total->name->text));
        iot_table_name(out, 0, total->name->text);
    }
}

static void put_steps(struct iot_text *out, const struct iot_snapshot *snapshot)
{
    uint64_t run = iot_snapshot_find(snapshot, IOT_KIND_RUN, "", IOT_RUN_TOTAL).time;
    put_title(out, "Simulation (shares of the run)");
    iot_table_header(out, (const char *[]){"calls", "total ms", "mean ms", "share", "part", NULL});
    for (size_t i = 0; i < snapshot->sum_count; i++) {
        const struct iot_total *total = &snapshot->sums[i];
        if (total->name->kind < IOT_KIND_SIMULATION || total->name->kind > IOT_KIND_SUBMODEL)
            continue;
        iot_table_number(out, total->figures.calls);
        iot_table_ms(out, total->figures.time);
        iot_table_ms(out, total->figures.time / (total->figures.calls ? total->figures.calls : 1));
        iot_table_share(out, total->figures.time, run);
        put_label(out, total);
    }
    put_step_extremes(out);
    if (has_kind(snapshot, IOT_KIND_COUNT, IOT_KIND_COUNT))
        put_counts(out, snapshot);
}

/* A table of the kinds from `first` to `last`, if there are any. */
static void put_plain(struct iot_text *out, const struct iot_snapshot *snapshot, const char *title,
                      enum iot_kind first, enum iot_kind last)
{
    if (!has_kind(snapshot, first, last))
        return;
    put_title(out, title);
    iot_table_header(out, (const char *[]){"calls", "total ms", "bytes", "what", NULL});
    for (size_t i = 0; i < snapshot->sum_count; i++) {
        const struct iot_total *total = &snapshot->sums[i];
        if (total->name->kind < first || total->name->kind > last || total->cell >= IOT_PHASES)
            continue;
        bool known = !iot_name_is_unavailable(total->name);
        known ? iot_table_number(out, total->figures.calls) : iot_table_blank(out);
        total->name->kind != IOT_KIND_GPU ? iot_table_ms(out, total->figures.time)
                                          : iot_table_blank(out);
        total->figures.amount ? iot_table_number(out, total->figures.amount) : iot_table_blank(out);
        put_label(out, total);
    }
}

static void put_everything(struct iot_text *out, const struct iot_snapshot *snapshot)
{
    if (has_kind(snapshot, IOT_KIND_SIMULATION, IOT_KIND_COUNT))
        put_steps(out, snapshot);
    if (has_kind(snapshot, IOT_KIND_REGION, IOT_KIND_REGION))
        iot_table_regions(out, snapshot, out->length ? "\nRegions" : "Regions", NULL, true);
    if (has_kind(snapshot, IOT_KIND_LOOP, IOT_KIND_LOOP))
        put_loops(out, snapshot);
    put_plain(out, snapshot, "Output", IOT_KIND_ITERATION, IOT_KIND_NOT_COLLECTIVE);
    put_plain(out, snapshot, "MPI", IOT_KIND_MPI, IOT_KIND_MPI_IN_FLUSH);
    put_plain(out, snapshot, "GPU", IOT_KIND_GPU, IOT_KIND_GPU);
}

/* A stream that has not been used yet would take its buffer from malloc. */
static void write_past_stdio(FILE *file, const struct iot_text *text)
{
    (void)fflush(file);
    ssize_t written = 1;
    for (size_t done = 0; done < text->length && written > 0; done += (size_t)written)
        written = iot_signals_write(fileno(file), text->data + done, text->length - done);
}

/* Prints in one piece, so that the tables of ranks and threads do not interleave. Frees both. */
static int emit(FILE *file, struct iot_text *text, struct iot_snapshot *snapshot)
{
    int result = 0;
    if (!file) {
        IOT_WARN_ONCE("a table is not printed, because the file is NULL");
        result = -1;
    } else if (text->failed) {
        iot_warn_memory("a table is not printed");
    } else if (iot_signals_end_in_handler() && (file == stdout || file == stderr)) {
        write_past_stdio(file, text);
    } else {
        (void)fputs(iot_text_string(text), file);
        (void)fflush(file);
    }
    iot_text_free(text);
    iot_snapshot_free(snapshot);
    return result;
}

static int print(FILE *file, table_fn *put)
{
    int saved = errno;
    struct iot_snapshot snapshot;
    struct iot_text text = {.failed = !iot_snapshot_take(&snapshot)};
    put(&text, &snapshot);
    int result = emit(file, &text, &snapshot);
    errno = saved;
    return result;
}

int iotimes_print_regions(FILE *out, const char *title, const char *root,
                          enum iotimes_layout layout)
{
    int saved = errno;
    struct iot_snapshot snapshot;
    struct iot_text text = {.failed = !iot_snapshot_take(&snapshot)};
    if (!iot_table_regions(&text, &snapshot, title, root, layout == IOTIMES_TREE) && !text.failed)
        IOT_WARN_ONCE(
            "iotimes_print_regions: there is no region \"%.200s\", so shares are of the run", root);
    int result = emit(out, &text, &snapshot);
    errno = saved;
    return result;
}

int iotimes_print_loops(FILE *out)
{
    return print(out, put_loops);
}

int iotimes_print_steps(FILE *out)
{
    return print(out, put_steps);
}

int iotimes_print(FILE *out)
{
    return print(out, put_everything);
}
