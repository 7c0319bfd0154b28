/* One call of the program's. Its wrapper runs one of the functions below, which may begin to record
 * it and may ask to hear of its success; then HDF5's function; then iot_h5_call_end(). */
#ifndef IOT_HDF5_CALL_H
#define IOT_HDF5_CALL_H

#include "preload/hdf5/items.h"

struct iot_h5_call;
typedef void iot_h5_after_fn(struct iot_h5_call *call, hid_t result);

/* The arguments of a read or write, for one dataset. */
struct iot_h5_transfer {
    hid_t id;
    hid_t type;
    hid_t space;
    hid_t file_space;
    const void *data;
};

struct iot_h5_call {
    struct iot_caller *h5;
    hid_t events;          /* the event set of an asynchronous call, else 0 */
    struct iot_item *item; /* held until the end */
    enum iot_op op;
    int depth; /* 0 unless it is being recorded */
    int64_t bytes;
    iot_h5_after_fn *succeeded; /* may ask HDF5, and may change `bytes` */
    iot_h5_after_fn *ended;     /* runs last, also after a failure, when it must not call HDF5 */

    /* The rest is for those two. */
    hid_t id;
    union {
        struct {
            struct iot_h5_transfer one;
            uint64_t points;
            hid_t list;
        } transfer;
        struct {
            size_t count;
            const hid_t *ids, *types, *spaces, *file_spaces;
            void *const *buffers;
            hid_t list;
        } batch;
        struct {
            const char *name;
            hid_t to;
            const char *to_name;
        } link;
        struct {
            hid_t type, space, list;
        } creation;
        struct {
            hid_t type;
            const void *data;
        } value;
        struct {
            iot_h5_visit_fn *visit;
            iot_h5_old_visit_fn *old_visit;
            void *data;
        } iteration;
        struct {
            const size_t *count;
            const void *failed;
        } wait;
        struct {
            enum iot_id_type type;
            bool even_on_failure;
        } close;
        struct {
            const size_t *size;
            size_t room;
        } chunk;
        const uint64_t *sizes;
    };
};

IOT_INLINE void iot_h5_call_init(struct iot_h5_call *call, struct iot_caller *h5, hid_t events)
{
    call->h5 = h5;
    call->events = h5->library ? events : 0;
    call->item = NULL;
    call->op = IOT_OP_META;
    call->depth = 0;
    call->bytes = 0;
    call->succeeded = call->ended = NULL;
}

/* Begins to record the call as `op` on `item`, and takes over the caller's hold on that. */
IOT_INLINE void iot_h5_call_begin(struct iot_h5_call *call, enum iot_op op, struct iot_item *item,
                                  uint64_t bytes)
{
    call->item = item;
    call->op = op;
    call->bytes = (int64_t)bytes;
    call->depth = iotimes_io_enter(op, item, bytes);
}

/* Records a call that takes no time, for what shows only after another has ended. */
IOT_INLINE void iot_h5_record_late(enum iot_op op, struct iot_item *item, uint64_t bytes)
{
    iotimes_io_leave(iotimes_io_enter(op, item, bytes), (int64_t)bytes);
}

/* events.c: the part of a call's work that is left for H5ESwait(). */
void iot_h5_defer(struct iot_h5_call *call, struct iot_item *item, uint64_t bytes);

IOT_INLINE void iot_h5_call_end(struct iot_h5_call *call, hid_t result)
{
    if (result >= 0 && call->succeeded)
        call->succeeded(call, result);
    if (call->depth)
        iotimes_io_leave(call->depth, result < 0 ? IOT_FAILED : call->bytes);
    if (call->events && result >= 0)
        iot_h5_defer(call, call->item, (uint64_t)call->bytes);
    if (call->ended)
        call->ended(call, result);
    if (call->item)
        iotimes_io_release(call->item);
}

/* A `succeeded` for calls that return an identifier for their item. */
void iot_h5_bind_result(struct iot_h5_call *call, hid_t result);

/* The object that `name` leads to from `id`, held, or NULL. */
struct iot_item *iot_h5_at(struct iot_caller *h5, hid_t id, const char *name);

/* files.c */
void iot_h5_file_open(struct iot_h5_call *call, const char *name, enum iot_access access,
                      hid_t list);
void iot_h5_file_again(struct iot_h5_call *call, hid_t id);
void iot_h5_file_flush(struct iot_h5_call *call, hid_t id);
void iot_h5_close(struct iot_h5_call *call, hid_t id, enum iot_id_type expected);
void iot_h5_reference_destroy(struct iot_h5_call *call);

/* open_files.c */
void iot_h5_list_file(const void *library, struct iot_item *item);
void iot_h5_shut_down(struct iot_h5_call *call);

/* The file has closed, in a call that may have been recorded as something else. */
void iot_h5_note_closed(const struct iot_h5_call *call, struct iot_item *file);

/* exit.c */
void iot_h5_exit_sign(struct iot_h5_call *call, const void *data);

/* After a file has been opened. */
void iot_h5_watch_for_exit(struct iot_caller *h5);

/* objects.c. A `name` of NULL means that the object has no path, or none that is known. */
void iot_h5_act(struct iot_h5_call *call, enum iot_op op, hid_t id, const char *name);
void iot_h5_open(struct iot_h5_call *call, hid_t id, const char *name, enum iot_id_type type);
void iot_h5_reference_open(struct iot_h5_call *call);
void iot_h5_group_create(struct iot_h5_call *call, hid_t id, const char *name);
void iot_h5_dataset_create(struct iot_h5_call *call, hid_t id, const char *name, hid_t type,
                           hid_t space, hid_t list);
void iot_h5_dataset_resize(struct iot_h5_call *call, hid_t id, enum iot_op op,
                           const uint64_t *sizes);
void iot_h5_dataset_space(struct iot_h5_call *call, hid_t id);
void iot_h5_type_commit(struct iot_h5_call *call, hid_t id, const char *name, hid_t type);
void iot_h5_type_of(struct iot_h5_call *call, hid_t id, enum iot_id_type owner);

/* links.c. A location may be 0, for the same as the other. */
void iot_h5_link(struct iot_h5_call *call, hid_t id, const char *name, hid_t to,
                 const char *to_name);
void iot_h5_move(struct iot_h5_call *call, hid_t id, const char *name, hid_t to,
                 const char *to_name);
void iot_h5_unlink(struct iot_h5_call *call, hid_t id);
void iot_h5_iterate(struct iot_h5_call *call, hid_t id, const char *name, iot_h5_visit_fn **visit,
                    void **data);
void iot_h5_iterate_old(struct iot_h5_call *call, hid_t id, const char *name,
                        iot_h5_old_visit_fn **visit, void **data);

/* attributes.c */
void iot_h5_attribute_create(struct iot_h5_call *call, hid_t id, const char *name, const char *key,
                             hid_t space);
void iot_h5_attribute_open(struct iot_h5_call *call, hid_t id, const char *name, const char *key);
void iot_h5_attribute_space(struct iot_h5_call *call, hid_t id);
void iot_h5_attribute_value(struct iot_h5_call *call, enum iot_op op, hid_t id, hid_t type,
                            const void *data);
void iot_h5_attribute_rename(struct iot_h5_call *call, hid_t id, const char *name, const char *key,
                             const char *new_key);

/* transfers.c */
void iot_h5_transfer(struct iot_h5_call *call, enum iot_op op, hid_t id, hid_t type, hid_t space,
                     hid_t file_space, hid_t list, const void *data);
void iot_h5_transfers(struct iot_h5_call *call, enum iot_op op, size_t count, const hid_t *ids,
                      const hid_t *types, const hid_t *spaces, const hid_t *file_spaces, hid_t list,
                      void *const *buffers);
void iot_h5_chunk_write(struct iot_h5_call *call, hid_t id, size_t size);
void iot_h5_chunk_read(struct iot_h5_call *call, hid_t id, const void *data, const size_t *size);
void iot_h5_chunk_size(struct iot_h5_call *call, hid_t id, const uint64_t *size);
void iot_h5_copy(struct iot_h5_call *call, hid_t id, const char *name, hid_t to,
                 const char *to_name);

/* events.c */
void iot_h5_events_wait(struct iot_h5_call *call, hid_t id, const size_t *count,
                        const void *failed);
void iot_h5_events_close(struct iot_h5_call *call, hid_t id);

/* The asynchronous call moves all of a dataset whose extent is not known yet. */
void iot_h5_defer_unsized(struct iot_h5_call *call, hid_t id);

void iot_h5_events_forget(struct iot_caller *h5);

#endif
