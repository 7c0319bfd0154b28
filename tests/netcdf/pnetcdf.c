/* Uses PnetCDF in the way that its argument names, and prints when it was in output. */
#include <mpi.h>
#include <pnetcdf.h>

#include "program.h"

enum { X = 100000, RECORDS = 3 };

static double data[2][X];
static int file, rank, ranks;
static int dimensions[2];

static void create(const char *path)
{
    OK(ncmpi_create(MPI_COMM_WORLD, path, NC_64BIT_DATA, MPI_INFO_NULL, &file));
    OK(ncmpi_def_dim(file, "time", NC_UNLIMITED, &dimensions[0]));
    OK(ncmpi_def_dim(file, "x", (MPI_Offset)ranks * X, &dimensions[1]));
}

static int define(const char *name, nc_type type, int grows)
{
    int id = 0;
    OK(ncmpi_def_var(file, name, type, 1 + grows, dimensions + !grows, &id));
    return id;
}

/* The variables are "wide" and "narrow", with four times fewer bytes. */
static void write_record(const char *way, MPI_Offset record)
{
    MPI_Offset start[] = {record, (MPI_Offset)rank * X};
    MPI_Offset count[] = {1, X};
    int requests[2];
    if (!strcmp(way, "put")) {
        for (int i = 0; i < 2; i++)
            OK(ncmpi_put_vara_double_all(file, i, start, count, data[i]));
    } else if (!strcmp(way, "mput")) {
        OK(ncmpi_mput_vara_double_all(file, 2, (int[]){0, 1}, (MPI_Offset *[]){start, start},
                                      (MPI_Offset *[]){count, count},
                                      (double *[]){data[0], data[1]}));
    } else if (!strcmp(way, "idle") && rank > 0) {
        OK(ncmpi_wait_all(file, 0, NULL, NULL));
    } else if (!strcmp(way, "bput")) {
        OK(ncmpi_buffer_attach(file, sizeof data));
        for (int i = 0; i < 2; i++)
            OK(ncmpi_bput_vara_double(file, i, start, count, data[i], NULL));
        OK(ncmpi_wait_all(file, NC_REQ_ALL, NULL, NULL));
        OK(ncmpi_buffer_detach(file));
    } else {
        for (int i = 0; i < 2; i++)
            OK(ncmpi_iput_vara(file, i, start, count, data[i], X, MPI_DOUBLE, &requests[i]));
        OK(ncmpi_wait_all(file, 2, requests, NULL));
    }
}

static void write_history(const char *way)
{
    int apart = !strcmp(way, "files");
    for (int record = 0; record < RECORDS; record++) {
        char path[20];
        (void)snprintf(path, sizeof path, "out%d.nc", record);
        compute();
        double began = now();
        if (apart || !record) {
            create(path);
            define("wide", NC_DOUBLE, 1);
            define("narrow", NC_SHORT, 1);
            OK(ncmpi_enddef(file));
        }
        write_record(way, apart ? 0 : record);
        if (apart || record == RECORDS - 1)
            OK(ncmpi_close(file));
        print_interval(began);
    }
}

static void use_requests(int waited, int later, int cancelled)
{
    const MPI_Offset start[] = {(MPI_Offset)rank * X};
    const MPI_Offset count[] = {10};
    int requests[4];
    OK(ncmpi_iput_vara_double(file, later, start, count, data[0], &requests[0]));
    OK(ncmpi_iput_vara_double(file, waited, start, count, data[1], &requests[1]));
    OK(ncmpi_iput_vara_double(file, cancelled, start, count, data[0] + 10, &requests[2]));
    EXPECT(NC_ENOTINDEP, ncmpi_wait(file, 1, &requests[1], NULL));
    OK(ncmpi_wait_all(file, 1, &requests[1], NULL));
    OK(ncmpi_cancel(file, 1, &requests[2], NULL));
    OK(ncmpi_iget_vara_double(file, waited, start, count, data[1], &requests[3]));
    OK(ncmpi_wait_all(file, NC_GET_REQ_ALL, NULL, NULL));
    OK(ncmpi_wait_all(file, NC_PUT_REQ_ALL, NULL, NULL));
    OK(ncmpi_wait_all(file, 0, NULL, NULL));
    OK(ncmpi_iput_vara_double(file, cancelled, start, count, data[0], NULL));
}

static void use_all_forms(void)
{
    create("forms.nc");
    int listed = define("listed", NC_INT, 0);
    int typed = define("typed", NC_DOUBLE, 0);
    int mapped = define("mapped", NC_DOUBLE, 0);
    int alone = define("alone", NC_DOUBLE, 0);
    int grown = define("grown", NC_BYTE, 1);
    int waited = define("waited", NC_DOUBLE, 0);
    int later = define("later", NC_FLOAT, 0);
    int cancelled = define("cancelled", NC_DOUBLE, 0);
    OK(ncmpi_enddef(file));

    MPI_Offset first[] = {(MPI_Offset)rank * X};
    MPI_Offset second[] = {first[0] + 50};
    MPI_Offset five[] = {5};
    MPI_Offset *starts[] = {first, second};
    int request = 0;
    OK(ncmpi_put_varn_double_all(file, listed, 2, starts, (MPI_Offset *[]){five, five}, data[0]));
    OK(ncmpi_iput_varn_double(file, listed, 2, starts, NULL, data[0], &request));
    OK(ncmpi_wait_all(file, 1, &request, NULL));
    OK(ncmpi_iput_varm(file, mapped, first, five, five, five, data[0], 0, MPI_DATATYPE_NULL,
                       &request));
    OK(ncmpi_wait_all(file, 1, &request, NULL));
    OK(ncmpi_put_var1_double_all(file, grown, (MPI_Offset[]){0, rank}, data[0]));
    OK(ncmpi_get_var_all(file, grown, data[1], 0, MPI_DATATYPE_NULL));
    OK(ncmpi_mget_vara_double_all(file, 2, (int[]){listed, mapped}, (MPI_Offset *[]){first, first},
                                  (MPI_Offset *[]){five, five},
                                  (double *[]){data[1], data[1] + 5}));
    memset(data, 0, sizeof data);

    MPI_Datatype three;
    MPI_Type_contiguous(3, MPI_DOUBLE, &three);
    MPI_Type_commit(&three);
    OK(ncmpi_put_vard_all(file, typed, rank ? MPI_DATATYPE_NULL : three, data[0], rank ? 0 : 3,
                          MPI_DOUBLE));
    MPI_Type_free(&three);

    OK(ncmpi_begin_indep_data(file));
    if (rank == 0)
        OK(ncmpi_put_vars_double(file, alone, first, five, five, data[0]));
    OK(ncmpi_end_indep_data(file));

    use_requests(waited, later, cancelled);
    EXPECT(NC_EPENDING, ncmpi_close(file));
}

static void fill(void)
{
    create("filled.nc");
    define("unfilled", NC_DOUBLE, 0);
    OK(ncmpi_def_var_fill(file, define("filled", NC_DOUBLE, 0), 0, NULL));
    OK(ncmpi_enddef(file));
    OK(ncmpi_close(file));
}

static void lengthen_header(void)
{
    OK(ncmpi_open(MPI_COMM_WORLD, "filled.nc", NC_WRITE, MPI_INFO_NULL, &file));
    OK(ncmpi_redef(file));
    OK(ncmpi_put_att_double(file, NC_GLOBAL, "long", NC_DOUBLE, 1000, data[0]));
    OK(ncmpi_enddef(file));
    OK(ncmpi_close(file));
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (!strcmp(argv[1], "forms"))
        use_all_forms();
    else if (!strcmp(argv[1], "fill"))
        fill();
    else if (!strcmp(argv[1], "lengthen"))
        lengthen_header();
    else
        write_history(argv[1]);
    return MPI_Finalize();
}
