/* Commands for a job of several ranks. */
#include <stdio.h>
#include <string.h>

#include <iotimes_mpi.h>

#include "job.h"

static void start_mpi(const char *value)
{
    (void)value;
    int provided = 0;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &job_rank);
}

static void end_mpi(const char *value)
{
    (void)value;
    MPI_Finalize();
}

static void abort_mpi(const char *value)
{
    MPI_Abort(MPI_COMM_WORLD, (int)job_number(value));
}

static void barrier(const char *value)
{
    (void)value;
    MPI_Barrier(MPI_COMM_WORLD);
}

/* With "reversed", of the world's ranks in the opposite order; with "pairs", of two ranks each. */
static void init(const char *value)
{
    MPI_Comm comm = MPI_COMM_WORLD;
    if (strcmp(value, "reversed") == 0)
        MPI_Comm_split(MPI_COMM_WORLD, 0, -job_rank, &comm);
    if (strcmp(value, "pairs") == 0)
        MPI_Comm_split(MPI_COMM_WORLD, job_rank / 2, job_rank, &comm);
    job_require(iotimes_mpi_init(comm) == 0, "iotimes_mpi_init");
    if (comm != MPI_COMM_WORLD)
        MPI_Comm_free(&comm);
}

/* With "null", of the null communicator. */
static void refused_init(const char *value)
{
    job_require(iotimes_mpi_init(*value ? MPI_COMM_NULL : MPI_COMM_WORLD) == -1,
                "iotimes_mpi_init is refused");
}

static void summary(const char *value)
{
    (void)value;
    iotimes_mpi_summary();
}

static int run_attribute(MPI_Comm comm, int key, void *word, void *extra)
{
    (void)comm;
    (void)key;
    (void)extra;
    job_run(word);
    return MPI_SUCCESS;
}

/* Runs a command inside MPI_Finalize, in the way that HDF5 closes its files there. */
static void inside_finalize(const char *word)
{
    int key = MPI_KEYVAL_INVALID;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, run_attribute, &key, NULL);
    MPI_Comm_set_attr(MPI_COMM_SELF, key, (void *)word);
    MPI_Comm_free_keyval(&key);
}

static int run_on_copy(MPI_Comm comm, int key, void *extra, void *word, void *copy, int *copied)
{
    (void)copy;
    *copied = 0;
    return run_attribute(comm, key, word, extra);
}

/* Runs a command inside iotimes_mpi_init, which copies the communicator. */
static void inside_init(const char *word)
{
    int key = MPI_KEYVAL_INVALID;
    MPI_Comm_create_keyval(run_on_copy, MPI_COMM_NULL_DELETE_FN, &key, NULL);
    MPI_Comm_set_attr(MPI_COMM_WORLD, key, (void *)word);
    MPI_Comm_free_keyval(&key);
}

/* Totals that tell the ranks apart: a field of 1000 bytes times the rank, and a region of its own.
 */
static void sign(const char *value)
{
    (void)value;
    char name[32];
    (void)snprintf(name, sizeof name, "rank-%d", job_rank);
    iotimes_region_begin(name);
    iotimes_iteration_begin(1000);
    iotimes_field_begin("signed", 1000 * (uint64_t)job_rank, 1);
    iotimes_component_flush(0);
    iotimes_iteration_end();
    iotimes_region_end(name);
}

/* RANK: a dump of 1000 bytes each, for whose collective write that rank is 400 ms late. */
static void dump_with_late(const char *value)
{
    static uint64_t iteration;
    iotimes_iteration_begin(iteration++);
    iotimes_field_begin("late", 1000, 1);
    if (job_rank == job_number(value))
        job_sleep(400);
    iotimes_component_flush(0);
    MPI_Barrier(MPI_COMM_WORLD);
    iotimes_component_end(0);
    iotimes_iteration_end();
}

const struct command mpi_commands[] = {
    {"late", dump_with_late},
    {"MPI_Init", start_mpi},
    {"MPI_Finalize", end_mpi},
    {"MPI_Abort", abort_mpi},
    {"barrier", barrier},
    {"mpi-init", init},
    {"refused-mpi-init", refused_init},
    {"summary", summary},
    {"inside-finalize", inside_finalize},
    {"inside-init", inside_init},
    {"sign", sign},
    {0},
};
