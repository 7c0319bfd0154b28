/* Gathers pieces into tiles, in rounds. In each, every writing rank gets one tile and writes it. */
#include "openpmd/gather.h"

#include <stdlib.h>

#include "openpmd/grid.h"

struct gathering {
    struct iot_team *team;
    unsigned first_axis; /* of the 3, the first that the dataset has */
    struct iot_block whole;
    struct iot_cut cut;
    uint64_t writers;
    uint64_t spacing; /* from one writing rank to the next */
    MPI_Datatype value;
    struct iot_block *pieces; /* every rank's */
    MPI_Request *requests;
    char *tile;
};

static bool is_scattered(const struct iot_block *box, const struct iot_block *whole)
{
    unsigned axis = 2;
    while (axis > 0 && box->count[axis] == whole->count[axis])
        axis--;
    uint64_t runs = 1;
    while (axis-- > 0)
        runs *= box->count[axis];
    return runs > 1 && iot_block_cells(box) > 0;
}

static bool intersect(const struct iot_block *a, const struct iot_block *b, struct iot_block *both)
{
    for (unsigned axis = 0; axis < 3; axis++) {
        uint64_t start = a->start[axis] > b->start[axis] ? a->start[axis] : b->start[axis];
        uint64_t a_end = a->start[axis] + a->count[axis];
        uint64_t b_end = b->start[axis] + b->count[axis];
        uint64_t end = a_end < b_end ? a_end : b_end;
        if (end <= start)
            return false;
        both->start[axis] = start;
        both->count[axis] = end - start;
    }
    return true;
}

/* A part of a packed box, which has at most IOT_WRITE_LIMIT bytes. */
static MPI_Datatype type_of(const struct gathering *gathering, const struct iot_block *part,
                            const struct iot_block *box)
{
    int sizes[3];
    int counts[3];
    int starts[3];
    for (unsigned axis = 0; axis < 3; axis++) {
        sizes[axis] = (int)box->count[axis];
        counts[axis] = (int)part->count[axis];
        starts[axis] = (int)(part->start[axis] - box->start[axis]);
    }
    MPI_Datatype type = MPI_DATATYPE_NULL;
    PMPI_Type_create_subarray(3, sizes, counts, starts, MPI_ORDER_C, gathering->value, &type);
    PMPI_Type_commit(&type);
    return type;
}

/* Fills this rank's tile of the round that starts with tile `first`. Returns the cells it got. */
static uint64_t exchange(const struct gathering *gathering, uint64_t first,
                         const struct iot_block *tile, const void *values)
{
    const struct iot_team *team = gathering->team;
    const struct iot_block *own = &gathering->pieces[team->rank];
    struct iot_block part;
    uint64_t cells = 0;
    int count = 0;
    for (int rank = 0; rank < team->size; rank++)
        if (intersect(&gathering->pieces[rank], tile, &part)) {
            MPI_Datatype type = type_of(gathering, &part, tile);
            PMPI_Irecv(gathering->tile, 1, type, rank, 0, team->comm,
                       &gathering->requests[count++]);
            PMPI_Type_free(&type);
            cells += iot_block_cells(&part);
        }
    for (uint64_t writer = 0; writer < gathering->writers; writer++) {
        struct iot_block theirs =
            iot_block_piece(&gathering->whole, &gathering->cut, first + writer);
        if (intersect(own, &theirs, &part)) {
            MPI_Datatype type = type_of(gathering, &part, own);
            PMPI_Isend(values, 1, type, (int)(writer * gathering->spacing), 0, team->comm,
                       &gathering->requests[count++]);
            PMPI_Type_free(&type);
        }
    }
    for (int i = 0; i < count; i++)
        PMPI_Wait(&gathering->requests[i], MPI_STATUS_IGNORE);
    return cells;
}

/* Adds a part to the selection in a space that is shaped like `box`. */
static void select_part(const struct gathering *gathering, hid_t space,
                        const struct iot_block *part, const struct iot_block *box)
{
    hsize_t start[3];
    hsize_t count[3];
    for (unsigned axis = 0; axis < 3; axis++) {
        start[axis] = part->start[axis] - box->start[axis];
        count[axis] = part->count[axis];
    }
    if (H5Sselect_hyperslab(space, H5S_SELECT_OR, start + gathering->first_axis, NULL,
                            count + gathering->first_axis, NULL) < 0)
        iot_team_fail(gathering->team, IOTIMES_OPENPMD_IO, "HDF5 cannot select the values");
}

/* Cells that no piece has are left alone: they are gaps, or belong to another write. */
static void write_tile(const struct gathering *gathering, struct iot_h5_file *file, hid_t dataset,
                       hid_t type, const struct iot_block *tile, uint64_t cells)
{
    const hsize_t shape[3] = {tile->count[0], tile->count[1], tile->count[2]};
    hid_t source =
        H5Screate_simple(3 - (int)gathering->first_axis, shape + gathering->first_axis, NULL);
    hid_t target = H5Dget_space(dataset);
    H5Sselect_none(source);
    H5Sselect_none(target);
    bool full = cells == iot_block_cells(tile);
    const struct iot_block *boxes = full ? tile : gathering->pieces;
    struct iot_block part;
    for (int i = 0; i < (full ? 1 : gathering->team->size); i++)
        if (intersect(&boxes[i], tile, &part)) {
            select_part(gathering, source, &part, tile);
            select_part(gathering, target, &part, &gathering->whole);
        }
    iot_h5_write_selection(gathering->team, file, dataset, type, source, target,
                           cells ? gathering->tile : "");
    H5Sclose(source);
    H5Sclose(target);
}

/* Which of the writers this rank is, or as many as there are. */
static uint64_t own_turn(const struct gathering *gathering)
{
    uint64_t rank = (uint64_t)gathering->team->rank;
    uint64_t turn = rank / gathering->spacing;
    return rank % gathering->spacing == 0 && turn < gathering->writers ? turn : gathering->writers;
}

static bool plan(struct gathering *gathering, const struct iot_h5_file *file, size_t width)
{
    struct iot_team *team = gathering->team;
    uint64_t ranks = (uint64_t)team->size;
    gathering->cut = iot_block_cut(&gathering->whole, file->tile_bytes / width);
    gathering->writers =
        gathering->cut.pieces < file->writers ? gathering->cut.pieces : file->writers;
    gathering->spacing = ranks / gathering->writers;
    /* The first tile is as large as any. */
    struct iot_block largest = iot_block_piece(&gathering->whole, &gathering->cut, 0);
    bool writes = own_turn(gathering) < gathering->writers;
    gathering->tile = malloc(writes ? iot_block_cells(&largest) * width : 1);
    gathering->pieces = calloc(ranks, sizeof *gathering->pieces);
    gathering->requests = calloc(ranks + gathering->writers, sizeof(MPI_Request));
    bool ready = gathering->tile && gathering->pieces && gathering->requests;
    if (!ready)
        iot_team_fail(team, IOTIMES_OPENPMD_NO_MEMORY, "cannot allocate a buffer for writing");
    return iot_team_agree(team) && ready;
}

bool iot_gather_write(struct iot_team *team, struct iot_h5_file *file, hid_t dataset, hid_t type,
                      const struct iot_piece *piece, const void *values)
{
    struct gathering gathering = {
        .team = team, .first_axis = 3 - piece->dimensions, .whole.count = {1, 1, 1}};
    struct iot_block own = {.count = {1, 1, 1}};
    hsize_t shape[3] = {0};
    hid_t space = H5Dget_space(dataset);
    H5Sget_simple_extent_dims(space, shape, NULL);
    H5Sclose(space);
    for (unsigned axis = 0; axis < piece->dimensions; axis++) {
        gathering.whole.count[gathering.first_axis + axis] = shape[axis];
        own.start[gathering.first_axis + axis] = piece->start[axis];
        own.count[gathering.first_axis + axis] = piece->count[axis];
    }
    int mine = is_scattered(&own, &gathering.whole);
    int scattered = 0;
    PMPI_Allreduce(&mine, &scattered, 1, MPI_INT, MPI_LOR, team->comm);
    if (!scattered)
        return false;

    size_t width = H5Tget_size(type);
    if (plan(&gathering, file, width)) {
        PMPI_Allgather(&own, sizeof own, MPI_BYTE, gathering.pieces, sizeof own, MPI_BYTE,
                       team->comm);
        PMPI_Type_contiguous((int)width, MPI_BYTE, &gathering.value);
        uint64_t turn = own_turn(&gathering);
        for (uint64_t first = 0; first < gathering.cut.pieces && iot_team_well(team);
             first += gathering.writers) {
            uint64_t index = turn < gathering.writers ? first + turn : gathering.cut.pieces;
            struct iot_block tile = iot_block_piece(&gathering.whole, &gathering.cut, index);
            write_tile(&gathering, file, dataset, type, &tile,
                       exchange(&gathering, first, &tile, values));
        }
        PMPI_Type_free(&gathering.value);
    }
    free(gathering.tile);
    free(gathering.pieces);
    free(gathering.requests);
    return true;
}
