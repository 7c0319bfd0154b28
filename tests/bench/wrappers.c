/* What `iotimes run` adds to an MPI call and to a small HDF5 write. It runs under that command, and
 * in turn calls the wrapper and the library's own function. */
#include <dlfcn.h>
#include <stdio.h>

#include <hdf5.h>
#include <mpi.h>

#include "measure.h"

enum { REPEATS = 101, CALLS = 2000, DATASETS = 100, ELEMENTS = 8 };

typedef herr_t write_fn(hid_t, hid_t, hid_t, hid_t, hid_t, const void *);
typedef int test_fn(MPI_Request *, int *, MPI_Status *);

static hid_t datasets[DATASETS];

static double time_tests(test_fn *test)
{
    MPI_Request request = MPI_REQUEST_NULL;
    int done = 0;
    double start = now_ns();
    for (int i = 0; i < CALLS; i++)
        test(&request, &done, MPI_STATUS_IGNORE);
    return (now_ns() - start) / CALLS;
}

static double added_to_test(void)
{
    return time_tests(MPI_Test) - time_tests(PMPI_Test);
}

static double time_writes(write_fn *write, int count, hid_t space)
{
    static const double values[ELEMENTS];
    hid_t type = H5T_NATIVE_DOUBLE;
    double start = now_ns();
    for (int i = 0; i < CALLS; i++)
        write(datasets[i % count], type, space, space, H5P_DEFAULT, values);
    return (now_ns() - start) / CALLS;
}

/* In percent. `ns` gets the cost of the bare write. */
static double added_to_write(write_fn *bare, int count, hid_t space, double *ns)
{
    double shares[REPEATS];
    double costs[REPEATS];
    for (int i = 0; i < REPEATS; i++) {
        costs[i] = time_writes(bare, count, space);
        shares[i] = 100 * (time_writes(H5Dwrite, count, space) / costs[i] - 1);
    }
    *ns = median(costs, REPEATS);
    return median(shares, REPEATS);
}

static write_fn *find_bare_write(void)
{
    Dl_info library;
    write_fn *bare = NULL;
    if (dladdr(dlsym(RTLD_DEFAULT, "H5Screate"), &library))
        *(void **)&bare = dlsym(dlopen(library.dli_fname, RTLD_LAZY), "H5Dwrite");
    return bare;
}

static bool measure_writes(write_fn *bare)
{
    hid_t file = H5Fcreate("bench.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    hid_t space = H5Screate_simple(1, (hsize_t[]){ELEMENTS}, NULL);
    for (int i = 0; i < DATASETS; i++) {
        char name[32];
        (void)snprintf(name, sizeof name, "dataset%d", i);
        datasets[i] =
            H5Dcreate2(file, name, H5T_NATIVE_DOUBLE, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    }
    double ns = 0;
    bool met = report_at_most("added to a 64-byte H5Dwrite, 1 dataset",
                              added_to_write(bare, 1, H5S_ALL, &ns), 10, "%");
    report_figure("  that write alone", ns / clock_cost(), "clock");
    met &= report_at_most("added to a 64-byte H5Dwrite, 100 datasets in turn",
                          added_to_write(bare, DATASETS, H5S_ALL, &ns), 10, "%");
    report_figure("added to it with a selection, 1 dataset", added_to_write(bare, 1, space, &ns),
                  "%");
    for (int i = 0; i < DATASETS; i++)
        H5Dclose(datasets[i]);
    H5Sclose(space);
    H5Fclose(file);
    return met;
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    write_fn *bare = find_bare_write();
    bool met =
        report_at_most("added to an MPI call", in_clocks(added_to_test, REPEATS), 1.5, "clock");
    met &= bare && measure_writes(bare);
    FILE *counts = fopen("expected", "w");
    met &= counts && fprintf(counts, "%d %d\n", REPEATS * CALLS, 3 * REPEATS * CALLS) > 0 &&
           fclose(counts) == 0;
    MPI_Finalize();
    return !met;
}
