/* What a recording thread writes shares no cache line with what other threads use, wherever the
 * heap happens to put things. */
#include <pthread.h>
#include <stdlib.h>

#include <iotimes.h>

#include "core/thread.h"
#include "tap.h"

enum { ROUNDS = 200, LINE = 64, FEWEST_SPANS = 12 * ROUNDS, SPANS = 20 * ROUNDS };

enum owner { PROGRAM, NAMES, FIRST_THREAD, SECOND_THREAD, OWNERS };

static struct span {
    enum owner owner;
    uintptr_t first_line;
    uintptr_t last_line;
} spans[SPANS];
static size_t span_count;

static void *kept[2][ROUNDS];

static void note(enum owner owner, const void *start, size_t size)
{
    if (start && span_count < SPANS)
        spans[span_count++] =
            (struct span){owner, (uintptr_t)start / LINE, ((uintptr_t)start + size - 1) / LINE};
}

static void note_totals(enum owner owner, const struct iot_thread *thread)
{
    note(owner, thread, sizeof *thread);
    note(owner, thread->rows, thread->row_capacity * sizeof(struct iot_row *));
    for (const struct iot_row *row = thread->first_row; row; row = row->next) {
        note(owner, row, sizeof *row + iot_kinds[row->name->kind].cells * sizeof row->cells[0]);
        note(owner, row->nodes, sizeof *row->nodes);
        if (!iot_name_is_catch_all(row->name))
            note(NAMES, row->name, sizeof *row->name + row->name->length + 1);
    }
}

/* The rest counts only while the thread lives. Of what has a private type, the start will do. */
static void note_the_rest(enum owner owner, const struct iot_thread *thread)
{
    note(owner, thread->history, 1);
    for (size_t i = 0; i < IOT_EXTENSIONS; i++)
        note(owner, thread->extensions[i], 1);
    note(owner, thread->trace, sizeof *thread->trace);
    note(owner, thread->trace->tail, sizeof *thread->trace->tail);
}

/* The program's small blocks fill whatever gaps the library leaves. */
static void record(enum owner owner)
{
    for (size_t i = 0; i < ROUNDS; i++) {
        char name[32];
        (void)snprintf(name, sizeof name, "name%zu", i);
        size_t size = 8 + i % 7 * 16;
        note(PROGRAM, kept[owner - FIRST_THREAD][i] = malloc(size), size);
        iotimes_step_begin(i);
        iotimes_region_begin(name);
        iotimes_field_begin(name, 8, 1);
        iotimes_region_end(name);
        iotimes_step_end();
    }
    note_totals(owner, iot_self);
    note_the_rest(owner, iot_self);
}

static void *record_second(void *unused)
{
    record(SECOND_THREAD);
    return unused;
}

static int shared_lines(enum owner one, enum owner other)
{
    int shared = 0;
    for (const struct span *a = spans; a < spans + span_count; a++)
        for (const struct span *b = spans; a->owner == one && b < spans + span_count; b++)
            shared +=
                b->owner == other && a->first_line <= b->last_line && b->first_line <= a->last_line;
    return shared;
}

int main(void)
{
    iotimes_init();
    record(FIRST_THREAD);
    pthread_t second;
    pthread_create(&second, NULL, record_second, NULL);
    pthread_join(second, NULL);
    iotimes_finalize();

    ok(span_count > FEWEST_SPANS && span_count < SPANS, "all rows, nodes and names were seen");
    is_int(shared_lines(NAMES, FIRST_THREAD) + shared_lines(NAMES, SECOND_THREAD), 0,
           "names lie apart from the threads' totals");
    is_int(shared_lines(NAMES, PROGRAM), 0, "and from the program's data");
    is_int(shared_lines(FIRST_THREAD, PROGRAM) + shared_lines(SECOND_THREAD, PROGRAM), 0,
           "a thread's state lies apart from the program's data");
    is_int(shared_lines(FIRST_THREAD, SECOND_THREAD), 0, "and from another thread's");
    for (size_t i = 0; i < ROUNDS; i++) {
        free(kept[0][i]);
        free(kept[1][i]);
    }
    return done_testing();
}
