/* What is known of a file's variables. The library is asked once about each. */
#ifndef IOT_NETCDF_VARIABLES_H
#define IOT_NETCDF_VARIABLES_H

#include "preload/netcdf/call.h"

/* One that may grow. */
struct iot_nc_dimension {
    struct iot_nc_dimension *next;
    int id;
    uint64_t length; /* as far as it is known */
};

struct iot_nc_axis {
    uint64_t length;
    struct iot_nc_dimension *unlimited; /* which has the length instead, or NULL */
};

enum iot_nc_content { IOT_NC_FIXED, IOT_NC_STRINGS, IOT_NC_SEQUENCES };

/* It lasts until its file is closed. */
struct iot_nc_variable {
    struct iot_nc_variable *next;
    struct iot_item *holder; /* whose bytes this is; held */
    int group, id;
    struct iot_item *item;
    enum iot_nc_content content;
    uint64_t element; /* its bytes; of a sequence's, if the content is those */

    /* The record that was written last: its item, and a hash of where its first piece began. */
    struct iot_item *record_item;
    struct iot_record_place position;
    uint64_t first_piece;

    /* For settling.c. */
    bool fresh; /* its definition has not been ended */
    uint64_t unsynced;
    uint64_t offset;

    int record_axis; /* the first that is unlimited, or -1 */
    int rank;
    struct iot_nc_axis axes[];
};

/* That variable of the call's group, or NULL if the library knows none. */
struct iot_nc_variable *iot_nc_variable(const struct iot_nc_call *call, int id);

/* The same, but NULL also if the library has not been asked about it yet. */
struct iot_nc_variable *iot_nc_known_variable(const struct iot_nc_call *call, int id);

/* Makes all variables of a classic file known. */
void iot_nc_list_variables(const struct iot_nc_call *call);

/* A new item for the variable of that name in a group. */
struct iot_item *iot_nc_new_item(const struct iot_nc_call *call, int group, const char *name);

/* Gives the variable an item with the name that it has now. */
void iot_nc_name_variable(const struct iot_nc_call *call, struct iot_nc_variable *variable);

/* The item for a piece of one record, which is good until the next is asked for. */
struct iot_item *iot_nc_record_item(const struct iot_nc_call *call,
                                    struct iot_nc_variable *variable, uint64_t record,
                                    uint64_t piece);

/* The one with that id in the file, which is added if it is new. NULL without memory. */
struct iot_nc_dimension *iot_nc_dimension(struct iot_nc_file *file, int id);

/* Brings the lengths of the variable's unlimited dimensions up to date, where that can be asked. */
void iot_nc_ask_lengths(const struct iot_nc_call *call, const struct iot_nc_variable *variable);

IOT_INLINE uint64_t iot_nc_length(const struct iot_nc_axis *axis)
{
    return axis->unlimited ? axis->unlimited->length : axis->length;
}

/* The bytes of all of it, if it had so many records. */
uint64_t iot_nc_bytes(const struct iot_nc_variable *variable, uint64_t records);

/* Whether the library writes its fill value before its data. */
bool iot_nc_is_filled(const struct iot_nc_call *call, const struct iot_nc_variable *variable);

void iot_nc_drop_variables(const struct iot_nc_call *call);

#endif
