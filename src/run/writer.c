/* The background thread's pass over this process's files. */
#include "run/writer.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "core/warn.h"
#include "core/worker.h"
#include "node/file.h"
#include "node/folder.h"
#include "profile/steps.h"
#include "run/manifest.h"
#include "run/steps_file.h"
#include "trace/format.h"
#include "trace/record.h"

/* A pass that finds this much is followed by another at once, so that queues seldom fill. */
enum { BUSY_SIZE = 4 * IOT_BLOCK_SIZE };

static const struct iot_identity *identity;
static struct iot_text output;
static bool started;
static atomic_bool finishing;
static void (*post_at_finish)(void);
static struct iot_text posted[IOT_DOCUMENTS]; /* under the lock */

/* The background thread's own. */
static enum { UNMADE, MADE, IMPOSSIBLE } folder_state;
static struct iot_text folder;
static struct iot_file trace;
static bool tracing;

static bool writes_manifest(void)
{
    return identity->rank == 0 && iot_settings.log >= IOT_LOG_METADATA;
}

static void write_lines(const char *lines, size_t size)
{
    iot_file_write(&trace, lines, size);
}

/* Without a file the events are still taken, and go nowhere, so that no caller waits for it. */
static void begin_trace(void)
{
    char text[640];
    (void)snprintf(text, sizeof text, "trace.%d.txt", identity->rank);
    if (folder_state == MADE)
        iot_file_create(&trace, folder.data, text);
    (void)snprintf(text, sizeof text, "run=%s rank=%d size=%d host=%s clock_offset_us=%" PRId64,
                   folder_state == MADE ? strrchr(folder.data, '/') + 1 : "", identity->rank,
                   identity->size, identity->host, identity->clock_offset / 1000);
    iot_format_begin(write_lines, text);
    tracing = true;
}

static void write_documents(void)
{
    static const char *const names[IOT_DOCUMENTS] = {"summary.csv", "ranks.csv"};
    for (size_t i = 0; i < IOT_DOCUMENTS; i++) {
        iot_lock();
        struct iot_text contents = posted[i];
        posted[i] = (struct iot_text){0};
        iot_unlock();
        if (contents.data || contents.failed)
            iot_file_replace(folder.data, names[i], &contents);
        iot_text_free(&contents);
    }
}

static enum iot_pass_result pass(void)
{
    bool last = atomic_load(&finishing);
    if (folder_state == UNMADE && output.failed)
        iot_file_trouble("make the folder", iot_settings.output, ENOMEM);
    if (folder_state == UNMADE)
        folder_state =
            !output.failed && iot_folder_enter(&folder, output.data, identity) ? MADE : IMPOSSIBLE;

    size_t size = 0;
    if (!tracing && iot_trace_channel.flow == IOT_FLOW_DRAIN)
        begin_trace();
    if (tracing)
        size += iot_format_pending(last);
    if (last)
        iot_file_close(&trace);
    if (iot_steps_channel.flow == IOT_FLOW_DRAIN)
        size += iot_steps_file_write(folder_state == MADE ? folder.data : NULL, last);
    if (folder_state == MADE && writes_manifest()) {
        if (last && post_at_finish)
            post_at_finish();
        write_documents();
        iot_manifest_write(folder.data, identity, iot_format_dropped(), last);
    }
    return last ? IOT_PASS_LAST : size >= BUSY_SIZE ? IOT_PASS_BUSY : IOT_PASS_QUIET;
}

void iot_writer_prepare(const struct iot_identity *own)
{
    identity = own;
    iot_folder_absolute(&output, iot_settings.output);
    if (!output.failed)
        iot_warn_set_folder(output.data);
    if (identity->rank != 0 || iot_settings.log < IOT_LOG_STEPS)
        iot_channel_set_flow(&iot_steps_channel, IOT_FLOW_CLOSED);
}

void iot_writer_start(bool traced)
{
    bool starting = !started && (traced || writes_manifest());
    /* A thread that finds its queue full must have a worker to wait for. */
    if (starting)
        iot_worker_announce();
    if (traced)
        iot_channel_set_flow(&iot_trace_channel, IOT_FLOW_DRAIN);
    if (!starting)
        return;
    started = true;
    /* A line waits for the next pass, and then for the pass itself. */
    int period = iot_settings.flush_ms ? (iot_settings.flush_ms - 1) / 2 + 1 : 50;
    int error = iot_worker_start(pass, (unsigned)period);
    if (iot_steps_channel.flow == IOT_FLOW_HOLD)
        iot_channel_set_flow(&iot_steps_channel, IOT_FLOW_DRAIN);
    if (error)
        iot_warn(
            "cannot start a thread to write into %.1500s: %s; the program's own calls will write, "
            "when a buffer is full and at the end",
            iot_warn_folder(), iot_warn_reason(error));
}

void iot_writer_post(enum iot_document document, struct iot_text *contents)
{
    iot_lock();
    iot_text_free(&posted[document]);
    posted[document] = *contents;
    iot_unlock();
    *contents = (struct iot_text){0};
}

void iot_writer_finish(void (*last_post)(void))
{
    post_at_finish = last_post;
    atomic_store(&finishing, true);
    if (!started || iot_worker_finish((unsigned)iot_settings.exit_wait_ms))
        return;
    if (iot_worker_locked_out())
        iot_warn("the thread that writes into %.1500s waits for a lock that the program or another "
                 "library holds, so this rank's timing files are left incomplete",
                 iot_warn_folder());
    else
        iot_warn(
            "the disk under %.1500s has stalled, so this rank's timing files are left incomplete "
            "(IOTIMES_EXIT_WAIT_S sets how long to wait)",
            iot_warn_folder());
}
