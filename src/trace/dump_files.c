/* iotimes_iteration_file(). */
#include "trace/dump_files.h"

#include <alloca.h>

#include <iotimes.h>

#include "core/ranges.h"
#include "core/warn.h"
#include "trace/filesets.h"
#include "trace/record.h"

enum { PENDING = 64 };

/* What a dump had come to when it went on to a file of another pattern. */
struct stretch {
    struct iot_fileset *set;
    uint64_t ns;
    uint64_t bytes;
};

/* They wait for the dump's end, since a dump that fails has no bytes. */
struct stretches {
    size_t count;
    struct stretch list[PENDING];
};

/* Watched calls count their files themselves, and know them better. */
static bool counts_files(void)
{
    return !IOT_GET(iot_trace_is_watched);
}

static struct stretch dump_so_far(struct iot_thread *thread, uint64_t now, struct iot_fileset *set)
{
    return (struct stretch){
        set, iot_activity_dump_time(&thread->activity, iot_dial_read(&thread->dial, now)),
        iot_thread_dump_bytes(thread)};
}

static void count_stretches(struct stretches *stretches, struct stretch end, bool failed)
{
    for (size_t i = stretches->count; i > 0; i--) {
        struct stretch start = stretches->list[i - 1];
        iot_fileset_count(start.set, IOT_TRAFFIC_OUT, iot_excess(end.ns, start.ns),
                          failed ? 0 : iot_excess(end.bytes, start.bytes));
        end = start;
    }
    stretches->count = 0;
}

void iot_dump_files_end(struct iot_thread *thread, uint64_t now)
{
    struct stretches *stretches = thread->extensions[IOT_EXTENSION_DUMP_FILES];
    if (stretches)
        count_stretches(stretches, dump_so_far(thread, now, NULL), thread->output.failed);
}

static void begin_stretch(struct iot_thread *thread, uint64_t now, struct iot_fileset *set,
                          bool first)
{
    struct stretches *stretches = thread->extensions[IOT_EXTENSION_DUMP_FILES];
    if (!stretches &&
        !(stretches = iot_thread_extend(thread, IOT_EXTENSION_DUMP_FILES, sizeof *stretches)))
        return;
    if (first)
        stretches->count = 0;
    if (stretches->count && stretches->list[stretches->count - 1].set == set)
        return;
    struct stretch start = first ? (struct stretch){.set = set} : dump_so_far(thread, now, set);
    if (stretches->count == PENDING)
        count_stretches(stretches, start, thread->output.failed);
    stretches->list[stretches->count++] = start;
}

static struct iot_fileset *written_set(const char *path, size_t length)
{
    char *pattern = alloca(length + 1);
    struct iot_numbers numbers;
    struct iot_fileset *set =
        iot_fileset_get(pattern, iot_fileset_pattern(pattern, path, length, &numbers), true);
    if (set && iot_latch_take(&set->latch)) {
        set->sums.flags |= IOT_PATTERN_WRITTEN | IOT_PATTERN_COUNTED;
        iot_latch_drop(&set->latch);
    }
    return set;
}

static void tell(struct iot_thread *thread, uint64_t now, enum iot_line line, const char *text,
                 size_t length)
{
    iot_record(thread, now, (struct iot_event){line, .text = text, .length = length});
}

static void name_file(struct iot_thread *thread, const char *path)
{
    uint64_t now = iot_thread_now(thread);
    size_t length = iot_name_measure(path);
    struct iot_fileset *set = written_set(path, length);
    if (!set)
        return;
    bool first = !IOT_GET(thread->activity.file);
    tell(thread, now, IOT_LINE_DUMP_FILE, path, length);
    if (first) {
        IOT_SET(thread->activity.file, set->sums.hash);
        tell(thread, now, IOT_LINE_DUMP_STREAM, set->text, set->length);
    }
    if (counts_files()) {
        iot_fileset_note_file(set, iot_text_hash(path, length));
        begin_stretch(thread, now, set, first);
    }
    if (IOT_UNLIKELY(thread->mode & IOT_MODE_NVTX)) {
        iot_ranges_end(thread, IOT_RANGE_FILE, NULL);
        iot_ranges_begin(thread, IOT_RANGE_FILE, NULL, "file", path);
    }
}

int iotimes_iteration_file(const char *path)
{
    struct iot_thread *thread = iot_thread_enter();
    if (!thread)
        return 0;
    if (!path || !*path) {
        IOT_WARN_ONCE("iotimes_iteration_file is ignored: its path is %s", path ? "empty" : "NULL");
        return -1;
    }
    if (IOT_GET(thread->output.opener) != IOT_BY_DUMP) {
        /* A pause may have ended the dump, or hidden its beginning. */
        if (thread->mode >= IOT_MODE_PAUSE)
            return 0;
        IOT_WARN_ONCE("iotimes_iteration_file(\"%.200s\") is ignored: it must come between the "
                      "thread's iotimes_iteration_begin and iotimes_iteration_end",
                      path);
        return -1;
    }
    /* As in the names of watched files. */
    while (path[0] == '.' && path[1] == '/' && path[2] && path[2] != '/')
        path += 2;
    iot_busy_begin();
    name_file(thread, path);
    iot_busy_end();
    return 0;
}
