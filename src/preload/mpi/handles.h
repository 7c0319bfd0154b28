/* MPI's handles, without its header. */
#ifndef IOT_MPI_HANDLES_H
#define IOT_MPI_HANDLES_H

#include <string.h>

#include "preload/bind/binding.h"

/* A handle in memory: an int in MPICH and its kin, and a pointer in others. */
union iot_mpi_handle {
    int number;
    uintptr_t word;
};

struct iot_mpi_handles {
    size_t size;
    uintptr_t no_info; /* MPI_INFO_NULL */
};

static inline uintptr_t iot_mpi_handle_at(const struct iot_mpi_handles *handles, const void *at)
{
    union iot_mpi_handle handle = {.word = 0};
    memcpy(&handle, at, handles->size);
    return handles->size == sizeof(int) ? (uintptr_t)handle.number : handle.word;
}

/* Freeing an info object sets its handle to MPI_INFO_NULL, and so shows that and a handle's size.
 */
static inline bool iot_mpi_handles_learn(struct iot_mpi_handles *handles, iot_function *info_create,
                                         iot_function *info_free)
{
    static const int untouched[2] = {0x5a5a5a5a, 0x5a5a5a5a};
    _Alignas(uintptr_t) int handle[2];
    memcpy(handle, untouched, sizeof handle);
    if (((int (*)(void *))info_create)(handle) != 0 || ((int (*)(void *))info_free)(handle) != 0)
        return false;
    handles->size = handle[1] == untouched[1] ? sizeof(int) : sizeof(uintptr_t);
    handles->no_info = iot_mpi_handle_at(handles, handle);
    return true;
}

#endif
