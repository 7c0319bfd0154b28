/* Turns what a thread has open into NVTX ranges, which must nest even where the calls do not.
 * Callers test IOT_MODE_NVTX first. Everything here keeps errno. */
#ifndef IOT_RANGES_H
#define IOT_RANGES_H

#include "core/thread.h"

enum iot_range_sort {
    IOT_RANGE_ITERATION,
    IOT_RANGE_FILE,
    IOT_RANGE_SUBJECT,
    IOT_RANGE_PHASE,
    IOT_RANGE_READ,
    IOT_RANGE_STEP,
    IOT_RANGE_REGION,
    IOT_RANGE_PLAIN
};

/* False when no tool is listening. */
bool iot_ranges_start(void);

/* Begins a range named `prefix` and then `text`. Its sort and key identify it to iot_ranges_end().
 */
void iot_ranges_begin(struct iot_thread *thread, enum iot_range_sort sort, const void *key,
                      const char *prefix, const char *text);

/* Ends the latest such range; false when there is none. Ranges begun after it are split there. */
bool iot_ranges_end(struct iot_thread *thread, enum iot_range_sort sort, const void *key);

/* Follows a phase call, which has updated the thread's output state. `subject` is the name of a
 * field, species or dataset that it began, or NULL. */
void iot_ranges_phase(struct iot_thread *thread, const char *subject, uint64_t bytes);

/* Begins the range of a read that the program has announced. */
void iot_ranges_read(struct iot_thread *thread, const char *name, uint64_t bytes);

/* Ends the iteration, file, subject, phase and read. */
void iot_ranges_end_output(struct iot_thread *thread);
void iot_ranges_end_all(struct iot_thread *thread);

#endif
