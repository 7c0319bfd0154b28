/* On 2 ranks: one wait in each category of MPI time. Rank 1 waits in the first, rank 0 in the next,
 * and so on in turn. The ranks line up through PMPI_Barrier, which no tool counts. */
#include <time.h>

#include <mpi.h>

#define WORLD MPI_COMM_WORLD

enum { READY = 1 };

static int rank;
static int late = 1;
static int in[2];
static int out[2];

/* True on the rank that is to wait. The delay begins once that is ready. */
static int plant(void)
{
    late = !late;
    PMPI_Barrier(WORLD);
    if (rank == late) {
        PMPI_Recv(NULL, 0, MPI_INT, !late, READY, WORLD, MPI_STATUS_IGNORE);
        nanosleep(&(struct timespec){0, 250000000}, NULL);
    } else {
        PMPI_Send(NULL, 0, MPI_INT, late, READY, WORLD);
    }
    return rank != late;
}

/* The late rank sends one message, which the other has begun to receive. */
static int plant_message(MPI_Request *request)
{
    int waits = plant();
    if (waits)
        PMPI_Irecv(in, 1, MPI_INT, late, 0, WORLD, request);
    else
        PMPI_Send(out, 1, MPI_INT, !late, 0, WORLD);
    return waits;
}

static void wait_in_collectives(void)
{
    plant();
    MPI_Alltoall(out, 1, MPI_INT, in, 1, MPI_INT, WORLD);
    plant();
    MPI_Bcast(in, 1, MPI_INT, late, WORLD);
    plant();
#if MPI_VERSION >= 4
    MPI_Allreduce_c(out, in, 1, MPI_INT, MPI_SUM, WORLD);
#else
    MPI_Allreduce(out, in, 1, MPI_INT, MPI_SUM, WORLD);
#endif
    plant();
    MPI_Gather(out, 1, MPI_INT, in, 1, MPI_INT, !late, WORLD);
    plant();
    MPI_Scatter(out, 1, MPI_INT, in, 1, MPI_INT, late, WORLD);
    plant();
    MPI_Barrier(WORLD);
}

static void wait_for_messages(void)
{
    MPI_Request request = MPI_REQUEST_NULL;
    if (plant()) {
        MPI_Probe(late, 0, WORLD, MPI_STATUS_IGNORE);
        PMPI_Recv(in, 1, MPI_INT, late, 0, WORLD, MPI_STATUS_IGNORE);
    } else {
        PMPI_Send(out, 1, MPI_INT, !late, 0, WORLD);
    }
    for (int done = !plant_message(&request); !done;)
        MPI_Test(&request, &done, MPI_STATUS_IGNORE);
    if (plant_message(&request))
        MPI_Waitany(1, &request, in, MPI_STATUS_IGNORE);
    plant();
    MPI_Sendrecv(out, 1, MPI_INT, !rank, 0, in, 1, MPI_INT, !rank, 0, WORLD, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    wait_in_collectives();
    wait_for_messages();

    MPI_File file = MPI_FILE_NULL;
    plant();
    MPI_File_open(WORLD, "file", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
    PMPI_File_close(&file);

    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Ibarrier(WORLD, &request);
    PMPI_Wait(&request, MPI_STATUS_IGNORE);
    return MPI_Finalize();
}
