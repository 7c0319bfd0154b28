/* The list of open files, which HDF5 closes when it shuts down. */
#include "preload/hdf5/spaces.h"

static atomic_bool shutting_down;
static struct iot_item *newest; /* of the open files, each of which the list holds */

void iot_h5_list_file(const void *library, struct iot_item *item)
{
    struct iot_h5_file *file = iot_h5_file(item);
    iot_h5_lock();
    file->library = library;
    file->older = newest;
    if (newest)
        iot_h5_file(newest)->newer = item;
    newest = iotimes_io_hold(item);
    iot_h5_unlock();
}

/* False if it was not listed any more. The caller has a hold of its own. */
static bool unlist_file(struct iot_item *item)
{
    struct iot_h5_file *file = iot_h5_file(item);
    iot_h5_lock();
    bool listed = file->library;
    if (listed) {
        *(file->newer ? &iot_h5_file(file->newer)->older : &newest) = file->older;
        if (file->older)
            iot_h5_file(file->older)->newer = file->newer;
        file->library = NULL;
    }
    iot_h5_unlock();
    if (listed)
        iotimes_io_release(item);
    return listed;
}

/* The newest open file of a library, held. One that is being written comes first. */
static struct iot_item *any_open_file(const void *library)
{
    struct iot_item *found = NULL;
    iot_h5_lock();
    for (struct iot_item *item = newest; item; item = iot_h5_file(item)->older) {
        const struct iot_h5_file *file = iot_h5_file(item);
        if (file->library == library && (!found || !file->input))
            found = item;
        if (found == item && !file->input)
            break;
    }
    iotimes_io_hold(found);
    iot_h5_unlock();
    return found;
}

void iot_h5_note_closed(const struct iot_h5_call *call, struct iot_item *file)
{
    if (unlist_file(file) && !(call->item == file && call->op == IOT_OP_CLOSE))
        iot_h5_record_late(IOT_OP_CLOSE, file, 0);
}

/* Identifiers start over when the library is opened again. */
static void forget_library(struct iot_h5_call *call, hid_t result)
{
    (void)result;
    for (struct iot_item *file; (file = any_open_file(call->h5->library));) {
        iot_h5_note_closed(call, file);
        iotimes_io_release(file);
    }
    iotimes_io_unbind_all(call->h5->library, NULL);
    iot_h5_events_forget(call->h5);
    iot_h5_spaces_forget();
    shutting_down = false;
}

void iot_h5_shut_down(struct iot_h5_call *call)
{
    if (atomic_exchange(&shutting_down, true))
        return;
    call->ended = forget_library;
    iot_h5_call_begin(call, IOT_OP_CLOSE, any_open_file(call->h5->library), 0);
}
