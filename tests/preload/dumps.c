/* An MPI program that writes three dumps with serial HDF5, in the shape that its argument names. */
#include <pthread.h>
#include <stdio.h>

#include <mpi.h>

#include "output.h"

enum { DUMPS = 3, PAUSES = 3, ELEMENTS = 10000 };

static int rank;
static int ranks;

/* Writes 80,000 bytes. */
static void write_field(hid_t parent, const char *path)
{
    static const double field[ELEMENTS];
    hid_t space = H5Screate_simple(1, (hsize_t[]){ELEMENTS}, NULL);
    hid_t link = H5Pcreate(H5P_LINK_CREATE);
    H5Pset_create_intermediate_group(link, 1);
    hid_t dataset =
        H5Dcreate2(parent, path, H5T_NATIVE_DOUBLE, space, link, H5P_DEFAULT, H5P_DEFAULT);
    H5Dwrite(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, field);
    H5Dclose(dataset);
    H5Pclose(link);
    H5Sclose(space);
}

static const char *numbered(char name[64], const char *before, int number, const char *after)
{
    (void)snprintf(name, 64, "%s%d%s", before, number, after);
    return name;
}

static void write_file(const char *stem, int dump, const char *path)
{
    char name[64];
    hid_t file = create_file(numbered(name, stem, dump, ".h5"));
    write_field(file, path);
    H5Fclose(file);
}

static void each_dump(void (*write)(int))
{
    for (int dump = 0; dump < DUMPS; dump++) {
        for (int i = 0; dump && i < PAUSES; i++)
            pause_program();
        MPI_Barrier(MPI_COMM_WORLD);
        write(dump);
        MPI_Barrier(MPI_COMM_WORLD);
    }
}

static void several_files(int dump)
{
    write_file("rho_", dump, "rho");
    write_file("u_", dump, "u");
    write_file("v_", dump, "v");
}

static hid_t open_again(const char *name, bool first)
{
    return first ? create_file(name) : H5Fopen(name, H5F_ACC_RDWR, H5P_DEFAULT);
}

static void appended(int dump)
{
    static const double field[ELEMENTS];
    hid_t file = open_again("all.h5", dump == 0);
    hid_t dataset =
        dump ? H5Dopen2(file, "rho", H5P_DEFAULT) : create_chunked(file, "rho", 0, true);
    hsize_t start = (hsize_t)dump * ELEMENTS;
    H5Dset_extent(dataset, (hsize_t[]){start + ELEMENTS});
    hid_t space = H5Dget_space(dataset);
    H5Sselect_hyperslab(space, H5S_SELECT_SET, &start, NULL, (hsize_t[]){ELEMENTS}, NULL);
    H5Dwrite(dataset, H5T_NATIVE_DOUBLE, H5Screate_simple(1, (hsize_t[]){ELEMENTS}, NULL), space,
             H5P_DEFAULT, field);
    H5Dclose(dataset);
    H5Fclose(file);
}

static void groups(int dump)
{
    static hid_t file;
    char name[64];
    file = dump ? file : create_file("all.h5");
    write_field(file, numbered(name, "step", dump, "/rho"));
    write_field(file, numbered(name, "step", dump, "/u"));
    if (dump == DUMPS - 1)
        H5Fclose(file);
}

static void last_rank(int dump)
{
    if (rank == ranks - 1)
        write_file("out_", dump, "rho");
}

static void own_files(int dump)
{
    char stem[64];
    write_file(numbered(stem, "rank", rank, "_"), dump, "rho");
}

static void turns(int dump)
{
    char name[64];
    for (int turn = 0; turn < ranks; turn++) {
        if (turn == rank) {
            hid_t file = open_again(numbered(name, "out_", dump, ".h5"), turn == 0);
            write_field(file, numbered(name, "part", rank, ""));
            H5Fclose(file);
        }
        MPI_Barrier(MPI_COMM_WORLD);
    }
}

static hid_t shared_file;

/* HDF5 need not be thread-safe for this. */
static void *write_in_thread(void *path)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    write_field(shared_file, path);
    pthread_mutex_unlock(&lock);
    return NULL;
}

static void threads(int dump)
{
    char name[64];
    char *paths[] = {"rho", "u", "v"};
    pthread_t workers[3];
    shared_file = create_file(numbered(name, "out_", dump, ".h5"));
    for (int i = 0; i < 3; i++)
        pthread_create(&workers[i], NULL, write_in_thread, paths[i]);
    for (int i = 0; i < 3; i++)
        pthread_join(workers[i], NULL);
    H5Fclose(shared_file);
}

/* The log gets 8 bytes five times for each dump. */
static void logged(int dump)
{
    static hid_t log;
    log = dump ? log : create_dataset(create_file("log.h5"), "energy", H5T_NATIVE_DOUBLE);
    for (int step = 0; step < 5; step++) {
        write_part(log, 5 * (hsize_t)dump + (hsize_t)step, 1, H5P_DEFAULT);
        nanosleep(&(struct timespec){0, 60000000}, NULL);
    }
    write_file("out_", dump, "rho");
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*write)(int);
    } shapes[] = {{"files", several_files}, {"appended", appended},   {"groups", groups},
                  {"last-rank", last_rank}, {"own-files", own_files}, {"turns", turns},
                  {"threads", threads},     {"logged", logged}};
    int level = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    for (size_t i = 0; argc == 2 && i < sizeof shapes / sizeof shapes[0]; i++)
        if (strcmp(argv[1], shapes[i].name) == 0)
            each_dump(shapes[i].write);
    return MPI_Finalize();
}
