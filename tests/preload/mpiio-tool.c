/* Another preloaded tool, which passes a write on by its PMPI_ name. */
#include <stdio.h>

#include <mpi.h>

/* It is preloaded into the launcher and `iotimes run` too. */
#pragma weak PMPI_File_write_at

int MPI_File_write_at(MPI_File fh, MPI_Offset offset, const void *buf, int count,
                      MPI_Datatype datatype, MPI_Status *status)
{
    /* MPICH leaves stdout unbuffered, where puts() would write the newline apart. */
    (void)fputs("tool: write\n", stdout);
    return PMPI_File_write_at(fh, offset, buf, count, datatype, status);
}
