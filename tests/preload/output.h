/* What the HDF5 programs of these tests share. They know nothing of iotimes. */
#ifndef OUTPUT_H
#define OUTPUT_H

#include <stdbool.h>
#include <string.h>
#include <time.h>

#include <hdf5.h>

enum { LENGTH = 100, PAUSE_MS = 200 };

static const double values[2 * LENGTH];

static inline void pause_program(void)
{
    nanosleep(&(struct timespec){0, PAUSE_MS * 1000000L}, NULL);
}

/* Without times in it, so that two runs' files can be compared. The list is left open, because
 * closing it would clear the error stack. */
static inline hid_t create_file(const char *path)
{
    hid_t creation = H5Pcreate(H5P_FILE_CREATE);
    H5Pset_obj_track_times(creation, 0);
    return H5Fcreate(path, H5F_ACC_TRUNC, creation, H5P_DEFAULT);
}

/* A dataset of LENGTH elements, with the groups above it. NULL makes an unnamed one. */
static inline hid_t create_dataset(hid_t parent, const char *path, hid_t type)
{
    hid_t space = H5Screate_simple(1, (hsize_t[]){LENGTH}, NULL);
    hid_t link = H5Pcreate(H5P_LINK_CREATE);
    hid_t creation = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_create_intermediate_group(link, 1);
    H5Pset_obj_track_times(creation, 0);
    hid_t dataset = path ? H5Dcreate2(parent, path, type, space, link, creation, H5P_DEFAULT)
                         : H5Dcreate_anon(parent, type, space, creation, H5P_DEFAULT);
    H5Pclose(creation);
    H5Pclose(link);
    H5Sclose(space);
    return dataset;
}

/* It can grow. With a filter of 0 it has none. */
static inline hid_t create_chunked(hid_t file, const char *path, H5Z_filter_t filter, bool cached)
{
    hid_t space = H5Screate_simple(1, (hsize_t[]){LENGTH}, (hsize_t[]){H5S_UNLIMITED});
    hid_t creation = H5Pcreate(H5P_DATASET_CREATE);
    hid_t access = H5Pcreate(H5P_DATASET_ACCESS);
    H5Pset_chunk(creation, 1, (hsize_t[]){LENGTH});
    if (filter)
        H5Pset_filter(creation, filter, 0, 0, NULL);
    if (!cached)
        H5Pset_chunk_cache(access, 0, 0, 0);
    hid_t dataset = H5Dcreate2(file, path, H5T_NATIVE_DOUBLE, space, H5P_DEFAULT, creation, access);
    H5Pclose(access);
    H5Pclose(creation);
    H5Sclose(space);
    return dataset;
}

static inline herr_t write_all(hid_t dataset)
{
    return H5Dwrite(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values);
}

static inline herr_t write_part(hid_t dataset, hsize_t start, hsize_t count, hid_t transfer)
{
    hid_t file = H5Dget_space(dataset);
    hid_t memory = H5Screate_simple(1, &count, NULL);
    H5Sselect_hyperslab(file, H5S_SELECT_SET, &start, NULL, &count, NULL);
    herr_t result = H5Dwrite(dataset, H5T_NATIVE_DOUBLE, memory, file, transfer, values);
    H5Sclose(memory);
    H5Sclose(file);
    return result;
}

/* Creates, writes and closes 800 bytes. */
static inline void write_dataset(hid_t parent, const char *path)
{
    hid_t dataset = create_dataset(parent, path, H5T_NATIVE_DOUBLE);
    write_all(dataset);
    H5Dclose(dataset);
}

static inline void write_text(hid_t object, const char *name, const char *text)
{
    hid_t type = H5Tcopy(H5T_C_S1);
    hid_t space = H5Screate(H5S_SCALAR);
    H5Tset_size(type, strlen(text));
    hid_t attribute = H5Acreate2(object, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
    H5Awrite(attribute, type, text);
    H5Aclose(attribute);
    H5Sclose(space);
    H5Tclose(type);
}

/* What a program can do, by name. A list ends with NULL. */
struct act {
    const char *name;
    void (*act)(void);
};

static inline int perform(const struct act *acts, int argc, char **argv)
{
    for (; argc == 2 && acts->name; acts++) {
        if (strcmp(argv[1], acts->name) == 0) {
            acts->act();
            return 0;
        }
    }
    return 2;
}

#endif
