/* Learning the size of a selection. */
#include "preload/hdf5/spaces.h"

struct iot_h5_spaces iot_h5_spaces;

static void keep(const struct iot_caller *h5, hid_t space, uint64_t points)
{
    const void *first = IOT_GET(iot_h5_spaces.library);
    if (!first && atomic_compare_exchange_strong(&iot_h5_spaces.library, &first, h5->library))
        first = h5->library;
    if (first == h5->library && points < UINT32_MAX)
        IOT_SET(iot_h5_spaces.words[(uint64_t)space % IOT_H5_SPACES],
                (points + 1) << 32 | (uint32_t)space);
}

uint64_t iot_h5_ask_selected(struct iot_caller *h5, hid_t space)
{
    int64_t points =
        iot_h5_id_type(h5, space) == IOT_ID_SPACE ? IOT_H5(h5, H5Sget_select_npoints)(space) : -1;
    if (points < 0)
        return IOT_H5_UNKNOWN;
    keep(h5, space, (uint64_t)points);
    return (uint64_t)points;
}

static void created(struct iot_h5_call *call, hid_t space)
{
    uint64_t points = 1;
    for (hid_t i = 0; i < call->id; i++)
        points *= call->sizes[i];
    keep(call->h5, space, points);
}

void iot_h5_space_create(struct iot_h5_call *call, int rank, const uint64_t *sizes)
{
    call->id = rank;
    call->sizes = sizes;
    call->succeeded = rank > 0 ? created : NULL;
}

void iot_h5_spaces_forget(void)
{
    for (size_t i = 0; i < IOT_H5_SPACES; i++)
        IOT_SET(iot_h5_spaces.words[i], 0);
}
