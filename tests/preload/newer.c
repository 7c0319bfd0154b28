/* Two ranks make one call of each kind that MPI 4 brought, if their MPI has them. MPI_VERSION does
 * not tell that. It prints how many calls each made. */
#include <stdio.h>

#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int rank = 0;
    int calls = 1;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Barrier(MPI_COMM_WORLD);
#if MPI_VERSION >= 4 || OMPI_MAJOR_VERSION >= 5
    int got = 0;
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Isendrecv(&rank, 1, MPI_INT, 1 - rank, 0, &got, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD,
                  &request);
    PMPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Allreduce_init(&rank, &got, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
    PMPI_Request_free(&request);
    calls += 2;
#endif
#if MPI_VERSION >= 4
    MPI_Bcast_c(&got, 1, MPI_INT, 0, MPI_COMM_WORLD);
    calls++;
#endif
    if (rank == 0)
        printf("%d\n", calls);
    return MPI_Finalize();
}
