/* The MPI wrappers' home in libiotimes-pmpi. Whoever links or preloads it has chosen the MPI. */
#include <mpi.h>

#include "mpi/adopt.h"
#include "preload/bind/objects.h"
#include "preload/mpi/host.h"

/* The compiler checks each call's number of arguments against MPI's own header. */
#define ZERO(n) 0
#define IOT_C_CALL(category, name, count)                                                          \
    _Static_assert(sizeof name(IOT_LIST_##count(ZERO)) == sizeof(int), #name);
#define IOT_FORTRAN_CALL(category, name, count, extra)
#include "preload/mpi/calls.h"

bool iot_mpi_is_timed(void)
{
    return true;
}

void iot_mpi_start(const struct iot_mpi_marks *marks)
{
    (void)marks;
    iotimes_module_mpi_adopt(iot_program_has_own_run(), false);
}
