/** @file
 * This rank's MPI time by category. iotimes_mpi.h includes this file, and the rules at the top of
 * iotimes.h hold.
 *
 * MPI calls are timed when the program is linked with `libiotimes-pmpi` or runs under
 * `iotimes run`. Otherwise these calls work too, and every figure is 0. They act on all threads.
 *
 * The categories are "all-to-all", "broadcast", "probe", "reduce", "gather", "scatter", "request",
 * "wait", "point-to-point", "barrier", "communicator" and "file". "total", or NULL, is their sum.
 */
#ifndef IOTIMES_MPI_STATS_H
#define IOTIMES_MPI_STATS_H

#include <iotimes.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Turns counting off with 0, and on with anything else, as `MPI_Pcontrol(0)` and
 * `MPI_Pcontrol(1)` do. It is on at the start. */
IOTIMES_API int iotimes_mpi_stats_enable(int enable);

/** Stops counting until the matching iotimes_mpi_stats_resume(). Pairs nest, and leave the choice
 * of iotimes_mpi_stats_enable() as it is. */
IOTIMES_API int iotimes_mpi_stats_suspend(void);

/** Undoes one iotimes_mpi_stats_suspend(). */
IOTIMES_API int iotimes_mpi_stats_resume(void);

/** Sets every category back to zero, also in the summary. */
IOTIMES_API int iotimes_mpi_stats_reset(void);

/** The seconds spent in a category's calls. An unknown category gives 0 and a warning. */
IOTIMES_API double iotimes_mpi_stats_seconds(const char *category);

/** The number of a category's calls. An unknown category gives 0 and a warning. */
IOTIMES_API uint64_t iotimes_mpi_stats_calls(const char *category);

#ifdef __cplusplus
}
#endif

#if !IOTIMES_ENABLED
#define iotimes_mpi_stats_enable(...) IOTIMES_OFF(iotimes_mpi_stats_enable(__VA_ARGS__))
#define iotimes_mpi_stats_suspend(...) IOTIMES_OFF(iotimes_mpi_stats_suspend(__VA_ARGS__))
#define iotimes_mpi_stats_resume(...) IOTIMES_OFF(iotimes_mpi_stats_resume(__VA_ARGS__))
#define iotimes_mpi_stats_reset(...) IOTIMES_OFF(iotimes_mpi_stats_reset(__VA_ARGS__))
#define iotimes_mpi_stats_seconds(...) IOTIMES_OFF(iotimes_mpi_stats_seconds(__VA_ARGS__))
#define iotimes_mpi_stats_calls(...) IOTIMES_OFF(iotimes_mpi_stats_calls(__VA_ARGS__))
#endif

#endif
