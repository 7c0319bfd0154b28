/* Writes a field, component by component. */
#include <iotimes.h>

#include "openpmd/grid.h"
#include "openpmd/iteration.h"
#include "openpmd/record.h"
#include "openpmd/series.h"

struct field {
    struct iot_record record;
    struct iot_grid grid;
    size_t stride[3]; /* of the program's arrays, in bytes */
    struct iot_cut cut;
    uint64_t rounds; /* flushes per component */
};

static bool take_layout(struct iot_team *team, struct field *field)
{
    const struct iotimes_openpmd_record *given = &field->record.given;
    const uint64_t *allocated = field->grid.allocated;
    double row = (double)allocated[2] * (double)given->stride;
    if (given->pitch != 0 && (double)given->pitch < row)
        return iot_team_fail(team, IOTIMES_OPENPMD_INVALID,
                             "the pitch is %zu, but it counts bytes, and a row has %.0f",
                             given->pitch, row);
    double bytes =
        (given->pitch ? (double)given->pitch : row) * (double)allocated[1] * (double)allocated[0];
    if (bytes > (double)PTRDIFF_MAX)
        return iot_team_fail(team, IOTIMES_OPENPMD_INVALID, "its array would have %g bytes", bytes);
    field->stride[2] = given->stride;
    field->stride[1] = given->pitch ? given->pitch : allocated[2] * given->stride;
    field->stride[0] = field->stride[1] * allocated[1];
    return true;
}

static bool take_component(struct iot_team *team, const struct field *field, unsigned component)
{
    const struct iotimes_openpmd_record *given = &field->record.given;
    char path[IOT_RECORD_PATH_SIZE];
    iot_record_path(&field->record, component, path);
    if (!given->data[component] && !given->constant[component] &&
        iot_block_cells(&field->grid.block) > 0)
        return iot_team_fail(team, IOTIMES_OPENPMD_INVALID, "%s has neither data nor a constant",
                             path);
    const double *position = given->position[component];
    for (unsigned axis = 0; axis < field->grid.given.dimensions; axis++)
        if (!(position[axis] >= 0 && position[axis] < 1))
            return iot_team_fail(team, IOTIMES_OPENPMD_INVALID,
                                 "the position of %s in its cell is %g, and not in [0, 1)", path,
                                 position[axis]);
    return iot_team_term_numbers(team, "the position in the cell", position,
                                 field->grid.given.dimensions);
}

static bool take_field(struct iot_team *team, struct field *field,
                       const struct iotimes_openpmd_grid *grid,
                       const struct iotimes_openpmd_record *record)
{
    snprintf(team->subject, sizeof team->subject, "field");
    if (!iot_record_take(team, &field->record, record))
        return false;
    snprintf(team->subject, sizeof team->subject, "field %s", field->record.given.name);
    if (!iot_grid_take(team, &field->grid, grid) || !take_layout(team, field))
        return false;
    for (unsigned i = 0; i < field->record.components; i++)
        if (!take_component(team, field, i))
            return false;
    return true;
}

/* Where a box, counted from the block's corner, lies in a component's array. */
static struct iot_box locate(const struct field *field, unsigned component,
                             const struct iot_block *box)
{
    struct iot_box source = {.first = field->record.given.data[component],
                             .width = field->record.width};
    for (unsigned axis = 0; axis < 3; axis++) {
        source.first += (field->grid.guard[axis] + box->start[axis]) * field->stride[axis];
        source.count[axis] = box->count[axis];
        source.stride[axis] = field->stride[axis];
    }
    return source;
}

static bool needs_packing(const struct field *field)
{
    struct iot_block block = field->grid.block;
    block.start[0] = block.start[1] = block.start[2] = 0;
    for (unsigned i = 0; i < field->record.components; i++)
        if (field->record.given.data[i]) {
            struct iot_box source = locate(field, i, &block);
            if (!iot_pack_in_place(&source))
                return true;
        }
    return false;
}

static void plan_rounds(iotimes_openpmd *series, struct field *field)
{
    uint64_t most_bytes = IOT_WRITE_LIMIT;
    if (series->options.buffer_bytes < most_bytes && needs_packing(field))
        most_bytes = series->options.buffer_bytes;
    field->cut = iot_block_cut(&field->grid.block, most_bytes / field->record.width);
    field->rounds = iot_series_rounds(series, field->cut.pieces ? field->cut.pieces : 1);
}

static bool create_mesh(iotimes_openpmd *series, struct field *field)
{
    struct iot_team *team = &series->team;
    struct iot_record *record = &field->record;
    const struct iotimes_openpmd_grid *grid = &field->grid.given;
    uint64_t bytes = iot_block_cells(&field->grid.whole) * record->width * record->stored;
    hid_t meshes =
        iot_iteration_admit(series, IOT_MESHES, record->given.name, bytes, record->components + 1);
    if (meshes < 0)
        return false;
    unsigned dimensions = grid->dimensions;
    hid_t mesh = iot_record_create(team, record, meshes, dimensions, grid->global);
    iot_h5_text(team, mesh, "geometry", "cartesian");
    iot_h5_text(team, mesh, "dataOrder", "C");
    iot_h5_labels(team, mesh, "axisLabels", dimensions, grid->axes);
    iot_h5_attribute(team, mesh, "gridSpacing", H5T_NATIVE_DOUBLE, dimensions, grid->spacing);
    iot_h5_attribute(team, mesh, "gridGlobalOffset", H5T_NATIVE_DOUBLE, dimensions, grid->origin);
    iot_h5_number(team, mesh, "gridUnitSI", grid->unit_si);
    for (unsigned i = 0; i < record->components; i++)
        iot_h5_attribute(team, record->parts[i], "position", H5T_NATIVE_DOUBLE, dimensions,
                         record->given.position[i]);
    return iot_team_agree(team);
}

static const void *prepare_piece(iotimes_openpmd *series, const struct field *field,
                                 unsigned component, const struct iot_block *box)
{
    uint64_t cells = iot_block_cells(box);
    if (cells == 0)
        return NULL;
    struct iot_box source = locate(field, component, box);
    if (iot_pack_in_place(&source))
        return source.first;
    char *buffer = iot_pack_buffer(&series->pack, &series->team, cells * source.width);
    if (buffer)
        iot_pack_copy(&series->pack, &series->team, buffer, &source);
    return buffer;
}

static bool write_piece(iotimes_openpmd *series, const struct field *field, unsigned component,
                        uint64_t round, bool last)
{
    const struct iot_grid *grid = &field->grid;
    iotimes_component_prepare(component);
    struct iot_block box = iot_block_piece(&grid->block, &field->cut, round);
    const void *values = prepare_piece(series, field, component, &box);
    struct iot_piece piece = {.dimensions = grid->given.dimensions};
    for (unsigned axis = grid->first_axis; axis < 3; axis++) {
        piece.start[axis - grid->first_axis] = grid->block.start[axis] + box.start[axis];
        piece.count[axis - grid->first_axis] = box.count[axis];
    }

    iotimes_component_flush(component);
    iot_series_write(series, field->record.parts[component], field->record.type, &piece, values);
    bool go_on = iot_series_flushed(series, last);
    iotimes_component_end(component);
    iot_series_report_mode(series);
    return go_on;
}

static void write_components(iotimes_openpmd *series, const struct field *field)
{
    uint64_t left = field->rounds * field->record.stored;
    for (unsigned i = 0; i < field->record.components; i++) {
        if (field->record.given.constant[i])
            continue;
        for (uint64_t round = 0; round < field->rounds; round++)
            if (!write_piece(series, field, i, round, --left == 0))
                return;
    }
}

int iotimes_openpmd_write_field(iotimes_openpmd *series, const struct iotimes_openpmd_grid *grid,
                                const struct iotimes_openpmd_record *field)
{
    int status = iot_series_enter(series, __func__);
    if (status != 0)
        return status;
    struct iot_team *team = &series->team;
    struct field taken = {0};
    if (take_field(team, &taken, grid, field))
        iotimes_field_begin(taken.record.given.name,
                            iot_block_cells(&taken.grid.block) * taken.record.width *
                                taken.record.stored,
                            iot_block_cells(&taken.grid.block));
    if (iot_team_settle(team) && iot_grid_check_cover(team, &taken.grid)) {
        plan_rounds(series, &taken);
        if (create_mesh(series, &taken))
            write_components(series, &taken);
        iot_record_close(&taken.record);
    }
    return iot_series_leave(series);
}
