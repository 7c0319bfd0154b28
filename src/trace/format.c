/* Turns queued events into the lines of a trace. */
#include "trace/format.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "core/settings.h"
#include "core/text.h"
#include "trace/record.h"
#include "trace/runs.h"

enum {
    BUFFER_SIZE = 256 * 1024,
    LONGEST_LINE = 4 * IOT_NAME_LENGTH + 512,
    PIECE_SIZE = 32, /* pieces are copied whole, which is quicker than copying their length */
    STAMP_SIZE = 48,
    ENDING_SIZE = 128 /* of the lines "# stop" and "# end" */
};

/* Some of a line's words, and the value that follows them: a letter of lines.h, or 0. */
struct piece {
    char words[PIECE_SIZE];
    uint8_t length;
    char value;
};

/* The start of every line, from the next one on, whose ticks are below `until`: a burst's lines
 * share their timestamp, and their delta of 0. */
struct stamp {
    uint64_t until;
    size_t length;
    char text[STAMP_SIZE];
};

static struct piece pieces[IOT_LINES][7];
static iot_lines_fn *write_lines;
static char buffer[BUFFER_SIZE + LONGEST_LINE];
static char *end = buffer;
static uint64_t events;
static uint64_t dropped;
static uint64_t queueless_seen;
static int64_t step_ms;
static int main_thread; /* what the trace has said, or implies */

static bool folds;
static bool folds_are_due;
static uint64_t folds_were_due;

static uint64_t size_limit = UINT64_MAX;
static uint64_t written;
static void (*on_stop)(void);
static bool stopped;

static void split_words(const char *words, struct piece *piece)
{
    for (;; piece++) {
        size_t length = strcspn(words, "%");
        memcpy(piece->words, words, length);
        piece->length = (uint8_t)length;
        if (!words[length])
            return;
        piece->value = words[length + 1];
        words += length + 2;
    }
}

/* Takes the lines beyond the limit out of the buffer. */
static void cut_buffer(void)
{
    size_t room = (size_t)iot_excess(size_limit, written + ENDING_SIZE);
    char *newline = memrchr(buffer, '\n', stopped ? 0 : room);
    char *cut = newline ? newline + 1 : buffer;
    for (const char *line = cut; line < end;
         line = (char *)memchr(line, '\n', (size_t)(end - line)) + 1)
        events -= *line != '#';
    end = cut;
    if (stopped)
        return;
    end += snprintf(end, ENDING_SIZE, "# stop reason=space limit=%" PRIu64 "\n", size_limit);
    stopped = true;
    on_stop();
}

static void write_all(void)
{
    if (end > buffer)
        write_lines(buffer, (size_t)(end - buffer));
    written += (size_t)(end - buffer);
    end = buffer;
}

static void write_buffer(void)
{
    if (end > buffer && (stopped || written + (size_t)(end - buffer) + ENDING_SIZE > size_limit))
        cut_buffer();
    write_all();
}

static void write_if_full(void)
{
    if (end >= buffer + BUFFER_SIZE)
        write_buffer();
}

static void put_comment(const char *format, ...) IOTIMES_PRINTF(1, 2);

static void put_comment(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    end += vsnprintf(end, LONGEST_LINE, format, arguments);
    va_end(arguments);
    write_if_full();
}

/* Whether a note starts the way that a line's words do, with anything in place of their values. */
static bool reads_as(const struct piece *piece, const char *text, size_t length)
{
    for (bool first = true;; first = false, piece++) {
        size_t indent = first && piece->words[0] == '\t';
        size_t size = piece->length - indent;
        const char *found = memmem(text, length, piece->words + indent, size);
        if (!found || (first && found != text))
            return false;
        if (!piece->value)
            return true;
        length -= (size_t)(found - text) + size;
        text = found + size;
    }
}

IOT_OUTLINE bool needs_mark(const char *text, size_t length)
{
    enum iot_line limit = IOT_GET(iot_trace_is_watched) ? IOT_LINES : IOT_LINE_NOTE;
    for (enum iot_line line = 0; line < limit; line++)
        if (line != IOT_LINE_NOTE && reads_as(pieces[line], text, length))
            return true;
    return length == 0 || text[0] == '#';
}

static char *spell_stamp(char *to, uint64_t time, uint64_t unit, uint64_t delta)
{
    unsigned decimals = 3 * (unsigned)iot_settings.precision;
    if (iot_settings.timestamp == IOT_TIMESTAMP_ISO)
        to = iot_spell_date(to, time * unit, 3 + decimals);
    else
        to = iot_spell_fixed(to, time, decimals);
    *to++ = '\t';
    to = iot_spell_fixed(to, delta, decimals);
    *to++ = '\t';
    return to;
}

/* Puts the timestamp and delta of a line that `stamp` does not cover, and renews that. */
static char *put_time(char *to, struct iot_queue *queue, uint64_t ticks, double rate,
                      struct stamp *stamp)
{
    static const uint64_t units[] = {IOT_NS_PER_MS, 1000, 1};
    uint64_t unit = units[iot_settings.precision];
    int64_t since_anchor = (int64_t)(ticks - queue->anchor.ticks);
    uint64_t ns = queue->anchor.ns + (uint64_t)(int64_t)((double)since_anchor * rate);
    /* Two anchors may disagree by some nanoseconds. */
    uint64_t time = ns / unit < queue->previous ? queue->previous : ns / unit;
    uint64_t delta = queue->has_previous ? time - queue->previous : 0;
    char *after = spell_stamp(to, time, unit, delta);

    stamp->until = 0;
    if (delta == 0) {
        stamp->until = ticks + (uint64_t)((double)(unit - ns % unit) / rate);
        stamp->length = (size_t)(after - to);
        memcpy(stamp->text, to, STAMP_SIZE);
    }
    queue->previous = time;
    queue->has_previous = true;
    return after;
}

static char *put_number(char *to, uint64_t number)
{
    if (number >= 10)
        return iot_spell_number(to, number);
    *to = (char)('0' + number);
    return to + 1;
}

static char *put_description(char *to, const struct iot_record *record)
{
    struct iot_words own = iot_record_text(record);
    bool marked = record->line == IOT_LINE_NOTE && needs_mark(own.text, own.length);
    for (const struct piece *piece = pieces[marked ? IOT_LINE_MARKED_NOTE : record->line];;
         piece++) {
        memcpy(to, piece->words, PIECE_SIZE);
        to += piece->length;
        if (!piece->value)
            return to;
        if (piece->value == 's')
            to = iot_spell_escaped(to, own.text, own.length);
        else if (IOT_UNLIKELY(piece->value == 'k' || piece->value == 'a'))
            to = stpcpy(to, piece->value == 'k' ? iot_kinds[record->index].label
                                                : iot_api_labels[record->index]);
        else
            to = put_number(to, piece->value == 'i' ? record->index
                                                    : record->numbers[piece->value - '0']);
    }
}

static void put_gap(int thread, const char *reason, uint64_t missing)
{
    put_comment("# gap thread=%d reason=%s events=%" PRIu64 "\n", thread, reason, missing);
}

static void take_marker(struct iot_queue *queue, const struct iot_record *record)
{
    queue->anchor = (struct iot_anchor){record->ticks, record->numbers[0]};
    if (record->line == IOT_RECORD_PAUSE)
        put_gap(IOT_GET(queue->number), "paused", 0);
}

static void tell_main_thread(const struct iot_queue *queue)
{
    int thread = IOT_GET(queue->number);
    if (IOT_GET(queue->main) == (thread == main_thread))
        return;
    main_thread = IOT_GET(queue->main) ? thread : -1;
    put_comment("# main thread=%d\n", main_thread);
}

/* The loop keeps its state in locals: any store to the buffer could alias a static variable. */
static void put_records(struct iot_queue *queue, const char *data, size_t size)
{
    tell_main_thread(queue);
    char ending[PIECE_SIZE] = "\n";
    int thread = IOT_GET(queue->number);
    size_t ending_length =
        thread > 0 ? (size_t)snprintf(ending, sizeof ending, " [thread %d]\n", thread) : 1;
    double rate = iot_clock_rate();
    struct stamp stamp = {0};
    uint64_t count = 0;
    char *to = end;
    for (const char *at = data; at < data + size;) {
        const struct iot_record *record = (const struct iot_record *)at;
        at += iot_record_size(record->count, record->length);
        if (IOT_UNLIKELY(record->line >= IOT_LINES || to >= buffer + BUFFER_SIZE)) {
            end = to;
            write_if_full();
            if (record->line >= IOT_LINES)
                take_marker(queue, record);
            to = end;
            stamp.until = 0;
            if (record->line >= IOT_LINES)
                continue;
        }
        if (IOT_UNLIKELY(record->ticks >= stamp.until)) {
            to = put_time(to, queue, record->ticks, rate, &stamp);
        } else {
            memcpy(to, stamp.text, STAMP_SIZE);
            to += stamp.length;
        }
        to = put_description(to, record);
        memcpy(to, ending, PIECE_SIZE);
        to += ending_length;
        count++;
    }
    end = to;
    events += count;
    write_if_full();
}

static void take_records(struct iot_queue *queue, const char *data, size_t size)
{
    if (stopped)
        return;
    if (folds)
        iot_runs_take(queue, data, size, put_records);
    else
        put_records(queue, data, size);
}

static void end_records(struct iot_queue *queue, bool last)
{
    if (last)
        iot_runs_forget(queue);
    else if (folds_are_due)
        iot_runs_flush(queue);
}

static void put_missing(struct iot_queue *queue, bool discarded, uint64_t missing)
{
    iot_runs_forget(queue);
    put_gap(IOT_GET(queue->number), discarded ? "discarded" : "dropped", missing);
    dropped += discarded ? 0 : missing;
}

void iot_format_limit(uint64_t bytes, void (*stop)(void))
{
    size_limit = bytes;
    on_stop = stop;
}

void iot_format_begin(iot_lines_fn *write, const char *identity)
{
    for (enum iot_line line = 0; line < IOT_LINES; line++)
        split_words(iot_line_facts(line)->words, pieces[line]);
    write_lines = write;
    folds = IOT_GET(iot_trace_is_watched);
    put_comment("timestamp\tdifftime\tdescription\n# iotimes format=%d %.2000s\n", folds ? 3 : 1,
                identity);
    size_limit = iot_max(size_limit, (uint64_t)(end - buffer) + ENDING_SIZE);
}

size_t iot_format_pending(bool last)
{
    int64_t step = iot_clock_step() / (int64_t)IOT_NS_PER_MS;
    if (step > step_ms + 1 || step < step_ms - 1) {
        step_ms = step;
        put_comment("# clock step_ms=%" PRId64 "\n", step);
    }

    /* Busy passes follow each other within a millisecond, and the next is at most half the flush
     * time away. */
    uint64_t now = iot_clock_monotonic();
    folds_are_due = last || iot_worker_is_awaited() ||
                    now - folds_were_due >= (uint64_t)iot_settings.flush_ms * IOT_NS_PER_MS / 4;
    folds_were_due = folds_are_due ? now : folds_were_due;

    static const struct iot_sink sink = {take_records, put_missing, end_records};
    size_t size = iot_channel_drain(&iot_trace_channel, &sink);

    /* Threads that never had a queue are all given the next unused number. */
    uint64_t queueless = IOT_GET(iot_trace_channel.dropped) - queueless_seen;
    if (queueless)
        put_gap(IOT_GET(iot_trace_channel.numbered), "dropped", queueless);
    queueless_seen += queueless;
    dropped += queueless;

    write_buffer();
    if (last)
        put_comment("# end events=%" PRIu64 " dropped=%" PRIu64 "\n", events, dropped);
    write_all();
    return size;
}

uint64_t iot_format_dropped(void)
{
    return dropped;
}
