/* Making and freeing items, and what is deferred on them. */
#include "trace/items.h"

#include <alloca.h>
#include <errno.h>

#include "core/cell.h"
#include "core/heap.h"
#include "core/thread.h"
#include "core/warn.h"
#include "trace/lines.h"
#include "trace/rounds.h"

/* A program need never wait for its asynchronous calls. Beyond so many, the last gets the rest. */
enum { COUNTED_SHARES = 4096 };

/* The back end's bytes follow the item, and then the texts, which each become a copy. */
static struct iot_item *make(enum iot_api api, size_t size, const char **texts, size_t count)
{
    static _Atomic uint64_t serials;
    size_t room = sizeof(struct iot_item) + size;
    for (size_t i = 0; i < count; i++)
        room += texts[i] ? strlen(texts[i]) + 1 : 0;
    int saved = errno;
    struct iot_item *item = iot_alloc(room);
    errno = saved;
    if (!item) {
        iot_warn_memory("some calls are not recorded");
        return NULL;
    }
    char *end = (char *)(item + 1) + size;
    for (size_t i = 0; i < count; i++) {
        const char *text = texts[i];
        texts[i] = text ? end : NULL;
        end = text ? stpcpy(end, text) + 1 : end;
    }
    item->facts.data = item + 1;
    IOT_SET(item->holds, 1);
    item->serial = atomic_fetch_add_explicit(&serials, 1, memory_order_relaxed) + 1;
    item->api = api;
    item->kind = IOT_KIND_ITERATION;
    item->name = iot_name_of_kind(IOT_KIND_ITERATION);
    item->text = "";
    item->part = "0";
    item->part_length = 1;
    return item;
}

struct iot_item *iotimes_io_queue(enum iot_api api, size_t size)
{
    return make(api, size, NULL, 0);
}

static struct iot_item *make_file(enum iot_api api, const char *path, enum iot_access access,
                                  size_t size)
{
    struct iot_item *file = path ? make(api, size, &path, 1) : NULL;
    if (!file)
        return NULL;
    file->facts.file = file;
    file->text = file->facts.path = path;
    file->length = strnlen(path, IOT_NAME_LENGTH);
    file->hash = iot_text_hash(path, file->length);
    file->access = access;
    return file;
}

#define NAMES "(names and folders)"

/* A name that is not that of a file which the process has had says little, and there are many. */
static struct iot_fileset *find_set(struct iot_item *file)
{
    char *pattern = alloca(file->length + 1); /* a signal handler's stack may be small */
    size_t length = iot_fileset_pattern(pattern, file->text, file->length, &file->numbers);
    if (file->role != IOT_NAME)
        return iot_fileset_get(pattern, length, file->access != IOT_TO_READ);
    struct iot_fileset *set = iot_fileset_find(file->numbers.family);
    if (set && IOT_GET(set->latest_file))
        return set;
    file->text = NAMES;
    file->length = strlen(NAMES);
    return iot_fileset_get(file->text, file->length, false);
}

static struct iot_item *put_in_set(struct iot_item *file, struct iot_fileset *set)
{
    if (!(file->set = set)) {
        iotimes_io_release(file);
        return NULL;
    }
    if (file->role != IOT_CODE && file->role != IOT_CONSOLE && !IOT_GET(set->counts))
        IOT_SET(set->counts, true);
    if (file->role == IOT_DATA)
        iot_rounds_adopt(file);
    return file;
}

struct iot_item *iotimes_io_file(enum iot_api api, const char *path, enum iot_access access,
                                 size_t size)
{
    struct iot_item *file = make_file(api, path, access, size);
    return file ? put_in_set(file, find_set(file)) : NULL;
}

struct iot_item *iot_item_plain(enum iot_api api, const char *path, enum iot_access access,
                                enum iot_role role, struct iot_fileset *set, size_t size)
{
    struct iot_item *file = make_file(api, path, access, size);
    if (!file)
        return NULL;
    file->role = role;
    if (role != IOT_BENEATH)
        set = role == IOT_CODE ? iot_fileset_of_modules() : find_set(file);
    if (set && role != IOT_BENEATH && role != IOT_CODE) {
        if (!set->name)
            set->name = iot_name_get(IOT_KIND_FILE, set->text, set->length);
        file->kind = IOT_KIND_FILE;
        file->name = set->name;
    }
    return put_in_set(file, set);
}

static void name_object(struct iot_item *item, const char *name)
{
    const char *path = item->facts.path;
    item->text = item->unnamed ? IOT_UNNAMED : item->kind == IOT_KIND_DATASET ? path : name;
    item->length = iot_name_measure(item->text);
    item->hash =
        item->unnamed ? item->serial : iot_text_hash(item->text, item->length) + item->kind;
    item->name = item->kind == IOT_KIND_DATASET && !item->unnamed
                     ? iot_naming_dataset(path, item->length, &item->numbers, &item->family)
                     : iot_name_get(item->kind, item->text, item->length);
    bool own =
        item->name->length == item->length && !memcmp(item->name->text, item->text, item->length);
    item->own = own ? item->name : NULL;
}

struct iot_item *iotimes_io_object(struct iot_item *file, const struct iot_meaning *meaning,
                                   size_t size)
{
    const char *texts[] = {meaning->path, meaning->name, meaning->part};
    struct iot_item *item = file ? make(file->api, size, texts, IOT_COUNT(texts)) : NULL;
    if (!item)
        return NULL;
    item->facts.file = iotimes_io_hold(file);
    item->facts.path = texts[0];
    item->in_step = meaning->in_step;
    item->step = meaning->step;
    item->position = meaning->position;
    if (texts[0])
        item->numbers = iot_numbers_of(texts[0], iot_name_measure(texts[0]));
    if (texts[2]) {
        item->part = texts[2];
        item->part_length = iot_name_measure(texts[2]);
    }
    if (meaning->kind == IOT_KIND_ITERATION) {
        item->numbers.leaf = 0;
        return item;
    }
    item->kind = texts[1] ? meaning->kind : IOT_KIND_DATASET;
    item->unnamed = item->kind == IOT_KIND_DATASET && !texts[0];
    name_object(item, texts[1]);
    return item;
}

struct iot_item *iotimes_io_hold(struct iot_item *item)
{
    if (item)
        atomic_fetch_add_explicit(&item->holds, 1, memory_order_relaxed);
    return item;
}

void iotimes_io_release(struct iot_item *item)
{
    if (!item || atomic_fetch_sub_explicit(&item->holds, 1, memory_order_acq_rel) != 1)
        return;
    int saved = errno;
    iot_shares_drop(IOT_GET(item->deferred), NULL);
    if (!iot_item_is_file(item))
        iotimes_io_release(item->facts.file);
    iot_free(item);
    errno = saved;
}

static iot_latch deferring;

/* Returns the shares, which may have moved. */
static struct iot_shares *add_share(struct iot_shares *shares, struct iot_share share)
{
    size_t count = shares ? shares->count : 0;
    struct iot_share *last = count ? &shares->list[count - 1] : NULL;
    if (last && last->counted && share.counted &&
        ((last->item == share.item && last->op == share.op) || count >= COUNTED_SHARES)) {
        last->bytes += share.bytes;
        return shares;
    }
    if (!shares || count == shares->capacity) {
        size_t capacity = 2 * count + 8;
        struct iot_shares *more = iot_grow(shares, sizeof *shares + capacity * sizeof share);
        if (!more) {
            iot_warn_memory("some calls are not recorded");
            return shares;
        }
        shares = more;
        shares->capacity = capacity;
    }
    iotimes_io_hold(share.item);
    shares->list[count] = share;
    shares->count = count + 1;
    return shares;
}

void iotimes_io_defer(struct iot_item *holder, enum iot_op op, struct iot_item *item,
                      uint64_t bytes, bool counted)
{
    if (!holder || !item || !item->facts.file || !iot_latch_take(&deferring))
        return;
    int saved = errno;
    struct iot_share share = {item, bytes, op, counted};
    IOT_SET(holder->deferred, add_share(IOT_GET(holder->deferred), share));
    errno = saved;
    iot_latch_drop(&deferring);
}

void iotimes_io_share(int depth, struct iot_item *item, uint64_t bytes)
{
    if (!item || !depth || !iot_self || iot_self->calls.depth < depth)
        return;
    struct iot_call *call = &iot_self->calls.open[depth - 1];
    int saved = errno;
    iot_busy_begin();
    if (call->shares)
        call->shares = add_share(call->shares, (struct iot_share){item, bytes, IOT_OP_WRITE, true});
    iot_busy_end();
    errno = saved;
}

struct iot_shares *iot_shares_take(struct iot_item *holder)
{
    if (!holder || !IOT_GET(holder->deferred) || !iot_latch_take(&deferring))
        return NULL;
    struct iot_shares *shares = atomic_exchange(&holder->deferred, NULL);
    iot_latch_drop(&deferring);
    return shares;
}

void iot_shares_drop(struct iot_shares *shares, struct iot_item *holder)
{
    int saved = errno;
    for (size_t i = 0; shares && i < shares->count; i++) {
        const struct iot_share *share = &shares->list[i];
        iotimes_io_defer(holder, share->op, share->item, share->bytes, share->counted);
        iotimes_io_release(share->item);
    }
    iot_free(shares);
    errno = saved;
}
