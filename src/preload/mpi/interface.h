/* The names of MPI that the wrappers look up. A caller's `library` is its PMPI_Get_version. */
#ifndef IOT_MPI_INTERFACE_H
#define IOT_MPI_INTERFACE_H

#include "preload/mpi/host.h"

/* The calls that are not timed: name, number of arguments. */
#define INIT_CALLS(X)                                                                              \
    X(MPI_Init, 2)                                                                                 \
    X(MPI_Init_thread, 4)                                                                          \
    X(mpi_init_, 1) X(mpi_init_thread_, 3) X(mpi_init_f08_, 1) X(mpi_init_thread_f08_, 3)
#define FORTRAN_CONTROL_CALLS(X) X(mpi_pcontrol_, 2) X(mpi_pcontrol_f08_, 2)

#ifdef IOT_PRELOADED
#define SESSION_CALLS(X) X(MPI_Session_init, 3) X(mpi_session_init_, 4) X(mpi_session_init_f08_, 4)
/* What preload/mpiio asks. The last four are Open MPI's constants. */
#define QUESTIONS(X)                                                                               \
    X(PMPI_File_get_info, 2)                                                                       \
    X(PMPI_Comm_size, 2)                                                                           \
    X(PMPI_Get_elements_x, 3)                                                                      \
    X(PMPI_Info_create, 1)                                                                         \
    X(PMPI_Info_free, 1)                                                                           \
    X(PMPI_Info_get, 5)                                                                            \
    X(PMPI_Type_size_x, 2)                                                                         \
    X(ompi_mpi_byte, 0)                                                                            \
    X(ompi_mpi_datatype_null, 0) X(ompi_mpi_info_null, 0) X(ompi_request_null, 0)
#else
#define SESSION_CALLS(X)
#define QUESTIONS(X)
#endif

#define OTHER_CALLS(X)                                                                             \
    X(PMPI_Get_version, 2)                                                                         \
    X(PMPI_Get_library_version, 2)                                                                 \
    X(PMPI_Finalized, 1)                                                                           \
    X(MPI_Initialized, 1)                                                                          \
    X(MPI_Pcontrol, 1) INIT_CALLS(X) SESSION_CALLS(X) FORTRAN_CONTROL_CALLS(X) QUESTIONS(X)

enum iot_mpi_index {
#define X(name, count) AT_##name,
    OTHER_CALLS(X)
#undef X
#define IOT_C_CALL(category, name, count) AT_##name,
#define IOT_FORTRAN_CALL(category, name, count, extra) AT_##name,
#define IOT_IO_CALL(category, name, count, watcher, op, form) AT_##name,
#include "preload/mpi/calls.h"
        CALLS
};

extern IOT_HIDDEN struct iot_interface iot_mpi;

#endif
