/* Deciding, as a call begins, which round of its pattern it belongs to. */
#include "trace/rounds.h"

#include "core/heap.h"
#include "trace/series.h"

enum { TINY_RECORD = 4096, MANY_RECORDS = 10000 };

static _Atomic uint64_t serials;
static atomic_bool read_back;

void iot_rounds_adopt(struct iot_item *file)
{
    struct iot_fileset *set = file->set;
    if (!iot_latch_take(&set->latch))
        return;
    if (file->access != IOT_TO_READ)
        file->series = set->series = set->series ? set->series : iot_alloc(sizeof *set->series);
    else if (set->series && set->series->round.writes && set->series->rhythm.file == file->hash)
        IOT_SET(read_back, true);
    iot_latch_drop(&set->latch);
}

static void stop_waiting(struct iot_series *series)
{
    if (series->is_waiting)
        iot_dump_append(&series->round, &series->waiting);
    series->is_waiting = false;
}

static bool join_rounds(struct iot_series *series)
{
    struct iot_dumps *earlier = &series->earlier;
    if (series->has_begun_again || !earlier->count || series->round.flags & IOT_DUMP_NAMED)
        return false;
    for (size_t i = 0; i < earlier->count; i++) {
        earlier->list[i].count = 0;
        series->round.failed |= earlier->list[i].failed;
        iot_dump_append(&series->round, &earlier->list[i]);
    }
    earlier->count = earlier->blur = 0;
    series->round.closed = series->closed;
    series->round.number = series->ordinal = 0;
    series->ordinals = 1;
    return true;
}

/* The first sure boundary shows how long the pause between dumps is. If all the seeming ones before
 * it were much shorter, they were inside the first dump. */
static bool join_first_rounds(struct iot_series *series, uint64_t pause)
{
    return pause >= IOT_PAUSE_NS && series->longest_seeming < pause / 2 && join_rounds(series);
}

/* A plain file does not say what it holds. Until the next one follows it, it may be growing by a
 * record for each dump; from then on, its pauses are known to have been inside one. */
static bool note_next_file(struct iot_series *series, const struct iot_item *file)
{
    if (file->kind != IOT_KIND_FILE || file->first_round || series->by_files || !series->closed ||
        !series->round.writes ||
        (file->hash == series->rhythm.file && file->access != IOT_TO_CREATE))
        return false;
    series->by_files = true;
    series->longest_seeming = 0;
    return join_rounds(series);
}

static void begin_round(struct iot_series *series, uint64_t time, struct iot_place *place)
{
    iot_series_finish(series, &series->round);
    series->records = 0;
    if (series->serial)
        iot_dumps_add(&series->earlier, &series->round);
    place->apart = IOT_GET(read_back) && atomic_exchange(&read_back, false);
    series->serial = atomic_fetch_add(&serials, 1) + 1;
    series->ordinal = series->ordinals++;
    series->created = false;
    series->round = (struct iot_dump){.number = series->ordinal,
                                      .start = time,
                                      .end = time,
                                      .last = time,
                                      .count = 1,
                                      .flags = place->apart ? IOT_DUMP_APART : 0};
    series->rhythm.open_files = 0;
    series->rhythm.longest_inside = 0;
}

static enum iot_verdict judge(const struct iot_series *series, const struct iot_item *item,
                              uint64_t idle)
{
    const struct iot_dump *round = &series->round;
    const struct iot_rhythm *rhythm = &series->rhythm;
    const struct iot_item *file = item->facts.file;
    struct iot_round_so_far so_far = {series->serial, round->writes, round->end - round->start};
    enum iot_verdict verdict = IOT_GOES_ON;
    if (!file->first_round)
        verdict = iot_rhythm_judge_file(rhythm, so_far, file, idle);
    if (verdict == IOT_GOES_ON && item != file && !(round->flags & IOT_DUMP_NAMED))
        verdict = iot_rhythm_judge_name(rhythm, so_far, item, idle);
    if (verdict == IOT_GOES_ON && file->kind == IOT_KIND_FILE && !series->by_files &&
        (file->first_round || file->hash == rhythm->file))
        verdict = iot_rhythm_judge_record(rhythm, so_far, idle);
    if (verdict == IOT_SEEMS_TO_BEGIN && iot_rhythm_pause(rhythm, idle) < rhythm->between / 2)
        return IOT_GOES_ON;
    return verdict;
}

/* Whether the round holds only attempts to open the file, of which this call is the next. */
static bool is_retry(const struct iot_series *series, const struct iot_item *file, uint64_t time)
{
    return !series->round.writes && !series->created &&
           (!(series->round.flags & IOT_DUMP_REFUSED) ||
            (file->hash == series->rhythm.file && time < series->round.last + IOT_PAUSE_NS));
}

/* A round surely begins. A rise of a file's first number alone, without a pause, is hasty: that
 * number counts pieces after all if it next goes back while another changes, as from e3-7 to e1-8.
 * So is the next record without a pause. Returns whether the earlier rounds were one. */
static bool note_beginning(struct iot_series *series, const struct iot_item *item, unsigned changed,
                           uint64_t pause)
{
    struct iot_rhythm *rhythm = &series->rhythm;
    const struct iot_numbers *now = &item->facts.file->numbers;
    bool goes_back = now->values[0] < rhythm->file_numbers.values[0];
    bool hasty = pause < IOT_PAUSE_NS &&
                 (item->position.axis || (changed == 1 && !goes_back && !(now->times & 1)));
    bool tiny = hasty && item->position.axis && series->round.bytes < TINY_RECORD;
    series->tiny_records = tiny ? series->tiny_records + 1 : 0;
    bool joined = false;
    if (hasty) {
        series->had_hasty = true;
        series->longest_seeming = iot_max(series->longest_seeming, pause);
    } else {
        joined =
            (!series->had_hasty || (goes_back && changed > 1)) && join_first_rounds(series, pause);
        rhythm->pieces |= joined && series->had_hasty;
        series->has_begun_again = true;
    }
    if (series->round.writes)
        rhythm->between = pause < IOT_PAUSE_NS ? 0 : pause;
    return joined;
}

/* Records that came without a pause were the pieces of one dump, if the next variable starts over,
 * or if they are very many and tiny. The joined round gets a new serial, so that the traces name it
 * again. */
static bool note_pieces(struct iot_series *series, const struct iot_item *item)
{
    struct iot_rhythm *rhythm = &series->rhythm;
    bool too_many = series->tiny_records > MANY_RECORDS && !rhythm->needs_pause;
    bool joined =
        (too_many || (series->had_hasty && iot_rhythm_goes_back(rhythm, series->serial, item))) &&
        join_rounds(series);
    if (joined)
        series->serial = atomic_fetch_add(&serials, 1) + 1;
    rhythm->needs_pause |= joined || too_many;
    return joined;
}

static void follow_rhythm(struct iot_series *series, const struct iot_item *item, uint64_t time,
                          struct iot_place *place)
{
    struct iot_rhythm *rhythm = &series->rhythm;
    uint64_t idle = iot_idle_time(time);
    uint64_t pause = series->round.writes ? iot_rhythm_pause(rhythm, idle) : 0;
    place->joined = note_next_file(series, item) || note_pieces(series, item);
    enum iot_verdict verdict = judge(series, item, idle);
    if (verdict == IOT_GOES_ON || is_retry(series, item->facts.file, time)) {
        rhythm->longest_inside = iot_max(rhythm->longest_inside, pause);
        return;
    }
    const uint32_t *before = rhythm->file_numbers.values;
    const uint32_t *now = item->facts.file->numbers.values;
    unsigned changed = iot_numbers_changed(before, now);
    if (verdict == IOT_SEEMS_TO_BEGIN)
        series->longest_seeming = iot_max(series->longest_seeming, pause);
    else
        place->joined |= note_beginning(series, item, changed, pause);
    if (changed && !series->round.counter)
        series->round.counter = (uint64_t)before[__builtin_ctz(changed)] + 1;
    begin_round(series, time, place);
    series->round.counter = changed ? (uint64_t)now[__builtin_ctz(changed)] + 1 : 0;
}

static bool has_number(const struct iot_item *file, uint64_t number)
{
    for (unsigned i = 0; i < IOT_NUMBERS; i++)
        if (file->numbers.leaf >> i & 1 && file->numbers.values[i] == (uint32_t)number)
            return true;
    return false;
}

/* A step that comes back goes on where it was, unless its file has been made anew. */
static void follow_step(struct iot_series *series, const struct iot_item *item, uint64_t time,
                        struct iot_place *place)
{
    struct iot_dump *round = &series->round;
    const struct iot_item *file = item->facts.file;
    if (round->flags & IOT_DUMP_NAMED && round->number == item->step) {
        place->under_way = true;
        return;
    }
    if (round->flags & IOT_DUMP_NAMED || (round->writes && file->step_round != series->serial))
        begin_round(series, time, place);
    else
        place->under_way = !file->step_round && has_number(file, item->step);
    round->number = item->step;
    round->flags |= IOT_DUMP_NAMED;
    place->newly_named = series->has_begun_again = true;

    struct iot_memory *memory = iot_rhythm_remember(
        &series->rhythm, iot_text_hash((const char *)&item->step, sizeof item->step));
    if (memory && memory->round &&
        (file->access != IOT_TO_CREATE || memory->file != file->hash ||
         memory->time == file->serial)) {
        round->count = 0;
        series->ordinal = memory->round - 1;
    } else if (memory) {
        *memory =
            (struct iot_memory){memory->key, series->ordinal + 1, file->hash, .time = file->serial};
    }
}

/* A round has at most one of the steps that a file's library counts. */
static void begin_library_step(struct iot_series *series, struct iot_item *file, uint64_t time,
                               struct iot_place *place)
{
    if (file->step_round == series->serial ||
        (!file->first_round && file->hash == series->rhythm.file)) {
        begin_round(series, time, place);
        series->has_begun_again = true;
    } else if (!file->first_round) {
        follow_rhythm(series, file, time, place);
    }
    file->step_begins = false;
    file->step_round = series->serial;
}

/* For a call that can tell whether a round begins. */
static void decide(struct iot_series *series, struct iot_item *item, uint64_t time,
                   struct iot_place *place)
{
    struct iot_item *file = item->facts.file;
    uint64_t before = series->serial;
    if (!before)
        begin_round(series, time, place);
    if (file->step_begins)
        begin_library_step(series, file, time, place);
    if (item->in_step)
        follow_step(series, item, time, place);
    else if (before && !file->step_round)
        follow_rhythm(series, item, time, place);
    file->step_round = file->step_round ? series->serial : 0;

    bool container = item->kind == IOT_KIND_ITERATION && item != file;
    if (container)
        iot_rhythm_note(&series->rhythm, series->serial, item, iot_idle_time(time));
    if (container && !item->in_step && series->serial == before)
        return;
    stop_waiting(series);
    if (file->kind == IOT_KIND_FILE)
        series->round.flags |= IOT_DUMP_PLAIN | (file->numbers.all ? IOT_DUMP_NUMBERED : 0);
    if (!file->first_round) {
        file->first_round = series->serial;
        series->rhythm.file = file->hash;
        series->rhythm.file_numbers = file->numbers;
        series->rhythm.open_files++;
    }
}

static void describe(const struct iot_fileset *set, struct iot_place *place)
{
    const struct iot_series *series = set->series;
    place->round = series->is_waiting ? 0 : series->serial;
    place->ordinal = series->ordinal;
    place->named = series->round.flags & IOT_DUMP_NAMED;
    place->step = series->round.number;
    place->pattern = set->text;
}

struct iot_place iot_rounds_begin(struct iot_item *item, enum iot_op op, uint64_t time)
{
    struct iot_place place = {0};
    struct iot_series *series = item->facts.file->series;
    if (!series || !iot_latch_take(&item->facts.file->set->latch))
        return place;
    bool is_file = iot_item_is_file(item);
    bool opens_file = is_file && op == IOT_OP_OPEN;
    if (!series->serial)
        decide(series, item->facts.file, time, &place);
    if (opens_file ? item->access == IOT_TO_CREATE && !item->first_round
                   : (op == IOT_OP_DEFINE || op == IOT_OP_WRITE) && item->facts.path) {
        decide(series, item, time, &place);
    } else if (op == IOT_OP_SYNC || op == IOT_OP_CLOSE) {
        if (is_file)
            stop_waiting(series);
    } else if (!series->is_waiting && ((opens_file && !item->first_round) || item->unnamed ||
                                       time >= series->round.last + IOT_PAUSE_NS)) {
        series->is_waiting = true;
        series->waiting = (struct iot_dump){.start = time};
    }
    place.under_way |= item->in_step && series->round.flags & IOT_DUMP_NAMED &&
                       !place.newly_named && series->round.number == item->step;
    describe(item->facts.file->set, &place);
    iot_latch_drop(&item->facts.file->set->latch);
    return place;
}

struct iot_place iot_rounds_name(struct iot_item *item, uint64_t time)
{
    struct iot_place place = {0};
    struct iot_series *series = item->facts.file->series;
    if (!series || !iot_latch_take(&item->facts.file->set->latch))
        return place;
    bool wrote = series->is_waiting && series->waiting.writes;
    decide(series, item, time, &place);
    if (wrote)
        iot_series_note_write(series, item, time);
    describe(item->facts.file->set, &place);
    iot_latch_drop(&item->facts.file->set->latch);
    return place;
}
