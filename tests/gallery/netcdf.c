/* Causes of slow output in netCDF. */
#include <netcdf.h>

#include "scene.h"

enum { POINTS = 1 << 19, RECORDS = 3 };

static float data[POINTS];
static int file, points;

static int define(const char *name)
{
    int variable = 0;
    REQUIRE(nc_def_var(file, name, NC_FLOAT, 1, &points, &variable) == NC_NOERR);
    return variable;
}

static void create(int mode, int fill)
{
    REQUIRE(nc_create("out.nc", mode, &file) == NC_NOERR &&
            nc_set_fill(file, fill, &fill) == NC_NOERR);
    REQUIRE(nc_def_dim(file, "x", POINTS, &points) == NC_NOERR);
}

static void finish(int variable)
{
    REQUIRE(nc_enddef(file) == NC_NOERR && nc_put_var_float(file, variable, data) == NC_NOERR);
}

static void fill_values(bool fixed)
{
    create(NC_CLOBBER, fixed ? NC_NOFILL : NC_FILL);
    finish(define("u"));
}

static void header(bool fixed)
{
    static const char text[2000] = "a long history";
    create(NC_CLOBBER, NC_NOFILL);
    int variable = define("u");
    REQUIRE(nc__enddef(file, fixed ? 2 * sizeof text : 0, 4, 0, 4) == NC_NOERR);
    REQUIRE(nc_put_var_float(file, variable, data) == NC_NOERR && nc_redef(file) == NC_NOERR);
    REQUIRE(nc_put_att_text(file, NC_GLOBAL, "history", sizeof text, text) == NC_NOERR);
    REQUIRE(nc_enddef(file) == NC_NOERR);
}

static void compression(bool fixed)
{
    create(NC_NETCDF4, NC_NOFILL);
    int variable = define("u");
    REQUIRE(nc_def_var_deflate(file, variable, 0, 1, fixed ? 1 : 7) == NC_NOERR);
    finish(variable);
}

static void healthy(bool fixed)
{
    int axes[2];
    int variable = 0;
    (void)fixed;
    create(NC_NETCDF4, NC_NOFILL);
    axes[1] = points;
    REQUIRE(nc_def_dim(file, "time", NC_UNLIMITED, axes) == NC_NOERR);
    REQUIRE(nc_def_var(file, "u", NC_FLOAT, 2, axes, &variable) == NC_NOERR);
    for (size_t i = 0; i < RECORDS; i++, pause_ms(50))
        REQUIRE(nc_put_vara_float(file, variable, (size_t[]){i, 0}, (size_t[]){1, POINTS}, data) ==
                NC_NOERR);
}

int main(int argc, char **argv)
{
    static const struct scene scenes[] = {{"fill-values", fill_values},
                                          {"header", header},
                                          {"compression", compression},
                                          {"healthy", healthy},
                                          {0}};
    for (unsigned i = 0, noise = 1; i < POINTS; i++, noise = noise * 1103515245 + 12345)
        data[i] = (float)(noise >> 16 & 1023);
    play(scenes, argc, argv);
    return nc_close(file);
}
