/* Chooses the thread that tells most, and describes its open phase. */
#include "summary/position.h"

#include <stdio.h>

#include "trace/module.h"

uint64_t iot_position_mark(void)
{
    uint64_t mark = 0;
    for (const struct iot_thread *thread = iot_threads(); thread; thread = thread->next)
        mark += IOT_GET(thread->output.since) + IOT_GET(thread->output.detours);
    return mark;
}

/* Regions and counts leave no trace but in their cells. */
uint64_t iot_position_fine_mark(void)
{
    uint64_t mark = iot_position_mark();
    iot_lock();
    for (const struct iot_thread *thread = iot_threads(); thread; thread = thread->next) {
        mark += IOT_GET(thread->calls.mpi_since) + IOT_GET(thread->calls.mpi_category);
        for (const struct iot_row *row = thread->first_row; row; row = row->next)
            mark += IOT_GET(row->cells->calls) + IOT_GET(row->cells->time) +
                    IOT_GET(row->cells->amount) + row->cells->at_reset.calls;
    }
    iot_unlock();
    return mark;
}

static struct iot_figures sum_flushes(void)
{
    struct iot_figures sum = {0};
    for (const struct iot_thread *thread = iot_threads(); thread; thread = thread->next)
        for (const struct iot_row *row = thread->first_row; row; row = row->next)
            if (iot_kinds[row->name->kind].flags & IOT_KIND_OUTPUT)
                iot_figures_add(&sum, iot_cell_read(&row->cells[IOT_FLUSH], 0));
    return sum;
}

uint64_t iot_position_bytes(void)
{
    iot_lock();
    uint64_t bytes = sum_flushes().amount;
    iot_unlock();
    return bytes;
}

/* A thread that has done its share of a dump rests in `other`, so that says less than the rest. */
static int suspicion(const struct iot_thread *thread)
{
    enum iot_phase phase = IOT_GET(thread->output.phase);
    return thread->finished || phase == IOT_BETWEEN ? 0 : phase == IOT_OTHER ? 1 : 2;
}

/* The most suspect thread, and among equals the one that moved last. */
static const struct iot_output *find_stalled(void)
{
    static const struct iot_output nowhere = {.phase = IOT_BETWEEN, .part = IOT_NO_PART};
    const struct iot_output *found = &nowhere;
    int highest = 0;
    for (const struct iot_thread *thread = iot_threads(); thread; thread = thread->next) {
        uint64_t since = IOT_GET(thread->output.since);
        int level = suspicion(thread);
        if (IOT_GET(thread->output.detours) &&
            (level > highest || (level == highest && since >= IOT_GET(found->since)))) {
            found = &thread->output;
            highest = level;
        }
    }
    return found;
}

/* The oldest call that is open. */
static void find_mpi_call(struct iot_position *position)
{
    for (const struct iot_thread *thread = iot_threads(); thread; thread = thread->next) {
        unsigned open = atomic_load_explicit(&thread->calls.mpi_category, memory_order_acquire);
        uint64_t since = IOT_GET(thread->calls.mpi_since);
        if (open && (!position->mpi[0] || since < position->mpi_since)) {
            (void)snprintf(position->mpi, sizeof position->mpi, "%s", iot_mpi_categories[open - 1]);
            position->mpi_since = since;
        }
    }
}

const struct iot_name *iot_position_find(struct iot_position *position)
{
    iot_lock();
    const struct iot_output *output = find_stalled();
    enum iot_phase phase = IOT_GET(output->phase);
    const struct iot_row *row = iot_output_row(output);
    const struct iot_name *subject = row ? row->name : iot_name_of_kind(IOT_KIND_ITERATION);
    *position = (struct iot_position){
        .part = (uint64_t)(IOT_GET(output->part) + 1),
        .iteration = IOT_GET(output->has_iteration) ? IOT_GET(output->iteration) + 1 : 0,
        .writes = sum_flushes().calls,
        .since = IOT_GET(output->since)};
    find_mpi_call(position);
    iot_unlock();
    (void)snprintf(position->phase, sizeof position->phase, "%s",
                   iot_kinds[IOT_KIND_ITERATION].phases[phase]);
    (void)snprintf(position->kind, sizeof position->kind, "%s", iot_kinds[subject->kind].label);
    size_t length = iot_min(subject->length, sizeof position->name - 1);
    while (length && ((unsigned char)subject->text[length] & 0xc0) == 0x80)
        length--;
    memcpy(position->name, subject->text, length);
    return subject;
}
