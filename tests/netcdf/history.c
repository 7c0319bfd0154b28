/* Ranks write a history file of three records through netCDF, print when they were in output, and
 * read it back. The argument is "netcdf4", or "classic" for PnetCDF beneath. */
#include <mpi.h>
#include <netcdf.h>
#include <netcdf_par.h>

#include "program.h"

enum { X = 100000, RECORDS = 3 };
enum { TIME, SALT, ICE, VARIABLES };

static double data[X];

static int create(const char *way, size_t ranks)
{
    int file = 0;
    int dimensions[2];
    int id = 0;
    OK(nc_create_par("history.nc", strcmp(way, "classic") ? NC_NETCDF4 : NC_64BIT_DATA,
                     MPI_COMM_WORLD, MPI_INFO_NULL, &file));
    OK(nc_def_dim(file, "time", NC_UNLIMITED, &dimensions[0]));
    OK(nc_def_dim(file, "x", ranks * X, &dimensions[1]));
    OK(nc_def_var(file, "time", NC_DOUBLE, 1, dimensions, &id));
    OK(nc_def_var(file, "salt", NC_DOUBLE, 2, dimensions, &id));
    OK(nc_def_var(file, "ice", NC_FLOAT, 2, dimensions, &id));
    OK(nc_enddef(file));
    for (int i = 0; i < VARIABLES; i++)
        OK(nc_var_par_access(file, i, NC_COLLECTIVE));
    return file;
}

int main(int argc, char **argv)
{
    int rank = 0;
    int ranks = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    double began = now();
    int file = create(argv[1], (size_t)ranks);
    print_interval(began);
    for (size_t record = 0; record < RECORDS; record++) {
        const size_t start[] = {record, (size_t)rank * X};
        const size_t count[] = {1, X};
        compute();
        began = now();
        OK(nc_put_vara_double(file, TIME, start, (size_t[]){rank == 0}, data));
        OK(nc_put_vara_double(file, SALT, start, count, data));
        OK(nc_put_vara_double(file, ICE, start, count, data));
        OK(record == RECORDS - 1 ? nc_close(file) : nc_sync(file));
        print_interval(began);
    }

    OK(nc_open_par("history.nc", NC_NOWRITE, MPI_COMM_WORLD, MPI_INFO_NULL, &file));
    OK(nc_var_par_access(file, TIME, NC_COLLECTIVE));
    OK(nc_get_var_double(file, TIME, data));
    OK(nc_close(file));
    return MPI_Finalize();
}
