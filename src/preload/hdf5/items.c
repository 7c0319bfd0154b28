/* Makes items, finds them by identifier, and keeps their paths up to date. */
#include "preload/hdf5/items.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* No identifier is this small. */
enum { UNKNOWN_FILE_ID = 1 };
enum { MOVES_KEPT = 1024, RETIRED_KEPT = 256 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static struct move {
    uint64_t file;
    char *from; /* and after its end, the new path */
} moves[MOVES_KEPT];
static _Atomic uint64_t move_count;

void iot_h5_lock(void)
{
    pthread_mutex_lock(&lock);
}

void iot_h5_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

__attribute__((constructor)) static void keep_lock_over_forks(void)
{
    pthread_atfork(iot_h5_lock, iot_h5_unlock, iot_h5_unlock);
}

struct iot_item *iot_h5_new_file(const char *name, enum iot_access access)
{
    static _Atomic uint64_t serials;
    struct iot_item *item = iotimes_io_file(IOT_API_HDF5, name, access, sizeof(struct iot_h5_file));
    if (item) {
        struct iot_h5_file *file = iot_h5_file(item);
        file->serial = ++serials;
        file->input = access == IOT_TO_READ;
        IOT_SET(file->extents, 1);
    }
    return item;
}

struct iot_item *iot_h5_new_object(const struct iot_item *near, const char *path, bool is_dataset)
{
    char parts[IOT_PATH_SIZE];
    iot_h5_lock();
    struct iot_meaning meaning =
        iot_path_meaning(path, &iot_h5_file(near)->layout, parts, sizeof parts);
    iot_h5_unlock();
    if (!is_dataset) {
        meaning.kind = IOT_KIND_ITERATION;
        meaning.name = meaning.part = NULL;
    }
    struct iot_item *item =
        iotimes_io_object(iot_item_facts(near)->file, &meaning, sizeof(struct iot_h5_object));
    if (item) {
        iot_h5_object(item)->is_dataset = is_dataset;
        IOT_SET(iot_h5_object(item)->moves, IOT_GET(move_count));
    }
    return item;
}

static void inherit(struct iot_h5_shape *shape, const struct iot_h5_shape *old)
{
    uint64_t element = old->element;
    if (element)
        shape->variable = old->variable;
    IOT_SET(shape->element, element);
    IOT_SET(shape->as_of, IOT_GET(old->as_of));
    IOT_SET(shape->points, IOT_GET(old->points));
    IOT_SET(shape->rank, IOT_GET(old->rank));
    IOT_SET(shape->askable, IOT_GET(old->askable));
    shape->plain = old->plain;
}

/* Another thread may have just found the item, and not hold it yet. */
static void retire(struct iot_item *item)
{
    static struct iot_item *_Atomic retired[RETIRED_KEPT];
    static atomic_uint count;
    iotimes_io_release(atomic_exchange(&retired[count++ % RETIRED_KEPT], iotimes_io_hold(item)));
}

struct iot_item *iot_h5_rename(struct iot_caller *h5, hid_t id, struct iot_item *old,
                               const char *path)
{
    struct iot_item *item = iot_h5_new_object(old, path, iot_h5_object(old)->is_dataset);
    if (item) {
        inherit(&iot_h5_object(item)->shape, &iot_h5_object(old)->shape);
        retire(old);
        iotimes_io_bind(iot_h5_handle(h5, id), iotimes_io_hold(item));
    }
    return item;
}

void iot_h5_note_move(const struct iot_item *near, const char *from, const char *to)
{
    size_t first = strlen(from) + 1;
    size_t second = strlen(to) + 1;
    char *paths = malloc(first + second);
    if (!paths)
        return;
    memcpy(paths, from, first);
    memcpy(paths + first, to, second);
    iot_h5_lock();
    struct move *move = &moves[move_count++ % MOVES_KEPT];
    free(move->from);
    *move = (struct move){iot_h5_file(near)->serial, paths};
    iot_h5_unlock();
}

/* Applies the moves that the item has missed to its `path`. If one concerned it, returns how many
 * moves there have been, else 0. */
static uint64_t follow_moves(const struct iot_item *item, char path[IOT_PATH_SIZE])
{
    bool moved = false;
    iot_h5_lock();
    uint64_t count = move_count;
    uint64_t next = IOT_GET(iot_h5_object(item)->moves);
    for (next = count - next > MOVES_KEPT ? count - MOVES_KEPT : next; next < count; next++) {
        const struct move *move = &moves[next % MOVES_KEPT];
        const char *rest = iot_path_below(path, move->from);
        if (move->file != iot_h5_file(item)->serial || !rest)
            continue;
        char changed[IOT_PATH_SIZE];
        const char *to = move->from + strlen(move->from) + 1;
        (void)snprintf(changed, sizeof changed, "%s%s", to, to[0] ? rest : "");
        memcpy(path, changed, strlen(changed) + 1);
        moved = true;
    }
    /* Other identifiers may share an item that has moved, and each has to find that out. */
    if (!moved)
        IOT_SET(iot_h5_object(item)->moves, count);
    iot_h5_unlock();
    return moved ? count : 0;
}

IOT_COLD static struct iot_item *catch_up(struct iot_caller *h5, hid_t id, struct iot_item *item)
{
    char path[IOT_PATH_SIZE];
    iot_h5_path(item, ".", path);
    uint64_t count = follow_moves(item, path);
    if (!count)
        return item;
    struct iot_item *moved = iot_h5_rename(h5, id, item, path);
    if (moved)
        IOT_SET(iot_h5_object(moved)->moves, count);
    iotimes_io_release(item);
    return moved;
}

struct iot_item *iot_h5_find(struct iot_caller *h5, hid_t id)
{
    struct iot_item *item =
        id > UNKNOWN_FILE_ID ? iotimes_io_hold(iotimes_io_find(iot_h5_handle(h5, id))) : NULL;
    if (IOT_UNLIKELY(item && IOT_GET(iot_h5_object(item)->moves) != IOT_GET(move_count)))
        return catch_up(h5, id, item);
    return item;
}

struct iot_item *iot_h5_unknown_file(struct iot_caller *h5)
{
    struct iot_handle handle = iot_h5_handle(h5, UNKNOWN_FILE_ID);
    iot_h5_lock();
    struct iot_item *file = iotimes_io_hold(iotimes_io_find(handle));
    if (!file && (file = iot_h5_new_file("(unknown)", IOT_TO_UPDATE))) {
        iot_h5_file(file)->unknown = true;
        iotimes_io_bind(handle, iotimes_io_hold(file));
    }
    iot_h5_unlock();
    return file;
}

IOT_COLD static struct iot_item *adopt(struct iot_caller *h5, hid_t id)
{
    enum iot_id_type type = iot_h5_id_type(h5, id);
    if (type != IOT_ID_FILE && type != IOT_ID_GROUP && type != IOT_ID_DATASET)
        return NULL;
    struct iot_item *file = iot_h5_unknown_file(h5);
    struct iot_item *item =
        file ? iot_h5_new_object(file, type == IOT_ID_FILE ? "/" : "", type == IOT_ID_DATASET)
             : NULL;
    iotimes_io_release(file);
    if (item)
        iotimes_io_bind(iot_h5_handle(h5, id), iotimes_io_hold(item));
    return item;
}

struct iot_item *iot_h5_get(struct iot_caller *h5, hid_t id)
{
    struct iot_item *item = iot_h5_find(h5, id);
    return IOT_UNLIKELY(!item) ? adopt(h5, id) : item;
}

void iot_h5_path(const struct iot_item *location, const char *name, char path[IOT_PATH_SIZE])
{
    const struct iot_item_facts *facts = iot_item_facts(location);
    const char *start = facts->file == location || (name && name[0] == '/') ? "/" : facts->path;
    path[0] = '\0';
    if (!name || !start)
        return;
    memcpy(path, "/", sizeof "/");
    iot_path_append(path, IOT_PATH_SIZE, start);
    iot_path_append(path, IOT_PATH_SIZE, name);
}
