/* What phases share beyond their fast path, whether the program or a watched call opens them. */
#include "trace/phase.h"

static _Atomic uint64_t run_start;

void iot_phase_set_start(uint64_t ticks)
{
    IOT_SET(run_start, ticks);
}

static uint64_t start_of_run(void)
{
    return IOT_GET(run_start) ? IOT_GET(run_start) : iot_clock_origin().ticks;
}

/* The sum stops at some decades. */
void iot_phase_arrive(struct iot_cell *cell, uint64_t now)
{
    if (IOT_GET(cell->extra) < UINT64_C(1) << 62)
        iot_watch_add(&cell->extra, iot_excess(now, start_of_run()));
}

void iot_phase_first(struct iot_thread *thread, uint64_t now)
{
    /* The time up to the first dump is outside dumps too, and a rank may be late in it. */
    static atomic_bool had_first;
    uint64_t since = start_of_run();
    if (atomic_exchange(&had_first, true) || since > now)
        since = now;
    struct iot_output *output = &thread->output;
    output->flush_end = since;
    output->cell = &output->iteration_row->cells[IOT_BETWEEN];
    iot_watch_start(&output->cell->time, since);
}

uint64_t iot_phase_discard(struct iot_thread *thread, uint64_t dump)
{
    uint64_t discarded = 0;
    for (struct iot_row *row = thread->first_row; row; row = row->next) {
        if (row->dump != dump)
            continue;
        discarded += IOT_GET(row->cells[IOT_FLUSH].amount) - row->bytes_before;
        IOT_SET(row->cells[IOT_FLUSH].amount, row->bytes_before);
    }
    return discarded;
}

void iot_phase_keep_species(struct iot_thread *thread, const char *text, size_t length)
{
    char *copy = thread->extensions[IOT_EXTENSION_SPECIES];
    if (!copy && !(copy = iot_thread_extend(thread, IOT_EXTENSION_SPECIES, IOT_NAME_LENGTH)))
        return;
    thread->output.species = memcpy(copy, text, length);
    thread->output.species_length = length;
}
