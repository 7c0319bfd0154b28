/* The table from handles to items: chains that grow in number with the handles, and in front of
 * them a cache that is read without the latch. Entries are reused but never freed, so one that the
 * cache points to is always an entry, if perhaps of another handle. */
#include <errno.h>

#include "core/arena.h"
#include "core/heap.h"
#include "core/warn.h"
#include "trace/items.h"

enum { CACHE_SIZE = 4096 };

struct entry {
    const void *_Atomic space; /* NULL while it is unused */
    _Atomic uint64_t id;
    struct iot_item *_Atomic item;
    struct entry *next;
};

static struct entry *_Atomic cache[CACHE_SIZE];

static iot_latch latch;
static struct entry **chains;
static size_t chain_count;
static size_t bound;
static struct entry *unused;

/* Libraries count their ids up, and keep a type in the high bits. */
static size_t hash_of(struct iot_handle handle)
{
    return (size_t)(handle.id + (handle.id >> 48) * 2654435761U + (uintptr_t)handle.space / 16);
}

static struct iot_handle handle_of(const struct entry *entry)
{
    return (struct iot_handle){entry->space, entry->id};
}

/* The space is written last and cleared first, so it is read on both sides of the id. */
static bool has(const struct entry *entry, struct iot_handle handle)
{
    if (entry->space != handle.space || entry->id != handle.id)
        return false;
    return entry->space == handle.space;
}

/* The link to the handle's entry, or the one at the end of its chain. There must be chains. */
static struct entry **link_to(struct iot_handle handle)
{
    struct entry **link = &chains[hash_of(handle) % chain_count];
    while (*link && !has(*link, handle))
        link = &(*link)->next;
    return link;
}

/* Without memory the chains only get longer. */
static void add_chains(void)
{
    size_t count = 2 * chain_count + 63;
    struct entry **more = iot_alloc(count * sizeof(struct entry *));
    if (!more)
        return;
    for (size_t i = 0; i < chain_count; i++) {
        for (struct entry *entry = chains[i], *next = NULL; entry; entry = next) {
            struct entry **chain = &more[hash_of(handle_of(entry)) % count];
            next = entry->next;
            entry->next = *chain;
            *chain = entry;
        }
    }
    iot_free(chains);
    chains = more;
    chain_count = count;
}

static void count_handle(const struct iot_item *item, size_t change)
{
    if (item->facts.file)
        atomic_fetch_add(&item->facts.file->handles, change);
}

static void remove_entry(struct entry **link)
{
    struct entry *entry = *link;
    struct iot_item *item = entry->item;
    entry->space = NULL;
    *link = entry->next;
    entry->next = unused;
    unused = entry;
    bound--;
    count_handle(item, SIZE_MAX);
    iotimes_io_release(item);
}

static bool add_entry(struct iot_handle handle, struct iot_item *item)
{
    static struct iot_arena arena;
    if (bound >= chain_count)
        add_chains();
    if (chains && *link_to(handle))
        remove_entry(link_to(handle));
    struct entry *entry = unused ? unused : iot_arena_take(&arena, sizeof *entry);
    if (!chains || !entry)
        return false;
    unused = entry->next;
    entry->next = NULL;
    entry->item = item;
    entry->id = handle.id;
    *link_to(handle) = entry;
    entry->space = handle.space;
    cache[hash_of(handle) % CACHE_SIZE] = entry;
    bound++;
    count_handle(item, 1);
    return true;
}

void iotimes_io_bind(struct iot_handle handle, struct iot_item *item)
{
    if (!item) {
        iotimes_io_unbind(handle);
        return;
    }
    bool added = false;
    if (iot_latch_take(&latch)) {
        int saved = errno;
        added = add_entry(handle, item);
        errno = saved;
        iot_latch_drop(&latch);
        if (!added)
            iot_warn_memory("some calls are not recorded");
    }
    if (!added)
        iotimes_io_release(item);
}

IOT_OUTLINE struct iot_item *find_in_chain(struct iot_handle handle)
{
    if (!iot_latch_take(&latch))
        return NULL;
    struct entry *entry = chains ? *link_to(handle) : NULL;
    struct iot_item *item = entry ? entry->item : NULL;
    if (entry)
        cache[hash_of(handle) % CACHE_SIZE] = entry;
    iot_latch_drop(&latch);
    return item;
}

struct iot_item *iotimes_io_find(struct iot_handle handle)
{
    const struct entry *entry = cache[hash_of(handle) % CACHE_SIZE];
    return IOT_LIKELY(entry && has(entry, handle)) ? entry->item : find_in_chain(handle);
}

void iotimes_io_unbind(struct iot_handle handle)
{
    if (!iot_latch_take(&latch))
        return;
    struct entry **link = chains ? link_to(handle) : NULL;
    if (link && *link)
        remove_entry(link);
    iot_latch_drop(&latch);
}

void iotimes_io_unbind_all(const void *space, const struct iot_item *file)
{
    if (!iot_latch_take(&latch))
        return;
    for (size_t i = 0; i < chain_count; i++) {
        for (struct entry **link = &chains[i]; *link;) {
            const struct iot_item *item = (*link)->item;
            if ((*link)->space == space && (!file || item->facts.file == file))
                remove_entry(link);
            else
                link = &(*link)->next;
        }
    }
    iot_latch_drop(&latch);
}

size_t iotimes_io_handles(const struct iot_item *item)
{
    return item && item->facts.file ? atomic_load(&item->facts.file->handles) : 0;
}

void iot_handles_recover(void)
{
    if (!IOT_GET(latch))
        return;
    chains = NULL;
    chain_count = bound = 0;
    unused = NULL;
    IOT_SET(latch, 0);
}
