/* The constants of the MPI whose files are watched, and the questions that need them. That MPI is
 * the first of a known ABI to name a file: MPICH's, Open MPI's or the standard's. */
#ifndef IOT_MPIIO_ABI_H
#define IOT_MPIIO_ABI_H

#include "preload/mpi/handles.h"
#include "preload/mpi/interface.h"

struct iot_mpi_abi {
    struct iot_mpi_handles handles; /* but for a file's, which is a pointer in all three */
    bool open_mpi;
    int mode_create, mode_rdonly;
    uintptr_t byte, no_type, no_request, no_status; /* the last is also MPI_STATUSES_IGNORE */
    size_t status_size;
};

/* Room for a status. */
struct iot_mpi_status {
    uint64_t words[4];
};

/* Constant once iot_mpi_abi_learn() has given true. */
extern IOT_HIDDEN struct iot_mpi_abi iot_mpi_abi;

/* Whether the caller's MPI is that one. It must have been initialised. */
bool iot_mpi_abi_learn(struct iot_caller *caller);

/* NOLINTNEXTLINE(bugprone-macro-parentheses): a list of types */
#define IOT_MPI_ASK(caller, name, ...)                                                             \
    ((int (*)(__VA_ARGS__))iot_caller_function(caller, AT_##name))

/* Whether a datatype may be asked about before any call has accepted it. Given a bad one, a read or
 * write returns an error, but the question ends the job. */
bool iot_mpi_type_is_sound(uintptr_t type);

uint64_t iot_mpi_type_bytes(struct iot_caller *caller, uintptr_t type, int64_t count);

/* How many of the `expected` bytes the status of a successful call reports. */
uint64_t iot_mpi_status_bytes(struct iot_caller *caller, uintptr_t status, uint64_t expected);

#endif
