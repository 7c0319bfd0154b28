/* MPI jobs that write three dumps, with a block from each rank. DUMP_NAME begins their files'
 * names. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <mpi.h>

#include "scenario.h"

enum { DUMPS = 3 };

static int rank;

static void dump_with(void (*dump)(const char *path))
{
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    const char *name = getenv("DUMP_NAME");
    for (int step = 0; dump && step < DUMPS; step++) {
        char path[256];
        snprintf(path, sizeof path, "%s.%d.dat", name ? name : "out", step);
        dump(path);
        MPI_Barrier(MPI_COMM_WORLD);
    }
    MPI_Finalize();
}

static void by_posix(const char *path)
{
    int fd = open(path, O_WRONLY | O_CREAT, 0644);
    REQUIRE(pwrite(fd, block, BLOCK, (off_t)rank * BLOCK) == BLOCK && close(fd) == 0);
}

static void by_own_file(const char *path)
{
    char own[300];
    snprintf(own, sizeof own, "%s.rank%d", path, rank);
    save(own, BLOCK);
}

static void by_mpi_io(const char *path)
{
    MPI_File file = MPI_FILE_NULL;
    int mode = MPI_MODE_CREATE | MPI_MODE_WRONLY;
    REQUIRE(MPI_File_open(MPI_COMM_WORLD, path, mode, MPI_INFO_NULL, &file) == MPI_SUCCESS);
    REQUIRE(MPI_File_write_at(file, (MPI_Offset)rank * BLOCK, block, BLOCK, MPI_BYTE,
                              MPI_STATUS_IGNORE) == MPI_SUCCESS);
    REQUIRE(MPI_File_close(&file) == MPI_SUCCESS);
}

static void no_file(void)
{
    dump_with(NULL);
}

static void shared_file(void)
{
    dump_with(by_posix);
}

static void own_files(void)
{
    dump_with(by_own_file);
}

static void mpi_io(void)
{
    dump_with(by_mpi_io);
}

const struct scenario scenarios[] = {
    {"no-file", no_file},
    {"shared-file", shared_file},
    {"own-files", own_files},
    {"mpi-io", mpi_io},
    {0},
};
