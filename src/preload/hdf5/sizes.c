/* The only place where HDF5 is asked about a dataset. */
#include "preload/hdf5/sizes.h"

#include <stdio.h>

enum { REMEMBERED = 4096 };
enum { BY_NAME = 0, NATIVE_ORDER = 2, BASIC_FIELDS = 1 };

atomic_size_t iot_h5_busy_sets;

static struct entry {
    uint64_t key;
    uint64_t element;
    uint64_t points;
    uint64_t as_of;
    uint64_t stored;
    int rank;
} remembered[REMEMBERED];

static uint64_t key_of(const struct iot_item *near, const char *path)
{
    const struct iot_h5_file *file = iot_h5_file(near);
    return iot_h5_hash(file->serial << 32 ^ IOT_GET(file->unlinks), path) | UINT64_C(1) << 63;
}

void iot_h5_remember(const struct iot_item *dataset)
{
    const struct iot_h5_shape *shape = &iot_h5_object(dataset)->shape;
    if (!iot_item_facts(dataset)->path)
        return;
    uint64_t key = key_of(dataset, iot_item_facts(dataset)->path);
    iot_h5_lock();
    struct entry *entry = &remembered[key % REMEMBERED];
    uint64_t element = IOT_GET(shape->element);
    *entry = (struct entry){key,
                            element || entry->key != key ? element : entry->element,
                            IOT_GET(shape->points),
                            IOT_GET(shape->as_of),
                            IOT_GET(shape->stored),
                            IOT_GET(shape->rank)};
    iot_h5_unlock();
}

struct iot_h5_memory iot_h5_recall(const struct iot_item *near, const char *path)
{
    uint64_t key = key_of(near, path);
    iot_h5_lock();
    struct entry entry = remembered[key % REMEMBERED];
    iot_h5_unlock();
    if (entry.key != key)
        return (struct iot_h5_memory){0};
    bool current = entry.as_of == IOT_GET(iot_h5_file(near)->extents);
    return (struct iot_h5_memory){
        true, entry.element, entry.points, current, current ? entry.stored : 0, entry.rank};
}

void iot_h5_learn_type(struct iot_caller *h5, struct iot_item *dataset, hid_t type)
{
    struct iot_h5_shape *shape = &iot_h5_object(dataset)->shape;
    if (IOT_GET(shape->element))
        return;
    struct iot_h5_variable variable = iot_h5_variable_parts(h5, type);
    size_t element = IOT_H5(h5, H5Tget_size)(type);
    iot_h5_lock();
    if (!IOT_GET(shape->element)) {
        shape->variable = variable;
        shape->element = element;
    }
    iot_h5_unlock();
}

void iot_h5_learn_space(struct iot_caller *h5, struct iot_item *dataset, hid_t space)
{
    struct iot_h5_shape *shape = &iot_h5_object(dataset)->shape;
    int64_t points = IOT_H5(h5, H5Sget_simple_extent_npoints)(space);
    if (!IOT_GET(shape->rank))
        IOT_SET(shape->rank, IOT_H5(h5, H5Sget_simple_extent_ndims)(space));
    IOT_SET(shape->points, points > 0 ? (uint64_t)points : 0);
    IOT_SET(shape->as_of, IOT_GET(iot_h5_file(dataset)->extents));
}

/* Other identifiers may lead to the same dataset, so every extent in the file is in doubt. */
void iot_h5_learn_extent(struct iot_item *item, const uint64_t *sizes)
{
    struct iot_h5_shape *shape = &iot_h5_object(item)->shape;
    uint64_t now = ++iot_h5_file(item)->extents;
    const char *path = iot_item_facts(item)->path;
    if (!IOT_GET(shape->rank) && path)
        IOT_SET(shape->rank, iot_h5_recall(item, path).rank);
    int rank = IOT_GET(shape->rank);
    IOT_SET(shape->stored, 0);
    if (!sizes || rank <= 0) {
        IOT_SET(shape->as_of, 0);
        return;
    }
    uint64_t points = 1;
    for (int i = 0; i < rank; i++)
        points *= sizes[i];
    IOT_SET(shape->points, points);
    IOT_SET(shape->as_of, now);
    iot_h5_remember(item);
}

void iot_h5_learn_stored(struct iot_item *dataset, uint64_t bytes)
{
    IOT_SET(iot_h5_object(dataset)->shape.stored, bytes);
    iot_h5_remember(dataset);
}

/* An asynchronous connector finishes its queue before it answers, and others may communicate. */
bool iot_h5_may_ask(const struct iot_h5_call *call, const struct iot_item *item, hid_t id)
{
    struct iot_h5_file *file = iot_h5_file(item);
    if (call->events || IOT_GET(iot_h5_busy_sets) || iotimes_level() == 0)
        return false;
    if (file->unknown)
        return iot_h5_is_native(call->h5, id);
    if (IOT_GET(file->native) == IOT_UNASKED)
        IOT_SET(file->native, iot_h5_is_native(call->h5, id) ? IOT_YES : IOT_NO);
    return IOT_GET(file->native) == IOT_YES;
}

/* For its extent, a virtual dataset opens the files of its sources. */
static bool is_askable(struct iot_caller *h5, struct iot_h5_shape *shape, hid_t id)
{
    if (IOT_GET(shape->askable) == IOT_UNASKED) {
        hid_t list = IOT_H5(h5, H5Dget_create_plist)(id);
        int layout = IOT_H5(h5, H5Pget_layout)(list);
        IOT_H5(h5, H5Pclose)(list);
        IOT_SET(shape->askable, layout >= 0 && layout != IOT_H5_VIRTUAL ? IOT_YES : IOT_NO);
    }
    return IOT_GET(shape->askable) == IOT_YES;
}

static void ask(struct iot_caller *h5, struct iot_item *dataset, hid_t id, bool whole)
{
    struct iot_h5_shape *shape = &iot_h5_object(dataset)->shape;
    struct iot_quiet quiet = iot_h5_quiet(h5);
    bool askable = is_askable(h5, shape, id);
    hid_t type = askable && !IOT_GET(shape->element) ? IOT_H5(h5, H5Dget_type)(id) : -1;
    if (type >= 0) {
        iot_h5_learn_type(h5, dataset, type);
        IOT_H5(h5, H5Tclose)(type);
    }
    hid_t space = askable && whole ? IOT_H5(h5, H5Dget_space)(id) : -1;
    if (space >= 0) {
        iot_h5_learn_space(h5, dataset, space);
        IOT_H5(h5, H5Sclose)(space);
    }
    iot_h5_resume(h5, quiet);
}

void iot_h5_complete(const struct iot_h5_call *call, struct iot_item *dataset, hid_t id, bool whole)
{
    struct iot_h5_shape *shape = &iot_h5_object(dataset)->shape;
    const char *path = iot_item_facts(dataset)->path;
    if (whole && path && !iot_h5_knows_extent(dataset)) {
        struct iot_h5_memory memory = iot_h5_recall(dataset, path);
        if (memory.has_points) {
            IOT_SET(shape->points, memory.points);
            IOT_SET(shape->as_of, IOT_GET(iot_h5_file(dataset)->extents));
        }
    }
    whole = whole && !iot_h5_knows_extent(dataset);
    if ((whole || !IOT_GET(shape->element)) && IOT_GET(shape->askable) != IOT_NO &&
        iot_h5_may_ask(call, dataset, id))
        ask(call->h5, dataset, id, whole);
}

struct survey {
    struct iot_caller *h5;
    uint64_t bytes;
};

static int add_object(hid_t top, const char *name, const void *info, void *data)
{
    (void)info;
    struct survey *survey = data;
    struct iot_caller *h5 = survey->h5;
    hid_t object = IOT_H5(h5, H5Oopen)(top, name, IOT_H5_DEFAULT);
    if (iot_h5_id_type(h5, object) == IOT_ID_DATASET) {
        hid_t list = IOT_H5(h5, H5Dget_create_plist)(object);
        if (IOT_H5(h5, H5Pget_external_count)(list) == 0)
            survey->bytes += IOT_H5(h5, H5Dget_storage_size)(object);
        IOT_H5(h5, H5Pclose)(list);
    }
    return IOT_H5(h5, H5Oclose)(object);
}

/* This looks only at what the copy has just made, and so costs less than the copy did. In a file
 * that ranks share, it might read collectively. */
int64_t iot_h5_copied_bytes(const struct iot_h5_call *call, hid_t location, const char *name)
{
    struct iot_caller *h5 = call->h5;
    const struct iot_h5_file *file = iot_h5_file(call->item);
    if (file->access.parallel || file->unknown || !iot_h5_may_ask(call, call->item, location))
        return -1;
    struct survey survey = {h5, 0};
    struct iot_quiet quiet = iot_h5_quiet(h5);
    hid_t top = IOT_H5(h5, H5Oopen)(location, name, IOT_H5_DEFAULT);
    int result =
        iot_caller_find(h5, IOT_AT_H5Ovisit3)
            ? IOT_H5(h5, H5Ovisit3)(top, BY_NAME, NATIVE_ORDER, add_object, &survey, BASIC_FIELDS)
            : IOT_H5(h5, H5Ovisit)(top, BY_NAME, NATIVE_ORDER, add_object, &survey);
    IOT_H5(h5, H5Oclose)(top);
    iot_h5_resume(h5, quiet);
    return result < 0 ? -1 : (int64_t)survey.bytes;
}

void iot_h5_tell_unsized(const struct iot_item *item)
{
    static atomic_bool told;
    const char *path = item ? iot_item_facts(item)->path : NULL;
    char text[512];
    if (iotimes_level() == 0 || iotimes_module_launcher_rank() != 0 || atomic_exchange(&told, true))
        return;
    (void)snprintf(text, sizeof text,
                   "an HDF5 call on %.300s counts as 0 bytes, and so do others like it: its "
                   "arguments do not give its size, and asking HDF5 could disturb the program",
                   path ? path : "a dataset");
    iotimes_module_warn(text);
}
