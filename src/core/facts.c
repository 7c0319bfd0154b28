/* The pairs of keys and values in the description of the run. */
#include "core/facts.h"

#include <errno.h>
#include <string.h>

#include <iotimes.h>

#include "core/heap.h"
#include "core/mode.h"
#include "core/warn.h"

struct iot_facts iot_facts = {.staleness = IOT_STALE};

static enum iot_staleness put_pair(struct iot_fact **list, const char *key, const char *value)
{
    while (*list && strcmp((*list)->key, key) != 0)
        list = &(*list)->next;
    if (*list && strcmp((*list)->value, value) == 0)
        return IOT_CURRENT;
    char *copy = iot_strdup(value);
    size_t size = strlen(key) + 1;
    if (copy && !*list && (*list = iot_alloc(sizeof **list + size)))
        memcpy((*list)->key, key, size);
    if (!copy || !*list) {
        iot_free(copy);
        iot_warn_memory("run.json lacks some values");
        return IOT_CURRENT;
    }
    enum iot_staleness staleness = (*list)->value ? IOT_VALUE_REPLACED : IOT_STALE;
    iot_free((*list)->value);
    (*list)->value = copy;
    return staleness;
}

void iot_facts_set(enum iot_fact_list list, const char *key, const char *value)
{
    int saved = errno;
    iot_mode_start();
    iot_lock();
    enum iot_staleness staleness = put_pair(&iot_facts.lists[list], key, value);
    if (iot_facts.staleness < staleness)
        iot_facts.staleness = staleness;
    iot_unlock();
    errno = saved;
}

int iotimes_metadata(const char *key, const char *value)
{
    if (!key || !value) {
        IOT_WARN_ONCE("iotimes_metadata was given NULL for a %s", key ? "value" : "key");
        return -1;
    }
    iot_facts_set(IOT_FACTS_METADATA, key, value);
    return 0;
}
