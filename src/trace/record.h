/* Events as they wait in a thread's queue, and putting them there. */
#ifndef IOT_RECORD_H
#define IOT_RECORD_H

#include "core/thread.h"
#include "core/worker.h"
#include "trace/lines.h"

/* Records that are not events. */
enum {
    IOT_RECORD_ANCHOR = IOT_LINES, /* its one number is the UNIX time of its ticks */
    IOT_RECORD_PAUSE
};

/* After its numbers comes its text, or the address of a name that is its text. */
struct iot_record {
    uint64_t ticks;
    uint32_t index;
    uint16_t length; /* of what follows the numbers */
    uint8_t line;
    uint8_t count : 7; /* of the numbers */
    uint8_t by_name : 1;
    uint64_t numbers[];
};

enum {
    IOT_LONGEST_RECORD = sizeof(struct iot_record) + 4 * sizeof(uint64_t) + IOT_NAME_LENGTH + 1
};

/* Users' text, which need not end in a NUL. */
struct iot_words {
    const char *text;
    size_t length;
};

IOT_INLINE struct iot_words iot_record_text(const struct iot_record *record)
{
    const char *text = (const char *)(record->numbers + record->count);
    if (!record->by_name)
        return (struct iot_words){text, record->length};
    const struct iot_name *name = NULL;
    memcpy(&name, text, sizeof(const struct iot_name *));
    return (struct iot_words){name->text, name->length};
}

/* The values of a line. Those that its words do not use are ignored. */
struct iot_event {
    enum iot_line line;
    unsigned index;
    uint64_t numbers[3];
    const char *text;
    size_t length;
    const struct iot_name *name; /* the text's own entry in the table of names, or NULL */
};

extern IOT_HIDDEN struct iot_channel iot_trace_channel;

/* Whether a back end watches the process, whose trace is then of format 3. */
extern IOT_HIDDEN atomic_bool iot_trace_is_watched;

IOT_INLINE size_t iot_record_size(size_t count, size_t length)
{
    return sizeof(struct iot_record) + count * sizeof(uint64_t) + iot_round_to_8(length);
}

/* Makes room for `size` bytes after a fresh anchor. False when the event cannot be kept. */
IOT_COLD bool iot_record_prepare(struct iot_thread *thread, uint64_t now, size_t size);

IOT_INLINE size_t iot_event_length(struct iot_event event)
{
    return event.name ? sizeof(const struct iot_name *) : event.length;
}

IOT_INLINE size_t iot_event_size(struct iot_event event)
{
    return iot_record_size(iot_line_facts(event.line)->numbers, iot_event_length(event));
}

/* Writes an event's record at `to`, and returns its end. */
IOT_INLINE char *iot_record_write(char *to, uint64_t now, struct iot_event event)
{
    unsigned count = iot_line_facts(event.line)->numbers;
    struct iot_record *record = (struct iot_record *)to;
    *record = (struct iot_record){
        now,       event.index,       (uint16_t)iot_event_length(event), (uint8_t)event.line,
        count & 3, event.name != NULL};
    for (unsigned i = 0; i < count; i++)
        record->numbers[i] = event.numbers[i];
    if (event.name)
        memcpy(record->numbers + count, &event.name, iot_event_length(event));
    else if (event.length)
        memcpy(record->numbers + count, event.text, event.length);
    return to + iot_event_size(event);
}

/* Where so many bytes of records go, or NULL if that needs preparation. */
IOT_INLINE char *iot_record_room(const struct iot_thread *thread, uint64_t now, size_t size)
{
    if (IOT_UNLIKELY(now >= thread->anchor_due))
        return NULL;
    char *end = iot_queue_end(thread->trace);
    if (IOT_UNLIKELY(!iot_block_fits(thread->trace->tail, end, size)))
        return NULL;
    if (!end)
        __builtin_unreachable(); /* spares the callers a test */
    iot_block_prefetch(end);
    return end;
}

/* Queues an event, unless that needs preparation. */
IOT_INLINE bool iot_record_try(struct iot_thread *thread, uint64_t now,
                               const struct iot_event *event)
{
    char *end = iot_record_room(thread, now, iot_event_size(*event));
    if (IOT_UNLIKELY(!end))
        return false;
    struct iot_block *tail = thread->trace->tail;
    iot_block_commit(tail, iot_record_write(end, now, *event), 1);
    return true;
}

/* Queues an event, if this rank is traced. */
IOT_INLINE void iot_record(struct iot_thread *thread, uint64_t now, struct iot_event event)
{
    if (!(thread->mode & IOT_MODE_TRACE))
        return;
    iot_busy_begin();
    bool kept = iot_record_try(thread, now, &event);
    if (IOT_UNLIKELY(!kept) && (kept = iot_record_prepare(thread, now, iot_event_size(event))))
        iot_block_commit(thread->trace->tail,
                         iot_record_write(iot_queue_end(thread->trace), now, event), 1);
    iot_busy_end();
    if (IOT_UNLIKELY(thread->mode & IOT_MODE_WRITE_THROUGH) && kept)
        iot_worker_sync();
}

/* For the quick path, once the thread is known to be plain: moves its time to `now` and queues the
 * event. False, with nothing changed, when that takes more than a few stores. */
IOT_INLINE bool iot_record_quickly(struct iot_thread *thread, uint64_t now,
                                   const struct iot_event *event)
{
    if (IOT_UNLIKELY(now < thread->last) ||
        (IOT_LIKELY(thread->mode & IOT_MODE_TRACE) && !iot_record_try(thread, now, event)))
        return false;
    thread->last = now;
    return true;
}

#endif
