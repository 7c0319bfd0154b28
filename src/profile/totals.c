/* Walking and resetting the totals, and the ones that belong to the process as a whole. */
#include "profile/totals.h"

#include <errno.h>

#include <iotimes.h>

#include "gpu/counters.h"
#include "gpu/gpu.h"
#include "trace/filesets.h"

static struct iot_cell stages[IOT_AFTER + 1];
static _Atomic enum iot_stage stage;
static uint64_t run_reset_at;

void iot_totals_reach_stage(enum iot_stage wanted, uint64_t now)
{
    if (IOT_GET(stage) >= wanted)
        return;
    iot_lock();
    if (IOT_GET(stage) == IOT_BEFORE) {
        IOT_SET(stages[IOT_BEFORE].calls, 1);
        iot_watch_start(&stages[IOT_BEFORE].time, iot_clock_origin().ticks);
    }
    for (enum iot_stage next = IOT_GET(stage) + 1; next <= wanted; next++) {
        iot_watch_stop(&stages[next - 1].time, now);
        iot_watch_start(&stages[next].time, now);
        IOT_SET(stages[next].calls, 1);
        IOT_SET(stage, next);
    }
    iot_unlock();
}

struct iot_moment iot_moment(void)
{
    iot_mode_start();
    if (!iot_clock_started())
        return (struct iot_moment){0, 1};
    iot_gpu_collect(false);
    return (struct iot_moment){iot_clock_now(), iot_clock_rate()};
}

struct iot_figures iot_moment_read(struct iot_moment moment, const struct iot_cell *cell)
{
    struct iot_figures figures = iot_cell_read(cell, moment.now);
    figures.time = iot_clock_ns(figures.time, moment.rate);
    figures.extra = iot_clock_ns(figures.extra, moment.rate);
    return figures;
}

struct walk {
    struct iot_moment moment;
    void (*visit)(const struct iot_total *, void *);
    void *data;
};

static void offer(const struct walk *walk, struct iot_total total)
{
    /* For a GPU counter, 0 is a result. */
    if (total.figures.calls || total.figures.time || total.figures.amount ||
        total.name->kind == IOT_KIND_GPU)
        walk->visit(&total, walk->data);
}

static void walk_thread(const struct walk *walk, const struct iot_thread *thread)
{
    struct iot_figures output = {0};
    for (const struct iot_row *row = thread->first_row; row; row = row->next) {
        const struct iot_kind_facts *kind = &iot_kinds[row->name->kind];
        for (unsigned cell = 0; cell < kind->cells; cell++) {
            struct iot_figures figures = iot_moment_read(walk->moment, &row->cells[cell]);
            for (const struct iot_node *node = row->nodes; node; node = node->next) {
                struct iot_figures path = iot_moment_read(walk->moment, &node->cell);
                figures.calls += path.calls;
                figures.extra += path.extra;
            }
            offer(walk, (struct iot_total){row->name, cell, thread->number, figures});
            if (kind->flags & IOT_KIND_OUTPUT && iot_cell_is_output(cell)) {
                output.calls += cell == IOT_OPEN ? figures.calls : 0;
                output.time += figures.time;
            }
        }
        for (const struct iot_layer *layer = row->layers; layer; layer = layer->next)
            offer(walk, (struct iot_total){row->name, layer->index, thread->number,
                                           iot_moment_read(walk->moment, &layer->cell)});
    }
    offer(walk, (struct iot_total){iot_name_of_kind(IOT_KIND_RUN), IOT_RUN_OUTPUT, thread->number,
                                   output});
}

/* The calls on plain files that were only counted. */
static void walk_fileset(const struct walk *walk, const struct iot_fileset *set)
{
    const struct iot_name *name = IOT_GET(set->counts) ? set->name : NULL;
    for (unsigned i = 0; name && i < IOT_COUNT(set->counted) * IOT_OPS; i++) {
        enum iot_op op = i % IOT_OPS;
        const struct iot_counted *counted = &set->counted[i / IOT_OPS][op];
        struct iot_figures figures = {IOT_GET(counted->calls), IOT_GET(counted->time),
                                      .amount = IOT_GET(counted->bytes)};
        offer(walk, (struct iot_total){name, iot_api_cell(IOT_GET(counted->api), op),
                                       IOTIMES_ALL_THREADS, figures});
        figures.calls = op == IOT_OP_WRITE || op == IOT_OP_READ ? figures.calls : 0;
        unsigned phase = i / IOT_OPS == IOT_TRAFFIC_IN ? IOT_READ
                         : op == IOT_OP_WRITE          ? IOT_FLUSH
                                                       : IOT_SETUP;
        offer(walk, (struct iot_total){name, phase, IOTIMES_ALL_THREADS, figures});
    }
}

uint64_t iot_totals_reset_at(void)
{
    return run_reset_at;
}

void iot_totals_each(struct iot_moment moment, void (*visit)(const struct iot_total *, void *),
                     void *data)
{
    if (!iot_clock_started())
        return;
    const struct walk walk = {moment, visit, data};
    uint64_t start = run_reset_at ? run_reset_at : iot_clock_origin().ticks;
    struct iot_figures run = {1, .time = iot_clock_ns(iot_excess(moment.now, start), moment.rate)};
    run.time += run_reset_at ? 0 : iot_clock_head_start();
    offer(&walk, (struct iot_total){iot_name_of_kind(IOT_KIND_RUN), IOT_RUN_TOTAL,
                                    IOTIMES_ALL_THREADS, run});
    for (unsigned cell = 0; cell < IOT_COUNT(stages); cell++)
        offer(&walk,
              (struct iot_total){iot_name_of_kind(IOT_KIND_SIMULATION), cell, IOTIMES_ALL_THREADS,
                                 iot_moment_read(moment, &stages[cell])});
    for (struct iot_gpu_total *gpu = iot_gpu_totals; gpu < iot_gpu_totals + IOT_GPU_COUNTERS; gpu++)
        if (gpu->name)
            offer(&walk, (struct iot_total){gpu->name, 0, IOTIMES_ALL_THREADS,
                                            iot_moment_read(moment, &gpu->cell)});
    for (const struct iot_thread *thread = iot_threads(); thread; thread = thread->next)
        walk_thread(&walk, thread);
    for (const struct iot_fileset *set = iot_filesets(); set; set = set->next)
        walk_fileset(&walk, set);
}

static void reset_cells(struct iot_cell *cells, size_t count, uint64_t now)
{
    for (size_t i = 0; i < count; i++)
        cells[i].at_reset = iot_cell_since_start(&cells[i], now);
}

static void reset_kind(enum iot_kind kind, uint64_t now)
{
    if (kind == IOT_KIND_RUN)
        run_reset_at = now;
    if (kind == IOT_KIND_SIMULATION)
        reset_cells(stages, IOT_COUNT(stages), now);
    for (size_t i = 0; kind == IOT_KIND_GPU && i < IOT_GPU_COUNTERS; i++)
        reset_cells(&iot_gpu_totals[i].cell, 1, now);
    for (struct iot_thread *thread = iot_threads(); thread; thread = thread->next) {
        for (struct iot_row *row = thread->first_row; row; row = row->next) {
            for (struct iot_layer *layer = row->layers; layer; layer = layer->next)
                if (kind == IOT_KIND_API || kind == row->name->kind)
                    reset_cells(&layer->cell, 1, now);
            if (row->name->kind != kind)
                continue;
            reset_cells(row->cells, iot_kinds[kind].cells, now);
            for (struct iot_node *node = row->nodes; node; node = node->next)
                reset_cells(&node->cell, 1, now);
        }
    }
}

void iot_totals_reset(enum iot_kind first, enum iot_kind end, uint64_t now)
{
    iot_lock();
    for (enum iot_kind kind = first; kind < end; kind++)
        reset_kind(kind, now);
    iot_unlock();
}

int iotimes_reset(const char *kind)
{
    enum iot_kind only = kind ? iot_kind_find(kind) : 0;
    if (only == IOT_KINDS)
        return -1;
    int saved = errno;
    iot_totals_reset(only, kind ? only + 1 : IOT_KINDS, iot_moment().now);
    if (!kind || only == IOT_KIND_FILE)
        iot_filesets_reset(false);
    errno = saved;
    return 0;
}
