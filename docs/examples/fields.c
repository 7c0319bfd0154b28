/* An MPI program in C that traces its own output code. Each rank writes a vector field and a
 * species to a file of its own, and reads some of it back.
 *
 *     cc fields.c $(pkg-config --cflags --libs iotimes-mpi) -o fields
 *     mpiexec -n 2 ./fields && iotimes report
 */
#include <stdio.h>
#include <stdlib.h>

#include <iotimes_mpi.h>

enum { CELLS = 100000, PARTICLES = 60000, SLICE = 20000 };

static float buffer[CELLS];

static void fill(size_t count, unsigned seed)
{
    for (size_t i = 0; i < count; i++)
        buffer[i] = (float)(i + seed);
}

static void check(int succeeded, const char *what)
{
    if (!succeeded) {
        perror(what);
        MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    }
}

static void write_field(FILE *file)
{
    iotimes_field_begin("E", 3 * sizeof buffer, CELLS);
    for (unsigned axis = 0; axis < 3; axis++) {
        iotimes_component_prepare(axis);
        fill(CELLS, axis);
        iotimes_component_flush(axis);
        check(fwrite(buffer, sizeof(float), CELLS, file) == CELLS, "writing E");
        iotimes_component_end(axis);
    }
}

static void write_species(FILE *file)
{
    iotimes_species_begin("e");
    for (unsigned slice = 0; slice < PARTICLES / SLICE; slice++) {
        iotimes_slice_prepare(slice, SLICE * sizeof(float), SLICE, (uint64_t)slice * SLICE);
        fill(SLICE, slice);
        iotimes_slice_flush(slice);
        check(fwrite(buffer, sizeof(float), SLICE, file) == SLICE, "writing e");
        iotimes_slice_end(slice);
    }
    iotimes_species_flush();
    check(fflush(file) == 0, "writing e");
    iotimes_species_end();
}

static void dump(int rank, unsigned iteration)
{
    char path[64];

    snprintf(path, sizeof path, "fields.%u.%d.dat", iteration, rank);
    iotimes_iteration_begin(iteration);
    iotimes_iteration_file(path);
    FILE *file = fopen(path, "wb");
    check(file != NULL, path);
    write_field(file);
    write_species(file);
    iotimes_iteration_close();
    check(fclose(file) == 0, path);
    iotimes_iteration_end();
}

static void read_back(int rank, unsigned iteration)
{
    char path[64];

    snprintf(path, sizeof path, "fields.%u.%d.dat", iteration, rank);
    iotimes_read_begin("E", sizeof buffer);
    FILE *file = fopen(path, "rb");
    check(file != NULL && fread(buffer, sizeof(float), CELLS, file) == CELLS, path);
    fclose(file);
    iotimes_read_end();
}

int main(int argc, char **argv)
{
    int rank;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    iotimes_mpi_init(MPI_COMM_WORLD);
    dump(rank, 0);
    read_back(rank, 0);
    dump(rank, 100);
    return MPI_Finalize(); /* This ends the run too. */
}
