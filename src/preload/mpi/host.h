/* What differs between the two homes of the MPI wrappers: libiotimes-pmpi, which is linked with MPI
 * (linked.c), and the module of `iotimes run`, which is not (preloaded.c). */
#ifndef IOT_MPI_HOST_H
#define IOT_MPI_HOST_H

#include "preload/bind/binding.h"

/* IOT_LIST_3(F) is F(1), F(2), F(3). */
#define IOT_LIST_1(F) F(1)
#define IOT_LIST_2(F) IOT_LIST_1(F), F(2)
#define IOT_LIST_3(F) IOT_LIST_2(F), F(3)
#define IOT_LIST_4(F) IOT_LIST_3(F), F(4)
#define IOT_LIST_5(F) IOT_LIST_4(F), F(5)
#define IOT_LIST_6(F) IOT_LIST_5(F), F(6)
#define IOT_LIST_7(F) IOT_LIST_6(F), F(7)
#define IOT_LIST_8(F) IOT_LIST_7(F), F(8)
#define IOT_LIST_9(F) IOT_LIST_8(F), F(9)
#define IOT_LIST_10(F) IOT_LIST_9(F), F(10)
#define IOT_LIST_11(F) IOT_LIST_10(F), F(11)
#define IOT_LIST_12(F) IOT_LIST_11(F), F(12)

/* Whether MPI calls are to be timed. */
bool iot_mpi_is_timed(void);

/* An MPI's PMPI_Get_version, PMPI_Get_library_version and PMPI_Finalized. It is known by the first:
 * tools such as Darshan define the PMPI_ names of the calls that they watch, PMPI_Init among them,
 * but have no use for that one. The others may be NULL. */
struct iot_mpi_marks {
    iot_function *version, *library_version, *finalized;
};

/* That MPI has been initialised. Starts the run. */
void iot_mpi_start(const struct iot_mpi_marks *marks);

#endif
