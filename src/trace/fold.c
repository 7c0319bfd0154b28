/* Adding up calls that are alike, and the lines of their sums. */
#include "trace/fold.h"

enum {
    CALLS_THAT_PAY = 4, /* for each sum */
    SPARES = 4
};

static const enum iot_slot likeness[] = {IOT_SLOT_FILE,     IOT_SLOT_ROUND,   IOT_SLOT_STEP,
                                         IOT_SLOT_PREPARED, IOT_SLOT_SUBJECT, IOT_SLOT_ENTRY,
                                         IOT_SLOT_REASON};

static enum iot_line sum_line(const struct iot_call_lines *call)
{
    const struct iot_record *entry = call->lines[IOT_SLOT_ENTRY];
    switch ((entry ? entry : call->lines[IOT_SLOT_SUBJECT])->line) {
    case IOT_LINE_COMPONENT_WRITE:
    case IOT_LINE_SLICE_WRITE:
        return IOT_LINE_FOLDED_FLUSH;
    case IOT_LINE_COMPONENT_SETTLE:
    case IOT_LINE_SLICE_SETTLE:
        return IOT_LINE_FOLDED_END;
    case IOT_LINE_COMPONENT_READ:
    case IOT_LINE_SLICE_READ:
        return IOT_LINE_FOLDED_READ;
    case IOT_LINE_READ_SUBJECT:
    case IOT_LINE_FILE_READ:
        return IOT_LINE_FOLDED_LOOKUP;
    default:
        return IOT_LINE_FOLDED_SETUP;
    }
}

/* Empty writes are kept apart, since they have a finding of their own. */
static uint64_t key_of(const struct iot_call_lines *call, uint64_t bytes)
{
    const uint64_t *hashes = call->hashes;
    uint64_t place = hashes[IOT_SLOT_FILE] + 3 * hashes[IOT_SLOT_ROUND] + 5 * hashes[IOT_SLOT_STEP];
    uint64_t deed = hashes[IOT_SLOT_PREPARED] + 9 * hashes[IOT_SLOT_SUBJECT] +
                    17 * hashes[IOT_SLOT_ENTRY] + 33 * hashes[IOT_SLOT_REASON];
    return place + deed + (bytes ? 0 : UINT64_C(0x9e3779b97f4a7c15));
}

static uint16_t *index_of(struct iot_fold *fold, uint64_t key)
{
    for (size_t at = key >> 40;; at++) {
        uint16_t *number = &fold->index[at % IOT_COUNT(fold->index)];
        if (!*number || fold->sums[*number - 1].key == key)
            return number;
    }
}

static bool have_same_text(const struct iot_record *one, const struct iot_record *other)
{
    struct iot_words ones = iot_record_text(one);
    struct iot_words others = iot_record_text(other);
    return ones.length == others.length && memcmp(ones.text, others.text, ones.length) == 0;
}

/* The order of a fold's calls is lost, so it holds one round of a file, and of a pattern. */
IOT_OUTLINE bool begins_round(const struct iot_fold *fold, const struct iot_call_lines *call)
{
    const uint64_t *hashes = call->hashes;
    for (size_t i = fold->count; hashes[IOT_SLOT_ROUND] && i-- > 0;) {
        const struct iot_call_lines *like = &fold->sums[i].like;
        bool same_file = like->hashes[IOT_SLOT_FILE] == hashes[IOT_SLOT_FILE];
        bool same_round = like->hashes[IOT_SLOT_ROUND] == hashes[IOT_SLOT_ROUND] &&
                          like->hashes[IOT_SLOT_STEP] == hashes[IOT_SLOT_STEP];
        if (same_file && same_round)
            return false;
        if (like->hashes[IOT_SLOT_ROUND] && !same_round &&
            (same_file || have_same_text(like->lines[IOT_SLOT_ROUND], call->lines[IOT_SLOT_ROUND])))
            return true;
    }
    return false;
}

static bool has_room(const struct iot_fold *fold)
{
    return fold->count < IOT_FOLD_SUMS &&
           fold->text_used + IOT_COUNT(likeness) * IOT_LONGEST_RECORD <= IOT_FOLD_TEXT;
}

IOT_OUTLINE void add_sum(struct iot_fold *fold, const struct iot_call_lines *call, uint64_t key,
                         uint16_t *number)
{
    struct iot_fold_sum *sum = &fold->sums[fold->count];
    *sum = (struct iot_fold_sum){
        .key = key, .turn = fold->turns, .indexed_at = (uint16_t)(number - fold->index)};
    for (size_t i = 0; i < IOT_COUNT(likeness); i++) {
        enum iot_slot slot = likeness[i];
        const struct iot_record *line = call->lines[slot];
        sum->like.hashes[slot] = call->hashes[slot];
        if (fold->count && sum[-1].like.hashes[slot] == call->hashes[slot]) {
            sum->like.lines[slot] = sum[-1].like.lines[slot];
        } else if (line) {
            size_t size = iot_record_size(line->count, line->length);
            sum->like.lines[slot] = memcpy(fold->text + fold->text_used, line, size);
            fold->text_used += size;
        }
    }
    sum->writes = sum_line(call) == IOT_LINE_FOLDED_FLUSH;
    fold->turns += sum->writes;
    *number = (uint16_t)++fold->count;
}

bool iot_fold_pays(const struct iot_fold *fold)
{
    return fold->calls >= CALLS_THAT_PAY * fold->count;
}

/* While writes take turns, their order can be told from the sums, and compared between ranks. A
 * write out of turn is what that looks for, so it begins a new fold, unless that happens often. */
static bool may_take_write(struct iot_fold *fold, uint16_t number)
{
    if (fold->mixed || (number ? fold->sums[number - 1].turn ==
                                     (fold->next_turn == fold->turns ? 0 : fold->next_turn)
                               : fold->writes == fold->turns))
        return true;
    if (iot_fold_pays(fold))
        return false;
    if (!fold->spares)
        return fold->mixed = true;
    fold->spares--;
    return false;
}

bool iot_fold_add(struct iot_fold *fold, const struct iot_call_lines *call,
                  const struct iot_small_call *small)
{
    uint64_t key = key_of(call, small->bytes);
    uint16_t *number = index_of(fold, key);
    bool writes =
        *number ? fold->sums[*number - 1].writes : sum_line(call) == IOT_LINE_FOLDED_FLUSH;
    if ((!*number && (!has_room(fold) || begins_round(fold, call))) ||
        (writes && !may_take_write(fold, *number)))
        return false;
    if (!*number)
        add_sum(fold, call, key, number);
    struct iot_fold_sum *sum = &fold->sums[*number - 1];
    sum->calls++;
    sum->total.bytes += small->bytes;
    sum->total.time += small->time;
    sum->total.before += small->before;
    sum->total.placed = small->placed;
    fold->calls++;
    fold->writes += writes;
    fold->next_turn = writes ? sum->turn + 1 : fold->next_turn;
    return true;
}

/* `about` gives the line its text, and may be NULL. */
static void put(const struct iot_fold_sink *sink, enum iot_line line, unsigned index,
                const uint64_t *numbers, const struct iot_record *about)
{
    _Alignas(8) char space[IOT_LONGEST_RECORD];
    struct iot_record *record = (struct iot_record *)space;
    struct iot_words words = about ? iot_record_text(about) : (struct iot_words){"", 0};
    unsigned count = iot_line_facts(line)->numbers;
    *record = (struct iot_record){0, index, (uint16_t)words.length, (uint8_t)line, count & 7, 0};
    for (unsigned i = 0; numbers && i < count; i++)
        record->numbers[i] = numbers[i];
    memcpy(record->numbers + count, words.text, words.length);
    sink->line(sink->data, record);
}

static bool has_part_of_its_own(const struct iot_record *entry)
{
    struct iot_words part = entry ? iot_record_text(entry) : (struct iot_words){"", 0};
    return part.length > 1 || (part.length && part.text[0] != '0');
}

static enum iot_kind kind_of(const struct iot_record *subject)
{
    if (!subject)
        return IOT_KIND_ITERATION;
    return subject->line == IOT_LINE_SPECIES_BEGIN ? IOT_KIND_SPECIES
                                                   : (enum iot_kind)subject->index;
}

static void put_sum(const struct iot_fold_sum *sum, double rate, const struct iot_fold_sink *sink)
{
    const struct iot_record *const *lines = sum->like.lines;
    if (sum->total.placed)
        sink->place(sink->data, &sum->like);
    if (lines[IOT_SLOT_PREPARED])
        put(sink, IOT_LINE_PREPARED, 0, NULL, NULL);
    if (has_part_of_its_own(lines[IOT_SLOT_ENTRY]))
        put(sink, IOT_LINE_FOLDED_PART, 0, NULL, lines[IOT_SLOT_ENTRY]);
    uint64_t numbers[] = {sum->calls, sum->total.bytes, iot_clock_ns(sum->total.time, rate),
                          iot_clock_ns(sum->total.before, rate)};
    put(sink, sum_line(&sum->like), kind_of(lines[IOT_SLOT_SUBJECT]), numbers,
        lines[IOT_SLOT_SUBJECT]);
    if (lines[IOT_SLOT_REASON])
        put(sink, IOT_LINE_FOLDED_REASON, 0, NULL, lines[IOT_SLOT_REASON]);
}

void iot_fold_end(struct iot_fold *fold, double rate, const struct iot_fold_sink *sink)
{
    uint64_t numbers[] = {fold->calls, 0};
    for (size_t i = 0; i < fold->count; i++)
        numbers[1] += iot_clock_ns(fold->sums[i].total.time, rate) +
                      iot_clock_ns(fold->sums[i].total.before, rate);
    put(sink, fold->mixed ? IOT_LINE_FOLD_MIXED : IOT_LINE_FOLD_IN_TURN, 0, numbers, NULL);
    for (size_t i = 0; i < fold->count; i++) {
        put_sum(&fold->sums[i], rate, sink);
        fold->index[fold->sums[i].indexed_at] = 0;
    }
    if (!fold->mixed && iot_fold_pays(fold))
        fold->spares = SPARES;
    fold->calls = fold->writes = fold->count = fold->text_used = fold->turns = fold->next_turn = 0;
    fold->mixed = false;
}
