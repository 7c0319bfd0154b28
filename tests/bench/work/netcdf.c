/* netCDF: rows of one record of a variable. */
#include <netcdf.h>

#include "work.h"

static int file, variable;

static void call_put(size_t index)
{
    need(!nc_put_vara_double(file, variable, (size_t[]){0, index, 0}, (size_t[]){1, 1, ELEMENTS},
                             values));
}

static void call_get(size_t index)
{
    need(!nc_get_vara_double(file, variable, (size_t[]){0, index, 0}, (size_t[]){1, 1, ELEMENTS},
                             values));
}

static void create(int format)
{
    int dimensions[3];
    need(!nc_create("data.nc", format, &file) &&
         !nc_def_dim(file, "time", NC_UNLIMITED, &dimensions[0]) &&
         !nc_def_dim(file, "y", CALLS, &dimensions[1]) &&
         !nc_def_dim(file, "x", ELEMENTS, &dimensions[2]) &&
         !nc_def_var(file, "u", NC_DOUBLE, 3, dimensions, &variable) && !nc_enddef(file));
}

static void create_classic(void)
{
    create(NC_CLOBBER);
}

static void create_on_hdf5(void)
{
    create(NC_NETCDF4);
}

static void create_input(void)
{
    create_classic();
    call_put(0);
}

static void close_file(void)
{
    need(!nc_close(file));
}

const struct work works[] = {{"classic", create_classic, call_put, close_file},
                             {"on-hdf5", create_on_hdf5, call_put, close_file},
                             {"get", create_input, call_get, close_file},
                             {NULL, NULL, NULL, NULL}};
