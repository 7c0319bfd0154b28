/* The part of HDF5's interface that the module needs, declared without its headers, and the few
 * questions that it asks. Whatever is asked must be local, take constant time and never block. */
#ifndef IOT_HDF5_LIBRARY_H
#define IOT_HDF5_LIBRARY_H

#include <sys/types.h>

#include "preload/bind/binding.h"

typedef int64_t hid_t;

typedef int iot_h5_visit_fn(hid_t location, const char *name, const void *info, void *data);
typedef int iot_h5_old_visit_fn(hid_t location, const char *name, void *data);
typedef int iot_h5_element_fn(void *element, hid_t type, unsigned rank, const uint64_t *point,
                              void *data);

/* result, name, parameters */
#define IOT_HDF5_ASKED(X)                                                                          \
    X(int, H5get_libversion, (unsigned *, unsigned *, unsigned *))                                 \
    X(int, H5atclose, (void (*)(void *), void *))                                                  \
    X(int, H5free_memory, (void *))                                                                \
    X(hid_t, H5Dget_create_plist, (hid_t))                                                         \
    X(uint64_t, H5Dget_storage_size, (hid_t))                                                      \
    X(int, H5Diterate, (const void *, hid_t, hid_t, iot_h5_element_fn *, void *))                  \
    X(int, H5Eauto_is_v2, (hid_t, unsigned *))                                                     \
    X(int, H5Eclear2, (hid_t))                                                                     \
    X(int, H5Eget_auto1, (void **, void **))                                                       \
    X(int, H5Eset_auto1, (void *, void *))                                                         \
    X(int, H5Eset_auto2, (hid_t, void *, void *))                                                  \
    X(int, H5Iget_ref, (hid_t))                                                                    \
    X(int, H5Iget_type, (hid_t))                                                                   \
    X(int, H5Pclose, (hid_t))                                                                      \
    X(int, H5Pget_chunk, (hid_t, int, uint64_t *))                                                 \
    X(int, H5Pget_dxpl_mpio, (hid_t, int *))                                                       \
    X(int, H5Pget_external_count, (hid_t))                                                         \
    X(int, H5Pget_fapl_mpio, (hid_t, void *, void *))                                              \
    X(int, H5Pget_fclose_degree, (hid_t, int *))                                                   \
    X(int, H5Pget_filter2,                                                                         \
      (hid_t, unsigned, unsigned *, size_t *, unsigned *, size_t, char *, unsigned *))             \
    X(int, H5Pget_layout, (hid_t))                                                                 \
    X(int, H5Pget_mpio_actual_io_mode, (hid_t, int *))                                             \
    X(int, H5Pget_mpio_no_collective_cause, (hid_t, uint32_t *, uint32_t *))                       \
    X(int, H5Pget_nfilters, (hid_t))                                                               \
    X(int, H5Sclose, (hid_t))                                                                      \
    X(int64_t, H5Sget_select_npoints, (hid_t))                                                     \
    X(int, H5Sget_simple_extent_ndims, (hid_t))                                                    \
    X(int64_t, H5Sget_simple_extent_npoints, (hid_t))                                              \
    X(int, H5Tcommitted, (hid_t))                                                                  \
    X(int, H5Tget_class, (hid_t))                                                                  \
    X(char *, H5Tget_member_name, (hid_t, unsigned))                                               \
    X(size_t, H5Tget_member_offset, (hid_t, unsigned))                                             \
    X(hid_t, H5Tget_member_type, (hid_t, unsigned))                                                \
    X(int, H5Tget_nmembers, (hid_t))                                                               \
    X(size_t, H5Tget_size, (hid_t))                                                                \
    X(hid_t, H5Tget_super, (hid_t))                                                                \
    X(int, H5Tis_variable_str, (hid_t))                                                            \
    X(ssize_t, H5VLget_connector_name, (hid_t, char *, size_t))

/* These are in table.h as well. */
#define IOT_HDF5_ASKED_AND_WRAPPED(X)                                                              \
    X(hid_t, H5Dget_space, (hid_t))                                                                \
    X(hid_t, H5Dget_type, (hid_t))                                                                 \
    X(int, H5Eget_auto2, (hid_t, void *, void *))                                                  \
    X(int, H5Idec_ref, (hid_t))                                                                    \
    X(hid_t, H5Iget_file_id, (hid_t))                                                              \
    X(int, H5Oclose, (hid_t))                                                                      \
    X(hid_t, H5Oopen, (hid_t, const char *, hid_t))                                                \
    X(int, H5Ovisit, (hid_t, int, int, iot_h5_visit_fn *, void *))                                 \
    X(int, H5Ovisit3, (hid_t, int, int, iot_h5_visit_fn *, void *, unsigned))                      \
    X(int, H5Tclose, (hid_t))

enum {
#define X(result, name, parameters) IOT_AT_##name,
    IOT_HDF5_ASKED(X)
#undef X
#define CALL(result, name, ...) IOT_AT_##name,
#define BOTH(result, name, async, ...) IOT_AT_##name, IOT_AT_##async,
#include "preload/hdf5/table.h"
#undef CALL
#undef BOTH
        IOT_HDF5_FUNCTIONS
};

#define X(result, name, parameters) typedef result iot_##name##_fn parameters;
IOT_HDF5_ASKED(X)
IOT_HDF5_ASKED_AND_WRAPPED(X)
#undef X

/* A function of the HDF5 that `h5`, a caller, uses. */
#define IOT_H5(h5, name) ((iot_##name##_fn *)iot_caller_function(h5, IOT_AT_##name))

extern IOT_HIDDEN struct iot_interface iot_hdf5;

enum { IOT_H5_DEFAULT = 0, IOT_H5_CHUNKED = 2, IOT_H5_VIRTUAL = 3 };

/* HDF5's own numbers up to the dataset. The rest stand for sets of them. */
enum iot_id_type {
    IOT_ID_INVALID = -1,
    IOT_ID_FILE = 1,
    IOT_ID_GROUP,
    IOT_ID_TYPE,
    IOT_ID_SPACE,
    IOT_ID_DATASET,
    IOT_ID_ATTRIBUTE, /* and all that follow it, since its number varies */
    IOT_ID_OBJECT,    /* a group, type or dataset */
    IOT_ID_ANY
};

/* This never fails. Like every call to HDF5 it clears the error stack, so nothing may be asked
 * after a call that failed. */
IOT_INLINE enum iot_id_type iot_h5_id_type(struct iot_caller *h5, hid_t id)
{
    int type = IOT_H5(h5, H5Iget_type)(id);
    return type > IOT_ID_DATASET ? IOT_ID_ATTRIBUTE : (enum iot_id_type)type;
}

/* Questions that may fail are asked between these two, so that they neither call the program's
 * error handler nor stay on the error stack. */
struct iot_quiet {
    unsigned is_v2;
    void *handler;
    void *data;
};
struct iot_quiet iot_h5_quiet(struct iot_caller *h5);
void iot_h5_resume(struct iot_caller *h5, struct iot_quiet quiet);

uint64_t iot_h5_hash(uint64_t seed, const char *text);

/* What a file access list says, once a file has been opened with it. */
struct iot_h5_access {
    bool parallel;
    bool strong; /* the file's objects are closed with it */
    bool semi;   /* it refuses to close before them */
};
struct iot_h5_access iot_h5_read_access(struct iot_caller *h5, hid_t list);

/* Whether a dataset with this creation list stores its elements in its own file, unfiltered. */
bool iot_h5_is_plain(struct iot_caller *h5, hid_t creation);

/* How a dataset with this creation list is chunked. */
struct iot_h5_chunking {
    uint64_t elements; /* 0 if it is not */
    char filter[40];   /* the name of the last that may compress, or empty */
};
struct iot_h5_chunking iot_h5_read_chunking(struct iot_caller *h5, hid_t creation);

/* Whether an open object is served by HDF5 itself. Its connector is not called. */
bool iot_h5_is_native(struct iot_caller *h5, hid_t object);

/* After a write that succeeded: tells the core if it was to be collective and was not. */
void iot_h5_check_collective(struct iot_caller *h5, hid_t transfer);

/* Adds HDF5's version to run.json. */
void iot_h5_describe(struct iot_caller *h5);

#endif
