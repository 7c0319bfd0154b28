/* An iteration's file: what it holds besides records, and its opening and closing. */
#ifndef IOT_OPENPMD_ITERATION_H
#define IOT_OPENPMD_ITERATION_H

#include "openpmd/state.h"

/* Checks and settles the arguments, and creates the file. Collective, and agrees. */
void iot_iteration_open(iotimes_openpmd *series, const struct iotimes_openpmd_iteration *given);

/* Makes room for a new field or species of `bytes` in `objects` datasets and groups. Returns the
 * group to create it in, or IOT_H5_NONE. Collective, and agrees. */
hid_t iot_iteration_admit(iotimes_openpmd *series, enum iot_section section, const char *name,
                          uint64_t bytes, uint64_t objects);

/* Publishes the file, or after a failure removes what there is of it. With `settle`, the call's
 * terms are settled first, in the phase `close`. Collective, and agrees. */
void iot_iteration_close(iotimes_openpmd *series, bool settle);

#endif
