/* Choosing the lines of a watched call. */
#include "trace/telling.h"

/* One copy of the recording code serves all these lines. */
IOT_OUTLINE void tell(struct iot_thread *thread, uint64_t now, const struct iot_event *event)
{
    iot_record(thread, now, *event);
}

void iot_tell_line(struct iot_thread *thread, uint64_t now, enum iot_line line, uint64_t number)
{
    if (thread->mode & IOT_MODE_TRACE)
        tell(thread, now, &(struct iot_event){line, .numbers = {number}, .text = ""});
}

void iot_tell_note(struct iot_thread *thread, uint64_t now, const char *text)
{
    tell(thread, now, &(struct iot_event){IOT_LINE_NOTE, .text = text, .length = strlen(text)});
}

static struct iot_event about(enum iot_line line, const struct iot_item *item)
{
    return (struct iot_event){line, item->kind, .text = item->text,
                              .length = item->kind == IOT_KIND_ITERATION ? 0 : item->length,
                              .name = item->kind == IOT_KIND_FILE ? item->name : item->own};
}

static void tell_about(struct iot_thread *thread, uint64_t now, enum iot_line line,
                       const struct iot_item *item)
{
    struct iot_event event = about(line, item);
    tell(thread, now, &event);
}

static void tell_path(struct iot_thread *thread, uint64_t now, enum iot_line line, enum iot_api api,
                      const struct iot_item *file)
{
    tell(thread, now, &(struct iot_event){line, api, .text = file->text, .length = file->length});
}

void iot_tell_place(struct iot_thread *thread, uint64_t now, enum iot_api api,
                    const struct iot_item *file, const struct iot_place *place)
{
    struct iot_context *context = &thread->calls.context;
    if (!(thread->mode & IOT_MODE_TRACE))
        return;
    if (context->file != file->serial * IOT_APIS + api) {
        tell_path(thread, now, IOT_LINE_IN_FILE, api, file);
        *context = (struct iot_context){.file = file->serial * IOT_APIS + api};
    }
    uint64_t round = place && place->round ? place->round : UINT64_MAX;
    if (!place || (context->round == round && !place->newly_named))
        return;
    context->round = round;
    if (!place->round) {
        iot_tell_line(thread, now, IOT_LINE_BEFORE_ROUND, 0);
        return;
    }
    if (place->apart)
        iot_tell_line(thread, now, IOT_LINE_READ_BACK, 0);
    if (place->joined)
        iot_tell_line(thread, now, IOT_LINE_ROUNDS_JOINED, 0);
    tell(thread, now,
         &(struct iot_event){IOT_LINE_IN_ROUND, .numbers = {place->ordinal}, .text = place->pattern,
                             .length = strlen(place->pattern)});
    if (place->named)
        iot_tell_line(thread, now, IOT_LINE_ROUND_NAMED, place->step);
    context->subject = 0;
}

static void tell_of_file(struct iot_thread *thread, uint64_t now, const struct iot_call *call,
                         enum iot_phase phase)
{
    const struct iot_item *item = call->item;
    if (call->shares)
        iot_tell_line(thread, now, phase == IOT_READ ? IOT_LINE_SHARED_READ : IOT_LINE_SHARED_FLUSH,
                      0);
    else if (call->op == IOT_OP_OPEN && iot_item_is_file(item))
        tell_path(thread, now, phase == IOT_READ ? IOT_LINE_INPUT_OPEN : IOT_LINE_FILE_OPEN,
                  call->api, item);
    else if (phase == IOT_CLOSE)
        iot_tell_line(thread, now,
                      call->op == IOT_OP_CLOSE ? IOT_LINE_FILE_CLOSE : IOT_LINE_FILE_FLUSH, 0);
    else
        iot_tell_line(thread, now, phase == IOT_READ ? IOT_LINE_FILE_READ : IOT_LINE_FILE_DESCRIBE,
                      0);
}

void iot_tell_entry(struct iot_thread *thread, uint64_t now, const struct iot_call *call,
                    enum iot_phase phase)
{
    static const enum iot_line subjects[] = {[IOT_KIND_FIELD] = IOT_LINE_WRITE_FIELD,
                                             [IOT_KIND_SPECIES] = IOT_LINE_SPECIES_BEGIN,
                                             [IOT_KIND_DATASET] = IOT_LINE_WRITE_DATASET,
                                             [IOT_KIND_FILE] = IOT_LINE_WRITE_FILE};
    const struct iot_item *item = call->item;
    struct iot_context *context = &thread->calls.context;
    if (!(thread->mode & IOT_MODE_TRACE))
        return;
    if (item->kind == IOT_KIND_ITERATION || call->shares || phase >= IOT_OPEN ||
        (iot_item_is_file(item) && call->op == IOT_OP_OPEN)) {
        tell_of_file(thread, now, call, phase);
        context->subject = 0;
        return;
    }
    bool has_part = phase == IOT_READ ? call->op == IOT_OP_READ : phase != IOT_SETUP;
    uint64_t subject = iot_tell_subject(item, phase);
    if (!has_part || context->subject != subject)
        tell_about(thread, now, phase == IOT_READ ? IOT_LINE_READ_SUBJECT : subjects[item->kind],
                   item);
    context->subject = thread->calls.latest_subject = subject;
    if (has_part)
        iot_record(thread, now, iot_tell_part(item, phase, call->bytes));
}

void iot_tell_share(struct iot_thread *thread, uint64_t now, const struct iot_item *item,
                    uint64_t weight, uint64_t whole)
{
    struct iot_event event = about(IOT_LINE_SHARE, item);
    event.numbers[0] = weight;
    event.numbers[1] = whole;
    tell(thread, now, &event);
}

void iot_tell_name(struct iot_thread *thread, uint64_t now, const struct iot_item *named)
{
    thread->calls.context.subject = 0;
    tell_about(thread, now, IOT_LINE_NAMED_SUBJECT, named);
    if (named->kind != IOT_KIND_DATASET)
        tell(thread, now,
             &(struct iot_event){IOT_LINE_NAMED_PART, .text = named->part,
                                 .length = named->part_length});
}
