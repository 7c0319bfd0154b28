/* Reads a rank's share of a file back with plain HDF5, and compares every value with the model. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include <hdf5.h>

#include "state.h"

enum { BATCH = 1 << 20 };

struct reader {
    struct state *state;
    const char *path;
    hid_t file;
    char name[128]; /* of the dataset being read */
    char *found;
    char *expected;
};

static void choose(struct reader *reader, const char *group,
                   const struct iotimes_openpmd_record *record, unsigned component)
{
    const char *part = record->components[component];
    snprintf(reader->name, sizeof reader->name, "/data/%" PRIu64 "/%s/%s%s%s",
             reader->state->model.iteration, group, record->name, part ? "/" : "",
             part ? part : "");
}

static hid_t type_of(const struct iotimes_openpmd_record *record)
{
    if (record->type == IOTIMES_OPENPMD_FLOAT)
        return H5T_NATIVE_FLOAT;
    return record->type == IOTIMES_OPENPMD_INT32 ? H5T_NATIVE_INT32 : H5T_NATIVE_UINT64;
}

static bool has_shape(hid_t space, int dimensions, const uint64_t *shape)
{
    hsize_t sizes[3];
    if (H5Sget_simple_extent_ndims(space) != dimensions)
        return false;
    H5Sget_simple_extent_dims(space, sizes, NULL);
    for (int axis = 0; axis < dimensions; axis++)
        if (sizes[axis] != shape[axis])
            return false;
    return true;
}

/* Compares a box of the chosen dataset with what is expected. */
static bool compare(struct reader *reader, const struct iotimes_openpmd_record *record,
                    int dimensions, const uint64_t *shape, const hsize_t *start,
                    const hsize_t *count)
{
    hid_t dataset = H5Dopen2(reader->file, reader->name, H5P_DEFAULT);
    hid_t space = H5Dget_space(dataset);
    hid_t memory = H5Screate_simple(dimensions, count, NULL);
    size_t values = (size_t)H5Sget_simple_extent_npoints(memory);
    bool read =
        has_shape(space, dimensions, shape) &&
        (values == 0 ||
         (H5Sselect_hyperslab(space, H5S_SELECT_SET, start, NULL, count, NULL) >= 0 &&
          H5Dread(dataset, type_of(record), memory, space, H5P_DEFAULT, reader->found) >= 0));
    H5Sclose(memory);
    H5Sclose(space);
    H5Dclose(dataset);
    if (!read)
        return state_fail(reader->state, "%s: %s is missing, unreadable or of the wrong shape",
                          reader->path, reader->name);
    return memcmp(reader->found, reader->expected, values * model_width(record)) == 0 ||
           state_fail(reader->state, "%s: %s has a wrong value at or after index %" PRIu64,
                      reader->path, reader->name, (uint64_t)start[0]);
}

static bool verify_field(struct reader *reader, unsigned field, unsigned component)
{
    const struct model *model = &reader->state->model;
    const struct iotimes_openpmd_grid *grid = &model->grid;
    choose(reader, "meshes", &model_fields[field], component);
    for (uint64_t z = 0; z < grid->extent[0]; z++) {
        for (uint64_t y = 0; y < grid->extent[1]; y++)
            model_row(model, field, component, z, y,
                      (float *)reader->expected + y * grid->extent[2], 1);
        const hsize_t start[3] = {grid->offset[0] + z, grid->offset[1], grid->offset[2]};
        const hsize_t count[3] = {1, grid->extent[1], grid->extent[2]};
        if (!compare(reader, &model_fields[field], 3, grid->global, start, count))
            return false;
    }
    return true;
}

static bool verify_property(struct reader *reader, unsigned property, unsigned component)
{
    const struct model *model = &reader->state->model;
    choose(reader, "particles/e", &model_properties[property], component);
    uint64_t first = 0;
    do {
        const hsize_t start = model->first_particle + first;
        const hsize_t count = model->particles - first < BATCH ? model->particles - first : BATCH;
        model_particles(model, property, component, first, count, reader->expected);
        if (!compare(reader, &model_properties[property], 1, &model->all_particles, &start, &count))
            return false;
        first += count;
    } while (first < model->particles);
    return true;
}

static bool verify_all(struct reader *reader)
{
    for (unsigned field = 0; field < FIELDS; field++)
        for (unsigned c = 0; c < model_components(&model_fields[field]); c++)
            if (!verify_field(reader, field, c))
                return false;
    for (unsigned property = 0; property < reader->state->model.properties; property++)
        for (unsigned c = 0; c < model_components(&model_properties[property]); c++)
            if (!verify_property(reader, property, c))
                return false;
    return true;
}

bool state_verify(struct state *state, const char *path)
{
    const uint64_t *extent = state->model.grid.extent;
    size_t bytes = extent[1] * extent[2] * sizeof(float) + BATCH * sizeof(uint64_t);
    struct reader reader = {
        .state = state, .path = path, .found = malloc(bytes), .expected = malloc(bytes)};
    bool same = false;
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    /* Through MPI-IO, which needs no file locks: many parallel file systems have none. */
    hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_fapl_mpio(access, MPI_COMM_SELF, MPI_INFO_NULL);
    reader.file = H5Fopen(path, H5F_ACC_RDONLY, access);
    if (reader.file < 0)
        state_fail(state, "cannot open %s again", path);
    else if (!reader.found || !reader.expected)
        state_fail(state, "cannot allocate %zu bytes to read %s", bytes, path);
    else
        same = verify_all(&reader);
    H5Fclose(reader.file);
    H5Pclose(access);
    free(reader.found);
    free(reader.expected);
    return same;
}
