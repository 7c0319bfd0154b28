/* The calls that open, close, delete and set up files. */
#include <strings.h>

#include "preload/mpiio/call.h"

/* ROMIO takes `ufs:name` for `name`, to be handled by that driver. */
static const char *without_driver(const char *path)
{
    static const char *const drivers[] = {"daos:",  "gpfs:",  "ime:",     "lustre:", "nfs:",
                                          "panfs:", "pvfs2:", "quobyte:", "ufs:",    "xfs:"};
    for (size_t i = 0; i < IOT_COUNT(drivers); i++)
        if (strncasecmp(path, drivers[i], strlen(drivers[i])) == 0)
            return path + strlen(drivers[i]);
    return path;
}

static bool is_watched(const struct iot_mpiio_call *call, const char *path)
{
    return path && iotimes_io_watches(IOT_API_MPI_IO) && iot_mpi_abi_learn(call->caller);
}

static enum iot_access access_of(int mode)
{
    if (mode & iot_mpi_abi.mode_rdonly)
        return IOT_TO_READ;
    return mode & iot_mpi_abi.mode_create ? IOT_TO_CREATE : IOT_TO_UPDATE;
}

/* The file is then left to the back ends beneath. */
static int pass_unwatched(const struct iot_mpiio_call *call)
{
    int depth = call->row->form & IOT_PMPI ? 0 : iotimes_module_mpi_enter(IOT_MPI_FILE);
    iotimes_module_mpi_uncover(IOT_MPI_FILE);
    int error = iot_mpiio_pass(call);
    if (depth)
        iotimes_module_mpi_leave(depth, IOT_MPI_FILE);
    return error;
}

static struct iot_item *make(const char *path, enum iot_access access, enum iot_role role)
{
    iotimes_module_mpi_uncover(IOT_MPI_FILE);
    return iotimes_io_plain(IOT_API_MPI_IO, without_driver(path), access, role,
                            sizeof(struct iot_mpiio_file));
}

int iot_mpiio_open(struct iot_mpiio_call *call)
{
    const char *path = (const char *)call->words[1];
    const uintptr_t *handle = (const uintptr_t *)call->words[4];
    if (!handle || !is_watched(call, path))
        return pass_unwatched(call);
    struct iot_item *file = make(path, access_of((int)call->words[2]), IOT_DATA);
    if (!file)
        return iot_mpiio_time(call);
    int error = iot_mpiio_record(call, IOT_OP_OPEN, file);
    if (error) {
        iotimes_io_release(file);
        return error;
    }
    int ranks = 1;
    IOT_MPI_ASK(call->caller, PMPI_Comm_size, uintptr_t, int *)(call->words[0], &ranks);
    if (ranks > 1)
        iotimes_io_open_together();
    if (iotimes_io_is_first(file, IOT_API_MPI_IO)) {
        iot_mpiio_file(file)->tells_hints = true;
        iot_mpiio_tell_hints(call->caller, file, *handle);
    }
    iotimes_io_bind(iot_mpiio_handle(call, *handle), file);
    return 0;
}

/* The handle is given up first: another thread's open may get it before this call has returned. One
 * that failed to close may be gone as well, so it is not bound again. */
int iot_mpiio_close(struct iot_mpiio_call *call)
{
    const uintptr_t *handle = (const uintptr_t *)call->words[0];
    struct iot_item *file =
        handle ? iotimes_io_hold(iotimes_io_find(iot_mpiio_handle(call, *handle))) : NULL;
    if (!file)
        return iot_mpiio_time(call);
    iotimes_io_unbind(iot_mpiio_handle(call, *handle));
    iot_mpiio_drop_split(file);
    if (iot_mpiio_file(file)->tells_hints)
        iot_mpiio_tell_hints(call->caller, file, *handle);
    int error = iot_mpiio_record(call, IOT_OP_CLOSE, file);
    iotimes_io_release(file);
    return error;
}

int iot_mpiio_delete(struct iot_mpiio_call *call)
{
    const char *path = (const char *)call->words[0];
    if (!is_watched(call, path))
        return pass_unwatched(call);
    struct iot_item *name = make(path, IOT_TO_UPDATE, IOT_NAME);
    int error = name ? iot_mpiio_record(call, IOT_OP_META, name) : iot_mpiio_time(call);
    iotimes_io_release(name);
    return error;
}

int iot_mpiio_use(struct iot_mpiio_call *call)
{
    struct iot_item *file = iot_mpiio_find(call);
    return file ? iot_mpiio_record(call, call->row->op, file) : iot_mpiio_time(call);
}
