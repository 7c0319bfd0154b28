/* The disk space that a run's growing files may take: together, under a tenth of what was free.
 * Only the background thread calls this. */
#ifndef IOT_ALLOWANCE_H
#define IOT_ALLOWANCE_H

#include "node/identity.h"

#define IOT_ALLOWANCE_MARK ".stopped"

/* Measures the space under the run's folder. `folder` must stay. */
void iot_allowance_begin(const char *folder, const struct iot_identity *identity);

/* Limits the trace, of which earlier processes have written so much. */
void iot_allowance_limit_trace(uint64_t bytes);

/* The most bytes for steps.csv. */
uint64_t iot_allowance_of_steps(void);

/* A file has reached its limit. The first process of the run to say so warns. */
void iot_allowance_spent(void);

#endif
