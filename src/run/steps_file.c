/* steps.csv, which is written as the steps come and gains a column whenever a new name does. */
#include "run/steps_file.h"

#include <inttypes.h>
#include <unistd.h>

#include "core/warn.h"
#include "node/file.h"
#include "profile/steps.h"
#include "run/allowance.h"

enum { BUFFER_SIZE = 64 * 1024 };

static const char *run_folder;
static struct iot_file file;
static bool started;
static size_t header_length;
static const struct iot_name *columns[IOT_STEP_VALUES];
static size_t column_count;
static struct iot_text rows;
static uint64_t row_count;
static bool stopped;

static void write_text(struct iot_file *to, struct iot_text *text)
{
    if (text->failed)
        iot_warn_memory("steps.csv is incomplete");
    else
        iot_file_write(to, text->data, text->length);
    iot_text_free(text);
}

static size_t write_header(struct iot_file *to)
{
    struct iot_text header = {0};
    iot_text_put(&header, "step,start_s,seconds");
    for (size_t i = 0; i < column_count; i++) {
        struct iot_text label = {0};
        iot_text_printf(&label, "%s:%s", iot_kinds[columns[i]->kind].label, columns[i]->text);
        iot_text_put(&header, ",");
        iot_text_csv(&header, iot_text_string(&label));
        iot_text_free(&label);
    }
    iot_text_put(&header, "\n");
    size_t length = header.length;
    write_text(to, &header);
    return length;
}

/* Rows hold only numbers, so every newline ends one. */
static void copy_rows(struct iot_file *to, size_t added)
{
    char piece[4096];
    struct iot_text padded = {0};
    ssize_t length = 0;
    for (off_t at = (off_t)header_length; (length = pread(file.fd, piece, sizeof piece, at)) > 0;
         at += length) {
        for (const char *from = piece, *end = piece + length; from < end;) {
            const char *newline = memchr(from, '\n', (size_t)(end - from));
            iot_text_add(&padded, from, (size_t)((newline ? newline : end) - from));
            for (size_t i = 0; newline && i <= added; i++)
                iot_text_put(&padded, i < added ? "," : "\n");
            from = newline ? newline + 1 : end;
        }
        if (padded.length > BUFFER_SIZE)
            write_text(to, &padded);
    }
    write_text(to, &padded);
}

/* The file is replaced by a wider one, so that it is valid at every moment. */
static void widen(size_t added)
{
    write_text(&file, &rows);
    if (!run_folder || (started && !file.open))
        return;
    struct iot_file wider = {0};
    iot_file_draft(&wider, run_folder, "steps.csv");
    size_t length = write_header(&wider);
    if (started)
        copy_rows(&wider, added);
    iot_file_publish(&wider, run_folder, "steps.csv");
    iot_file_close(&file);
    file = wider;
    header_length = length;
    started = true;
}

/* The name's column, which is added if need be; IOT_STEP_VALUES when there is no room. */
static size_t column_of(const struct iot_name *name, size_t guess)
{
    if (guess < column_count && columns[guess] == name)
        return guess;
    for (size_t i = 0; i < column_count; i++)
        if (columns[i] == name)
            return i;
    if (column_count == IOT_STEP_VALUES) {
        iot_steps_too_wide();
        return IOT_STEP_VALUES;
    }
    columns[column_count] = name;
    return column_count++;
}

/* Whether the file may get another row, and the columns from `known` on. */
static bool has_room(size_t known)
{
    uint64_t size = file.size + rows.length + 22 * (column_count + 3);
    for (size_t i = known; i < column_count; i++)
        size += row_count + 2 * (uint64_t)columns[i]->length + 16;
    return size <= iot_allowance_of_steps();
}

static void put_row(const struct iot_step_record *step, double rate)
{
    const struct iot_step_value *values[IOT_STEP_VALUES + 1] = {0};
    size_t known = column_count;
    for (size_t i = 0; i < step->count; i++)
        values[column_of(step->values[i].name, i)] = &step->values[i];
    if ((stopped = !has_room(known))) {
        iot_allowance_spent();
        return;
    }
    row_count++;
    if (!started || column_count > known)
        widen(column_count - known);

    char row[22 * (IOT_STEP_VALUES + 3)];
    char *to = iot_spell_number(row, step->number);
    *to++ = ',';
    to = iot_spell_fixed(to, iot_clock_ns(step->start - iot_clock_origin().ticks, rate), 9);
    *to++ = ',';
    to = iot_spell_fixed(to, iot_clock_ns(step->ticks, rate), 9);
    for (size_t i = 0; i < column_count; i++) {
        *to++ = ',';
        if (values[i] && columns[i]->kind == IOT_KIND_COUNT)
            to = iot_spell_number(to, values[i]->value);
        else if (values[i])
            to = iot_spell_fixed(to, iot_clock_ns(values[i]->value, rate), 9);
    }
    *to++ = '\n';
    iot_text_add(&rows, row, (size_t)(to - row));
    if (rows.length > BUFFER_SIZE)
        write_text(&file, &rows);
}

static void put_rows(struct iot_queue *queue, const char *data, size_t size)
{
    (void)queue;
    double rate = iot_clock_rate();
    for (const char *at = data; at < data + size && !stopped;) {
        const struct iot_step_record *step = (const struct iot_step_record *)at;
        at += sizeof *step + step->count * sizeof step->values[0];
        put_row(step, rate);
    }
}

static void warn_of_gap(struct iot_queue *queue, bool discarded, uint64_t steps)
{
    (void)queue;
    (void)discarded;
    IOT_WARN_ONCE("steps.csv lacks %" PRIu64 " steps, which could not be kept until it took "
                  "them; the totals have them",
                  steps);
}

size_t iot_steps_file_write(const char *folder, bool last)
{
    static const struct iot_sink sink = {put_rows, warn_of_gap, NULL};
    run_folder = folder;
    size_t size = iot_channel_drain(&iot_steps_channel, &sink);
    write_text(&file, &rows);
    if (last)
        iot_file_close(&file);
    return size;
}
