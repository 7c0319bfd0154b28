/* MPI and MPI-IO, on one rank. */
#include <mpi.h>

#include "work.h"

static MPI_File file;

static void open_file(void)
{
    MPI_Init(NULL, NULL);
    need(!MPI_File_open(MPI_COMM_WORLD, "data", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL,
                        &file) &&
         !MPI_File_set_size(file, (MPI_Offset)CALLS * SIZE));
}

static void close_file(void)
{
    need(!MPI_File_close(&file));
    MPI_Finalize();
}

static void call_write(size_t index)
{
    need(!MPI_File_write_at(file, (MPI_Offset)(index * SIZE), values, ELEMENTS, MPI_DOUBLE,
                            MPI_STATUS_IGNORE));
}

static void call_read(size_t index)
{
    need(!MPI_File_read_at(file, (MPI_Offset)(index * SIZE), values, ELEMENTS, MPI_DOUBLE,
                           MPI_STATUS_IGNORE));
}

static void call_test(size_t index)
{
    (void)index;
    MPI_Request request = MPI_REQUEST_NULL;
    int done = 0;
    need(!MPI_Test(&request, &done, MPI_STATUS_IGNORE));
}

const struct work works[] = {{"write", open_file, call_write, close_file},
                             {"read", open_file, call_read, close_file},
                             {"test", open_file, call_test, close_file},
                             {NULL, NULL, NULL, NULL}};
