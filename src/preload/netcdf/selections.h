/* The part of a variable that a call's arguments select. */
#ifndef IOT_NETCDF_SELECTIONS_H
#define IOT_NETCDF_SELECTIONS_H

#include "preload/netcdf/variables.h"

struct iot_nc_selection {
    struct iot_nc_variable *variable; /* NULL if there is no such one */
    struct iot_item *item;            /* good until the variable's next selection */
    uint64_t elements;
    uint64_t bytes; /* 0 if only the buffer or the library can tell */
    uint64_t end;   /* one more than its last record, or 0 */
    bool is_whole;  /* so it depends on the lengths of the unlimited dimensions */
};

/* `words` are the arguments that select, as many as the call's form says. */
struct iot_nc_selection iot_nc_select(const struct iot_nc_call *call, int id,
                                      const uintptr_t *words);

/* The selection of a call whose arguments start with one variable's id, and the word after it. */
IOT_INLINE struct iot_nc_selection iot_nc_select_one(const struct iot_nc_call *call)
{
    return iot_nc_select(call, (int)call->words[1], call->words + 2);
}

IOT_INLINE const uintptr_t *iot_nc_buffer(const struct iot_nc_call *call)
{
    return call->words + 2 + (call->form & IOT_NC_NUMBER);
}

/* So many bytes of it, up to that record, have been written. */
void iot_nc_note_written(const struct iot_nc_call *call, struct iot_nc_variable *variable,
                         uint64_t bytes, uint64_t end);

#endif
