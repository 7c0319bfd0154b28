/* Each source's dumps of one number take places among those of the sources before it. */
#include "summary/pairing.h"

#include "core/heap.h"
#include "core/warn.h"

#define UNPLACED UINT32_MAX

struct place {
    uint64_t file;
    const struct iot_dump *taker; /* the first dump of the latest source that took it */
};

struct places {
    struct place *list;
    uint32_t count;
};

enum fit { SAME_FILE, NO_OTHER_FILE, ANY_FILE };

static bool fits(enum fit fit, uint64_t one, uint64_t other)
{
    return fit == ANY_FILE || (fit == SAME_FILE ? one && one == other : !one || !other);
}

/* Places those of a source's dumps that have a free place with that fit. */
static void take_places(struct places *places, struct iot_dump *own, size_t count, enum fit fit)
{
    uint32_t first_free = 0;
    for (struct iot_dump *dump = own; dump < own + count; dump++) {
        uint64_t file = iot_dump_file(dump, dump->blur);
        if (dump->repeat != UNPLACED || (fit == SAME_FILE && !file))
            continue;
        while (first_free < places->count && places->list[first_free].taker == own)
            first_free++;
        for (uint32_t i = first_free; i < places->count && dump->repeat == UNPLACED; i++) {
            struct place *place = &places->list[i];
            if (place->taker == own || !fits(fit, place->file, file))
                continue;
            *place = (struct place){place->file ? place->file : file, own};
            dump->repeat = i;
        }
    }
}

static void place_source(struct places *places, struct iot_dump *own, size_t count, bool one_rank)
{
    for (size_t i = 0; i < count; i++)
        own[i].repeat = UNPLACED;
    take_places(places, own, count, SAME_FILE);
    take_places(places, own, count, one_rank ? NO_OTHER_FILE : ANY_FILE);
    for (struct iot_dump *dump = own; dump < own + count; dump++) {
        if (dump->repeat != UNPLACED)
            continue;
        dump->repeat = places->count++;
        places->list[dump->repeat] = (struct place){iot_dump_file(dump, dump->blur), own};
    }
}

/* Without files and blur, `repeat` is right as it is. */
static void pair_number(struct place *room, struct iot_dump *list, size_t count, bool one_rank)
{
    bool needed = list->blur;
    for (size_t i = 0; i < count; i++)
        needed |= list[i].file != 0;
    struct places places = {room, 0};
    for (size_t first = 0, next = 0; needed && first < count; first = next) {
        while (next < count && list[next].source == list[first].source)
            next++;
        place_source(&places, list + first, next - first, one_rank);
    }
}

void iot_pair_by_file(struct iot_dump *list, size_t count, bool one_rank)
{
    struct place *room = iot_alloc(count * sizeof *room);
    if (!room) {
        iot_warn_memory("some dumps are counted twice");
        return;
    }
    for (size_t first = 0, next = 0; first < count; first = next) {
        while (next < count &&
               iot_dump_key(&list[next], list->blur) == iot_dump_key(&list[first], list->blur))
            next++;
        pair_number(room, list + first, next - first, one_rank);
    }
    iot_free(room);
}
