/* A collective write that needs only MPI-IO's independent one.
 *
 * When the disk refuses a collective write, Open MPI's own MPI-IO reports success or hangs, and
 * may not even leave an errno. Its independent writes tell the truth. So there the plugin itself
 * gathers the ranks' interleaved pieces into tiles, which are contiguous in the file. */
#ifndef IOT_OPENPMD_GATHER_H
#define IOT_OPENPMD_GATHER_H

#include "openpmd/h5.h"

/* Writes all ranks' pieces if any is scattered over the file, and else returns false. The ranks
 * must have agreed. Collective, and agrees. */
bool iot_gather_write(struct iot_team *team, struct iot_h5_file *file, hid_t dataset, hid_t type,
                      const struct iot_piece *piece, const void *values);

#endif
