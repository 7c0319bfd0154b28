/* A series, and the frame that the calls which write into it share.
 *
 * Such a call checks its arguments, settles them with the other ranks and creates its datasets, all
 * in the phase `setup`. What a rank does alone follows in `prepare`, and all waiting in `flush`. */
#ifndef IOT_OPENPMD_SERIES_H
#define IOT_OPENPMD_SERIES_H

#include "openpmd/state.h"

/* Starts a public call that needs an open iteration, and proposes its terms. Returns 0, or what
 * that call is to return at once. */
int iot_series_enter(iotimes_openpmd *series, const char *call);

/* Ends that call and gives its result. The ranks must have agreed since they last could fail. */
int iot_series_leave(iotimes_openpmd *series);

/* How many flushes a rank makes that needs `own`: collective ones take all ranks. Collective. */
uint64_t iot_series_rounds(const iotimes_openpmd *series, uint64_t own);

/* Writes a piece, or nothing after a failure. Collective, and agrees, unless writes are
 * independent. */
void iot_series_write(iotimes_openpmd *series, hid_t dataset, hid_t type,
                      const struct iot_piece *piece, const void *values);

/* Ends a flush, and tells whether to go on. Collective writes agree each time. Independent ones
 * must not wait for each other, so each rank agrees once: after its last flush, or its failure. */
bool iot_series_flushed(iotimes_openpmd *series, bool last);

/* Tells the tracer if the flush that has just ended was not collective after all. */
void iot_series_report_mode(iotimes_openpmd *series);

#endif
