/* Links are made, moved, deleted and iterated over. Their time belongs to the location given. */
#include <string.h>

#include "preload/hdf5/sizes.h"

static void begin(struct iot_h5_call *call, hid_t id, const char *name, hid_t to,
                  const char *to_name)
{
    call->id = id ? id : to;
    call->link.name = name;
    call->link.to = to ? to : id;
    call->link.to_name = to_name;
    iot_h5_act(call, IOT_OP_META, call->link.to, ".");
}

static void name_object(struct iot_h5_call *call, hid_t result)
{
    char path[IOT_PATH_SIZE];
    struct iot_item *old = result >= 0 ? iot_h5_find(call->h5, call->id) : NULL;
    struct iot_item *location = old ? iot_h5_find(call->h5, call->link.to) : NULL;
    if (location && !iot_item_facts(old)->path) {
        iot_h5_path(location, call->link.to_name, path);
        struct iot_item *named = path[0] ? iot_h5_rename(call->h5, call->id, old, path) : NULL;
        if (named && iot_h5_object(named)->is_dataset) {
            iotimes_io_named(old, named);
            iot_h5_learn_stored(named, IOT_GET(iot_h5_object(old)->shape.stored));
        }
        iotimes_io_release(named);
    }
    iotimes_io_release(location);
    iotimes_io_release(old);
}

/* The link that gives an object its first path belongs to that object. */
void iot_h5_link(struct iot_h5_call *call, hid_t id, const char *name, hid_t to,
                 const char *to_name)
{
    struct iot_item *object = name && strcmp(name, ".") == 0 ? iot_h5_find(call->h5, id) : NULL;
    if (!object || iot_item_facts(object)->path) {
        iotimes_io_release(object);
        begin(call, id, name, to, to_name);
        return;
    }
    call->id = id;
    call->link.to = to ? to : id;
    call->link.to_name = to_name;
    call->ended = name_object;
    iot_h5_call_begin(call, IOT_OP_META, object, 0);
}

static void unlinked(struct iot_h5_call *call, hid_t result)
{
    (void)result;
    iot_h5_file(call->item)->unlinks++;
}

void iot_h5_unlink(struct iot_h5_call *call, hid_t id)
{
    iot_h5_act(call, IOT_OP_META, id, ".");
    call->succeeded = call->item ? unlinked : NULL;
}

static void moved(struct iot_h5_call *call, hid_t result)
{
    char from[IOT_PATH_SIZE] = "";
    char to[IOT_PATH_SIZE];
    struct iot_item *location = iot_h5_find(call->h5, call->id);
    if (location)
        iot_h5_path(location, call->link.name, from);
    iotimes_io_release(location);
    iot_h5_path(call->item, call->link.to_name, to);
    if (from[0])
        iot_h5_note_move(call->item, from, to);
    unlinked(call, result);
}

void iot_h5_move(struct iot_h5_call *call, hid_t id, const char *name, hid_t to,
                 const char *to_name)
{
    begin(call, id, name, to, to_name);
    call->succeeded = call->item ? moved : NULL;
}

/* HDF5 gives a visitor an identifier of its own making for the location. It is bound for the time
 * of each visit, unless it is one of the program's. */
static bool lend(const struct iot_h5_call *call, hid_t location)
{
    struct iot_handle handle = iot_h5_handle(call->h5, location);
    if (iotimes_io_find(handle))
        return false;
    iotimes_io_bind(handle, iotimes_io_hold(call->item));
    return true;
}

static int visit_new(hid_t location, const char *name, const void *info, void *data)
{
    const struct iot_h5_call *call = data;
    bool lent = lend(call, location);
    int result = call->iteration.visit
                     ? call->iteration.visit(location, name, info, call->iteration.data)
                     : call->iteration.old_visit(location, name, call->iteration.data);
    if (lent)
        iotimes_io_unbind(iot_h5_handle(call->h5, location));
    return result;
}

static int visit_old(hid_t location, const char *name, void *data)
{
    return visit_new(location, name, NULL, data);
}

/* The iteration itself is not recorded, or the visitor's calls would have no lines. */
static bool step_in(struct iot_h5_call *call, hid_t id, const char *name, void **data)
{
    call->item = iot_h5_at(call->h5, id, name);
    if (!call->item)
        return false;
    call->iteration.data = *data;
    *data = call;
    return true;
}

void iot_h5_iterate(struct iot_h5_call *call, hid_t id, const char *name, iot_h5_visit_fn **visit,
                    void **data)
{
    call->iteration.visit = *visit;
    if (*visit && step_in(call, id, name, data))
        *visit = visit_new;
}

void iot_h5_iterate_old(struct iot_h5_call *call, hid_t id, const char *name,
                        iot_h5_old_visit_fn **visit, void **data)
{
    call->iteration.visit = NULL;
    call->iteration.old_visit = *visit;
    if (*visit && step_in(call, id, name, data))
        *visit = visit_old;
}
