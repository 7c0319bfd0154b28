/* Reads, writes and copies, and their bytes. */
#include "preload/hdf5/sizes.h"
#include "preload/hdf5/spaces.h"
#include "preload/hdf5_signals.h"

/* What may stand in place of a dataspace. */
enum { ALL = 0, BLOCK = 1, FROM_LIST = 2 };

/* Both spaces select equally many elements. */
IOT_INLINE uint64_t count_points(const struct iot_h5_call *call, struct iot_item *dataset,
                                 const struct iot_h5_transfer *one)
{
    const struct iot_h5_shape *shape = &iot_h5_object(dataset)->shape;
    hid_t space = one->space > FROM_LIST ? one->space : one->file_space;
    bool whole = space == ALL;
    if (IOT_UNLIKELY(!IOT_GET(shape->element) || (whole && !iot_h5_knows_extent(dataset))))
        iot_h5_complete(call, dataset, one->id, whole);
    if (whole)
        return IOT_GET(shape->as_of) ? IOT_GET(shape->points) : IOT_H5_UNKNOWN;
    return space > FROM_LIST ? iot_h5_selected(call->h5, space) : IOT_H5_UNKNOWN;
}

/* Where the dataset's own type is not known, the memory type stands in. */
IOT_COLD static uint64_t guess_element(struct iot_caller *h5, const struct iot_item *dataset,
                                       hid_t type)
{
    const char *path = iot_item_facts(dataset)->path;
    uint64_t element = path ? iot_h5_recall(dataset, path).element : 0;
    return element || iot_h5_id_type(h5, type) != IOT_ID_TYPE ? element
                                                              : IOT_H5(h5, H5Tget_size)(type);
}

IOT_INLINE uint64_t fixed_bytes(const struct iot_h5_call *call, const struct iot_item *dataset,
                                const struct iot_h5_transfer *one, uint64_t points)
{
    uint64_t element = IOT_GET(iot_h5_object(dataset)->shape.element);
    if (points == IOT_H5_UNKNOWN)
        return 0;
    return points * (element ? element : guess_element(call->h5, dataset, one->type));
}

IOT_INLINE bool may_vary(const struct iot_item *dataset)
{
    const struct iot_h5_shape *shape = &iot_h5_object(dataset)->shape;
    return !shape->element || shape->variable.count;
}

/* An asynchronous read has not filled its buffer yet, and an extent that is in doubt might lead
 * past the buffer's end. */
IOT_COLD static uint64_t variable_bytes(const struct iot_h5_call *call,
                                        const struct iot_item *dataset,
                                        const struct iot_h5_transfer *one, uint64_t points,
                                        uint64_t otherwise)
{
    const struct iot_h5_shape *shape = &iot_h5_object(dataset)->shape;
    hid_t space = one->space == ALL ? one->file_space : one->space;
    bool whole = one->space <= FROM_LIST && one->file_space == ALL;
    if (!points || !one->data || !call->depth || (call->events && call->op == IOT_OP_READ) ||
        (whole && !iot_h5_knows_extent(dataset)))
        return otherwise;
    int64_t bytes =
        iot_h5_variable_bytes(call->h5, shape->element ? &shape->variable : NULL, one->type,
                              space > FROM_LIST ? space : 0, points, one->data);
    return bytes < 0 ? otherwise : (uint64_t)bytes;
}

/* The bytes of a transfer that has succeeded, and was expected to move `bytes`. */
IOT_INLINE uint64_t settle(struct iot_h5_call *call, struct iot_item *dataset,
                           const struct iot_h5_transfer *one, uint64_t points, uint64_t bytes)
{
    const struct iot_h5_shape *shape = &iot_h5_object(dataset)->shape;
    if (IOT_UNLIKELY(points == IOT_H5_UNKNOWN)) {
        if (call->events && one->file_space == ALL)
            iot_h5_defer_unsized(call, one->id);
        else
            iot_h5_tell_unsized(dataset);
        return 0;
    }
    bool variable = may_vary(dataset);
    if (IOT_UNLIKELY(variable))
        bytes = variable_bytes(call, dataset, one, points, bytes);
    bool whole = shape->plain && points == IOT_GET(shape->points);
    if (call->op == IOT_OP_WRITE && (whole ? bytes != IOT_GET(shape->stored) : variable))
        iot_h5_learn_stored(dataset, whole ? bytes : 0);
    return bytes;
}

/* Only HDF5's outermost write is followed by a note. An asynchronous one has no answer yet. */
static void check_collective(const struct iot_h5_call *call, hid_t list, hid_t result)
{
    if (result >= 0 && call->depth == (iot_hdf5_listener ? 2 : 1) && !call->events)
        iot_h5_check_collective(call->h5, list);
}

static void transferred(struct iot_h5_call *call, hid_t result)
{
    (void)result;
    call->bytes = (int64_t)settle(call, call->item, &call->transfer.one, call->transfer.points,
                                  (uint64_t)call->bytes);
}

static void transfer_ended(struct iot_h5_call *call, hid_t result)
{
    check_collective(call, call->transfer.list, result);
}

/* The item of `id`, held, if that is a dataset or one of its attributes. */
IOT_INLINE struct iot_item *get_dataset(struct iot_caller *h5, hid_t id)
{
    struct iot_item *item = iot_h5_get(h5, id);
    if (IOT_LIKELY(item && iot_h5_object(item)->is_dataset))
        return item;
    iotimes_io_release(item);
    return NULL;
}

void iot_h5_transfer(struct iot_h5_call *call, enum iot_op op, hid_t id, hid_t type, hid_t space,
                     hid_t file_space, hid_t list, const void *data)
{
    iot_hdf5_signal(IOT_HDF5_TRANSFERS);
    struct iot_item *dataset = get_dataset(call->h5, id);
    if (!dataset)
        return;
    call->transfer.one = (struct iot_h5_transfer){id, type, space, file_space, data};
    call->transfer.points = count_points(call, dataset, &call->transfer.one);
    call->transfer.list = list;
    call->succeeded = transferred;
    if (op == IOT_OP_WRITE && list != IOT_H5_DEFAULT)
        call->ended = transfer_ended;
    iot_h5_call_begin(call, op, dataset,
                      fixed_bytes(call, dataset, &call->transfer.one, call->transfer.points));
}

static void defer_member(struct iot_h5_call *call, struct iot_item *dataset,
                         const struct iot_h5_transfer *one, uint64_t points)
{
    iotimes_io_defer(call->item, call->op, dataset, fixed_bytes(call, dataset, one, points),
                     may_vary(dataset));
}

/* Bytes that are known only now get a call of their own, which takes no time. */
static void settle_member(struct iot_h5_call *call, struct iot_item *dataset,
                          const struct iot_h5_transfer *one, uint64_t points)
{
    uint64_t bytes = settle(call, dataset, one, points, fixed_bytes(call, dataset, one, points));
    if (may_vary(dataset))
        iot_h5_record_late(call->op, dataset, bytes);
    if (call->events)
        iot_h5_defer(call, dataset, bytes);
}

static void for_members(struct iot_h5_call *call,
                        void (*act)(struct iot_h5_call *, struct iot_item *,
                                    const struct iot_h5_transfer *, uint64_t))
{
    for (size_t i = 0; i < call->batch.count; i++) {
        struct iot_h5_transfer one = {call->batch.ids[i], call->batch.types[i],
                                      call->batch.spaces[i], call->batch.file_spaces[i],
                                      call->batch.buffers[i]};
        struct iot_item *dataset = get_dataset(call->h5, one.id);
        if (dataset)
            act(call, dataset, &one, count_points(call, dataset, &one));
        iotimes_io_release(dataset);
    }
}

static void batch_ended(struct iot_h5_call *call, hid_t result)
{
    if (result < 0)
        return;
    if (call->op == IOT_OP_WRITE && call->batch.list != IOT_H5_DEFAULT)
        check_collective(call, call->batch.list, result);
    for_members(call, settle_member);
}

void iot_h5_transfers(struct iot_h5_call *call, enum iot_op op, size_t count, const hid_t *ids,
                      const hid_t *types, const hid_t *spaces, const hid_t *file_spaces, hid_t list,
                      void *const *buffers)
{
    if (!count || !ids || !types || !spaces || !file_spaces || !buffers)
        return;
    if (count == 1) {
        iot_h5_transfer(call, op, ids[0], types[0], spaces[0], file_spaces[0], list, buffers[0]);
        return;
    }
    call->batch.count = count;
    call->batch.ids = ids;
    call->batch.types = types;
    call->batch.spaces = spaces;
    call->batch.file_spaces = file_spaces;
    call->batch.buffers = buffers;
    call->batch.list = list;
    call->op = op;
    call->item = iotimes_io_queue(IOT_API_HDF5, 0);
    for_members(call, defer_member);
    call->depth = iotimes_io_enter_deferred(op, call->item);
    call->ended = batch_ended;
}

void iot_h5_chunk_write(struct iot_h5_call *call, hid_t id, size_t size)
{
    iot_h5_call_begin(call, IOT_OP_WRITE, get_dataset(call->h5, id), size);
}

static void got_chunk_size(struct iot_h5_call *call, hid_t result)
{
    (void)result;
    IOT_SET(iot_h5_object(call->item)->chunk, *call->sizes);
}

void iot_h5_chunk_size(struct iot_h5_call *call, hid_t id, const uint64_t *size)
{
    call->item = iot_h5_find(call->h5, id);
    call->sizes = size;
    call->succeeded = call->item && size ? got_chunk_size : NULL;
}

/* A buffer that is too small is left alone, and only the size is returned. */
static void chunk_was_read(struct iot_h5_call *call, hid_t result)
{
    (void)result;
    if (call->chunk.size)
        call->bytes = *call->chunk.size <= call->chunk.room ? (int64_t)*call->chunk.size : 0;
    else if (!call->bytes)
        iot_h5_tell_unsized(call->item);
}

/* Before HDF5 2 the call has no size, but the program must have asked for that. */
void iot_h5_chunk_read(struct iot_h5_call *call, hid_t id, const void *data, const size_t *size)
{
    struct iot_item *dataset = data ? get_dataset(call->h5, id) : NULL;
    if (!dataset)
        return;
    uint64_t asked = atomic_exchange(&iot_h5_object(dataset)->chunk, 0);
    call->chunk.size = size;
    call->chunk.room = size ? *size : 0;
    call->succeeded = chunk_was_read;
    iot_h5_call_begin(call, IOT_OP_READ, dataset, size ? *size : asked);
}

static void copied(struct iot_h5_call *call, hid_t result)
{
    (void)result;
    if (call->bytes || !call->depth)
        return;
    int64_t bytes = iot_h5_copied_bytes(call, call->link.to, call->link.to_name);
    if (bytes < 0)
        iot_h5_tell_unsized(call->item);
    else
        call->bytes = bytes;
}

/* Whatever is copied, even a group, is written as one dataset. */
void iot_h5_copy(struct iot_h5_call *call, hid_t id, const char *name, hid_t to,
                 const char *to_name)
{
    char path[IOT_PATH_SIZE];
    uint64_t bytes = 0;
    struct iot_item *source = iot_h5_get(call->h5, id);
    if (source) {
        iot_h5_path(source, name, path);
        bytes = path[0] ? iot_h5_recall(source, path).stored : 0;
        iotimes_io_release(source);
    }
    struct iot_item *location = iot_h5_get(call->h5, to);
    if (!location)
        return;
    iot_h5_path(location, to_name, path);
    iot_h5_call_begin(call, IOT_OP_WRITE, iot_h5_new_object(location, path, true), bytes);
    iotimes_io_release(location);
    call->link.to = to;
    call->link.to_name = to_name;
    call->succeeded = copied;
}
