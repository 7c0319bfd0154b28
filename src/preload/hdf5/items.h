/* What the program's identifiers stand for. Every file, group, dataset, stored type and attribute
 * that is open is bound to an item, whose path comes from the arguments of the call that opened it.
 * An attribute shares the item of the object that it is on. */
#ifndef IOT_HDF5_ITEMS_H
#define IOT_HDF5_ITEMS_H

#include "preload/hdf5/library.h"
#include "preload/hdf5/variable.h"
#include "preload/openpmd_path.h"
#include "trace/io.h"

enum { IOT_PATH_SIZE = 4096 };
enum iot_h5_answer { IOT_UNASKED, IOT_YES, IOT_NO };

/* What is known of a dataset's size. sizes.c keeps it. */
struct iot_h5_shape {
    _Atomic uint64_t element; /* 0 until the type is known; it publishes `variable` */
    _Atomic uint64_t points;
    _Atomic uint64_t as_of; /* the file's `extents` when `points` was learnt, or 0 */
    _Atomic uint64_t stored;
    _Atomic int rank;
    _Atomic unsigned char askable;
    bool plain;
    struct iot_h5_variable variable;
};

struct iot_h5_object {
    _Atomic uint64_t moves; /* how many moves of links its path allows for */
    bool is_dataset;
    uint64_t key;           /* of an attribute on the root group, its name's hash */
    _Atomic uint64_t chunk; /* the size of the chunk that the program has just asked about */
    struct iot_h5_shape shape;
};

struct iot_h5_file {
    struct iot_h5_object root;
    uint64_t serial;
    bool input;
    bool unknown; /* it is the stand-in for files whose opening was not seen */
    struct iot_h5_access access;
    _Atomic unsigned char native;
    atomic_uint ids; /* of the file itself */
    _Atomic uint64_t largest_chunk;
    _Atomic uint64_t extents; /* changes whenever a dataset's extent may have; never 0 */
    _Atomic uint64_t unlinks; /* changes whenever a path may have lost its object */

    /* Under iot_h5_lock(). */
    struct iot_layout layout;
    uint64_t last_key; /* the root attribute that was written last, and its text */
    char last_text[IOT_LAYOUT_SIZE];
    const void *library; /* NULL unless the file is open */
    struct iot_item *older;
    struct iot_item *newer;
};

IOT_INLINE struct iot_h5_object *iot_h5_object(const struct iot_item *item)
{
    return iot_item_facts(item)->data;
}

/* Of the file that the item is, or is in. */
IOT_INLINE struct iot_h5_file *iot_h5_file(const struct iot_item *item)
{
    return iot_item_facts(iot_item_facts(item)->file)->data;
}

IOT_INLINE struct iot_handle iot_h5_handle(const struct iot_caller *h5, hid_t id)
{
    return (struct iot_handle){h5->library, (uint64_t)id};
}

/* The module's one lock. HDF5 is never called under it, and a plain transfer does not take it. */
void iot_h5_lock(void);
void iot_h5_unlock(void);

/* Calls that return an item give the caller a hold on it, and may return NULL. */
struct iot_item *iot_h5_new_file(const char *name, enum iot_access access);

/* A dataset or a container in the file of `near`. `path` is empty if there is none. */
struct iot_item *iot_h5_new_object(const struct iot_item *near, const char *path, bool is_dataset);

/* Binds `id`, which had `old`, to the same object under another path. */
struct iot_item *iot_h5_rename(struct iot_caller *h5, hid_t id, struct iot_item *old,
                               const char *path);

/* The item that is bound to `id`. */
struct iot_item *iot_h5_find(struct iot_caller *h5, hid_t id);

/* The same, but an open object that came by an unwatched way is bound first, without a path. */
struct iot_item *iot_h5_get(struct iot_caller *h5, hid_t id);

/* Stands for every file whose opening was not seen. */
struct iot_item *iot_h5_unknown_file(struct iot_caller *h5);

/* The absolute path of `name` at a location. Empty if that is not known, or `name` is NULL. */
void iot_h5_path(const struct iot_item *location, const char *name, char path[IOT_PATH_SIZE]);

/* A link has moved. Open objects at or below it follow when they are next used. */
void iot_h5_note_move(const struct iot_item *near, const char *from, const char *to);

#endif
