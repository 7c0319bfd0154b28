/* Tells an MPI's ABI by the value that it gives MPI_INFO_NULL. Its name would not do: one MPI may
 * offer two ABIs, and a translating layer may offer another MPI's. */
#include "preload/mpiio/abi.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>

static const struct iot_mpi_abi mpich = {.handles = {sizeof(int), 0x1c000000},
                                         .mode_create = 1,
                                         .mode_rdonly = 2,
                                         .byte = 0x4c00010d,
                                         .no_type = 0x0c000000,
                                         .no_request = 0x2c000000,
                                         .no_status = 1,
                                         .status_size = 5 * sizeof(int)};

static const struct iot_mpi_abi standard = {.handles = {sizeof(void *), 0x130},
                                            .mode_create = 2,
                                            .mode_rdonly = 16,
                                            .byte = 0x247,
                                            .no_type = 0x200,
                                            .no_request = 0x180,
                                            .status_size = 8 * sizeof(int)};

struct iot_mpi_abi iot_mpi_abi;

/* A program that names such an object has its own copy, which is then the one in use. */
static uintptr_t object(struct iot_caller *caller, enum iot_mpi_index index)
{
    void *global = dlsym(RTLD_DEFAULT, iot_mpi.names[index]);
    (void)dlerror();
    return global ? (uintptr_t)global : (uintptr_t)iot_caller_find(caller, index);
}

static struct iot_mpi_abi open_mpi(struct iot_caller *caller)
{
    return (struct iot_mpi_abi){.handles = {sizeof(void *), object(caller, AT_ompi_mpi_info_null)},
                                .open_mpi = true,
                                .mode_create = 1,
                                .mode_rdonly = 2,
                                .byte = object(caller, AT_ompi_mpi_byte),
                                .no_type = object(caller, AT_ompi_mpi_datatype_null),
                                .no_request = object(caller, AT_ompi_request_null),
                                .status_size = 4 * sizeof(int) + sizeof(size_t)};
}

static bool recognise(struct iot_caller *caller, struct iot_mpi_abi *abi)
{
    for (size_t i = AT_PMPI_File_get_info; i <= AT_PMPI_Type_size_x; i++)
        if (!iot_caller_find(caller, i))
            return false;
    struct iot_mpi_handles seen;
    if (!iot_mpi_handles_learn(&seen, iot_caller_function(caller, AT_PMPI_Info_create),
                               iot_caller_function(caller, AT_PMPI_Info_free)))
        return false;
    const struct iot_mpi_abi known[] = {mpich, standard, open_mpi(caller)};
    for (size_t i = 0; i < IOT_COUNT(known); i++) {
        *abi = known[i];
        if (abi->byte && abi->handles.size == seen.size && abi->handles.no_info == seen.no_info)
            return true;
    }
    return false;
}

bool iot_mpi_abi_learn(struct iot_caller *caller)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static const void *_Atomic owner;
    int saved = errno;
    struct iot_mpi_abi abi;
    if (!owner && recognise(caller, &abi)) {
        pthread_mutex_lock(&lock);
        if (!owner) {
            iot_mpi_abi = abi;
            owner = caller->library;
        }
        pthread_mutex_unlock(&lock);
    }
    errno = saved;
    return owner == caller->library;
}

/* Open MPI refuses only the two nulls. In MPICH, under either ABI, the top two bits say where an
 * object is kept, the next four that it is a datatype, and the rest are its size or place. */
bool iot_mpi_type_is_sound(uintptr_t type)
{
    if (iot_mpi_abi.open_mpi)
        return type && type != iot_mpi_abi.no_type;
    if (iot_mpi_abi.no_type == standard.no_type && type < 0x1000)
        return type > standard.no_type && type < 0x300;
    uint32_t top = (uint32_t)type >> 16;
    return top == 0x4c00 || top == 0x8c00 || top == 0xcc00;
}

uint64_t iot_mpi_type_bytes(struct iot_caller *caller, uintptr_t type, int64_t count)
{
    /* The handle of one of MPICH's own types holds its size. */
    if (count > 0 && iot_mpi_abi.no_type == mpich.no_type && (uint32_t)type >> 16 == 0x4c00)
        return (uint64_t)count * (type >> 8 & 0xff);
    int64_t size = 0;
    int64_t bytes = 0;
    if (count <= 0 || IOT_MPI_ASK(caller, PMPI_Type_size_x, uintptr_t, int64_t *)(type, &size) ||
        size < 0 || __builtin_mul_overflow(size, count, &bytes))
        return 0;
    return (uint64_t)bytes;
}

uint64_t iot_mpi_status_bytes(struct iot_caller *caller, uintptr_t status, uint64_t expected)
{
    /* Every write comes here under Open MPI, whose status ends in the bytes. */
    if (status && iot_mpi_abi.open_mpi)
        return iot_min(*(const size_t *)(status + 4 * sizeof(int)), expected);
    int64_t bytes = -1;
    if (!status || !expected ||
        IOT_MPI_ASK(caller, PMPI_Get_elements_x, uintptr_t, uintptr_t,
                    int64_t *)(status, iot_mpi_abi.byte, &bytes))
        return expected;
    return iot_min((uint64_t)bytes, expected);
}
