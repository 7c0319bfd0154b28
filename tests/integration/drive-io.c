/* The commands with which a call script plays a back end. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "drive.h"
#include "trace/io.h"

enum { FILES = 8 };

static struct iot_item *files[FILES];
static size_t current;
static struct iot_item *unnamed;
static struct iot_item *queue;
static char call_ms[32] = "1";

static uint64_t number(const char *word)
{
    return word ? strtoull(word, NULL, 10) : 0;
}

static void call(enum iot_op op, struct iot_item *item, uint64_t bytes, const char *outcome)
{
    int depth = iotimes_io_enter(op, item, bytes);
    drive_advance(call_ms);
    if (outcome && strcmp(outcome, "hangs") == 0)
        return;
    bool moved = outcome && *outcome <= '9';
    iotimes_io_leave(depth, moved     ? (int64_t)number(outcome)
                            : outcome ? IOT_FAILED
                                      : (int64_t)bytes);
}

/* "STEP:NAME" is a field in a step, "STEP:NAME:PART" a species, and NULL has no name yet. */
static struct iot_item *object(const char *path, enum iot_kind kind)
{
    const char *colon = path ? strchr(path, ':') : NULL;
    struct iot_meaning meaning = {path, colon ? IOT_KIND_FIELD : kind, colon ? colon + 1 : NULL,
                                  .in_step = colon, .step = number(path)};
    char species[64];
    const char *part = colon ? strchr(colon + 1, ':') : NULL;
    if (part) {
        (void)snprintf(species, sizeof species, "%.*s", (int)(part - colon - 1), colon + 1);
        meaning.kind = IOT_KIND_SPECIES;
        meaning.name = species;
        meaning.part = part + 1;
    }
    return iotimes_io_object(files[current], &meaning, 0);
}

static void on_object(enum iot_op op, enum iot_kind kind, char **words)
{
    struct iot_item *item = object(words[1], kind);
    call(op, item, number(words[2]), words[3]);
    if (words[3] && strcmp(words[3], "hangs") == 0)
        return;
    iotimes_io_release(words[1] ? item : unnamed);
    unnamed = words[1] ? unnamed : item;
}

static void open_file(enum iot_access access, char **words)
{
    iotimes_io_release(files[current]);
    files[current] = iotimes_io_file(IOT_API_HDF5, words[1], access, 0);
    call(IOT_OP_OPEN, files[current], 0, words[2]);
}

static void name(const char *path)
{
    struct iot_item *item = object(path, IOT_KIND_DATASET);
    iotimes_io_named(unnamed, item);
    iotimes_io_release(item);
}

static void defer(char **words, bool counted)
{
    struct iot_item *item = object(words[1], IOT_KIND_DATASET);
    queue = queue ? queue : iotimes_io_queue(IOT_API_HDF5, 0);
    if (counted)
        call(IOT_OP_WRITE, item, number(words[2]), NULL);
    iotimes_io_defer(queue, IOT_OP_WRITE, item, number(words[2]), counted);
    iotimes_io_release(item);
}

static void complete(char **words)
{
    int depth = iotimes_io_enter_deferred(IOT_OP_SYNC, queue);
    drive_advance(words[1]);
    iotimes_io_leave(depth, !words[2] ? 0 : *words[2] == 'f' ? IOT_FAILED : IOT_UNFINISHED);
}

/* A write of 1 ms of its own, around a call of 2 ms that waits for MPI for 4 ms more. */
static void nest(char **words)
{
    struct iot_item *item = object(words[1], IOT_KIND_DATASET);
    int outer = iotimes_io_enter(IOT_OP_WRITE, item, number(words[2]));
    int inner = iotimes_io_enter(IOT_OP_SYNC, item, 0);
    int wait = iotimes_module_mpi_enter(IOT_MPI_BARRIER);
    drive_advance("4");
    iotimes_module_mpi_leave(wait, IOT_MPI_BARRIER);
    drive_advance("2");
    iotimes_io_leave(inner, 0);
    drive_advance("1");
    iotimes_io_leave(outer, (int64_t)number(words[2]));
    iotimes_io_release(item);
}

/* name, what it does */
#define COMMANDS(X)                                                                                \
    X("watch", iotimes_io_watch())                                                                 \
    X("takes", (void)snprintf(call_ms, sizeof call_ms, "%s", words[1]))                            \
    X("independent", iotimes_module_not_collective(words[1]))                                      \
    X("kill", (void)raise(SIGKILL))                                                                \
    X("file", current = number(words[1]) % FILES)                                                  \
    X("create", open_file(IOT_TO_CREATE, words))                                                   \
    X("update", open_file(IOT_TO_UPDATE, words))                                                   \
    X("input", open_file(IOT_TO_READ, words))                                                      \
    X("sync", call(IOT_OP_SYNC, files[current], 0, words[1]))                                      \
    X("close", call(IOT_OP_CLOSE, files[current], 0, words[1]))                                    \
    X("attribute", call(IOT_OP_META, files[current], 0, NULL))                                     \
    X("group", on_object(IOT_OP_DEFINE, IOT_KIND_ITERATION, words))                                \
    X("define", on_object(IOT_OP_DEFINE, IOT_KIND_DATASET, words))                                 \
    X("open", on_object(IOT_OP_OPEN, IOT_KIND_DATASET, words))                                     \
    X("write", on_object(IOT_OP_WRITE, IOT_KIND_DATASET, words))                                   \
    X("read", on_object(IOT_OP_READ, IOT_KIND_DATASET, words))                                     \
    X("name", name(words[1]))                                                                      \
    X("queue", defer(words, true))                                                                 \
    X("batch", defer(words, false))                                                                \
    X("complete", complete(words))                                                                 \
    X("nest", nest(words))

bool drive_io(char **words)
{
#define X(command, action)                                                                         \
    if (strcmp(words[0], command) == 0) {                                                          \
        action;                                                                                    \
        return true;                                                                               \
    }
    COMMANDS(X)
#undef X
    return false;
}
