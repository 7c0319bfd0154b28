/* Adding a call that has ended to its round, and handing the rounds over. */
#include "trace/rounds.h"
#include "trace/series.h"

_Atomic uint64_t iot_time_in_calls;
IOT_THREAD_LOCAL uint64_t iot_time_in_repeats;

static _Atomic uint64_t failed_calls;

void iot_rounds_pass(uint64_t ns)
{
    atomic_fetch_add_explicit(&iot_time_in_calls, ns + iot_time_in_repeats, memory_order_relaxed);
    iot_time_in_repeats = 0;
}

void iot_series_note_write(struct iot_series *series, const struct iot_item *item, uint64_t time)
{
    struct iot_rhythm *rhythm = &series->rhythm;
    bool plain = item->kind == IOT_KIND_FILE;
    uint64_t family = plain                            ? item->numbers.family
                      : item->kind == IOT_KIND_DATASET ? item->numbers.kin
                                                       : item->hash;
    series->round.names |= UINT64_C(1) << (family >> 8) % 64;
    rhythm->kin = item->numbers.kin;
    rhythm->wrote_at = iot_idle_time(time);
    rhythm->wrote_settles = rhythm->settles;
    if (!plain)
        iot_rhythm_note(rhythm, series->serial, item, rhythm->wrote_at);
}

static void settle(struct iot_series *series, const struct iot_item *file, struct iot_deed deed)
{
    series->rhythm.settles++;
    series->closed = deed.op == IOT_OP_CLOSE ? deed.end : 0;
    if (deed.op == IOT_OP_CLOSE && file->first_round == series->serial) {
        series->round.closed = deed.end;
        series->rhythm.open_files -= series->rhythm.open_files > 0;
    }
}

static void add_deed(struct iot_series *series, const struct iot_item *item, struct iot_deed deed)
{
    struct iot_dump *round = &series->round;
    struct iot_dump *sum = series->is_waiting ? &series->waiting : round;
    bool is_file = iot_item_is_file(item);
    bool creates = is_file && deed.op == IOT_OP_OPEN && item->access == IOT_TO_CREATE;
    uint64_t previous = round->last;
    sum->start = iot_min(sum->start, deed.start);
    sum->last = iot_max(sum->last, deed.end);
    sum->busy += deed.end - deed.start;
    uint64_t before = deed.wait_mark != series->wait_mark ? deed.wait_before : 0;
    series->wait_mark = deed.wait_mark;
    sum->meeting.longest.stay += deed.times.stay + before;
    sum->meeting.longest.waited += deed.times.waited + before;
    if (deed.op == IOT_OP_WRITE || (sum == round && deed.start < round->end + IOT_PAUSE_NS))
        sum->end = iot_max(sum->end, deed.end);

    if (deed.failed) {
        sum->flags |= deed.op == IOT_OP_WRITE || creates ? IOT_DUMP_REFUSED : 0;
        round->failed |= deed.fatal && round->count;
    } else if (deed.op == IOT_OP_WRITE) {
        /* Text that came soon after the previous frame may have lain in the buffer all along. */
        if (!round->writes) {
            series->frame_start =
                deed.buffered >= series->latest_write + IOT_PAUSE_NS ? deed.buffered : deed.start;
            series->busy_before = previous <= series->frame_start
                                      ? iot_excess(round->busy, deed.end - deed.start)
                                      : 0;
        }
        series->latest_write = deed.end;
        iot_series_count_record(series, deed.bytes);
        sum->writes++;
        sum->bytes += deed.bytes;
        series->first_write = series->first_write ? series->first_write : deed.start;
        if (!item->unnamed)
            iot_series_note_write(series, item, deed.end);
    }
    bool opened = !deed.failed && !deed.in_vain;
    if (is_file && deed.op == IOT_OP_OPEN && !opened && item->first_round == series->serial)
        series->rhythm.open_files -= series->rhythm.open_files > 0;
    series->created |= creates && opened;
    if (is_file && (deed.op == IOT_OP_SYNC || deed.op == IOT_OP_CLOSE))
        settle(series, item, deed);
}

uint64_t iot_rounds_end(struct iot_item *item, struct iot_deed deed)
{
    const struct iot_item *file = item->facts.file;
    iot_rounds_pass(deed.end - deed.start);
    if (deed.failed && (deed.op == IOT_OP_WRITE || deed.fatal))
        atomic_fetch_add(&failed_calls, 1);
    if (!iot_latch_take(&file->set->latch))
        return 0;
    iot_fileset_add(file->set, IOT_TRAFFIC_OUT, deed.end - deed.start, deed.bytes);
    if (file->series)
        add_deed(file->series, item, deed);
    uint64_t failed = file->series && file->series->round.failed ? file->series->serial : 0;
    iot_latch_drop(&file->set->latch);
    return failed;
}

void iot_rounds_discard(const struct iot_item *file, uint64_t bytes)
{
    if (!iot_latch_take(&file->set->latch))
        return;
    file->series->round.bytes = iot_excess(file->series->round.bytes, bytes);
    iot_latch_drop(&file->set->latch);
}

static void fail_if_refused(struct iot_dump *round)
{
    if (round->flags & IOT_DUMP_REFUSED && !round->writes)
        round->failed = round->count;
}

/* Of a plain file that no other has followed. One that is flushed record by record lies open while
 * the program computes. In one that grows by frames, the time within a frame is the dump's. */
static void finish_frame(const struct iot_series *series, struct iot_dump *round)
{
    enum { MANY_RECORDS = 4, LEAST_FRAME = 64 * 1024 };
    if (!(round->flags & IOT_DUMP_PLAIN) || series->by_files)
        return;
    if (series->records >= MANY_RECORDS) {
        round->closed = 0;
    } else if (!round->closed && round->bytes >= LEAST_FRAME) {
        round->start = iot_min(round->start, series->frame_start);
        round->held = iot_excess(round->end, series->frame_start) + series->busy_before;
    }
}

void iot_series_finish(const struct iot_series *series, struct iot_dump *round)
{
    fail_if_refused(round);
    finish_frame(series, round);
}

/* A lone file is often open for much longer than it is written, and that is no time of its dump. */
static void trim(struct iot_dump *round, uint64_t first_write)
{
    if (round->writes && first_write >= round->start + IOT_PAUSE_NS)
        round->start = first_write;
    if (round->closed >= round->end + IOT_PAUSE_NS)
        round->closed = round->end;
}

void iot_rounds_visit(struct iot_fileset *set, iot_rounds_fn *visit, void *data)
{
    if (!iot_latch_take(&set->latch))
        return;
    const struct iot_series *series = set->series;
    if (series && series->serial) {
        struct iot_dump latest = series->round;
        if (series->is_waiting)
            iot_dump_append(&latest, &series->waiting);
        if (latest.flags & IOT_DUMP_PLAIN && !series->by_files)
            trim(&latest, series->first_write);
        iot_series_finish(series, &latest);
        visit(set->sums.hash, &series->earlier, &latest, data);
    }
    iot_latch_drop(&set->latch);
}

void iot_rounds_forget(void)
{
    for (struct iot_fileset *set = iot_filesets(); set; set = set->next)
        if (set->series)
            *set->series = (struct iot_series){0};
    IOT_SET(failed_calls, 0);
}

uint64_t iot_rounds_failed_calls(void)
{
    return IOT_GET(failed_calls);
}
