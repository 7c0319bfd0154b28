/* The list of claims. It is as long as the process has such files open. */
#include "trace/claims.h"

#include <errno.h>

#include "core/heap.h"
#include "core/thread.h"
#include "core/warn.h"

struct claim {
    struct iot_item *file;
    struct iot_item *queue; /* both held */
    struct claim *_Atomic next;
};

static iot_latch latch;
static struct claim *_Atomic claims;

static struct claim *_Atomic *link_to(const struct iot_item *file)
{
    struct claim *_Atomic *link = &claims;
    while (*link && (*link)->file != file)
        link = &(*link)->next;
    return link;
}

/* Puts a claim, or none, in the place of the file's, and frees what is left over. */
static void replace(const struct iot_item *file, struct claim *claim)
{
    struct claim *old = claim;
    if (iot_latch_take(&latch)) {
        struct claim *_Atomic *link = link_to(file);
        old = *link;
        struct claim *rest = old ? old->next : NULL;
        if (claim)
            claim->next = rest;
        *link = claim ? claim : rest;
        iot_latch_drop(&latch);
    }
    if (old) {
        iotimes_io_release(old->queue);
        iotimes_io_release(old->file);
        iot_free(old);
    }
}

void iotimes_io_claim(struct iot_item *file, struct iot_item *queue)
{
    int saved = errno;
    struct claim *claim = file ? iot_alloc(sizeof *claim) : NULL;
    if (claim) {
        claim->file = iotimes_io_hold(file);
        claim->queue = iotimes_io_hold(queue);
        replace(file, claim);
    } else if (file) {
        iot_warn_memory("some calls are not recorded");
    }
    errno = saved;
}

void iotimes_io_unclaim(struct iot_item *file)
{
    int saved = errno;
    replace(file, NULL);
    errno = saved;
}

static bool lies_in(const char *path, const struct iot_item *folder)
{
    return strncmp(path, folder->text, folder->length) == 0 && path[folder->length] == '/';
}

/* A reader in the same process has the same folder, and no queue. */
struct iot_fileset *iot_claims_find(const char *path, struct iot_item **queue)
{
    if (IOT_LIKELY(!IOT_GET(claims)) || (iot_self && iot_self->main) || !iot_latch_take(&latch))
        return NULL;
    struct iot_fileset *set = NULL;
    for (const struct claim *claim = claims; claim; claim = claim->next) {
        if (!lies_in(path, claim->file))
            continue;
        set = claim->file->set;
        if (queue && !*queue)
            *queue = iotimes_io_hold(claim->queue);
    }
    iot_latch_drop(&latch);
    return set;
}
