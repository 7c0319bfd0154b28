/* Putting a thread's records together as calls, and choosing which of those keep their lines. */
#include "trace/runs.h"

#include <endian.h>
#include <stddef.h>

#include "core/heap.h"
#include "trace/fold.h"

enum {
    SMALL_BYTES = 64 * 1024,
    SMALL_NS = 1000 * 1000,
    LONGEST_GAP_NS = 10 * 1000 * 1000,
    RUN_LENGTH = 32, /* so many small calls in a row keep their lines, and the next are folded */
    OUTPUT_SIZE = 4 * IOT_LONGEST_RECORD
};

/* A call is folded only once the next has begun, so a fold is always followed by a call's own
 * lines. What precedes `fold.sums` starts as 0. */
struct iot_runs {
    struct iot_queue *queue;
    iot_records_fn *put;
    double rate;
    uint64_t small_ticks, longest_gap;

    struct iot_call_lines call; /* the latest */
    unsigned kept;              /* a bit for each of its slots that has not been handed on */
    bool new_round;             /* it has left the previous call's round, but not its file */
    bool in_dump;               /* of the API */
    uint64_t told[IOT_SLOTS];   /* the hashes of the file, round, step and subject in the trace */

    bool follows_call; /* before it came only the previous call, which returned at `left` */
    uint64_t left;
    unsigned length; /* of the run, up to RUN_LENGTH */
    bool paid;       /* the latest fold did, so the next run is folded from its start */

    struct iot_fold fold;
    _Alignas(8) char copies[IOT_SLOTS][IOT_LONGEST_RECORD];
};

/* The records that are being handed on. Empty between the calls of runs.h. */
static _Alignas(8) char output[OUTPUT_SIZE];
static size_t output_size;

static void send_output(struct iot_runs *runs)
{
    if (output_size)
        runs->put(runs->queue, output, output_size);
    output_size = 0;
}

static void hand_on(struct iot_runs *runs, const struct iot_record *record, uint64_t ticks)
{
    size_t size = iot_record_size(record->count, record->length);
    if (output_size + size > OUTPUT_SIZE)
        send_output(runs);
    struct iot_record *copy = memcpy(output + output_size, record, size);
    copy->ticks = ticks;
    output_size += size;
}

/* Whether a line in that slot holds for later calls too, until one in an earlier such slot. */
static bool lasts(enum iot_slot slot)
{
    return slot <= IOT_SLOT_SUBJECT && slot != IOT_SLOT_PREPARED;
}

static void tell(struct iot_runs *runs, const struct iot_call_lines *call, enum iot_slot slot,
                 uint64_t ticks)
{
    hand_on(runs, call->lines[slot], ticks);
    for (enum iot_slot later = slot; lasts(slot) && later <= IOT_SLOT_SUBJECT; later++)
        runs->told[later] = later == slot ? call->hashes[slot] : 0;
}

static bool is_news(const struct iot_runs *runs, const struct iot_call_lines *call,
                    enum iot_slot slot)
{
    return lasts(slot) && call->lines[slot] && call->hashes[slot] != runs->told[slot];
}

static void put_fold_line(void *data, const struct iot_record *record)
{
    struct iot_runs *runs = data;
    hand_on(runs, record, runs->left);
}

static void put_fold_place(void *data, const struct iot_call_lines *call)
{
    struct iot_runs *runs = data;
    for (enum iot_slot slot = IOT_SLOT_FILE; slot <= IOT_SLOT_STEP; slot++)
        if (is_news(runs, call, slot))
            tell(runs, call, slot, runs->left);
}

static void end_fold(struct iot_runs *runs)
{
    if (!runs->fold.calls)
        return;
    runs->paid = iot_fold_pays(&runs->fold);
    runs->told[IOT_SLOT_SUBJECT] = 0;
    iot_fold_end(&runs->fold, runs->rate,
                 &(struct iot_fold_sink){put_fold_line, put_fold_place, runs});
}

static bool is_kept(const struct iot_runs *runs, enum iot_slot slot)
{
    return runs->kept >> slot & 1;
}

static uint64_t start_of_kept(const struct iot_runs *runs)
{
    return runs->call.lines[__builtin_ctz(runs->kept)]->ticks;
}

IOT_INLINE void drop_call(struct iot_runs *runs)
{
    if (is_kept(runs, IOT_SLOT_RETURN))
        runs->left = runs->call.lines[IOT_SLOT_RETURN]->ticks;
    if (runs->kept != 1U << IOT_SLOT_REASON)
        runs->follows_call = is_kept(runs, IOT_SLOT_RETURN);
#pragma GCC unroll 9
    for (enum iot_slot slot = 0; slot < IOT_SLOTS; slot++)
        if (!lasts(slot)) {
            runs->call.lines[slot] = NULL;
            runs->call.hashes[slot] = 0;
        }
    runs->kept = 0;
    runs->new_round = false;
}

/* Gives the kept call its own lines. They say again what folded calls had said for it. */
static void release(struct iot_runs *runs)
{
    if (!runs->kept)
        return;
    end_fold(runs);
    uint64_t start = start_of_kept(runs);
    for (enum iot_slot slot = 0; runs->kept >> slot; slot++)
        if (is_kept(runs, slot))
            tell(runs, &runs->call, slot, runs->call.lines[slot]->ticks);
        else if (is_news(runs, &runs->call, slot) &&
                 (slot != IOT_SLOT_SUBJECT || is_kept(runs, IOT_SLOT_ENTRY)))
            tell(runs, &runs->call, slot, start);
    drop_call(runs);
}

static void break_run(struct iot_runs *runs)
{
    release(runs);
    runs->length = runs->paid ? runs->length : 0;
}

static bool is_about_file(const struct iot_record *entry)
{
    return entry && (entry->line == IOT_LINE_FILE_DESCRIBE || entry->line == IOT_LINE_FILE_READ);
}

/* Whether the kept call is whole and small, and goes on with a run. */
static bool measure(const struct iot_runs *runs, struct iot_small_call *small)
{
    const struct iot_record *const *lines = runs->call.lines;
    const struct iot_record *entry = lines[IOT_SLOT_ENTRY];
    const struct iot_record *sized = lines[IOT_SLOT_MOVED] ? lines[IOT_SLOT_MOVED] : entry;
    if (!runs->follows_call || runs->new_round || !lines[IOT_SLOT_RETURN] ||
        !(lines[IOT_SLOT_FILE] || runs->in_dump) ||
        !(entry ? lines[IOT_SLOT_SUBJECT] || is_about_file(entry)
                : is_kept(runs, IOT_SLOT_SUBJECT)))
        return false;
    uint64_t start = start_of_kept(runs);
    *small = (struct iot_small_call){sized && sized->count ? sized->numbers[0] : 0,
                                     iot_excess(lines[IOT_SLOT_RETURN]->ticks, start),
                                     iot_excess(start, runs->left), !runs->in_dump};
    return small->bytes < SMALL_BYTES && small->time < runs->small_ticks &&
           small->before < runs->longest_gap;
}

static void settle_call(struct iot_runs *runs)
{
    struct iot_small_call small;
    if (!measure(runs, &small)) {
        break_run(runs);
    } else if (runs->length < RUN_LENGTH) {
        runs->length++;
        release(runs);
    } else {
        while (!iot_fold_add(&runs->fold, &runs->call, &small))
            end_fold(runs);
        drop_call(runs);
    }
}

/* IOT_SLOTS for a line that no folded call has. In a dump of the API, a write that stands in for a
 * field returns with its `end` line. */
static enum iot_slot slot_of(enum iot_line line, bool in_dump)
{
    switch (line) {
    case IOT_LINE_IN_FILE:
        return IOT_SLOT_FILE;
    case IOT_LINE_IN_ROUND:
    case IOT_LINE_BEFORE_ROUND:
        return IOT_SLOT_ROUND;
    case IOT_LINE_ROUND_NAMED:
        return IOT_SLOT_STEP;
    case IOT_LINE_PREPARED:
        return IOT_SLOT_PREPARED;
    case IOT_LINE_WRITE_FIELD:
    case IOT_LINE_SPECIES_BEGIN:
    case IOT_LINE_WRITE_DATASET:
    case IOT_LINE_WRITE_FILE:
    case IOT_LINE_READ_SUBJECT:
        return IOT_SLOT_SUBJECT;
    case IOT_LINE_COMPONENT_SETTLE:
    case IOT_LINE_SLICE_SETTLE:
        return in_dump ? IOT_SLOT_RETURN : IOT_SLOT_ENTRY;
    case IOT_LINE_COMPONENT_WRITE:
    case IOT_LINE_SLICE_WRITE:
    case IOT_LINE_COMPONENT_READ:
    case IOT_LINE_SLICE_READ:
    case IOT_LINE_FILE_DESCRIBE:
    case IOT_LINE_FILE_READ:
        return IOT_SLOT_ENTRY;
    case IOT_LINE_MOVED:
        return IOT_SLOT_MOVED;
    case IOT_LINE_BACK_IN_PROGRAM:
        return in_dump ? IOT_SLOTS : IOT_SLOT_RETURN;
    case IOT_LINE_NOT_COLLECTIVE:
        return IOT_SLOT_REASON;
    default:
        return IOT_SLOTS;
    }
}

static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash * UINT64_C(0x9e3779b97f4a7c15) ^ word) * UINT64_C(0xd6e8feb86659fd93);
    return hash ^ hash >> 32;
}

/* By whole words, which a record is padded to. */
static uint64_t hash_of(const struct iot_record *record, enum iot_slot slot)
{
    uint64_t number = slot <= IOT_SLOT_STEP && record->count ? record->numbers[0] : 0;
    uint64_t hash = mix(number << 16 | record->index << 8 | record->line, record->length);
    const uint64_t *word = record->numbers + record->count;
    size_t left = record->length;
    for (; left >= sizeof *word; left -= sizeof *word)
        hash = mix(hash, *word++);
    return left ? mix(hash, le64toh(*word) << 8 * (sizeof *word - left)) : hash;
}

static void keep(struct iot_runs *runs, const struct iot_record *record, enum iot_slot slot)
{
    if (runs->kept >> slot)
        settle_call(runs);
    struct iot_call_lines *call = &runs->call;
    runs->kept |= 1U << slot;
    if (slot != IOT_SLOT_RETURN && slot != IOT_SLOT_MOVED) {
        uint64_t hash = hash_of(record, slot);
        runs->new_round |=
            slot == IOT_SLOT_ROUND && call->lines[slot] && call->hashes[slot] != hash;
        call->hashes[slot] = hash;
    }
    call->lines[slot] = record;
    for (enum iot_slot later = is_about_file(record) ? IOT_SLOT_SUBJECT : slot + 1;
         (lasts(slot) || is_about_file(record)) && later <= IOT_SLOT_SUBJECT; later++) {
        call->lines[later] = NULL;
        call->hashes[later] = 0;
        runs->kept &= ~(1U << later);
    }
}

/* The queue is about to reuse the block that they lie in. */
static void copy_lines(struct iot_runs *runs)
{
    for (enum iot_slot slot = 0; slot < IOT_SLOTS; slot++) {
        const struct iot_record *line = runs->call.lines[slot];
        if (line)
            runs->call.lines[slot] =
                memmove(runs->copies[slot], line, iot_record_size(line->count, line->length));
    }
}

static void pass(struct iot_runs *runs, const struct iot_record *record)
{
    if (record->line != IOT_RECORD_ANCHOR) {
        break_run(runs);
        runs->follows_call = false;
    }
    if (record->line == IOT_LINE_ITERATION_BEGIN || record->line == IOT_LINE_ITERATION_END ||
        record->line == IOT_RECORD_PAUSE)
        runs->in_dump = record->line == IOT_LINE_ITERATION_BEGIN;
    hand_on(runs, record, record->ticks);
}

/* Most of the memory is touched only by a fold of many names. */
static struct iot_runs *runs_of(struct iot_queue *queue)
{
    if (!queue->runs && (queue->runs = iot_alloc(sizeof *queue->runs)))
        memset(queue->runs, 0, offsetof(struct iot_runs, fold.sums));
    return queue->runs;
}

void iot_runs_take(struct iot_queue *queue, const char *data, size_t size, iot_records_fn *put)
{
    struct iot_runs *runs = runs_of(queue);
    if (!runs) {
        put(queue, data, size);
        return;
    }
    runs->queue = queue;
    runs->put = put;
    runs->rate = iot_clock_rate();
    runs->small_ticks = (uint64_t)(SMALL_NS / runs->rate);
    runs->longest_gap = (uint64_t)(LONGEST_GAP_NS / runs->rate);
    for (const char *at = data; at < data + size;) {
        const struct iot_record *record = (const struct iot_record *)at;
        at += iot_record_size(record->count, record->length);
        enum iot_slot slot = slot_of(record->line, runs->in_dump);
        if (slot == IOT_SLOTS)
            pass(runs, record);
        else
            keep(runs, record, slot);
    }
    copy_lines(runs);
    send_output(runs);
}

void iot_runs_flush(struct iot_queue *queue)
{
    if (!queue->runs)
        return;
    release(queue->runs);
    send_output(queue->runs);
}

void iot_runs_forget(struct iot_queue *queue)
{
    iot_runs_flush(queue);
    iot_free(queue->runs);
    queue->runs = NULL;
}
