/* The lines of a watched call. Each has the time at which it is recorded. */
#ifndef IOT_TELLING_H
#define IOT_TELLING_H

#include "trace/record.h"
#include "trace/rounds.h"

/* A line that has at most one number. */
void iot_tell_line(struct iot_thread *thread, uint64_t now, enum iot_line line, uint64_t number);
void iot_tell_note(struct iot_thread *thread, uint64_t now, const char *text);

/* Says which file and round the next call is in, as far as that is news. `place` is NULL for one
 * that reads, or whose file makes no dump. */
void iot_tell_place(struct iot_thread *thread, uint64_t now, enum iot_api api,
                    const struct iot_item *file, const struct iot_place *place);

/* The lines with which a call opens that phase. */
void iot_tell_entry(struct iot_thread *thread, uint64_t now, const struct iot_call *call,
                    enum iot_phase phase);

void iot_tell_share(struct iot_thread *thread, uint64_t now, const struct iot_item *item,
                    uint64_t weight, uint64_t whole);

/* Gives the thread's latest subject, which had none, the item's name. */
void iot_tell_name(struct iot_thread *thread, uint64_t now, const struct iot_item *named);

#endif
