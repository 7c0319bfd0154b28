/** @file
 * iotimes in an MPI program. The rules at the top of iotimes.h hold here too.
 */
#ifndef IOTIMES_MPI_H
#define IOTIMES_MPI_H

#include <mpi.h>

#include <iotimes.h>
#include <iotimes_mpi_stats.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Starts a run of the ranks in `comm`: they agree on its folder, choose the traced ranks and
 * measure their clocks' offsets. Collective. Disjoint communicators get a run each. A process has
 * one run: a second call does nothing. */
IOTIMES_API int iotimes_mpi_init(MPI_Comm comm);

/** Rewrites the summary with the totals so far.
 * Collective over the run's ranks. */
IOTIMES_API int iotimes_mpi_summary(void);

#ifdef __cplusplus
}
#endif

#if !IOTIMES_ENABLED
#define iotimes_mpi_init(...) IOTIMES_OFF(iotimes_mpi_init(__VA_ARGS__))
#define iotimes_mpi_summary(...) IOTIMES_OFF(iotimes_mpi_summary(__VA_ARGS__))
#endif

#endif
