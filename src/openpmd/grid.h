/* A field's grid: checking the ranks' blocks, and cutting a block into pieces of bounded size.
 *
 * Inside the plugin a grid always has 3 axes. One of fewer dimensions gets leading axes of 1 cell.
 */
#ifndef IOT_OPENPMD_GRID_H
#define IOT_OPENPMD_GRID_H

#include "openpmd/team.h"

struct iot_block {
    uint64_t start[3];
    uint64_t count[3];
};

struct iot_grid {
    struct iotimes_openpmd_grid given; /* with its defaults filled in */
    unsigned first_axis;               /* of the 3, the first that the caller knows */
    struct iot_block whole;
    struct iot_block block;
    uint64_t guard[3];
    uint64_t allocated[3];
};

/* A block's pieces are runs along one axis. They span the faster axes, and 1 cell of the slower. */
struct iot_cut {
    unsigned axis;
    uint64_t runs; /* along that axis */
    uint64_t pieces;
};

static inline uint64_t iot_block_cells(const struct iot_block *box)
{
    return box->count[0] * box->count[1] * box->count[2];
}

/* Checks the caller's grid, and proposes its terms. */
bool iot_grid_take(struct iot_team *team, struct iot_grid *grid,
                   const struct iotimes_openpmd_grid *given);

/* Checks that the blocks cover the grid without overlap. Collective, and agrees. */
bool iot_grid_check_cover(struct iot_team *team, const struct iot_grid *grid);

/* Cuts the block into about equal pieces of at most `most_cells`. An empty block has none. */
struct iot_cut iot_block_cut(const struct iot_block *block, uint64_t most_cells);

/* A piece, counted from the block's corner. Those past the last are empty. */
struct iot_block iot_block_piece(const struct iot_block *block, const struct iot_cut *cut,
                                 uint64_t index);

#endif
