/* Another preloaded tool, which says when it sees a write or a barrier. */
#include <dlfcn.h>
#include <stdio.h>

#include <hdf5.h>
#include <mpi.h>

#define EXPORTED __attribute__((visibility("default")))

/* It is preloaded into the launcher and `iotimes run` too. */
#pragma weak PMPI_Barrier

EXPORTED herr_t H5Dwrite(hid_t dset_id, hid_t mem_type_id, hid_t mem_space_id, hid_t file_space_id,
                         hid_t dxpl_id, const void *buf)
{
    __typeof__(H5Dwrite) *next = NULL;
    *(void **)&next = dlsym(RTLD_NEXT, "H5Dwrite");
    puts("tool: write");
    return next(dset_id, mem_type_id, mem_space_id, file_space_id, dxpl_id, buf);
}

EXPORTED int MPI_Barrier(MPI_Comm comm)
{
    puts("tool: barrier");
    return PMPI_Barrier(comm);
}

/* Like Darshan, it also catches those who go straight to the PMPI_ name. */
EXPORTED int PMPI_Init(int *argc, char ***argv)
{
    __typeof__(PMPI_Init) *next = NULL;
    *(void **)&next = dlsym(RTLD_NEXT, "PMPI_Init");
    return next(argc, argv);
}

EXPORTED int MPI_Init(int *argc, char ***argv)
{
    return PMPI_Init(argc, argv);
}
