/* The hints that hold for a file. ROMIO answers with a copy of its own list, without communicating.
 * Open MPI only repeats what the program asked for, so it is not asked. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "preload/mpiio/call.h"

#define PREFIX "hint:"

/* MPI_MAX_INFO_VAL, since MPICH refuses to cut a value short. */
enum { LONGEST_VALUE = 1024 };

/* Only ROMIO adds the first. It leaves out a word that it does not know, but keeps a number as the
 * program spelt it. */
static const struct hint {
    const char *key;
    bool is_number;
} hints[] = {{PREFIX "romio_filesystem_type", false}, {PREFIX "cb_nodes", true},
             {PREFIX "cb_buffer_size", true},         {PREFIX "romio_cb_write", false},
             {PREFIX "romio_cb_read", false},         {PREFIX "romio_ds_write", false},
             {PREFIX "romio_ds_read", false}};

static bool tell(struct iot_caller *caller, struct iot_item *file, uintptr_t info,
                 const struct hint *hint)
{
    char value[LONGEST_VALUE + 1] = "";
    int found = 0;
    if (IOT_MPI_ASK(caller, PMPI_Info_get, uintptr_t, const char *, int, char *,
                    int *)(info, hint->key + strlen(PREFIX), LONGEST_VALUE, value, &found) != 0 ||
        !found)
        return false;
    if (hint->is_number)
        (void)snprintf(value, sizeof value, "%ld", strtol(value, NULL, 10));
    /* A driver's name is followed by its description. */
    value[strcspn(value, ":")] = '\0';
    iotimes_io_describe(file, hint->key, value);
    return true;
}

void iot_mpiio_tell_hints(struct iot_caller *caller, struct iot_item *file, uintptr_t handle)
{
    int saved = errno;
    union iot_mpi_handle copy = {.word = 0};
    if (!iot_mpi_abi.open_mpi &&
        IOT_MPI_ASK(caller, PMPI_File_get_info, uintptr_t, void *)(handle, &copy) == 0) {
        uintptr_t info = iot_mpi_handle_at(&iot_mpi_abi.handles, &copy);
        bool is_romio = tell(caller, file, info, &hints[0]);
        for (size_t i = 1; is_romio && i < IOT_COUNT(hints); i++)
            tell(caller, file, info, &hints[i]);
        IOT_MPI_ASK(caller, PMPI_Info_free, void *)(&copy);
    }
    errno = saved;
}
