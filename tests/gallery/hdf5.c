/* Causes of slow output in HDF5. */
#include <hdf5.h>

#include "scene.h"

enum { POINTS = 1 << 17, DUMPS = 3, SLOW_FILTER = 300 };

static double data[4 * POINTS];
static int rank, ranks;

static hid_t create_file(int dump)
{
    char path[32];
    (void)snprintf(path, sizeof path, "out%d.h5", dump);
    hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    if (ranks > 1)
        H5Pset_fapl_mpio(access, MPI_COMM_WORLD, MPI_INFO_NULL);
    hid_t file = H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, access);
    REQUIRE(file >= 0 && H5Pclose(access) >= 0);
    return file;
}

static hid_t create_set(hid_t file, const char *name, hsize_t points, hid_t type, hid_t creation)
{
    hid_t links = H5Pcreate(H5P_LINK_CREATE);
    hid_t space = H5Screate_simple(1, &points, NULL);
    H5Pset_create_intermediate_group(links, 1);
    hid_t set = H5Dcreate2(file, name, type, space, links, creation, H5P_DEFAULT);
    REQUIRE(set >= 0 && H5Sclose(space) >= 0 && H5Pclose(links) >= 0);
    return set;
}

static void put(hid_t set, hsize_t start, hsize_t stride, hsize_t count, bool collective)
{
    hid_t transfer = H5Pcreate(H5P_DATASET_XFER);
    hid_t memory = H5Screate_simple(1, &count, NULL);
    hid_t space = H5Dget_space(set);
    if (collective)
        H5Pset_dxpl_mpio(transfer, H5FD_MPIO_COLLECTIVE);
    H5Sselect_hyperslab(space, H5S_SELECT_SET, &start, &stride, &count, NULL);
    REQUIRE(H5Dwrite(set, H5T_NATIVE_DOUBLE, memory, space, transfer, data) >= 0);
    REQUIRE(H5Sclose(space) >= 0 && H5Sclose(memory) >= 0 && H5Pclose(transfer) >= 0);
}

static void save(hid_t file, const char *name, hsize_t points, hid_t creation)
{
    hid_t set = create_set(file, name, (hsize_t)ranks * points, H5T_NATIVE_DOUBLE, creation);
    put(set, (hsize_t)rank * points, 1, points, false);
    REQUIRE(H5Dclose(set) >= 0);
}

static hid_t chunked(hsize_t points)
{
    hid_t creation = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_chunk(creation, 1, &points);
    return creation;
}

/* The last rank loses so long before a dump, or before its ranks exchange their counts. */
static void dumps(int before_ms, int within_ms, int everyone_ms)
{
    for (int dump = 0; dump < DUMPS; dump++) {
        char name[64];
        int offset = 0;
        pause_ms(50 + (rank == ranks - 1 ? before_ms : 0));
        hid_t file = create_file(dump);
        pause_ms(everyone_ms + (rank == ranks - 1 ? within_ms : 0));
        MPI_Exscan(&(int){POINTS}, &offset, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
        (void)snprintf(name, sizeof name, "/data/%d/particles/e/weighting", dump);
        save(file, name, POINTS, H5P_DEFAULT);
        REQUIRE(H5Fclose(file) >= 0);
    }
}

static void late_step(bool fixed)
{
    dumps(fixed ? 0 : 400, 0, 0);
}

static void late_count(bool fixed)
{
    dumps(0, fixed ? 0 : 400, 0);
}

static void preparing(bool fixed)
{
    dumps(0, 0, fixed ? 0 : 300);
}

static void order(bool fixed)
{
    hid_t file = create_file(0);
    bool swaps = rank == 1 && !fixed;
    save(file, swaps ? "b" : "a", 8, H5P_DEFAULT);
    save(file, swaps ? "a" : "b", 8, H5P_DEFAULT);
    REQUIRE(H5Fclose(file) >= 0);
}

static void fill_values(bool fixed)
{
    hid_t creation = chunked(POINTS);
    H5Pset_fill_time(creation, fixed ? H5D_FILL_TIME_NEVER : H5D_FILL_TIME_ALLOC);
    hid_t file = create_file(0);
    save(file, "a", (hsize_t)4 * POINTS, creation);
    save(file, "b", (hsize_t)4 * POINTS, creation);
    REQUIRE(H5Fclose(file) >= 0 && H5Pclose(creation) >= 0);
}

/* It changes nothing, at 10 MB/s. */
static size_t slow_filter(unsigned flags, size_t count, const unsigned *values, size_t bytes,
                          size_t *size, void **buffer) /* NOLINT(readability-non-const-parameter) */
{
    (void)flags, (void)count, (void)values, (void)size, (void)buffer;
    usleep((useconds_t)(bytes / 10));
    return bytes;
}

static void filtered(bool filters, hsize_t chunk, hsize_t points, hsize_t pieces)
{
    H5Zregister(
        &(H5Z_class2_t){H5Z_CLASS_T_VERS, SLOW_FILTER, 1, 1, "slow", NULL, NULL, slow_filter});
    hid_t creation = chunked(chunk);
    if (filters)
        H5Pset_filter(creation, SLOW_FILTER, 0, 0, NULL);
    hid_t file = create_file(0);
    hid_t set = create_set(file, "u", points, H5T_NATIVE_DOUBLE, creation);
    hid_t access = H5Pcreate(H5P_DATASET_ACCESS);
    H5Pset_chunk_cache(access, 521, 65536, 1);
    REQUIRE(H5Dclose(set) >= 0 && (set = H5Dopen2(file, "u", access)) >= 0);
    for (hsize_t i = 0; i < pieces; i++)
        put(set, i * (points / pieces), 1, points / pieces, false);
    REQUIRE(H5Dclose(set) >= 0 && H5Fclose(file) >= 0);
    REQUIRE(H5Pclose(creation) >= 0 && H5Pclose(access) >= 0);
}

static void compression(bool fixed)
{
    filtered(!fixed, POINTS, (hsize_t)4 * POINTS, 1);
}

static void chunk_cache(bool fixed)
{
    filtered(true, fixed ? POINTS / 16 : POINTS / 2, POINTS / 2, 8);
}

static void scattered(bool fixed)
{
    enum { COLUMNS = 16 };
    hid_t file = create_file(0);
    hid_t set = create_set(file, "u", POINTS, H5T_NATIVE_DOUBLE, H5P_DEFAULT);
    for (hsize_t i = 0; i < COLUMNS; i++)
        put(set, fixed ? i * POINTS / COLUMNS : i, fixed ? 1 : COLUMNS, POINTS / COLUMNS, false);
    REQUIRE(H5Dclose(set) >= 0 && H5Fclose(file) >= 0);
}

static void reopening(bool fixed)
{
    hid_t file = create_file(0);
    for (int i = 0; i < 110; i++) {
        char name[16];
        (void)snprintf(name, sizeof name, "v%d", i);
        save(file, name, 128, H5P_DEFAULT);
        if (!fixed)
            REQUIRE(H5Fclose(file) >= 0 &&
                    (file = H5Fopen("out0.h5", H5F_ACC_RDWR, H5P_DEFAULT)) >= 0);
    }
    REQUIRE(H5Fclose(file) >= 0);
}

static void flushing(bool fixed)
{
    hid_t file = create_file(0);
    hid_t set = create_set(file, "u", (hsize_t)ranks * 40 * 8192, H5T_NATIVE_DOUBLE, H5P_DEFAULT);
    for (int i = 0; i < 40; i++) {
        put(set, (hsize_t)(rank * 40 + i) * 8192, 1, 8192, false);
        REQUIRE(fixed || H5Fflush(file, H5F_SCOPE_GLOBAL) >= 0);
    }
    REQUIRE(H5Dclose(set) >= 0 && H5Fclose(file) >= 0);
}

static void structure(bool fixed)
{
    hid_t file = create_file(0);
    H5AC_cache_config_t cache = {.version = H5AC__CURR_CACHE_CONFIG_VERSION};
    REQUIRE(H5Fget_mdc_config(file, &cache) >= 0);
    /* A small cache makes a few hundred groups stand for many thousands. */
    cache.set_initial_size = true;
    cache.initial_size = cache.min_size = cache.max_size = 65536;
    REQUIRE(H5Fset_mdc_config(file, &cache) >= 0);
    for (int i = 0; i < (fixed ? 1 : 400); i++) {
        char name[24];
        (void)snprintf(name, sizeof name, "g%d/none", i);
        REQUIRE(H5Dclose(create_set(file, name, 0, H5T_NATIVE_DOUBLE, H5P_DEFAULT)) >= 0);
    }
    save(file, "u", POINTS, H5P_DEFAULT);
    REQUIRE(H5Fclose(file) >= 0);
}

/* HDF5 converts in pieces of a buffer's size, each rank by itself. */
static void conversion(bool fixed)
{
    hid_t file = create_file(0);
    hid_t set = create_set(file, "u", (hsize_t)ranks * POINTS,
                           fixed ? H5T_NATIVE_DOUBLE : H5T_IEEE_F64BE, H5P_DEFAULT);
    put(set, (hsize_t)rank * POINTS, 1, POINTS, true);
    REQUIRE(H5Dclose(set) >= 0 && H5Fclose(file) >= 0);
}

/* The ranks have equally many particles, but each has all of its own in one slice. */
static void empty_slices(bool fixed)
{
    for (int dump = 0; dump < DUMPS; dump++) {
        char name[64];
        (void)snprintf(name, sizeof name, "/data/%d/particles/e/weighting", dump);
        hsize_t own = (hsize_t)2 * POINTS;
        hid_t file = create_file(dump);
        hid_t set = create_set(file, name, (hsize_t)ranks * own, H5T_NATIVE_DOUBLE, H5P_DEFAULT);
        for (int slice = 0; slice < (fixed ? 1 : ranks); slice++)
            put(set, (hsize_t)rank * own, 1, fixed || slice == rank ? own : 0, true);
        REQUIRE(H5Dclose(set) >= 0 && H5Fclose(file) >= 0);
    }
}

int main(int argc, char **argv)
{
    static const struct scene scenes[] = {
        {"late-step", late_step},       {"late-count", late_count},
        {"preparing", preparing},       {"order", order},
        {"fill-values", fill_values},   {"compression", compression},
        {"chunk-cache", chunk_cache},   {"scattered", scattered},
        {"flushing", flushing},         {"reopening", reopening},
        {"structure", structure},       {"conversion", conversion},
        {"empty-slices", empty_slices}, {0}};
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    play(scenes, argc, argv);
    return MPI_Finalize();
}
