/* Making items, and taking what is deferred on them. */
#ifndef IOT_ITEMS_H
#define IOT_ITEMS_H

#include "trace/item.h"

/* For iotimes_io_plain(). A file that is IOT_BENEATH is given its `set`. */
struct iot_item *iot_item_plain(enum iot_api api, const char *path, enum iot_access access,
                                enum iot_role role, struct iot_fileset *set, size_t size);

/* Takes what is deferred on a holder, or NULL. */
struct iot_shares *iot_shares_take(struct iot_item *holder);

/* Frees shares, after deferring them again if `holder` is not NULL. */
void iot_shares_drop(struct iot_shares *shares, struct iot_item *holder);

/* In the child of a fork: gives up the table of handles if another thread was changing it. */
void iot_handles_recover(void);

#endif
