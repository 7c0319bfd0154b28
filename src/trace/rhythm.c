/* Judging a file or a name by what its round has written so far. */
#include "trace/rhythm.h"

#include <errno.h>

#include "core/heap.h"

enum { MEMORY_SLOTS = 8192 };

static struct iot_memory *slot_of(const struct iot_rhythm *rhythm, uint64_t key)
{
    size_t slot = key >> 8;
    for (;; slot++) {
        struct iot_memory *memory = &rhythm->memories[slot & (rhythm->memory_capacity - 1)];
        if (!memory->key || memory->key == key)
            return memory;
    }
}

IOT_COLD static void make_room(struct iot_rhythm *rhythm)
{
    struct iot_memory *old = rhythm->memories;
    size_t old_capacity = old ? rhythm->memory_capacity : 0;
    size_t capacity = old_capacity ? 2 * old_capacity : 8;
    int saved = errno;
    struct iot_memory *more = capacity <= MEMORY_SLOTS ? iot_alloc(capacity * sizeof *more) : NULL;
    if (more) {
        rhythm->memories = more;
        rhythm->memory_capacity = capacity;
        for (size_t i = 0; i < old_capacity; i++)
            if (old[i].key)
                *slot_of(rhythm, old[i].key) = old[i];
        iot_free(old);
    } else if (old) {
        memset(old, 0, old_capacity * sizeof *old);
        rhythm->memory_count = 0;
    }
    errno = saved;
}

struct iot_memory *iot_rhythm_remember(struct iot_rhythm *rhythm, uint64_t key)
{
    key |= 1;
    struct iot_memory *memory = rhythm->memories ? slot_of(rhythm, key) : NULL;
    if (IOT_LIKELY(memory && memory->key))
        return memory;
    if (2 * rhythm->memory_count >= rhythm->memory_capacity)
        make_room(rhythm);
    if (!rhythm->memories)
        return NULL;
    rhythm->memory_count++;
    memory = slot_of(rhythm, key);
    memory->key = key;
    return memory;
}

/* Next to a very short round, a shorter gap is a pause too. */
static bool is_pause(uint64_t gap, struct iot_round_so_far round)
{
    return gap >= IOT_PAUSE_NS || (gap >= 2 * IOT_NS_PER_MS && gap >= 4 * round.length);
}

static unsigned first_of(uint8_t numbers)
{
    return numbers & (0U - numbers);
}

enum iot_verdict iot_rhythm_judge_file(const struct iot_rhythm *rhythm,
                                       struct iot_round_so_far round, const struct iot_item *file,
                                       uint64_t time)
{
    bool paused = round.writes && is_pause(iot_rhythm_pause(rhythm, time), round);
    /* MPI-IO's way of creating a file keeps what it holds. */
    if (file->hash == rhythm->file)
        return file->access == IOT_TO_CREATE && (paused || file->api != IOT_API_MPI_IO)
                   ? IOT_BEGINS
                   : IOT_GOES_ON;
    const struct iot_numbers *now = &file->numbers;
    const struct iot_numbers *before = &rhythm->file_numbers;
    uint8_t changed = iot_numbers_changed(now->values, before->values);
    /* Files beyond the limit on patterns share one. */
    if (now->family != before->family)
        return paused ? IOT_SEEMS_TO_BEGIN : IOT_GOES_ON;
    if (!changed || changed & now->times)
        return IOT_BEGINS;
    if (rhythm->open_files && !paused)
        return IOT_GOES_ON;

    unsigned first = first_of(changed);
    int place = __builtin_ctz(first);
    if (now->values[place] < before->values[place])
        return IOT_BEGINS;
    if (first & (now->parts | rhythm->pieces))
        return first == 1 || paused ? IOT_SEEMS_TO_BEGIN : IOT_GOES_ON;
    return first == 1 || (paused && first == first_of(now->leaf)) ? IOT_BEGINS : IOT_SEEMS_TO_BEGIN;
}

enum iot_verdict iot_rhythm_judge_record(const struct iot_rhythm *rhythm,
                                         struct iot_round_so_far round, uint64_t time)
{
    uint64_t gap = iot_rhythm_pause(rhythm, time);
    return round.writes && gap >= IOT_PAUSE_NS && gap >= 4 * rhythm->longest_inside
               ? IOT_SEEMS_TO_BEGIN
               : IOT_GOES_ON;
}

/* The memory of the item's kin, if the round has written that into the same file. */
static const struct iot_memory *recall(const struct iot_rhythm *rhythm, uint64_t round,
                                       const struct iot_item *item)
{
    const struct iot_memory *memory =
        rhythm->memories ? slot_of(rhythm, item->numbers.kin | 1) : NULL;
    return memory && memory->round == round && memory->file == item->facts.file->hash ? memory
                                                                                      : NULL;
}

static uint64_t key_of_axis(const struct iot_item *item)
{
    const uint64_t words[] = {item->facts.file->hash, item->position.axis};
    return iot_text_hash((const char *)words, sizeof words) | 1;
}

/* The memory of the item's dimension, if the round has written a record along that. */
static const struct iot_memory *recall_axis(const struct iot_rhythm *rhythm, uint64_t round,
                                            const struct iot_item *item)
{
    const struct iot_memory *axis =
        rhythm->memories && item->position.axis ? slot_of(rhythm, key_of_axis(item)) : NULL;
    return axis && axis->round == round ? axis : NULL;
}

/* A mean over the interval that has ended may well be one record behind. */
bool iot_rhythm_goes_back(const struct iot_rhythm *rhythm, uint64_t round,
                          const struct iot_item *item)
{
    const struct iot_memory *axis = recall_axis(rhythm, round, item);
    return axis && axis->record > item->position.record + 1;
}

/* False if its record does not tell, as when that is overwritten. `own` is the item's memory. */
static bool judge_position(const struct iot_rhythm *rhythm, struct iot_round_so_far round,
                           const struct iot_item *item, const struct iot_memory *own, uint64_t time,
                           enum iot_verdict *verdict)
{
    const struct iot_memory *axis = recall_axis(rhythm, round.serial, item);
    uint64_t record = item->position.record;
    bool paused = is_pause(iot_rhythm_pause(rhythm, time), round);
    bool begins = axis && (record > axis->record ? paused || !rhythm->needs_pause
                                                 : paused && own && record < own->record);
    *verdict = begins ? IOT_BEGINS : IOT_GOES_ON;
    return begins || !own || item->position.continues || (axis && record != own->record);
}

enum iot_verdict iot_rhythm_judge_name(const struct iot_rhythm *rhythm,
                                       struct iot_round_so_far round, const struct iot_item *item,
                                       uint64_t time)
{
    if (!round.writes)
        return IOT_GOES_ON;
    const struct iot_memory *memory = recall(rhythm, round.serial, item);
    enum iot_verdict verdict = IOT_GOES_ON;
    if (item->position.axis && judge_position(rhythm, round, item, memory, time, &verdict))
        return verdict;
    if (!memory) {
        uint64_t gap = iot_rhythm_pause(rhythm, time);
        bool after_all = round.writes > 1 && rhythm->settles != rhythm->wrote_settles &&
                         is_pause(gap, round) && gap >= 10 * rhythm->longest_inside;
        return after_all ? IOT_SEEMS_TO_BEGIN : IOT_GOES_ON;
    }

    const struct iot_numbers *numbers = &item->numbers;
    uint8_t changed = numbers->all ? iot_numbers_changed(numbers->values, memory->values) : 0;
    if (changed & numbers->times)
        return IOT_BEGINS;
    uint64_t gap = (int64_t)(time - memory->time) > 0 ? time - memory->time : 0;
    if (is_pause(gap, round) && (rhythm->kin != numbers->kin || gap >= 4 * rhythm->longest_inside))
        return IOT_SEEMS_TO_BEGIN;
    if (!changed)
        return memory->settles != rhythm->settles ? IOT_SEEMS_TO_BEGIN : IOT_GOES_ON;

    /* Numbered groups are dumps, unless the file's name has the dump's number. */
    const struct iot_numbers *file = &item->facts.file->numbers;
    return first_of(changed) & ~(unsigned)(numbers->leaf | numbers->parts) &&
                   !(file->leaf & ~file->parts)
               ? IOT_SEEMS_TO_BEGIN
               : IOT_GOES_ON;
}

static void note_position(struct iot_rhythm *rhythm, uint64_t round, const struct iot_item *item)
{
    struct iot_memory *axis = iot_rhythm_remember(rhythm, key_of_axis(item));
    if (!axis)
        return;
    if (axis->round != round || rhythm->needs_pause || item->position.record > axis->record)
        axis->record = item->position.record;
    axis->round = round;
}

void iot_rhythm_note(struct iot_rhythm *rhythm, uint64_t round, const struct iot_item *item,
                     uint64_t time)
{
    if (item->position.axis)
        note_position(rhythm, round, item);
    struct iot_memory *memory = iot_rhythm_remember(rhythm, item->numbers.kin);
    if (!memory)
        return;
    struct iot_family *family = item->family;
    if (family) {
        uint8_t changed =
            memory->round == round ? iot_numbers_changed(item->numbers.values, memory->values) : 0;
        if (changed & ~IOT_GET(family->kept))
            atomic_fetch_or(&family->kept, changed);
        if (!IOT_GET(family->written))
            IOT_SET(family->written, true);
    }
    memory->round = round;
    memory->file = item->facts.file->hash;
    memory->time = time;
    memory->settles = rhythm->settles;
    memory->record = item->position.record;
    memcpy(memory->values, item->numbers.values, sizeof memory->values);
}
