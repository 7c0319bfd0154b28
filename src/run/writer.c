/* The background thread's pass over this process's files. */
#include "run/writer.h"

#include <inttypes.h>
#include <stdio.h>

#include "core/warn.h"
#include "core/worker.h"
#include "node/choice.h"
#include "node/folder.h"
#include "node/member.h"
#include "profile/steps.h"
#include "run/allowance.h"
#include "run/closing.h"
#include "run/manifest.h"
#include "run/steps_file.h"
#include "trace/format.h"
#include "trace/record.h"

/* A pass that finds this much is followed by another at once, so that queues seldom fill. */
enum { BUSY_SIZE = 4 * IOT_BLOCK_SIZE };
enum { LONGEST_PERIOD_MS = 200, CHILD_PERIOD_MS = 50 };

static struct writer {
    const struct iot_identity *identity;
    bool idle;
    uint64_t prepared_at;
    bool started;
    int cap;
    enum iot_ending ending;
    bool summed;
    atomic_bool saving;
    atomic_bool finishing;
    struct iot_text posted[IOT_DOCUMENTS]; /* under the lock */

    /* The background thread's own. */
    bool settled;
    bool choosing;
    bool entered;
    const char *folder; /* NULL if that failed */
    struct iot_text own_folder;
    struct iot_file trace;
    bool tracing;
    uint64_t lines_due;
} writer;

static bool writes_manifest(void)
{
    return writer.identity->rank == 0 && !writer.identity->child && !writer.idle &&
           iot_settings.log >= IOT_LOG_METADATA;
}

/* A line waits for the next pass, and then for the pass itself. */
static unsigned line_period(void)
{
    return iot_settings.flush_ms ? ((unsigned)iot_settings.flush_ms - 1) / 2 + 1 : 50;
}

/* False if the process that enters it for the node seems stuck. This one's disk may well answer. */
static bool enter_with_node(struct iot_keeper *keeper)
{
    enum { TRIES = 25, PATIENCE_MS = 20 };
    keeper->failed &= !keeper->quiet;
    keeper->quiet = false;
    for (int i = 0; i < TRIES; i++) {
        writer.folder = iot_keeper_folder(keeper, PATIENCE_MS);
        if (writer.folder || keeper->failed || keeper->folder.failed)
            return true;
        iot_worker_progress();
    }
    return false;
}

static void enter_folder(void)
{
    struct iot_keeper *keeper = iot_member_keeper();
    writer.entered = true;
    if (!keeper || !enter_with_node(keeper)) {
        int suffix = iot_folder_enter(&(struct iot_entrant){
            writer.identity, .has_room = keeper ? iot_keeper_has_room : iot_folder_take_place});
        if (suffix)
            iot_folder_path(&writer.own_folder, writer.identity, suffix);
        writer.folder = writer.own_folder.failed ? NULL : writer.own_folder.data;
    }
    if (writer.own_folder.failed || (keeper && keeper->folder.failed))
        iot_warn_memory("some files are not written");
    if (writer.folder)
        iot_allowance_begin(writer.folder, writer.identity);
}

static void choose(bool last)
{
    struct iot_keeper *keeper = iot_member_keeper();
    enum iot_choice choice =
        iot_choice_by_node(keeper, writer.cap, last || iot_worker_is_awaited());
    writer.choosing = choice == IOT_UNDECIDED;
    if (!writer.choosing)
        iot_channel_set_flow(&iot_trace_channel,
                             choice == IOT_CHOSEN ? IOT_FLOW_DRAIN : IOT_FLOW_CLOSED);
    if (choice == IOT_PASSED_OVER)
        iot_mode_change(IOT_MODE_TRACE | IOT_MODE_WRITE_THROUGH, 0);
}

static void write_lines(const char *lines, size_t size)
{
    iot_file_write(&writer.trace, lines, size);
}

/* Without a file the events are still taken, and go nowhere, so that no caller waits for it. The
 * programs that a script runs one after another share their rank's trace. */
static void begin_trace(void)
{
    const struct iot_identity *identity = writer.identity;
    char text[640];
    (void)snprintf(text, sizeof text, "trace.%d.txt", identity->rank);
    if (writer.folder)
        (identity->under_run ? iot_file_take_over : iot_file_create)(&writer.trace, writer.folder,
                                                                     text);
    iot_allowance_limit_trace(writer.trace.size);
    (void)snprintf(text, sizeof text, "run=%s rank=%d size=%d host=%s clock_offset_us=%" PRId64,
                   writer.folder ? strrchr(writer.folder, '/') + 1 : "", identity->rank,
                   identity->size, identity->host, iot_member_clock_offset() / 1000);
    iot_format_begin(write_lines, text);
    writer.tracing = true;
}

static size_t write_queues(bool last)
{
    uint64_t now = iot_clock_monotonic();
    if (now < writer.lines_due && !last && !iot_worker_is_awaited())
        return 0;
    size_t size = 0;
    if (!writer.tracing && iot_trace_channel.flow == IOT_FLOW_DRAIN)
        begin_trace();
    if (writer.tracing)
        size += iot_format_pending(last);
    if (last)
        iot_file_close(&writer.trace);
    if (iot_steps_channel.flow == IOT_FLOW_DRAIN)
        size += iot_steps_file_write(writer.folder, last);
    writer.lines_due =
        size >= BUSY_SIZE ? 0 : now + iot_excess(line_period(), LONGEST_PERIOD_MS) * IOT_NS_PER_MS;
    return size;
}

static void write_documents(void)
{
    static const char *const names[IOT_DOCUMENTS] = {"summary.csv", "ranks.csv"};
    for (size_t i = 0; i < IOT_DOCUMENTS; i++) {
        iot_lock();
        struct iot_text contents = writer.posted[i];
        writer.posted[i] = (struct iot_text){0};
        iot_unlock();
        if (contents.data || contents.failed)
            iot_file_replace(writer.folder, names[i], &contents);
        iot_text_free(&contents);
    }
}

/* A script may run thousands of short programs, and they need not each describe the run. */
static bool is_passing(void)
{
    const struct iot_identity *identity = writer.identity;
    return identity->follows && !identity->head && !identity->with_mpi && iot_member_keeper() &&
           iot_clock_monotonic() - writer.prepared_at < IOT_NS_PER_S;
}

static enum iot_pass_result pass(void)
{
    bool last = atomic_load(&writer.finishing);
    bool saving = atomic_exchange(&writer.saving, false);
    if (!writer.settled)
        iot_member_settle(iot_trace_channel.flow != IOT_FLOW_DRAIN && !writes_manifest());
    writer.settled = true;
    if (writer.choosing)
        choose(last);
    if (!writer.entered && (iot_trace_channel.flow == IOT_FLOW_DRAIN || writes_manifest()))
        enter_folder();

    size_t size = write_queues(last);
    if (writer.folder && writes_manifest() && !is_passing()) {
        write_documents();
        iot_manifest_write(writer.folder, writer.identity, iot_format_dropped(), last);
    }
    if (last && writer.identity->unused.id[0])
        iot_folder_withdraw(writer.identity->output, &writer.identity->unused);
    if (!last)
        iot_member_tend(saving);
    else if (iot_member_leave(writer.ending, writer.summed))
        iot_closing_run(iot_member_keeper());
    if (last)
        iot_member_go();
    return last ? IOT_PASS_LAST : size >= BUSY_SIZE ? IOT_PASS_BUSY : IOT_PASS_QUIET;
}

void iot_writer_prepare(const struct iot_identity *own, bool idle)
{
    writer.identity = own;
    writer.idle = idle;
    writer.prepared_at = iot_clock_monotonic();
    iot_warn_set_folder(own->output);
    if (!writes_manifest() || iot_settings.log < IOT_LOG_STEPS)
        iot_channel_set_flow(&iot_steps_channel, IOT_FLOW_CLOSED);
}

void iot_writer_start(enum iot_tracing wish, int cap)
{
    bool has_lines = wish != IOT_NOT_TRACED || writes_manifest();
    bool starting = !writer.started && (has_lines || iot_member_keeper());
    /* A thread that finds its queue full must have a worker to wait for. */
    if (starting)
        iot_worker_announce();
    if (wish == IOT_TRACED)
        iot_channel_set_flow(&iot_trace_channel, IOT_FLOW_DRAIN);
    if (!starting)
        return;
    writer.started = true;
    writer.choosing = wish == IOT_TRACED_IF_CHOSEN;
    writer.cap = cap;
    unsigned period = writer.identity->child ? CHILD_PERIOD_MS : LONGEST_PERIOD_MS;
    int error =
        iot_worker_start(pass, has_lines ? (unsigned)iot_min(line_period(), period) : period);
    if (iot_steps_channel.flow == IOT_FLOW_HOLD)
        iot_channel_set_flow(&iot_steps_channel, IOT_FLOW_DRAIN);
    if (error && has_lines)
        iot_warn(
            "cannot start a thread to write into %.1500s: %s; the program's own calls will write, "
            "when a buffer is full and at the end",
            iot_warn_folder(), iot_warn_reason(error));
}

void iot_writer_post(enum iot_document document, struct iot_text *contents)
{
    iot_lock();
    iot_text_free(&writer.posted[document]);
    writer.posted[document] = *contents;
    iot_unlock();
    *contents = (struct iot_text){0};
}

void iot_writer_save(void)
{
    atomic_store(&writer.saving, true);
    iot_worker_sync();
}

void iot_writer_forget(void)
{
    writer = (struct writer){0};
    iot_trace_channel = iot_steps_channel = (struct iot_channel){.flow = IOT_FLOW_CLOSED};
}

void iot_writer_finish(enum iot_ending ending, bool summed)
{
    writer.ending = ending;
    writer.summed = summed;
    atomic_store(&writer.finishing, true);
    if (!writer.started)
        iot_member_leave(ending, summed);
    if (!writer.started || iot_worker_finish((unsigned)iot_settings.exit_wait_ms))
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
