/* Uses serial netCDF in the way that its argument names. */
#include <errno.h>
#include <netcdf.h>
#include <stdint.h>

#include "program.h"

enum { MEGA = 1000000 };

static double data[MEGA];
static int file;

static int define(int group, const char *name, nc_type type, size_t length)
{
    char dimension_name[NC_MAX_NAME];
    int dimension = 0;
    int id = 0;
    (void)snprintf(dimension_name, sizeof dimension_name, "n_%s", name);
    OK(nc_def_dim(group, dimension_name, length, &dimension));
    OK(nc_def_var(group, name, type, 1, &dimension, &id));
    return id;
}

static void select_elements(int format)
{
    const size_t start[] = {0};
    OK(nc_create("a.nc", format, &file));
    int whole = define(file, "whole", NC_FLOAT, 100);
    int one = define(file, "one", NC_SHORT, 100);
    int block = define(file, "block", NC_INT, 100);
    int strided = define(file, "strided", NC_DOUBLE, 100);
    int mapped = define(file, "mapped", NC_BYTE, 100);
    int grown = define(file, "grown", NC_DOUBLE, NC_UNLIMITED);
    int scalar = 0;
    OK(nc_def_var(file, "scalar", NC_DOUBLE, 0, NULL, &scalar));
    OK(nc_enddef(file));
    EXPECT(NC_ENOTINDEFINE, nc_enddef(file));
    OK(nc_put_var_double(file, whole, data));
    OK(nc_put_var1_double(file, one, start, data));
    OK(nc_put_vara(file, block, start, (size_t[]){30}, data));
    OK(nc_put_vars_double(file, strided, start, (size_t[]){20}, (ptrdiff_t[]){5}, data));
    OK(nc_put_varm_double(file, mapped, start, (size_t[]){7}, NULL, (ptrdiff_t[]){2}, data));
    OK(nc_put_vara_double(file, grown, start, (size_t[]){9}, data));
    OK(nc_put_var_double(file, scalar, data));
    EXPECT(NC_ERANGE, nc_put_var1_double(file, one, start, (double[]){1e9}));
    EXPECT(NC_EEDGE, nc_put_vara_double(file, block, start, (size_t[]){101}, data));
    EXPECT(NC_ENOTVAR, nc_put_var_double(file, 99, data));
    OK(nc_rename_var(file, whole, "other"));
    OK(nc_put_var_double(file, whole, data));
    OK(nc_close(file));
    EXPECT(NC_EBADID, nc_put_var_double(file, whole, data));

    EXPECT(ENOENT, nc_open("none.nc", NC_WRITE, &file));
    EXPECT(NC_EEXIST, nc_create("a.nc", format | NC_NOCLOBBER, &file));
    OK(nc_open("a.nc", NC_NOWRITE, &file));
    OK(nc_get_var_double(file, grown, data));
    OK(nc_get_vara_double(file, block, start, (size_t[]){10}, data));
    OK(nc_close(file));
}

static void use_groups_and_types(void)
{
    int ocean = 0;
    int deep = 0;
    nc_type ragged = 0;
    nc_type pair = 0;
    OK(nc_create("a.nc", NC_NETCDF4, &file));
    OK(nc_def_grp(file, "ocean", &ocean));
    OK(nc_def_grp(ocean, "deep", &deep));
    OK(nc_def_vlen(file, "ragged", NC_INT, &ragged));
    OK(nc_def_compound(file, 16, "pair", &pair));
    OK(nc_insert_compound(file, pair, "a", 0, NC_DOUBLE));
    OK(nc_insert_compound(file, pair, "b", 8, NC_DOUBLE));
    OK(nc_put_var(ocean, define(ocean, "T", NC_FLOAT, 10), data));
    OK(nc_put_var(deep, define(deep, "T", NC_FLOAT, 20), data));
    OK(nc_put_var(file, define(file, "pairs", pair, 3), data));
    OK(nc_put_var(file, define(file, "rows", ragged, 2), (nc_vlen_t[]){{2, data}, {5, data}}));
    OK(nc_put_var_string(file, define(file, "names", NC_STRING, 2), (const char *[]){"abc", "de"}));
    OK(nc_close(file));
}

/* Nothing but fill values is written. */
static void fill(void)
{
    OK(nc_create("a.nc", 0, &file));
    define(file, "large", NC_BYTE, 3 * (size_t)MEGA);
    define(file, "small", NC_BYTE, MEGA);
    OK(nc_def_var_fill(file, define(file, "unfilled", NC_BYTE, 5 * (size_t)MEGA), NC_NOFILL, NULL));
    OK(nc_enddef(file));
    OK(nc_close(file));
}

static void fill_record(void)
{
    int dimensions[2];
    int time = 0;
    int field = 0;
    OK(nc_create("a.nc", 0, &file));
    OK(nc_def_dim(file, "time", NC_UNLIMITED, &dimensions[0]));
    OK(nc_def_dim(file, "x", 2 * (size_t)MEGA, &dimensions[1]));
    OK(nc_def_var(file, "time", NC_DOUBLE, 1, dimensions, &time));
    OK(nc_def_var(file, "field", NC_BYTE, 2, dimensions, &field));
    OK(nc_enddef(file));
    OK(nc_put_var1_double(file, time, (size_t[]){0}, data));
    OK(nc_close(file));
}

static void make_old(size_t room)
{
    OK(nc_create("a.nc", 0, &file));
    define(file, "old", NC_BYTE, 3 * (size_t)MEGA);
    OK(nc__enddef(file, room, 4, 0, 4));
    OK(nc_close(file));
}

static void add_new(void)
{
    OK(nc_open("a.nc", NC_WRITE, &file));
    OK(nc_redef(file));
    define(file, "new", NC_BYTE, MEGA);
    OK(nc_enddef(file));
    OK(nc_close(file));
}

/* A variable that stays in the chunk cache, and that is as large when it has been compressed. */
static void write_packed(void)
{
    uint64_t state = 1;
    unsigned char *noise = (unsigned char *)data;
    for (size_t i = 0; i < 2 * (size_t)MEGA; i++)
        noise[i] = (unsigned char)((state = state * 6364136223846793005U + 1) >> 56);
    OK(nc_create("a.nc", NC_NETCDF4, &file));
    int packed = define(file, "packed", NC_UBYTE, 2 * (size_t)MEGA);
    OK(nc_def_var_deflate(file, packed, 0, 1, 1));
    OK(nc_put_var(file, packed, noise));
}

int main(int argc, char **argv)
{
    const char *way = argc > 1 ? argv[1] : "";
    if (!strcmp(way, "classic") || !strcmp(way, "netcdf4")) {
        select_elements(way[0] == 'c' ? 0 : NC_NETCDF4);
    } else if (!strcmp(way, "groups")) {
        use_groups_and_types();
    } else if (!strcmp(way, "fill")) {
        fill();
    } else if (!strcmp(way, "fill-record")) {
        fill_record();
    } else if (!strcmp(way, "tight") || !strcmp(way, "roomy")) {
        make_old(way[0] == 'r' ? 1000 : 0);
    } else if (!strcmp(way, "add")) {
        add_new();
    } else if (!strcmp(way, "memory")) {
        OK(nc_create("a.nc", NC_DISKLESS, &file));
        int id = define(file, "x", NC_DOUBLE, 10000);
        OK(nc_enddef(file));
        OK(nc_put_var(file, id, data));
        OK(nc_close(file));
    } else if (!strcmp(way, "refused")) {
        EXPECT(ENOENT, nc_create("missing/a.nc", 0, &file));
    } else {
        write_packed();
        if (!strcmp(way, "sync"))
            OK(nc_sync(file));
        if (!strcmp(way, "next"))
            OK(nc_put_var(file, define(file, "next", NC_BYTE, 100), data));
        OK(nc_close(file));
    }
    return 0;
}
