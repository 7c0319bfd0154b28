/* Files are opened, described and closed. */
#include "preload/first_file.h"
#include "preload/netcdf/variables.h"

enum { MODE_WRITE = 1, MODE_DISKLESS = 8, MODE_PERSIST = 0x4000, MODE_IN_MEMORY = 0x8000 };
enum { FORMAT_NETCDF4 = 3, FORMAT_NETCDF4_CLASSIC = 4 };

/* A URL may carry a password before its host, and a token in its query. */
static struct iot_item *new_file(const struct iot_nc_call *call, const char *path,
                                 enum iot_access access)
{
    char bare[PATH_MAX];
    const char *host = strstr(path, "://");
    if (host) {
        host += strlen("://");
        const char *at = memrchr(host, '@', strcspn(host, "/"));
        const char *rest = at ? at + 1 : host;
        (void)snprintf(bare, sizeof bare, "%.*s%.*s", (int)(host - path), path,
                       (int)strcspn(rest, "?#"), rest);
    }
    return iotimes_io_file(iot_nc_api(call->caller), host ? bare : path, access,
                           sizeof(struct iot_nc_file));
}

static void note_opened(struct iot_nc_call *call, int id, enum iot_access access)
{
    struct iot_nc_file *file = iot_nc_file(call);
    int format = 0;
    IOT_NC(call->caller, inq_format)(id, &format);
    file->netcdf4 = format == FORMAT_NETCDF4 || format == FORMAT_NETCDF4_CLASSIC;
    file->parallel = call->form & IOT_NC_PARALLEL;
    file->on_hdf5 = call->heard_hdf5;
    file->defining = file->changed = access == IOT_TO_CREATE;
    iotimes_io_bind(iot_nc_handle(call->caller, id), iotimes_io_hold(call->file));
    if (access != IOT_TO_READ && call->depth)
        iot_describe_folder(iot_item_facts(call->file)->path);
}

/* PnetCDF's first argument is a communicator. A file that stays in memory is not watched. */
static int open_file(struct iot_nc_call *call, bool creates)
{
    const uintptr_t *words = call->words + iot_nc_is_pnetcdf(call->caller);
    const char *path = (const char *)words[0];
    int mode = (int)words[1];
    const int *id = (const int *)call->words[call->form & IOT_NC_NUMBER];
    enum iot_access access = creates             ? IOT_TO_CREATE
                             : mode & MODE_WRITE ? IOT_TO_UPDATE
                                                 : IOT_TO_READ;
    if (!path || !id || mode & MODE_IN_MEMORY ||
        (access != IOT_TO_READ && mode & MODE_DISKLESS && !(mode & MODE_PERSIST)))
        return iot_nc_pass(call);

    iot_nc_start(call->caller);
    call->file = new_file(call, path, access);
    call->depth = iotimes_io_enter(IOT_OP_OPEN, call->file, 0);
    int error = iot_nc_pass(call);
    if (!error && call->file)
        note_opened(call, *id, access);
    bool in_vain = creates ? error == IOT_NC_EEXIST : error == ENOENT || error == IOT_NC_ENOENT;
    iotimes_io_leave(call->depth, in_vain ? IOT_ABSENT : error ? IOT_FAILED : 0);
    return error;
}

int iot_nc_create(struct iot_nc_call *call)
{
    return open_file(call, true);
}

int iot_nc_open(struct iot_nc_call *call)
{
    return open_file(call, false);
}

/* The ids are given up first: once the file is closed, another thread may get the same ones. */
int iot_nc_close(struct iot_nc_call *call)
{
    struct iot_nc_file *file = iot_nc_file(call);
    iotimes_io_unbind(iot_nc_handle(call->caller, call->group));
    if (call->form & IOT_NC_DISCARDS)
        call->depth = iotimes_io_enter(IOT_OP_CLOSE, call->file, 0);
    else
        iot_nc_begin_settling(call, IOT_OP_CLOSE);
    iot_nc_drop_requests(file);
    iot_nc_drop_variables(call);
    int error = iot_nc_pass(call);
    iotimes_io_leave(call->depth, iot_nc_outcome(error));
    return error;
}

static void note_definition(struct iot_nc_file *file)
{
    file->changed = true;
    file->defining |= file->netcdf4;
}

int iot_nc_describe(struct iot_nc_call *call)
{
    int id = (int)call->words[(call->form & IOT_NC_NUMBER) + 1];
    const struct iot_nc_variable *variable =
        call->form & IOT_NC_OF_VARIABLE && id >= 0 ? iot_nc_known_variable(call, id) : NULL;
    int error = iot_nc_record(call, IOT_OP_META, variable ? variable->item : call->file);
    if (!error)
        note_definition(iot_nc_file(call));
    return error;
}

int iot_nc_rename(struct iot_nc_call *call)
{
    int error = iot_nc_describe(call);
    for (struct iot_nc_variable *variable = iot_nc_file(call)->variables; variable && !error;
         variable = variable->next)
        if (!(call->form & IOT_NC_OF_VARIABLE) ||
            (variable->group == call->group && variable->id == (int)call->words[1]))
            iot_nc_name_variable(call, variable);
    return error;
}

int iot_nc_define(struct iot_nc_call *call)
{
    const char *name = (const char *)call->words[1];
    const int *id = (const int *)call->words[5];
    struct iot_item *item = name ? iot_nc_new_item(call, call->group, name) : NULL;
    call->depth = iotimes_io_enter(IOT_OP_DEFINE, item, 0);
    int error = iot_nc_pass(call);
    if (!error) {
        note_definition(iot_nc_file(call));
        struct iot_nc_variable *variable = id ? iot_nc_variable(call, *id) : NULL;
        if (variable)
            variable->fresh = true;
    }
    iotimes_io_leave(call->depth, iot_nc_outcome(error));
    iotimes_io_release(item);
    return error;
}

/* The first question about a variable makes netCDF-4 read its description. */
int iot_nc_inquire(struct iot_nc_call *call)
{
    if (iot_nc_file(call)->netcdf4 && (int)call->words[1] >= 0)
        iot_nc_variable(call, (int)call->words[1]);
    return iot_nc_pass(call);
}

/* This is how the length becomes known in a file that cannot be asked for it. */
int iot_nc_overhear_length(struct iot_nc_call *call)
{
    struct iot_nc_file *file = iot_nc_file(call);
    const uint64_t *length = (const uint64_t *)call->words[call->form & IOT_NC_NUMBER];
    int error = iot_nc_pass(call);
    struct iot_nc_dimension *dimension = !error && length && file->netcdf4 && file->parallel
                                             ? iot_nc_dimension(file, (int)call->words[1])
                                             : NULL;
    if (dimension)
        dimension->length = *length;
    return error;
}
