/* A parallel HDF5 job with a fault planted in it. It writes the fields E and B and the species e.
 *
 * Arguments are NAME=NUMBER, as listed in `knobs`. Without any, the job is healthy. */
#include <hdf5.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <iotimes_mpi.h>

enum { CELLS = 65536, SLICES = 2, EVERY = -1, NONE = -2 };

enum knob { DUMPS, RANK, IN_PREPARE, CONVERT, API, KILL, KNOBS };

static struct {
    const char *name;
    long value;
} knobs[KNOBS] = {
    [DUMPS] = {"dumps", 3},
    [RANK] = {"rank", EVERY},      /* the rank that is at fault */
    [IN_PREPARE] = {"prepare", 0}, /* the milliseconds that it sleeps in preparing B */
    [CONVERT] = {"convert", 0},
    [API] = {"api", 1},      /* 0 makes it a program that was never edited */
    [KILL] = {"kill", NONE}, /* the iteration in whose flush of B that rank dies */
};

#define KNOB(knob) (knobs[knob].value)
#define TRACE(call) ((void)(KNOB(API) && iotimes_##call))

static int rank, ranks;
static long iteration;
static double data[CELLS];
static hid_t file, transfer;

static void check(bool done, const char *what)
{
    if (done)
        return;
    (void)fprintf(stderr, "planted: cannot %s\n", what);
    MPI_Abort(MPI_COMM_WORLD, 1);
}

static void read_knob(const char *argument)
{
    size_t length = strcspn(argument, "=");
    for (int i = 0; i < KNOBS; i++)
        if (argument[length] && strlen(knobs[i].name) == length &&
            !strncmp(knobs[i].name, argument, length)) {
            knobs[i].value = strtol(argument + length + 1, NULL, 10);
            return;
        }
    check(false, "understand an argument");
}

static bool at_fault(void)
{
    return KNOB(RANK) == EVERY || KNOB(RANK) == rank;
}

static hid_t create_dataset(const char *name, hsize_t pieces)
{
    hsize_t size = pieces * (hsize_t)ranks * CELLS;
    hid_t space = H5Screate_simple(1, &size, NULL);
    hid_t dataset = H5Dcreate2(file, name, KNOB(CONVERT) ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE,
                               space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    check(dataset >= 0 && H5Sclose(space) >= 0, "create a dataset");
    return dataset;
}

static void write_piece(hid_t dataset, hsize_t piece)
{
    hsize_t count = CELLS;
    hsize_t start = (piece * (hsize_t)ranks + (hsize_t)rank) * CELLS;
    hid_t memory = H5Screate_simple(1, &count, NULL);
    hid_t space = H5Dget_space(dataset);
    check(H5Sselect_hyperslab(space, H5S_SELECT_SET, &start, NULL, &count, NULL) >= 0 &&
              H5Dwrite(dataset, H5T_NATIVE_DOUBLE, memory, space, transfer, data) >= 0 &&
              H5Sclose(space) >= 0 && H5Sclose(memory) >= 0,
          "write");
}

static void write_field(const char *name, bool faulty)
{
    TRACE(field_begin(name, CELLS * sizeof *data, CELLS));
    hid_t dataset = create_dataset(name, 1);
    TRACE(component_prepare(0));
    if (faulty)
        usleep((useconds_t)(1000 * KNOB(IN_PREPARE)));
    TRACE(component_flush(0));
    if (faulty && iteration == KNOB(KILL))
        (void)raise(SIGKILL);
    write_piece(dataset, 0);
    TRACE(component_end(0));
    check(H5Dclose(dataset) >= 0, "close a dataset");
}

static void write_species(void)
{
    TRACE(species_begin("e"));
    hid_t dataset = create_dataset("e", SLICES);
    for (unsigned slice = 0; slice < SLICES; slice++) {
        TRACE(slice_prepare(slice, CELLS * sizeof *data, CELLS, (uint64_t)slice * CELLS));
        TRACE(slice_flush(slice));
        write_piece(dataset, slice);
        TRACE(slice_end(slice));
    }
    check(H5Dclose(dataset) >= 0, "close a dataset");
}

static void dump(hid_t access)
{
    char name[32];
    (void)snprintf(name, sizeof name, "planted_%ld.h5", iteration);
    TRACE(iteration_begin((uint64_t)iteration));
    file = H5Fcreate(name, H5F_ACC_TRUNC, H5P_DEFAULT, access);
    check(file >= 0, "create a file");
    write_field("E", false);
    write_field("B", at_fault());
    write_species();
    TRACE(iteration_close());
    check(H5Fclose(file) >= 0, "close a file");
    TRACE(iteration_end());
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    for (int i = 1; i < argc; i++)
        read_knob(argv[i]);
    hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    transfer = H5Pcreate(H5P_DATASET_XFER);
    check(H5Pset_fapl_mpio(access, MPI_COMM_WORLD, MPI_INFO_NULL) >= 0 &&
              H5Pset_dxpl_mpio(transfer, H5FD_MPIO_COLLECTIVE) >= 0,
          "set up HDF5");
#if H5_VERSION_GE(1, 14, 1)
    /* With selection I/O, HDF5 can convert collectively, and there would be no fault. */
    if (KNOB(CONVERT))
        H5Pset_selection_io(transfer, H5D_SELECTION_IO_MODE_OFF);
#endif
    TRACE(mpi_init(MPI_COMM_WORLD));
    for (iteration = 0; iteration < KNOB(DUMPS); iteration++)
        dump(access);
    check(H5Pclose(transfer) >= 0 && H5Pclose(access) >= 0, "release HDF5's lists");
    MPI_Finalize();
    return 0;
}
