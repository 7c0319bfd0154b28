/* How many elements a dataspace selects. Asking HDF5 costs as much as all else that is done for a
 * transfer, so the answer is kept until a call passes through that may change it. HDF5 gives an
 * identifier out only once, so one that is closed need not be forgotten. */
#ifndef IOT_HDF5_SPACES_H
#define IOT_HDF5_SPACES_H

#include "preload/hdf5/call.h"

#define IOT_H5_UNKNOWN UINT64_MAX

enum { IOT_H5_SPACES = 256 };

/* Only the first HDF5 of a process has them. A word holds an identifier's low half, and above it
 * the count plus 1. */
extern IOT_HIDDEN struct iot_h5_spaces {
    const void *_Atomic library;
    _Atomic uint64_t words[IOT_H5_SPACES];
} iot_h5_spaces;

uint64_t iot_h5_ask_selected(struct iot_caller *h5, hid_t space);

/* IOT_H5_UNKNOWN if it is no dataspace. */
IOT_INLINE uint64_t iot_h5_selected(struct iot_caller *h5, hid_t space)
{
    uint64_t word = IOT_GET(iot_h5_spaces.words[(uint64_t)space % IOT_H5_SPACES]);
    bool known = (uint32_t)word == (uint32_t)space && word >> 32 &&
                 IOT_GET(iot_h5_spaces.library) == h5->library;
    return IOT_LIKELY(known) ? (word >> 32) - 1 : iot_h5_ask_selected(h5, space);
}

/* These two are for table.h. */
IOT_INLINE void iot_h5_space_change(hid_t space)
{
    _Atomic uint64_t *word = &iot_h5_spaces.words[(uint64_t)space % IOT_H5_SPACES];
    if ((uint32_t)IOT_GET(*word) == (uint32_t)space)
        IOT_SET(*word, 0);
}

void iot_h5_space_create(struct iot_h5_call *call, int rank, const uint64_t *sizes);

/* After H5close(), HDF5 counts its identifiers anew. */
void iot_h5_spaces_forget(void);

#endif
