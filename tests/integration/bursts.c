/* Plays a back end that writes and reads a few items at random, as fast as it can. It prints how
 * many calls took the quick path. */
#include <stdio.h>

#include <iotimes.h>

#include "../faults/chance.h"
#include "core/thread.h"
#include "trace/io.h"

enum { STEPS = 4, CALLS = 20000, ITEMS = 6 };

static uint64_t state = 1;
static unsigned quick;

static void call(enum iot_op op, struct iot_item *item, uint64_t bytes, int64_t result)
{
    int depth = iotimes_io_enter(op, item, bytes);
    quick += iot_self->calls.context.burst.open != NULL;
    if (chance(&state, 4) == 0)
        iotimes_io_leave(iotimes_io_enter(IOT_OP_LOCK, item, 0), 0);
    iotimes_io_leave(depth, result);
}

static void move(struct iot_item *item, enum iot_op op)
{
    int64_t bytes = chance(&state, 100);
    unsigned outcome = chance(&state, 200);
    call(op, item, (uint64_t)bytes, outcome == 0 ? IOT_FAILED : outcome < 20 ? bytes / 2 : bytes);
}

static void write_step(struct iot_item *file, uint64_t step)
{
    static const char *const texts[ITEMS][3] = {{"/E/x", "E", "x"},
                                                {"/E/y", "E", "y"},
                                                {"/e/a", "e", "positionOffset/x"},
                                                {"/e/b", "e", "particlePatches/numParticles"},
                                                {"/u"},
                                                {"/v"}};
    static const enum iot_kind kinds[ITEMS / 2] = {IOT_KIND_FIELD, IOT_KIND_SPECIES,
                                                   IOT_KIND_DATASET};
    struct iot_item *items[ITEMS];
    for (size_t i = 0; i < ITEMS; i++) {
        struct iot_meaning meaning = {
            texts[i][0], kinds[i / 2], texts[i][1], texts[i][2], .in_step = texts[i][1] != NULL,
            .step = step};
        call(IOT_OP_DEFINE, items[i] = iotimes_io_object(file, &meaning, 0), 0, 0);
    }
    for (unsigned i = 0, which = 0; i < CALLS; i++) {
        which = chance(&state, 2) ? which : chance(&state, ITEMS);
        move(items[which], which == ITEMS - 1 && chance(&state, 8) ? IOT_OP_READ : IOT_OP_WRITE);
        if (chance(&state, 500) == 0)
            call(IOT_OP_META, items[which], 0, 0);
    }
    for (size_t i = 0; i < ITEMS; i++)
        iotimes_io_release(items[i]);
}

int main(void)
{
    iotimes_io_watch();
    iotimes_init();
    struct iot_item *file = iotimes_io_file(IOT_API_HDF5, "a.h5", IOT_TO_CREATE, 0);
    call(IOT_OP_OPEN, file, 0, 0);
    for (uint64_t step = 0; step < STEPS; step++)
        write_step(file, step);
    call(IOT_OP_CLOSE, file, 0, 0);
    iotimes_io_release(file);
    iotimes_finalize();
    return printf("%u\n", quick) < 0;
}
