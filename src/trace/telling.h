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

/* What the thread's context holds while its lines are about that item. */
IOT_INLINE uint64_t iot_tell_subject(const struct iot_item *item, enum iot_phase phase)
{
    return phase == IOT_READ ? ~item->hash : item->hash;
}

/* The last line with which a call opens `flush`, `other` or `read` on an object. */
IOT_INLINE struct iot_event iot_tell_part(const struct iot_item *item, enum iot_phase phase,
                                          uint64_t bytes)
{
    static const enum iot_line parts[][2] = {
        [IOT_FLUSH] = {IOT_LINE_COMPONENT_WRITE, IOT_LINE_SLICE_WRITE},
        [IOT_OTHER] = {IOT_LINE_COMPONENT_SETTLE, IOT_LINE_SLICE_SETTLE},
        [IOT_READ] = {IOT_LINE_COMPONENT_READ, IOT_LINE_SLICE_READ}};
    return (struct iot_event){parts[phase][item->kind == IOT_KIND_SPECIES], .numbers = {bytes},
                              .text = item->part, .length = item->part_length};
}

/* The lines with which a call opens that phase. */
void iot_tell_entry(struct iot_thread *thread, uint64_t now, const struct iot_call *call,
                    enum iot_phase phase);

void iot_tell_share(struct iot_thread *thread, uint64_t now, const struct iot_item *item,
                    uint64_t weight, uint64_t whole);

/* Gives the thread's latest subject, which had none, the item's name. */
void iot_tell_name(struct iot_thread *thread, uint64_t now, const struct iot_item *named);

#endif
