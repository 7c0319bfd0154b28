/* The parts of netCDF's and PnetCDF's interfaces that the module needs, declared without their
 * headers. The two differ in their prefix, and in the sign of their 64-bit lengths. */
#ifndef IOT_NETCDF_LIBRARY_H
#define IOT_NETCDF_LIBRARY_H

#include "preload/bind/binding.h"
#include "trace/io.h"

enum {
    IOT_NC_EEXIST = -35,
    IOT_NC_EPERM = -37,
    IOT_NC_ENOTINDEFINE = -38,
    IOT_NC_EINDEFINE = -39,
    IOT_NC_ERANGE = -60,
    IOT_NC_ENOTBUILT = -128,
    IOT_NC_ENOTINDEP = -202,
    IOT_NC_EINDEP = -203,
    IOT_NC_ENOENT = -220,
    IOT_NC_EPENDING = -236
};

enum { IOT_NC_NAME_SIZE = 257 };

/* Name and parameters of the questions to either library. Not every one has them all. */
#define IOT_NC_ASKED(X)                                                                            \
    X(inq_dimlen, (int, int, uint64_t *))                                                          \
    X(inq_format, (int, int *))                                                                    \
    X(inq_nvars, (int, int *))                                                                     \
    X(inq_unlimdim, (int, int *))                                                                  \
    X(inq_var, (int, int, char *, int *, int *, int *, int *))                                     \
    X(inq_var_fill, (int, int, int *, void *))                                                     \
    X(get_var_chunk_cache, (int, int, size_t *, size_t *, float *))                                \
    X(inq_grp_parent, (int, int *))                                                                \
    X(inq_grpname_full, (int, size_t *, char *))                                                   \
    X(inq_unlimdims, (int, int *, int *))                                                          \
    X(inq_user_type, (int, int, char *, size_t *, int *, size_t *, int *))                         \
    X(inq_var_chunking, (int, int, int *, size_t *))                                               \
    X(inq_var_deflate, (int, int, int *, int *, int *))                                            \
    X(inq_var_filter, (int, int, unsigned *, size_t *, unsigned *))                                \
    X(inq_get_size, (int, uint64_t *))                                                             \
    X(inq_put_size, (int, uint64_t *))                                                             \
    X(inq_nreqs, (int, int *))                                                                     \
    X(inq_varoffset, (int, int, uint64_t *))

enum {
    IOT_NC_ASK_inq_libvers,
#define X(name, parameters) IOT_NC_ASK_##name,
    IOT_NC_ASKED(X)
#undef X
        IOT_NC_ASK_Type_size_x,
    IOT_NC_QUESTIONS
};

/* NOLINTBEGIN(bugprone-macro-parentheses): lists of parameters */
#define X(name, parameters) typedef int iot_nc_##name##_fn parameters;
IOT_NC_ASKED(X)
#undef X
/* NOLINTEND(bugprone-macro-parentheses) */
typedef int iot_nc_Type_size_x_fn(uintptr_t, uint64_t *);

/* In each interface, the wrapped functions follow the questions. */
enum {
    IOT_NC_BEFORE = IOT_NC_QUESTIONS - 1,
#define NC(name, ...) IOT_AT_nc_##name,
#define NCMPI(...)
#include "preload/netcdf/table.h"
    IOT_NC_FUNCTIONS
};

enum {
    IOT_NCMPI_BEFORE = IOT_NC_QUESTIONS - 1,
#define NC(...)
#define NCMPI(name, ...) IOT_AT_ncmpi_##name,
#include "preload/netcdf/table.h"
    IOT_NCMPI_FUNCTIONS
};

extern IOT_HIDDEN struct iot_interface iot_netcdf, iot_pnetcdf;

/* That function of the caller's library, or one that only gives IOT_NC_ENOTBUILT. */
iot_function *iot_nc_function(struct iot_caller *caller, size_t index);

#define IOT_NC(caller, name) ((iot_nc_##name##_fn *)iot_nc_function(caller, IOT_NC_ASK_##name))

IOT_INLINE bool iot_nc_is_pnetcdf(const struct iot_caller *caller)
{
    return caller->interface == &iot_pnetcdf;
}

IOT_INLINE enum iot_api iot_nc_api(const struct iot_caller *caller)
{
    return iot_nc_is_pnetcdf(caller) ? IOT_API_PNETCDF : IOT_API_NETCDF;
}

/* Values that do not fit the file's type are an error, but all is moved. */
IOT_INLINE bool iot_nc_has_moved(int error)
{
    return !error || error == IOT_NC_ERANGE;
}

/* Before a file is opened: starts the run, and notes the library's version in it. */
void iot_nc_start(struct iot_caller *caller);

#endif
