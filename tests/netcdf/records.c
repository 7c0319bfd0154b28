/* Writes the records of u(time, 2, x), v(time, 2, x) and time(time) as its arguments say:
 *
 *   +FILE, =FILE   creates or opens it     .   closes it      !   syncs it      _   computes
 *   u3, v3, t3     that record             U3  its second half alone; u3/ its first
 *   T              four records of time    g   grid(2, x)     ^   goes on with the other open file
 *   m              20,000 records of time, one by one
 */
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <netcdf.h>

#include "program.h"

enum { X = 500 };
enum { U, V, TIME, GRID };

static const double data[2 * X];

static int create(const char *path, int format)
{
    int file = 0;
    int dimensions[3];
    int id = 0;
    OK(nc_create(path, format, &file));
    OK(nc_set_fill(file, NC_NOFILL, &id));
    OK(nc_def_dim(file, "time", NC_UNLIMITED, &dimensions[0]));
    OK(nc_def_dim(file, "half", 2, &dimensions[1]));
    OK(nc_def_dim(file, "x", X, &dimensions[2]));
    OK(nc_def_var(file, "u", NC_DOUBLE, 3, dimensions, &id));
    OK(nc_def_var(file, "v", NC_DOUBLE, 3, dimensions, &id));
    OK(nc_def_var(file, "time", NC_DOUBLE, 1, dimensions, &id));
    OK(nc_def_var(file, "grid", NC_DOUBLE, 2, dimensions + 1, &id));
    OK(nc_enddef(file));
    return file;
}

static void write_record(int file, const char *word)
{
    size_t start[] = {strtoul(word + 1, NULL, 10), word[0] == 'U', 0};
    size_t count[] = {1, word[0] == 'U' || strchr(word, '/') ? 1 : 2, X};
    OK(nc_put_vara_double(file,
                          word[0] == 'v'   ? V
                          : word[0] == 't' ? TIME
                                           : U,
                          start, count, data));
}

/* It is meant to have no pause. */
static void write_series(int file)
{
    double before = now();
    for (size_t record = 0; record < 20000; record++) {
        OK(nc_put_var1_double(file, TIME, &record, data));
        double after = now();
        if (after - before >= 0.03)
            syscall(SYS_mkdirat, AT_FDCWD, "held-up", 0755);
        before = after;
    }
}

int main(int argc, char **argv)
{
    int format = argc > 1 && !strcmp(argv[1], "netcdf4") ? NC_NETCDF4 : 0;
    int file = 0;
    int other = 0;
    for (int i = 2; i < argc; i++) {
        const char *word = argv[i];
        int was = file;
        switch (word[0]) {
        case '+':
            file = create(word + 1, format);
            break;
        case '=':
            OK(nc_open(word + 1, NC_WRITE, &file));
            break;
        case '.':
            OK(nc_close(file));
            break;
        case '!':
            OK(nc_sync(file));
            break;
        case '_':
            compute();
            break;
        case 'T':
            OK(nc_put_vara_double(file, TIME, (size_t[]){0}, (size_t[]){4}, data));
            break;
        case 'g':
            OK(nc_put_var_double(file, GRID, data));
            break;
        case '^':
            file = other;
            other = was;
            break;
        case 'm':
            write_series(file);
            break;
        default:
            write_record(file, word);
        }
    }
    return 0;
}
