/* Files are opened, flushed and closed. A file closes with the last identifier that leads into it,
 * of whatever type, or when HDF5 shuts down. */
#include "preload/bind/core.h"
#include "preload/first_file.h"
#include "preload/hdf5/call.h"
#include "preload/hdf5_signals.h"

IOT_THREAD_LOCAL struct iot_hdf5_listener *iot_hdf5_listener;

/* A file identifier that the program has closed while a reference may still hold it. */
static _Atomic hid_t lingering;

__attribute__((constructor)) static void watch(void)
{
    if (iot_core_is_usable())
        iotimes_io_watch();
}

static void bind_file(struct iot_h5_call *call, hid_t id)
{
    struct iot_item *file = iot_item_facts(call->item)->file;
    if (iotimes_io_find(iot_h5_handle(call->h5, id)))
        return;
    iot_h5_file(file)->ids++;
    iotimes_io_bind(iot_h5_handle(call->h5, id), iotimes_io_hold(file));
}

static void opened(struct iot_h5_call *call, hid_t id)
{
    struct iot_h5_file *file = iot_h5_file(call->item);
    file->access = iot_h5_read_access(call->h5, call->creation.list);
    iot_h5_list_file(call->h5->library, call->item);
    bind_file(call, id);
    iot_h5_watch_for_exit(call->h5);
    if (!file->input && call->depth)
        iot_describe_folder(iot_item_facts(call->item)->path);
}

void iot_h5_file_open(struct iot_h5_call *call, const char *name, enum iot_access access,
                      hid_t list)
{
    if (!name)
        return;
    static atomic_bool started;
    if (iot_is_first_file(&started)) {
        iot_h5_describe(call->h5);
        iot_start_run();
    }
    iot_hdf5_signal(IOT_HDF5_OPENS);
    iot_h5_call_begin(call, IOT_OP_OPEN, iot_h5_new_file(name, access), 0);
    call->creation.list = list;
    call->succeeded = call->item ? opened : NULL;
}

void iot_h5_file_again(struct iot_h5_call *call, hid_t id)
{
    call->item = iot_h5_find(call->h5, id);
    call->succeeded = call->item ? bind_file : NULL;
}

/* Gives up the hold on an item for one on its file. */
static struct iot_item *to_file(struct iot_item *item)
{
    struct iot_item *file = item ? iotimes_io_hold(iot_item_facts(item)->file) : NULL;
    iotimes_io_release(item);
    return file;
}

static void flushed(struct iot_h5_call *call, hid_t result)
{
    (void)call;
    (void)result;
    iot_hdf5_signal(IOT_HDF5_HAS_FLUSHED);
}

void iot_h5_file_flush(struct iot_h5_call *call, hid_t id)
{
    call->ended = flushed;
    iot_h5_call_begin(call, IOT_OP_SYNC, to_file(iot_h5_get(call->h5, id)), 0);
}

static void drop_handle(struct iot_h5_call *call, hid_t result)
{
    if (result < 0 && !call->close.even_on_failure)
        return;
    struct iot_item *item = iot_item_facts(call->item)->file;
    struct iot_h5_file *file = iot_h5_file(item);
    iotimes_io_unbind(iot_h5_handle(call->h5, call->id));
    if (call->close.type == IOT_ID_FILE && --file->ids == 0 && file->access.strong &&
        iotimes_io_handles(item))
        iotimes_io_unbind_all(call->h5->library, item);
    if (!iotimes_io_handles(item))
        iot_h5_note_closed(call, item);
}

static bool is_of_type(enum iot_id_type type, enum iot_id_type expected)
{
    if (expected == IOT_ID_OBJECT)
        return type == IOT_ID_GROUP || type == IOT_ID_TYPE || type == IOT_ID_DATASET;
    return type == expected || (expected == IOT_ID_ANY && type != IOT_ID_INVALID);
}

static void begin_close(struct iot_h5_call *call, struct iot_item *item, enum iot_id_type type)
{
    const struct iot_h5_file *file = iot_h5_file(item);
    bool takes_all = type == IOT_ID_FILE && file->access.strong && file->ids == 1;
    if (takes_all || iotimes_io_handles(item) == 1)
        iot_h5_call_begin(call, IOT_OP_CLOSE, to_file(item), 0);
    else if (type == IOT_ID_FILE && file->access.semi && iotimes_io_handles(item) > file->ids)
        iot_h5_call_begin(call, IOT_OP_META, to_file(item), 0); /* a refusal loses no data */
    else if (type == IOT_ID_FILE)
        iot_h5_call_begin(call, IOT_OP_SYNC, to_file(item), 0);
    else if (type == IOT_ID_ATTRIBUTE)
        call->item = item; /* it only frees memory */
    else
        iot_h5_call_begin(call, IOT_OP_CLOSE, item, 0);
}

/* HDF5 drops references itself, also while it shuts down, so it is asked only about known ones. */
void iot_h5_close(struct iot_h5_call *call, hid_t id, enum iot_id_type expected)
{
    struct iot_item *item = iot_h5_find(call->h5, id);
    if (!item)
        return;
    enum iot_id_type type = iot_h5_id_type(call->h5, id);
    if (!is_of_type(type, expected) || IOT_H5(call->h5, H5Iget_ref)(id) != 1) {
        if (type == IOT_ID_FILE)
            lingering = id;
        iotimes_io_release(item);
        return;
    }
    call->id = id;
    call->close.type = type;
    call->close.even_on_failure = expected == IOT_ID_DATASET;
    call->ended = drop_handle;
    begin_close(call, item, type);
}

static void reference_destroyed(struct iot_h5_call *call, hid_t result)
{
    if (result >= 0 && iot_h5_id_type(call->h5, call->id) == IOT_ID_INVALID)
        drop_handle(call, result);
}

/* A reference holds its file's identifier. Which file that is shows only afterwards. */
void iot_h5_reference_destroy(struct iot_h5_call *call)
{
    call->id = lingering;
    struct iot_item *item = iot_h5_find(call->h5, call->id);
    if (!item || iot_h5_id_type(call->h5, call->id) != IOT_ID_FILE ||
        IOT_H5(call->h5, H5Iget_ref)(call->id) != 1) {
        iotimes_io_release(item);
        return;
    }
    call->close.type = IOT_ID_FILE;
    call->ended = reference_destroyed;
    iot_h5_call_begin(call, IOT_OP_SYNC, to_file(item), 0);
}
