/* Writes a particle species, slice by slice. */
#include "openpmd/species.h"

#include <inttypes.h>

#include <iotimes.h>

#include "openpmd/iteration.h"

/* Particles of this rank's share. */
struct range {
    uint64_t first;
    uint64_t count;
};

/* A reader that goes by the patches would miss particles that lie in none. That failure is agreed
 * on when the species is admitted. */
static void count_particles(struct iot_team *team, struct iot_species *species)
{
    uint64_t mine[2] = {species->given.particles, species->has_patch};
    uint64_t sums[2];
    PMPI_Allreduce(mine, sums, 2, MPI_UINT64_T, MPI_SUM, team->comm);
    species->total = sums[0];
    if (sums[1] > 0 && !species->has_patch && species->given.particles > 0)
        iot_team_fail(team, IOTIMES_OPENPMD_INVALID,
                      "it has particles but no patch_extent, which other ranks give");
    species->has_patch = sums[1] > 0;
    PMPI_Scan(mine, sums, 1, MPI_UINT64_T, MPI_SUM, team->comm);
    species->offset = sums[0] - mine[0];
}

static bool create_species(iotimes_openpmd *series, struct iot_species *species)
{
    struct iot_team *team = &series->team;
    uint64_t bytes = species->total * species->particle_bytes;
    uint64_t objects = 1;
    for (size_t i = 0; i < species->record_count; i++)
        objects += species->records[i].components + 1;
    if (species->has_patch) {
        bytes += (uint64_t)team->size * IOT_PATCH_BYTES;
        objects += IOT_PATCH_OBJECTS;
    }
    hid_t particles =
        iot_iteration_admit(series, IOT_PARTICLES, species->given.name, bytes, objects);
    if (particles < 0)
        return false;
    species->group = iot_h5_group(team, particles, species->given.name);
    for (size_t i = 0; i < species->record_count; i++)
        iot_record_create(team, &species->records[i], species->group, 1, &species->total);
    return iot_team_agree(team);
}

/* Where a component's slice is in the program's array. `first` is NULL if the callback has it. */
static struct iot_box locate(const struct iot_record *record, unsigned component,
                             struct range range)
{
    const char *data = record->given.data[component];
    return (struct iot_box){.first = data ? data + range.first * record->given.stride : NULL,
                            .width = record->width,
                            .count = {1, 1, range.count},
                            .stride = {0, 0, record->given.stride}};
}

/* A component's part of the buffer: none if it is written in place, and else whole cache lines. */
static size_t room_for(const struct iot_record *record, unsigned component, struct range range)
{
    struct iot_box source = locate(record, component, range);
    if (record->given.constant[component] || (source.first && iot_pack_in_place(&source)))
        return 0;
    return (range.count * record->width + 63) / 64 * 64;
}

static void call_fill(iotimes_openpmd *series, const struct iot_species *species,
                      struct range range)
{
    const struct iotimes_openpmd_slice slice = {.size = sizeof slice,
                                                .first = range.first,
                                                .count = range.count,
                                                .buffers =
                                                    (void *const(*)[3])species->fill_buffers};
    /* The callback may use HDF5 for ends of its own. */
    iot_h5_leave(&series->guard);
    int result = species->given.fill(&slice, species->given.fill_data);
    iot_h5_enter(&series->guard);
    if (result != 0)
        iot_team_fail(&series->team, IOTIMES_OPENPMD_FILL,
                      "the fill callback returned %d for %" PRIu64 " particles from %" PRIu64,
                      result, range.count, range.first);
}

static void prepare_slice(iotimes_openpmd *series, struct iot_species *species, struct range range)
{
    size_t bytes = 0;
    for (size_t r = 0; r < species->record_count; r++)
        for (unsigned c = 0; c < species->records[r].components; c++)
            bytes += room_for(&species->records[r], c, range);
    char *next = iot_pack_buffer(&series->pack, &series->team, bytes);

    bool needs_fill = false;
    for (size_t r = 0; r < species->record_count; r++)
        for (unsigned c = 0; c < species->records[r].components; c++) {
            struct iot_box source = locate(&species->records[r], c, range);
            size_t room = room_for(&species->records[r], c, range);
            species->values[r][c] = room ? next : source.first;
            if (room == 0 || !iot_team_well(&series->team))
                continue;
            if (source.first) {
                iot_pack_copy(&series->pack, &series->team, next, &source);
            } else {
                species->fill_buffers[r][c] = next;
                needs_fill = true;
            }
            next += room;
        }
    if (needs_fill && iot_team_well(&series->team))
        call_fill(series, species, range);
}

static void flush_slice(iotimes_openpmd *series, const struct iot_species *species,
                        struct range range)
{
    const struct iot_piece piece = {
        .dimensions = 1, .start = {species->offset + range.first}, .count = {range.count}};
    for (size_t r = 0; r < species->record_count; r++) {
        const struct iot_record *record = &species->records[r];
        for (unsigned c = 0; c < record->components; c++)
            if (!record->given.constant[c])
                iot_series_write(series, record->parts[c], record->type, &piece,
                                 species->values[r][c]);
    }
}

static bool write_slices(iotimes_openpmd *series, struct iot_species *species, uint64_t slices)
{
    struct range range = {0, 0};
    bool go_on = true;
    for (unsigned index = 0; go_on && index < slices; index++) {
        range.first += range.count;
        uint64_t left = species->given.particles - range.first;
        range.count = left < species->slice ? left : species->slice;

        iotimes_slice_prepare(index, range.count * species->particle_bytes, range.count,
                              range.first);
        if (range.count > 0)
            prepare_slice(series, species, range);
        iotimes_slice_flush(index);
        flush_slice(series, species, range);
        go_on = iot_series_flushed(series, false);
        iotimes_slice_end(index);
        iot_series_report_mode(series);
    }
    return go_on;
}

static void write_species(iotimes_openpmd *series, struct iot_species *species)
{
    count_particles(&series->team, species);
    uint64_t slices = iot_series_rounds(series, species->slices);
    if (!create_species(series, species) || !write_slices(series, species, slices))
        return;
    iotimes_species_flush();
    if (iot_series_flushed(series, true) && species->has_patch) {
        iot_species_write_patches(series, species);
        iot_team_agree(&series->team);
    }
    iotimes_species_end();
    iot_series_report_mode(series);
}

int iotimes_openpmd_write_species(iotimes_openpmd *series,
                                  const struct iotimes_openpmd_species *species)
{
    int status = iot_series_enter(series, __func__);
    if (status != 0)
        return status;
    struct iot_species taken;
    if (iot_species_take(series, &taken, species))
        iotimes_species_begin(taken.given.name);
    if (iot_team_settle(&series->team))
        write_species(series, &taken);
    iot_species_free(&taken);
    return iot_series_leave(series);
}
