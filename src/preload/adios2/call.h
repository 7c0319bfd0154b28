/* One call of the program's. Its wrapper runs one of the functions below, which may begin to record
 * it; then ADIOS2's function; then the call's `end`, also if that has thrown. */
#ifndef IOT_ADIOS_CALL_H
#define IOT_ADIOS_CALL_H

#include "preload/adios2/engines.h"

/* A function's traits. */
enum {
    IOT_ADIOS_DEFERS = 1,
    IOT_ADIOS_SELECTS = 2,  /* its last argument is a Selection */
    IOT_ADIOS_LAUNCHES = 4, /* it hands the data to a background thread */
    IOT_ADIOS_READS_ALL = 8 /* a sync get calls it, and so performs the deferred ones too */
};

enum { IOT_ADIOS_ARGUMENTS = 6 };

struct iot_adios_call {
    void *arguments[IOT_ADIOS_ARGUMENTS]; /* the first is the object */
    float timeout;
    void *result;
    iot_function *real;
    struct iot_caller *adios;
    unsigned traits;
    enum iot_adios_type type;

    struct iot_item *file; /* held until the end */
    struct iot_item *item; /* its variable's */
    uint64_t bytes;
    int depth;     /* 0 unless it is being recorded */
    bool shared;   /* it is recorded as the moving of earlier calls' bytes */
    bool launched; /* it has left a thread behind */
    void (*end)(struct iot_adios_call *call, bool failed);
};

/* Records a call that takes no time, for a second thing that one has done. */
IOT_INLINE void iot_adios_record_late(enum iot_op op, struct iot_item *item, int64_t result)
{
    iotimes_io_leave(iotimes_io_enter(op, item, 0), result);
}

/* files.c */
void iot_adios_open(struct iot_adios_call *call);
void iot_adios_close(struct iot_adios_call *call);
void iot_adios_abandon(struct iot_adios_call *call);

/* steps.c */
void iot_adios_begin_step(struct iot_adios_call *call);
void iot_adios_end_step(struct iot_adios_call *call);
void iot_adios_perform(struct iot_adios_call *call);
void iot_adios_flush(struct iot_adios_call *call);

/* Begins to record the call as the one that moves all that is outstanding. If nothing is, the call
 * is `op` on the file. */
void iot_adios_enter_moving(struct iot_adios_call *call, enum iot_op op);
void iot_adios_leave_moving(struct iot_adios_call *call, bool failed);

/* A writer's step begins with the next call that is recorded, unless one is open. */
void iot_adios_need_step(struct iot_item *file);

/* The open step is about to end. It gets its number, if that stands only in an attribute. */
void iot_adios_name_step(const struct iot_adios_call *call);

/* transfers.c */
void iot_adios_put(struct iot_adios_call *call);
void iot_adios_get(struct iot_adios_call *call);

/* The engine's open call goes on to read all that is deferred. */
void iot_adios_read_all(struct iot_adios_call *call);

#endif
