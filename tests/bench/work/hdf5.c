/* HDF5: a selection of one dataset, or of several in turn, which HDF5 only caches. */
#include <stdio.h>

#include <hdf5.h>

#include "work.h"

enum { MOST = 100 };

static hid_t file, in_memory, in_file, datasets[MOST];
static size_t count;

static void call_write(size_t index)
{
    need(H5Dwrite(datasets[index % count], H5T_NATIVE_DOUBLE, in_memory, in_file, H5P_DEFAULT,
                  values) >= 0);
}

static void call_read(size_t index)
{
    need(H5Dread(datasets[index % count], H5T_NATIVE_DOUBLE, in_memory, in_file, H5P_DEFAULT,
                 values) >= 0);
}

/* So many datasets, whose paths differ in two letters between those texts. */
static void create(const char *before, const char *after, size_t number)
{
    hid_t links = H5Pcreate(H5P_LINK_CREATE);
    H5Pset_create_intermediate_group(links, 1);
    file = H5Fcreate("data.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    in_memory = H5Screate_simple(1, (hsize_t[]){ELEMENTS}, NULL);
    in_file = H5Screate_simple(1, (hsize_t[]){(hsize_t)4 * ELEMENTS}, NULL);
    for (count = 0; count < number; count++) {
        char path[64];
        (void)snprintf(path, sizeof path, "%s%c%c%s", before, 'a' + (int)(count / 10),
                       'a' + (int)(count % 10), after);
        datasets[count] =
            H5Dcreate2(file, path, H5T_NATIVE_DOUBLE, in_file, links, H5P_DEFAULT, H5P_DEFAULT);
    }
    H5Sselect_hyperslab(in_file, H5S_SELECT_SET, (hsize_t[]){ELEMENTS}, NULL, (hsize_t[]){ELEMENTS},
                        NULL);
    H5Pclose(links);
}

static void create_one(void)
{
    create("/", "", 1);
}

static void create_many(void)
{
    create("/", "", MOST);
}

static void create_field(void)
{
    create("/data/100/meshes/", "/x", 1);
}

static void create_species(void)
{
    create("/data/100/particles/e/", "/x", 10);
}

static void create_input(void)
{
    create_one();
    call_write(0);
}

static void close_file(void)
{
    for (size_t i = 0; i < count; i++)
        H5Dclose(datasets[i]);
    need(H5Fclose(file) >= 0);
}

const struct work works[] = {{"one", create_one, call_write, close_file},
                             {"many", create_many, call_write, close_file},
                             {"field", create_field, call_write, close_file},
                             {"species", create_species, call_write, close_file},
                             {"read", create_input, call_read, close_file},
                             {NULL, NULL, NULL, NULL}};
