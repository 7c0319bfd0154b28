/* Writes the particle patches of a species, which let a reader find a region's particles. */
#include "openpmd/species.h"

/* Writes a record that has a value of 8 bytes for each rank and component. */
static void write_per_rank(iotimes_openpmd *series, hid_t patches, struct iot_record *record,
                           const void *values)
{
    struct iot_team *team = &series->team;
    const uint64_t ranks = (uint64_t)team->size;
    const struct iot_piece own = {.dimensions = 1, .start = {(hsize_t)team->rank}, .count = {1}};
    iot_record_create(team, record, patches, 1, &ranks);
    for (size_t i = 0; i < record->components; i++)
        iot_series_write(series, record->parts[i], record->type, &own,
                         (const char *)values + i * 8);
    iot_record_close(record);
}

static void write_count(iotimes_openpmd *series, hid_t patches, const char *name, uint64_t count)
{
    struct iot_record record = {
        .given = {.name = name, .unit_si = 1}, .components = 1, .type = H5T_NATIVE_UINT64};
    write_per_rank(series, patches, &record, &count);
}

static void write_lengths(iotimes_openpmd *series, hid_t patches, const char *name,
                          const struct iot_record *position, const double lengths[3])
{
    struct iot_record record = {
        .given = position->given, .components = position->components, .type = H5T_NATIVE_DOUBLE};
    record.given.name = name;
    for (unsigned i = 0; i < 3; i++)
        record.given.constant[i] = NULL;
    write_per_rank(series, patches, &record, lengths);
}

void iot_species_write_patches(iotimes_openpmd *series, const struct iot_species *species)
{
    hid_t patches = iot_h5_group(&series->team, species->group, "particlePatches");
    write_count(series, patches, "numParticles", species->given.particles);
    write_count(series, patches, "numParticlesOffset", species->offset);
    write_lengths(series, patches, "offset", species->position, species->given.patch_offset);
    write_lengths(series, patches, "extent", species->position, species->given.patch_extent);
    iot_h5_drop(&patches);
}
