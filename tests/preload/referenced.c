/* A parallel HDF5 program whose file is open for collective metadata reads. All ranks open a
 * dataset by reference, and the last one writes it alone: a question about its name would hang. */
#include <mpi.h>

#include "output.h"

int main(int argc, char **argv)
{
    int rank = 0;
    int size = 0;
    hobj_ref_t reference;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_fapl_mpio(access, MPI_COMM_WORLD, MPI_INFO_NULL);
    H5Pset_all_coll_metadata_ops(access, true);
    hid_t file = H5Fcreate("a.h5", H5F_ACC_TRUNC, H5P_DEFAULT, access);
    H5Dclose(create_dataset(file, "deep/down/values", H5T_NATIVE_DOUBLE));
    H5Rcreate(&reference, file, "deep/down/values", H5R_OBJECT, -1);
    H5Fclose(file);

    file = H5Fopen("a.h5", H5F_ACC_RDWR, access);
    hid_t dataset = H5Rdereference2(file, H5P_DEFAULT, H5R_OBJECT, &reference);
    bool failed = rank == size - 1 && write_all(dataset) < 0;
    H5Dclose(dataset);
    failed |= H5Fclose(file) < 0;
    H5Pclose(access);
    MPI_Finalize();
    return failed;
}
