/* The geometry of a grid and its blocks. */
#include "openpmd/grid.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "openpmd/record.h"

/* So that a field of 3 components of 8 bytes stays within the limit. */
#define MOST_CELLS (IOT_SIZE_LIMIT >> 5)

static bool take_axis(struct iot_team *team, struct iot_grid *grid, unsigned axis)
{
    static const char *const labels[] = {"z", "y", "x"};
    struct iotimes_openpmd_grid *given = &grid->given;
    unsigned own = grid->first_axis + axis;
    if (!given->axes[axis])
        given->axes[axis] = labels[own];
    given->spacing[axis] = iot_or_one(given->spacing[axis]);
    const char *label = given->axes[axis];
    if (!iot_record_check_name(team, "an axis label", label))
        return false;

    uint64_t global = given->global[axis];
    uint64_t offset = given->offset[axis];
    uint64_t extent = given->extent[axis];
    uint64_t guard = given->guard[axis];
    uint64_t allocated = given->allocated[axis] ? given->allocated[axis] : extent + 2 * guard;
    iot_team_term(team, "the grid has %" PRIu64 " cells along %s", global, label);
    if (global == 0)
        return iot_team_fail(team, IOTIMES_OPENPMD_INVALID, "the grid has no cells along %s",
                             label);
    if (extent > global || offset > global - extent)
        return iot_team_fail(team, IOTIMES_OPENPMD_INVALID,
                             "offset %" PRIu64 " plus extent %" PRIu64
                             " exceeds the grid's %" PRIu64 " cells along %s",
                             offset, extent, global, label);
    if (extent > allocated || guard > allocated - extent || guard > MOST_CELLS)
        return iot_team_fail(team, IOTIMES_OPENPMD_INVALID,
                             "guard %" PRIu64 " plus extent %" PRIu64
                             " exceeds the array's %" PRIu64 " cells along %s",
                             guard, extent, allocated, label);
    grid->whole.count[own] = global;
    grid->block.start[own] = offset;
    grid->block.count[own] = extent;
    grid->guard[own] = guard;
    grid->allocated[own] = allocated;
    return true;
}

static bool countable(const uint64_t count[3])
{
    return (double)count[0] * (double)count[1] * (double)count[2] <= (double)MOST_CELLS;
}

bool iot_grid_take(struct iot_team *team, struct iot_grid *grid,
                   const struct iotimes_openpmd_grid *given)
{
    *grid = (struct iot_grid){
        .whole.count = {1, 1, 1}, .block.count = {1, 1, 1}, .allocated = {1, 1, 1}};
    if (!iot_team_import(team, "grid", &grid->given, sizeof grid->given,
                         IOT_SIZE_THROUGH(struct iotimes_openpmd_grid, unit_si), given))
        return false;
    unsigned dimensions = grid->given.dimensions;
    if (dimensions < 1 || dimensions > 3)
        return iot_team_fail(team, IOTIMES_OPENPMD_INVALID,
                             "the grid has %u dimensions, and not 1, 2 or 3", dimensions);
    iot_team_term(team, "the grid has %u dimensions", dimensions);
    iot_team_term(team, "allow_gaps is %d", grid->given.allow_gaps != 0);
    grid->first_axis = 3 - dimensions;
    for (unsigned axis = 0; axis < dimensions; axis++)
        if (!take_axis(team, grid, axis))
            return false;
    if (!countable(grid->whole.count) || !countable(grid->allocated))
        return iot_team_fail(team, IOTIMES_OPENPMD_INVALID,
                             "the grid or its array has more than %" PRIu64 " cells", MOST_CELLS);
    grid->given.unit_si = iot_or_one(grid->given.unit_si);
    return iot_team_term_numbers(team, "the spacing", grid->given.spacing, dimensions) &&
           iot_team_term_numbers(team, "the origin", grid->given.origin, dimensions) &&
           iot_team_term_numbers(team, "the grid's unit_si", &grid->given.unit_si, 1);
}

static uint64_t scramble(uint64_t coordinate, unsigned axis)
{
    uint64_t x = coordinate * 3 + axis + 1;
    for (int round = 0; round < 3; round++) {
        x *= UINT64_C(0x9e3779b97f4a7c15);
        x ^= x >> 29;
    }
    return x;
}

/* The volume of a box after each axis has been distorted at random. Like any volume it adds up over
 * boxes that tile another, but unlike the true one hardly ever over boxes that do not. */
static uint64_t fingerprint(const struct iot_block *box)
{
    uint64_t volume = 1;
    for (unsigned axis = 0; axis < 3; axis++)
        volume *=
            scramble(box->start[axis] + box->count[axis], axis) - scramble(box->start[axis], axis);
    return volume;
}

static bool overlap(const struct iot_block *a, const struct iot_block *b)
{
    for (unsigned axis = 0; axis < 3; axis++)
        if (a->start[axis] >= b->start[axis] + b->count[axis] ||
            b->start[axis] >= a->start[axis] + a->count[axis])
            return false;
    return iot_block_cells(a) > 0 && iot_block_cells(b) > 0;
}

/* Takes memory for every rank's block, so it is kept for blocks that do not tile the grid. */
static bool check_overlap(struct iot_team *team, const struct iot_grid *grid)
{
    struct iot_block *blocks = calloc((size_t)team->size, sizeof *blocks);
    if (!blocks)
        iot_team_fail_errno(team, "cannot compare the blocks");
    if (iot_team_agree(team) && blocks) {
        PMPI_Allgather(&grid->block, sizeof *blocks, MPI_BYTE, blocks, sizeof *blocks, MPI_BYTE,
                       team->comm);
        for (int other = 0; other < team->rank; other++)
            if (overlap(&grid->block, &blocks[other]))
                iot_team_fail(team, IOTIMES_OPENPMD_INVALID,
                              "its block overlaps that of rank %d: check offset and extent", other);
    }
    free(blocks);
    return iot_team_agree(team);
}

bool iot_grid_check_cover(struct iot_team *team, const struct iot_grid *grid)
{
    uint64_t mine[2] = {fingerprint(&grid->block), iot_block_cells(&grid->block)};
    uint64_t sums[2];
    PMPI_Allreduce(mine, sums, 2, MPI_UINT64_T, MPI_SUM, team->comm);
    uint64_t cells = iot_block_cells(&grid->whole);
    if (sums[0] == fingerprint(&grid->whole) && sums[1] == cells)
        return true;
    if (!check_overlap(team, grid))
        return false;
    if (!grid->given.allow_gaps)
        iot_team_fail(team, IOTIMES_OPENPMD_INVALID,
                      "the ranks' blocks cover only %" PRIu64 " of the grid's %" PRIu64
                      " cells: check the extents, or set allow_gaps",
                      sums[1], cells);
    return iot_team_agree(team);
}

struct iot_cut iot_block_cut(const struct iot_block *block, uint64_t most_cells)
{
    const uint64_t *count = block->count;
    struct iot_cut cut = {.axis = 2};
    if (iot_block_cells(block) == 0)
        return cut;
    uint64_t longest_run = most_cells ? most_cells : 1;
    while (cut.axis > 0 && count[cut.axis] <= longest_run)
        longest_run /= count[cut.axis--];
    cut.runs = cut.pieces = (count[cut.axis] + longest_run - 1) / longest_run;
    for (unsigned axis = 0; axis < cut.axis; axis++)
        cut.pieces *= count[axis];
    return cut;
}

struct iot_block iot_block_piece(const struct iot_block *block, const struct iot_cut *cut,
                                 uint64_t index)
{
    struct iot_block piece = {{0}, {0}};
    if (index >= cut->pieces)
        return piece;
    const uint64_t *count = block->count;
    memcpy(piece.count, count, sizeof piece.count);

    uint64_t run = index % cut->runs;
    uint64_t length = count[cut->axis] / cut->runs;
    uint64_t longer_runs = count[cut->axis] % cut->runs;
    piece.start[cut->axis] = run * length + (run < longer_runs ? run : longer_runs);
    piece.count[cut->axis] = length + (run < longer_runs);

    index /= cut->runs;
    for (unsigned axis = cut->axis; axis-- > 0;) {
        piece.start[axis] = index % count[axis];
        piece.count[axis] = 1;
        index /= count[axis];
    }
    return piece;
}
