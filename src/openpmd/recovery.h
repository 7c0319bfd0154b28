/* Keeps HDF5 from hanging or crashing after a write has failed. On an error it leaves out MPI calls
 * that the other ranks wait in, and does not clean up after itself. */
#ifndef IOT_OPENPMD_RECOVERY_H
#define IOT_OPENPMD_RECOVERY_H

#include <hdf5.h>

/* A copy of the hints with which HDF5 sets views of a file that was created with `given`, or
 * MPI_INFO_NULL. Collective, so it cannot wait until a write has failed. */
MPI_Info iot_recover_hints(hid_t file, MPI_Info given);

/* For a rank whose write failed in MPI-IO, inside a collective H5Dwrite(). It takes those hints. */
void iot_recover_from_write(hid_t file, MPI_Info hints);

/* Detaches a file that is to be discarded from the disk, so that closing it cannot fail there.
 * Collective. */
void iot_recover_detach(hid_t file, MPI_Comm comm);

/* For a rank on which closing a file failed. */
void iot_recover_from_close(void);

#endif
