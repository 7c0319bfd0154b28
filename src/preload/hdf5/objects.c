/* Groups, datasets and stored types are created and opened. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "preload/hdf5/sizes.h"

enum sort { CONTAINER, DATASET, AS_REMEMBERED };

static struct iot_item *new_at(struct iot_caller *h5, hid_t id, const char *name, enum sort sort)
{
    char path[IOT_PATH_SIZE];
    struct iot_item *location = iot_h5_get(h5, id);
    if (!location)
        return NULL;
    iot_h5_path(location, name, path);
    bool is_dataset =
        sort == AS_REMEMBERED ? path[0] && iot_h5_recall(location, path).is_dataset : sort;
    struct iot_item *item = iot_h5_new_object(location, path, is_dataset);
    iotimes_io_release(location);
    return item;
}

struct iot_item *iot_h5_at(struct iot_caller *h5, hid_t id, const char *name)
{
    return name && strcmp(name, ".") == 0 ? iot_h5_get(h5, id)
                                          : new_at(h5, id, name, AS_REMEMBERED);
}

void iot_h5_bind_result(struct iot_h5_call *call, hid_t result)
{
    if (call->item)
        iotimes_io_bind(iot_h5_handle(call->h5, result), iotimes_io_hold(call->item));
}

void iot_h5_act(struct iot_h5_call *call, enum iot_op op, hid_t id, const char *name)
{
    iot_h5_call_begin(call, op, iot_h5_at(call->h5, id, name), 0);
}

static void bind_new(struct iot_caller *h5, hid_t id, const struct iot_item *near, const char *path)
{
    bool is_dataset = iot_h5_id_type(h5, id) == IOT_ID_DATASET;
    iotimes_io_bind(iot_h5_handle(h5, id), iot_h5_new_object(near, path ? path : "", is_dataset));
}

/* Only now is it certain what the object is. */
static void opened_any(struct iot_h5_call *call, hid_t id)
{
    if (iot_h5_object(call->item)->is_dataset == (iot_h5_id_type(call->h5, id) == IOT_ID_DATASET))
        iot_h5_bind_result(call, id);
    else
        bind_new(call->h5, id, call->item, iot_item_facts(call->item)->path);
}

void iot_h5_open(struct iot_h5_call *call, hid_t id, const char *name, enum iot_id_type type)
{
    enum sort sort = type == IOT_ID_OBJECT    ? AS_REMEMBERED
                     : type == IOT_ID_DATASET ? DATASET
                                              : CONTAINER;
    iot_h5_call_begin(call, IOT_OP_OPEN, new_at(call->h5, id, name, sort), 0);
    if (call->item)
        call->succeeded = type == IOT_ID_OBJECT ? opened_any : iot_h5_bind_result;
}

/* The reference holds an identifier of its file, so this only finds that one. */
static void opened_reference(struct iot_h5_call *call, hid_t id)
{
    struct iot_caller *h5 = call->h5;
    struct iot_item *unknown = iot_h5_unknown_file(h5);
    struct iot_item *file = NULL;
    if (unknown && iot_h5_may_ask(call, unknown, id)) {
        struct iot_quiet quiet = iot_h5_quiet(h5);
        hid_t file_id = IOT_H5(h5, H5Iget_file_id)(id);
        file = iot_h5_find(h5, file_id);
        IOT_H5(h5, H5Idec_ref)(file_id);
        iot_h5_resume(h5, quiet);
    }
    if (unknown)
        bind_new(h5, id, file ? file : unknown, NULL);
    iotimes_io_release(file);
    iotimes_io_release(unknown);
}

/* No argument says in which file this is, so it cannot be recorded on entry. */
void iot_h5_reference_open(struct iot_h5_call *call)
{
    call->succeeded = opened_reference;
}

void iot_h5_group_create(struct iot_h5_call *call, hid_t id, const char *name)
{
    iot_h5_call_begin(call, IOT_OP_DEFINE, new_at(call->h5, id, name, CONTAINER), 0);
    call->succeeded = iot_h5_bind_result;
}

static void describe_chunks(const struct iot_h5_call *call, uint64_t element)
{
    struct iot_h5_chunking chunking = iot_h5_read_chunking(call->h5, call->creation.list);
    struct iot_item *file = iot_item_facts(call->item)->file;
    _Atomic uint64_t *largest = &iot_h5_file(file)->largest_chunk;
    if (chunking.filter[0])
        iotimes_io_describe(file, "filter", chunking.filter);
    if (chunking.elements * element <= IOT_GET(*largest))
        return;
    char bytes[24];
    IOT_SET(*largest, chunking.elements * element);
    (void)snprintf(bytes, sizeof bytes, "%" PRIu64, chunking.elements * element);
    iotimes_io_describe(file, "chunk_bytes", bytes);
}

static void created_dataset(struct iot_h5_call *call, hid_t id)
{
    struct iot_h5_shape *shape = &iot_h5_object(call->item)->shape;
    struct iot_quiet quiet = iot_h5_quiet(call->h5);
    iot_h5_learn_type(call->h5, call->item, call->creation.type);
    iot_h5_learn_space(call->h5, call->item, call->creation.space);
    shape->plain = iot_h5_is_plain(call->h5, call->creation.list);
    describe_chunks(call, IOT_GET(shape->element));
    iot_h5_resume(call->h5, quiet);
    iot_h5_remember(call->item);
    iot_h5_bind_result(call, id);
}

void iot_h5_dataset_create(struct iot_h5_call *call, hid_t id, const char *name, hid_t type,
                           hid_t space, hid_t list)
{
    iot_h5_call_begin(call, IOT_OP_DEFINE, new_at(call->h5, id, name, DATASET), 0);
    call->creation.type = type;
    call->creation.space = space;
    call->creation.list = list;
    call->succeeded = call->item ? created_dataset : NULL;
}

static void resized(struct iot_h5_call *call, hid_t result)
{
    (void)result;
    iot_h5_learn_extent(call->item, call->sizes);
}

void iot_h5_dataset_resize(struct iot_h5_call *call, hid_t id, enum iot_op op,
                           const uint64_t *sizes)
{
    iot_h5_act(call, op, id, ".");
    call->sizes = sizes;
    call->succeeded = call->item ? resized : NULL;
}

static void got_space(struct iot_h5_call *call, hid_t space)
{
    iot_h5_learn_space(call->h5, call->item, space);
}

void iot_h5_dataset_space(struct iot_h5_call *call, hid_t id)
{
    call->item = iot_h5_find(call->h5, id);
    call->succeeded = call->item ? got_space : NULL;
}

static void committed(struct iot_h5_call *call, hid_t result)
{
    (void)result;
    iot_h5_bind_result(call, call->id);
}

void iot_h5_type_commit(struct iot_h5_call *call, hid_t id, const char *name, hid_t type)
{
    iot_h5_call_begin(call, IOT_OP_DEFINE, new_at(call->h5, id, name, CONTAINER), 0);
    call->id = type;
    call->succeeded = committed;
}

/* A stored type keeps its file open. */
static void got_type(struct iot_h5_call *call, hid_t type)
{
    if (IOT_H5(call->h5, H5Tcommitted)(type) > 0)
        bind_new(call->h5, type, call->item, NULL);
}

static void got_dataset_type(struct iot_h5_call *call, hid_t type)
{
    iot_h5_learn_type(call->h5, call->item, type);
    got_type(call, type);
}

void iot_h5_type_of(struct iot_h5_call *call, hid_t id, enum iot_id_type owner)
{
    call->item = iot_h5_find(call->h5, id);
    if (call->item)
        call->succeeded = owner == IOT_ID_DATASET ? got_dataset_type : got_type;
}
