/* A parallel HDF5 program: two files, each with two datasets that all ranks write collectively. One
 * needs a conversion. Rank 0 keeps a log of its own, and the last rank is late for "exact": three
 * times as much with $LATER. With an argument, that rank first waits until there is a file of that
 * name. */
#include <stdlib.h>
#include <sys/stat.h>

#include <mpi.h>

#include "output.h"

int main(int argc, char **argv)
{
    int rank = 0;
    int size = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    hid_t transfer = H5Pcreate(H5P_DATASET_XFER);
    H5Pset_fapl_mpio(access, MPI_COMM_WORLD, MPI_INFO_NULL);
    H5Pset_dxpl_mpio(transfer, H5FD_MPIO_COLLECTIVE);
#if H5_VERSION_GE(1, 14, 1)
    H5Pset_selection_io(transfer, H5D_SELECTION_IO_MODE_OFF);
#endif

    while (argc > 1 && rank == size - 1 && stat(argv[1], &(struct stat){0}) != 0)
        pause_program();

    int failures = 0;
    for (int i = 0; i < 2; i++) {
        hid_t file = H5Fcreate(i ? "b.h5" : "a.h5", H5F_ACC_TRUNC, H5P_DEFAULT, access);
        hid_t exact = create_dataset(file, "exact", H5T_NATIVE_DOUBLE);
        hid_t narrowed = create_dataset(file, "narrowed", H5T_NATIVE_FLOAT);
        for (int pause = 0; rank == size - 1 && pause < (getenv("LATER") ? 3 : 1); pause++)
            pause_program();
        failures += write_part(exact, 10 * (hsize_t)rank, 10, transfer) < 0;
        failures += write_part(narrowed, 10 * (hsize_t)rank, 10, transfer) < 0;
        H5Dclose(exact);
        H5Dclose(narrowed);
        failures += H5Fclose(file) < 0;
        if (rank == 0 && i == 0)
            H5Fclose(create_file("log.h5"));
    }
    H5Pclose(transfer);
    H5Pclose(access);
    MPI_Finalize();
    return failures;
}
