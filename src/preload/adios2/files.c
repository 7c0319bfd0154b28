/* Engines are opened and closed. Those of BP4 and BP5 are watched, and each is a file. */
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "preload/adios2/call.h"
#include "preload/bind/objects.h"

/* One form of Open calls another. */
static IOT_THREAD_LOCAL bool opening;

static bool is_among(const char *text, const char *const *list, size_t count)
{
    for (size_t i = 0; text && i < count; i++)
        if (strcasecmp(text, list[i]) == 0)
            return true;
    return false;
}

/* Other engines may wait in Open for a partner, which is no output. */
static bool asks_for_bp(const struct iot_adios_io *io, const char *path)
{
    static const char *const named[] = {"bp4", "bp5", "filestream"};
    static const char *const by_extension[] = {"", "file", "bpfile", "bp"};
    static const char *const others[] = {".h5", ".aca", ".ats"};
    const struct iot_adios_string *type = &io->engine_type;
    if (type->length >= sizeof type->room)
        return false;
    return is_among(type->text, named, IOT_COUNT(named)) ||
           (is_among(type->text, by_extension, IOT_COUNT(by_extension)) &&
            !is_among(strrchr(path, '.'), others, IOT_COUNT(others)));
}

static bool is_bp(const struct iot_adios_engine *engine)
{
    static const char *const types[] = {"BP4Writer", "BP4Reader", "BP5Writer", "BP5Reader"};
    return is_among(engine->type.text, types, IOT_COUNT(types));
}

/* The items of variables hold the file, so it has to let go of them. */
static void retire(struct iot_item *file)
{
    iotimes_io_unclaim(file);
    iot_adios_forget(file);
    for (enum iot_adios_stage stage = 0; stage < IOT_ADIOS_STAGES; stage++)
        iot_adios_clear(file, stage);
    iotimes_io_release(iot_adios_file(file)->queue);
    iot_adios_file(file)->queue = NULL;
}

/* A reader may have turned out to be of another kind. An engine that was never closed may have had
 * the same address. */
static void opened(struct iot_adios_call *call, bool failed)
{
    opening = false;
    bool watched = !failed && is_bp(call->result);
    iotimes_io_leave(call->depth, failed ? IOT_FAILED : watched ? 0 : IOT_ABSENT);
    if (!watched) {
        retire(call->file);
        return;
    }
    struct iot_handle handle = iot_adios_handle(call->adios, call->result);
    if (iotimes_io_find(handle))
        retire(iotimes_io_find(handle));
    iotimes_io_bind(handle, iotimes_io_hold(call->file));
    if (call->depth && !iot_adios_file(call->file)->reads)
        iotimes_module_describe_output(iot_item_facts(call->file)->path);
}

static void start_run(struct iot_caller *adios)
{
    static atomic_bool started;
    if (iotimes_level() == 0 || atomic_exchange(&started, true))
        return;
    iot_adios_describe(adios);
    if (!iot_program_has_own_run())
        iotimes_module_init();
}

void iot_adios_open(struct iot_adios_call *call)
{
    const struct iot_adios_string *name = call->arguments[1];
    int mode = (int)(uintptr_t)call->arguments[2];
    if (opening || !asks_for_bp(call->arguments[0], name->text))
        return;
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s", name->text);
    for (size_t length = strlen(path); length > 1 && path[length - 1] == '/';)
        path[--length] = '\0';
    enum iot_access access = mode == IOT_ADIOS_WRITE    ? IOT_TO_CREATE
                             : mode == IOT_ADIOS_APPEND ? IOT_TO_UPDATE
                                                        : IOT_TO_READ;
    start_run(call->adios);
    call->file = iotimes_io_file(IOT_API_ADIOS2, path, access, sizeof(struct iot_adios_file));
    if (!call->file)
        return;
    struct iot_adios_file *engine = iot_adios_file(call->file);
    engine->io = call->arguments[0];
    engine->reads = access == IOT_TO_READ;
    engine->queue = iotimes_io_queue(IOT_API_ADIOS2, 0);
    iotimes_io_claim(call->file, NULL);
    opening = true;
    call->end = opened;
    call->depth = iotimes_io_enter(IOT_OP_OPEN, call->file, 0);
}

static void closed(struct iot_adios_call *call, bool failed)
{
    iot_adios_leave_moving(call, failed);
    if (call->shared)
        iot_adios_record_late(IOT_OP_CLOSE, call->file, 0);
    retire(call->file);
    iotimes_io_unbind(iot_adios_handle(call->adios, call->arguments[0]));
}

void iot_adios_close(struct iot_adios_call *call)
{
    iot_adios_name_step(call);
    iot_adios_enter_moving(call, IOT_OP_CLOSE);
    call->end = closed;
}

/* What has been put since the latest write never reaches the file. */
static void abandoned(struct iot_adios_call *call, bool failed)
{
    closed(call, failed || iot_adios_file(call->file)->stages[IOT_ADIOS_UNWRITTEN].first);
}

void iot_adios_abandon(struct iot_adios_call *call)
{
    iot_adios_enter_moving(call, IOT_OP_CLOSE);
    call->end = abandoned;
}
