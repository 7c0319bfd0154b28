/* Event sets. An asynchronous call leaves its bytes on the set's queue, and the time in H5ESwait()
 * is shared out by them. */
#include "preload/hdf5/sizes.h"

enum { UNSIZED_KEPT = 64 };

/* Under iot_h5_lock(). */
struct events {
    bool busy; /* it has operations that no wait has seen to the end */
    bool writes;
    size_t unsized_count;
    struct unsized {
        hid_t id;
        enum iot_op op;
    } unsized[UNSIZED_KEPT];
};

/* Event sets have a space of their own, so that no other call can find one. */
static struct iot_handle handle_of(const struct iot_caller *h5, hid_t id)
{
    return (struct iot_handle){(const char *)h5->library + 1, (uint64_t)id};
}

void iot_h5_events_forget(struct iot_caller *h5)
{
    iotimes_io_unbind_all(handle_of(h5, 0).space, NULL);
    IOT_SET(iot_h5_busy_sets, 0);
}

static struct events *events_of(const struct iot_item *queue)
{
    return iot_item_facts(queue)->data;
}

/* Under the lock. */
static struct iot_item *make_busy(const struct iot_h5_call *call)
{
    struct iot_handle handle = handle_of(call->h5, call->events);
    if (!iotimes_io_find(handle))
        iotimes_io_bind(handle, iotimes_io_queue(IOT_API_HDF5, sizeof(struct events)));
    struct iot_item *queue = iotimes_io_find(handle);
    if (queue && !events_of(queue)->busy) {
        events_of(queue)->busy = true;
        iot_h5_busy_sets++;
    }
    return queue;
}

void iot_h5_defer(struct iot_h5_call *call, struct iot_item *item, uint64_t bytes)
{
    bool in_file = item && iot_item_facts(item)->file;
    bool writes = in_file && call->op != IOT_OP_READ && !iot_h5_file(item)->input;
    iot_h5_lock();
    struct iot_item *queue = make_busy(call);
    if (queue)
        events_of(queue)->writes |= writes;
    iot_h5_unlock();
    if (in_file)
        iotimes_io_defer(queue, writes ? IOT_OP_WRITE : IOT_OP_READ, item, bytes, true);
}

void iot_h5_defer_unsized(struct iot_h5_call *call, hid_t id)
{
    iot_h5_lock();
    struct iot_item *queue = make_busy(call);
    struct events *events = queue ? events_of(queue) : NULL;
    bool kept = events && events->unsized_count < UNSIZED_KEPT;
    if (kept)
        events->unsized[events->unsized_count++] = (struct unsized){id, call->op};
    iot_h5_unlock();
    if (!kept)
        iot_h5_tell_unsized(NULL);
}

/* Returns what the set held. */
static struct events make_idle(const struct iot_item *queue)
{
    iot_h5_lock();
    struct events events = *events_of(queue);
    *events_of(queue) = (struct events){0};
    if (events.busy && iot_h5_busy_sets)
        iot_h5_busy_sets--;
    iot_h5_unlock();
    return events;
}

static void add_unsized(struct iot_h5_call *call, struct unsized unsized)
{
    struct iot_item *dataset = iot_h5_find(call->h5, unsized.id);
    const struct iot_h5_shape *shape = dataset ? &iot_h5_object(dataset)->shape : NULL;
    if (shape)
        iot_h5_complete(call, dataset, unsized.id, true);
    if (shape && IOT_GET(shape->as_of) && IOT_GET(shape->element))
        iot_h5_record_late(unsized.op, dataset, IOT_GET(shape->points) * IOT_GET(shape->element));
    else
        iot_h5_tell_unsized(dataset);
    iotimes_io_release(dataset);
}

/* HDF5's Boolean has one byte in every version that has event sets. */
static void waited(struct iot_h5_call *call, hid_t result)
{
    (void)result;
    bool failed = *(const bool *)call->wait.failed;
    call->bytes = failed ? IOT_FAILED : *call->wait.count ? IOT_UNFINISHED : 0;
}

static void wait_ended(struct iot_h5_call *call, hid_t result)
{
    if (result < 0 || *call->wait.count)
        return;
    struct events events = make_idle(call->item);
    for (size_t i = 0; call->bytes != IOT_FAILED && i < events.unsized_count; i++)
        add_unsized(call, events.unsized[i]);
}

void iot_h5_events_wait(struct iot_h5_call *call, hid_t id, const size_t *count, const void *failed)
{
    call->item = iotimes_io_hold(iotimes_io_find(handle_of(call->h5, id)));
    if (!call->item || !count || !failed)
        return;
    iot_h5_lock();
    call->op = events_of(call->item)->writes ? IOT_OP_WRITE : IOT_OP_READ;
    iot_h5_unlock();
    call->depth = iotimes_io_enter_deferred(call->op, call->item);
    call->wait.count = count;
    call->wait.failed = failed;
    call->succeeded = waited;
    call->ended = wait_ended;
}

static void closed(struct iot_h5_call *call, hid_t result)
{
    (void)result;
    if (make_idle(call->item).unsized_count)
        iot_h5_tell_unsized(NULL);
    iotimes_io_unbind(handle_of(call->h5, call->id));
}

/* It succeeds only for a set with nothing outstanding. */
void iot_h5_events_close(struct iot_h5_call *call, hid_t id)
{
    call->id = id;
    call->item = iotimes_io_hold(iotimes_io_find(handle_of(call->h5, id)));
    call->succeeded = call->item ? closed : NULL;
}
