/* Sees HDF5's exit handler, which closes the files that are still open, as one call. That handler
 * calls no wrapper, but it gives a sign when it begins. An exit handler that is registered while
 * another runs is the next to run, and so marks the end. */
#include <stdlib.h>

#include "preload/hdf5/call.h"

enum { LIBRARIES = 16 };

/* Under iot_h5_lock(). */
static struct watched {
    struct iot_caller *h5;
    bool will_call_back; /* HDF5 forgets its callbacks whenever it shuts down */
} watched[LIBRARIES];

static atomic_bool exiting;
static struct iot_h5_call exit_call;

static void note_exit(void)
{
    exiting = true;
}

static void end_call(void)
{
    iot_h5_call_end(&exit_call, 0);
    exit_call.h5 = NULL;
}

static void begin_call(struct iot_caller *h5)
{
    if (!exiting || exit_call.h5 || atexit(end_call) != 0)
        return;
    iot_h5_call_init(&exit_call, h5, 0);
    iot_h5_shut_down(&exit_call);
}

static void call_back(void *data)
{
    struct watched *library = data;
    iot_h5_lock();
    library->will_call_back = false;
    iot_h5_unlock();
    begin_call(library->h5);
}

/* Before 1.14 there are no callbacks, and the sign is that HDF5 asks for the error handler alone.
 */
void iot_h5_exit_sign(struct iot_h5_call *call, const void *data)
{
    if (!data && iot_caller_has(call->h5, (uintptr_t)call->h5->library))
        begin_call(call->h5);
}

/* HDF5 has registered its own handler by now, so note_exit() runs before that. */
void iot_h5_watch_for_exit(struct iot_caller *h5)
{
    struct watched *library = watched;
    iot_h5_lock();
    while (library < watched + LIBRARIES - 1 && library->h5 && library->h5->library != h5->library)
        library++;
    struct watched before = *library;
    *library = (struct watched){before.h5 ? before.h5 : h5, true};
    iot_h5_unlock();
    if (!before.h5)
        (void)atexit(note_exit);
    if (!before.will_call_back && iot_caller_find(h5, IOT_AT_H5atclose))
        IOT_H5(h5, H5atclose)(call_back, library);
}
