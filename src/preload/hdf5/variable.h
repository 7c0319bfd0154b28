/* The real size of variable-length strings and sequences, read from the program's own buffer. */
#ifndef IOT_HDF5_VARIABLE_H
#define IOT_HDF5_VARIABLE_H

#include "preload/hdf5/library.h"

enum { IOT_VARIABLE_PARTS = 32 };

/* Which parts of a dataset's type have variable length. HDF5 ignores a member of the memory type
 * that the dataset lacks, so such a member may hold any pointer and must not be followed. */
struct iot_h5_variable {
    unsigned count;
    uint32_t parts[IOT_VARIABLE_PARTS]; /* hashes of the members' names, from the top down */
};

struct iot_h5_variable iot_h5_variable_parts(struct iot_caller *h5, hid_t type);

/* The bytes of a buffer that HDF5 has just written or filled without error. `space` selects its
 * `points` elements, or is 0 if they lie side by side. Without `stored`, no member of a compound is
 * followed. Returns -1 if the memory type has nothing to follow. */
int64_t iot_h5_variable_bytes(struct iot_caller *h5, const struct iot_h5_variable *stored,
                              hid_t type, hid_t space, uint64_t points, const void *buffer);

#endif
