/* What is kept of an open engine: the variables that it has moved lately, and how far their bytes
 * have come. Only the thread that is its `user` may touch that. */
#ifndef IOT_ADIOS_ENGINES_H
#define IOT_ADIOS_ENGINES_H

#include "preload/adios2/library.h"

/* A variable may be at several of these at once. */
enum iot_adios_stage {
    IOT_ADIOS_KNOWN,     /* it has an item */
    IOT_ADIOS_DEFERRED,  /* it waits for PerformPuts or PerformGets */
    IOT_ADIOS_UNWRITTEN, /* it has been put, and not been handed to the file system */
    IOT_ADIOS_FLYING,    /* a background thread is writing it */
    IOT_ADIOS_STAGES
};

/* The data of its file's item. */
struct iot_adios_file {
    _Atomic uintptr_t user; /* the thread that is in a call, or 0 */
    struct iot_adios_call *call;
    struct iot_adios_io *io;
    struct iot_item *queue; /* for the shares of one call */
    bool reads;
    bool in_step;
    bool flying; /* it has launched a thread, and not waited for it yet */
    struct {
        struct iot_item *first, *last;
    } stages[IOT_ADIOS_STAGES];
};

IOT_INLINE struct iot_adios_file *iot_adios_file(const struct iot_item *file)
{
    return iot_item_facts(file)->data;
}

IOT_INLINE struct iot_handle iot_adios_handle(const struct iot_caller *adios, const void *engine)
{
    return (struct iot_handle){adios->library, (uintptr_t)engine};
}

/* The variable's item, good until iot_adios_forget(). NULL without memory. */
struct iot_item *iot_adios_item(struct iot_caller *adios, struct iot_item *file,
                                const struct iot_adios_variable *variable);

/* Notes that so many more bytes of the item are at that stage. */
void iot_adios_add(struct iot_item *item, enum iot_adios_stage stage, uint64_t bytes);

/* Defers the bytes of a stage on a queue. */
void iot_adios_share(struct iot_item *file, enum iot_adios_stage stage, struct iot_item *queue);

/* Empties a stage. */
void iot_adios_clear(struct iot_item *file, enum iot_adios_stage stage);

/* A background thread takes over what is unwritten. */
void iot_adios_launch(struct iot_item *file);

/* Forgets the variables' items, since the next step may have others, or mean others by them. */
void iot_adios_forget(struct iot_item *file);

#endif
