/* Attributes. Their time belongs to the object that they are on, and their bytes do not count. The
 * values of the root group's are watched for what openPMD says there. */
#include <stdio.h>
#include <string.h>

#include "preload/hdf5/sizes.h"

enum { STRING = 3 };

static bool is_root(const struct iot_item *item)
{
    const struct iot_item_facts *facts = iot_item_facts(item);
    return facts->file == item || (facts->path && strcmp(facts->path, "/") == 0);
}

/* An attribute of the root group has an item of its own, to keep its name. */
static struct iot_item *new_attribute(struct iot_caller *h5, hid_t id, const char *name,
                                      const char *key)
{
    struct iot_item *owner = iot_h5_at(h5, id, name);
    if (!owner || !is_root(owner))
        return owner;
    struct iot_item *item = iot_h5_new_object(owner, "/", false);
    if (item && key)
        iot_h5_object(item)->key = iot_h5_hash(0, key);
    iotimes_io_release(owner);
    return item;
}

/* Reading an attribute is reading its file. */
static void begin(struct iot_h5_call *call, enum iot_op op, struct iot_item *item)
{
    call->item = item;
    call->op = op;
    call->depth =
        iotimes_io_enter(op, item && op == IOT_OP_READ ? iot_item_facts(item)->file : item, 0);
}

static void got_space(struct iot_h5_call *call, hid_t space)
{
    if (call->item && iot_h5_object(call->item)->key)
        iot_h5_learn_space(call->h5, call->item, space);
}

static void created(struct iot_h5_call *call, hid_t id)
{
    got_space(call, call->creation.space);
    iot_h5_bind_result(call, id);
}

void iot_h5_attribute_create(struct iot_h5_call *call, hid_t id, const char *name, const char *key,
                             hid_t space)
{
    begin(call, IOT_OP_META, new_attribute(call->h5, id, name, key));
    call->creation.space = space;
    call->succeeded = created;
}

void iot_h5_attribute_open(struct iot_h5_call *call, hid_t id, const char *name, const char *key)
{
    begin(call, IOT_OP_READ, new_attribute(call->h5, id, name, key));
    call->succeeded = iot_h5_bind_result;
}

void iot_h5_attribute_space(struct iot_h5_call *call, hid_t id)
{
    call->item = iot_h5_find(call->h5, id);
    call->succeeded = got_space;
}

/* Under the lock. */
static void apply(struct iot_h5_file *file)
{
    static const char *const keys[] = {"openPMD", "meshesPath", "particlesPath"};
    for (size_t i = 0; i < IOT_COUNT(keys); i++)
        if (file->last_key == iot_h5_hash(0, keys[i]))
            iot_layout_set(&file->layout, keys[i], file->last_text);
}

/* A pointer is followed only if the attribute is known to have a value. */
static bool read_text(const struct iot_h5_call *call, char text[IOT_LAYOUT_SIZE])
{
    struct iot_caller *h5 = call->h5;
    const struct iot_h5_shape *shape = &iot_h5_object(call->item)->shape;
    bool counted = IOT_GET(shape->as_of);
    const char *start = call->value.data;
    size_t size = IOT_LAYOUT_SIZE;
    if (!start || (counted && IOT_GET(shape->points) != 1) ||
        IOT_H5(h5, H5Tget_class)(call->value.type) != STRING)
        return false;
    if (IOT_H5(h5, H5Tis_variable_str)(call->value.type) <= 0)
        size = IOT_H5(h5, H5Tget_size)(call->value.type);
    else if (counted)
        memcpy(&start, call->value.data, sizeof start);
    else
        return false;
    (void)snprintf(text, IOT_LAYOUT_SIZE, "%.*s",
                   (int)(size < IOT_LAYOUT_SIZE ? size : IOT_LAYOUT_SIZE - 1), start ? start : "");
    return true;
}

static void saw_value(struct iot_h5_call *call, hid_t result)
{
    (void)result;
    struct iot_h5_file *file = iot_h5_file(call->item);
    char text[IOT_LAYOUT_SIZE];
    if (!read_text(call, text))
        return;
    iot_h5_lock();
    file->last_key = iot_h5_object(call->item)->key;
    memcpy(file->last_text, text, strlen(text) + 1);
    apply(file);
    iot_h5_unlock();
}

void iot_h5_attribute_value(struct iot_h5_call *call, enum iot_op op, hid_t id, hid_t type,
                            const void *data)
{
    begin(call, op, iot_h5_find(call->h5, id));
    call->value.type = type;
    call->value.data = data;
    if (call->item && iot_h5_object(call->item)->key && !(call->events && op == IOT_OP_READ))
        call->succeeded = saw_value;
}

/* h5py writes an attribute under a random name first. */
static void renamed(struct iot_h5_call *call, hid_t result)
{
    (void)result;
    struct iot_h5_file *file = iot_h5_file(call->item);
    iot_h5_lock();
    if (file->last_key == iot_h5_hash(0, call->link.name)) {
        file->last_key = iot_h5_hash(0, call->link.to_name);
        apply(file);
    }
    iot_h5_unlock();
}

void iot_h5_attribute_rename(struct iot_h5_call *call, hid_t id, const char *name, const char *key,
                             const char *new_key)
{
    iot_h5_act(call, IOT_OP_META, id, name);
    call->link.name = key;
    call->link.to_name = new_key;
    if (call->item && is_root(call->item) && key && new_key)
        call->succeeded = renamed;
}
