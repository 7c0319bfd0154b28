/* Each stage is a list that runs through the variables' items, and holds them. However often a
 * variable is put, it has one share. */
#include "preload/adios2/engines.h"

#include <string.h>

enum { PATH_SIZE = 1024 };

struct variable {
    uint64_t address;
    struct place {
        struct iot_item *next;
        uint64_t bytes;
        bool listed;
    } places[IOT_ADIOS_STAGES];
};

static struct variable *variable_of(const struct iot_item *item)
{
    return iot_item_facts(item)->data;
}

static struct place *place_of(const struct iot_item *item, enum iot_adios_stage stage)
{
    return &variable_of(item)->places[stage];
}

static struct iot_item *first_at(const struct iot_item *file, enum iot_adios_stage stage)
{
    return iot_adios_file(file)->stages[stage].first;
}

void iot_adios_add(struct iot_item *item, enum iot_adios_stage stage, uint64_t bytes)
{
    struct iot_adios_file *file = iot_adios_file(iot_item_facts(item)->file);
    struct place *place = place_of(item, stage);
    place->bytes += bytes;
    if (place->listed)
        return;
    place->listed = true;
    struct iot_item *last = file->stages[stage].last;
    *(last ? &place_of(last, stage)->next : &file->stages[stage].first) = iotimes_io_hold(item);
    file->stages[stage].last = item;
}

void iot_adios_clear(struct iot_item *file, enum iot_adios_stage stage)
{
    for (struct iot_item *item = first_at(file, stage), *next; item; item = next) {
        next = place_of(item, stage)->next;
        *place_of(item, stage) = (struct place){0};
        iotimes_io_release(item);
    }
    iot_adios_file(file)->stages[stage].first = iot_adios_file(file)->stages[stage].last = NULL;
}

/* An aggregator may write for others alone. That time is the file's own. */
void iot_adios_share(struct iot_item *file, enum iot_adios_stage stage, struct iot_item *queue)
{
    const struct iot_adios_file *engine = iot_adios_file(file);
    enum iot_op op = engine->reads ? IOT_OP_READ : IOT_OP_WRITE;
    for (struct iot_item *item = first_at(file, stage); item; item = place_of(item, stage)->next)
        iotimes_io_defer(queue, op, item, place_of(item, stage)->bytes, true);
    if (stage == IOT_ADIOS_FLYING && engine->flying && !first_at(file, stage))
        iotimes_io_defer(queue, op, file, 0, true);
}

void iot_adios_launch(struct iot_item *file)
{
    iot_adios_clear(file, IOT_ADIOS_FLYING);
    for (struct iot_item *item = first_at(file, IOT_ADIOS_UNWRITTEN); item;
         item = place_of(item, IOT_ADIOS_UNWRITTEN)->next)
        iot_adios_add(item, IOT_ADIOS_FLYING, place_of(item, IOT_ADIOS_UNWRITTEN)->bytes);
    iot_adios_file(file)->flying = true;
    struct iot_item *queue = iotimes_io_queue(IOT_API_ADIOS2, 0);
    iot_adios_share(file, IOT_ADIOS_FLYING, queue);
    iotimes_io_claim(file, queue);
    iotimes_io_release(queue);
}

void iot_adios_forget(struct iot_item *file)
{
    for (struct iot_item *item = first_at(file, IOT_ADIOS_KNOWN); item;
         item = place_of(item, IOT_ADIOS_KNOWN)->next)
        iotimes_io_unbind((struct iot_handle){file, variable_of(item)->address});
    iot_adios_clear(file, IOT_ADIOS_KNOWN);
}

static struct iot_item *make_item(struct iot_caller *adios, struct iot_item *file, const char *name)
{
    char parts[PATH_SIZE];
    struct iot_meaning meaning = {.path = name, .kind = IOT_KIND_DATASET};
    if (iot_path_below(name, "/data")) {
        struct iot_layout layout = iot_adios_layout(adios, iot_adios_file(file)->io);
        meaning = iot_path_meaning(name, &layout, parts, sizeof parts);
    }
    return iotimes_io_object(file, &meaning, sizeof(struct variable));
}

/* A variable that is removed leaves its address to the next. */
struct iot_item *iot_adios_item(struct iot_caller *adios, struct iot_item *file,
                                const struct iot_adios_variable *variable)
{
    struct iot_handle handle = {file, (uintptr_t)variable};
    struct iot_item *item = iotimes_io_find(handle);
    if (IOT_LIKELY(item && strcmp(iot_item_facts(item)->path, variable->name.text) == 0))
        return item;
    if (!(item = make_item(adios, file, variable->name.text)))
        return NULL;
    variable_of(item)->address = handle.id;
    iot_adios_add(item, IOT_ADIOS_KNOWN, 0);
    iotimes_io_bind(handle, item);
    return item;
}
