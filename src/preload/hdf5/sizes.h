/* Datasets' sizes: learnt from the calls that pass through, remembered for a while after a dataset
 * is closed, and asked of HDF5 only where that does no harm. */
#ifndef IOT_HDF5_SIZES_H
#define IOT_HDF5_SIZES_H

#include "preload/hdf5/call.h"

/* These take a valid type or dataspace that is the dataset's. */
void iot_h5_learn_type(struct iot_caller *h5, struct iot_item *dataset, hid_t type);
void iot_h5_learn_space(struct iot_caller *h5, struct iot_item *dataset, hid_t space);

/* An extent has changed: to `sizes`, or with NULL to something unknown. */
void iot_h5_learn_extent(struct iot_item *item, const uint64_t *sizes);

/* What a copy of the dataset would write, or 0 if that is not known. */
void iot_h5_learn_stored(struct iot_item *dataset, uint64_t bytes);

/* Makes a dataset known by its path, until its file closes or a later one takes its place. */
void iot_h5_remember(const struct iot_item *dataset);

struct iot_h5_memory {
    bool is_dataset;
    uint64_t element;
    uint64_t points;
    bool has_points;
    uint64_t stored;
    int rank;
};
struct iot_h5_memory iot_h5_recall(const struct iot_item *near, const char *path);

/* How many event sets may have an operation outstanding. */
extern IOT_HIDDEN atomic_size_t iot_h5_busy_sets;

/* Whether a question about an open object would be answered at once, by this process alone. */
bool iot_h5_may_ask(const struct iot_h5_call *call, const struct iot_item *item, hid_t id);

IOT_INLINE bool iot_h5_knows_extent(const struct iot_item *dataset)
{
    return IOT_GET(iot_h5_object(dataset)->shape.as_of) == IOT_GET(iot_h5_file(dataset)->extents);
}

/* Tries to find out the type, and with `whole` the extent, of an open dataset. */
void iot_h5_complete(const struct iot_h5_call *call, struct iot_item *dataset, hid_t id,
                     bool whole);

/* The bytes that H5Ocopy() has just stored at `name`, or -1 if they cannot be asked for. */
int64_t iot_h5_copied_bytes(const struct iot_h5_call *call, hid_t location, const char *name);

/* Warns, once, that a call's bytes are missing. */
void iot_h5_tell_unsized(const struct iot_item *item);

#endif
