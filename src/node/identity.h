/* Which rank of which run this process is. */
#ifndef IOT_IDENTITY_H
#define IOT_IDENTITY_H

#include "core/settings.h"
#include "summary/peers.h"

/* Plain data, so that rank 0 can send it to the others. */
struct iot_run_name {
    char id[IOT_RUN_ID_SIZE];
    /* Empty when `id` was made up for this run. Otherwise another run may have the same id, and
     * this is what the ranks of this one have in common. */
    char token[IOT_RUN_ID_SIZE];
};

struct iot_identity {
    int rank;
    int size; /* 0 when unknown */
    struct iot_run_name name;
    char host[256];
    int64_t clock_offset; /* in nanoseconds, to rank 0 */
};

/* What can be known without communication: the rank from `peers`, else from the launcher. With
 * `connected`, the name is one for rank 0 to send to the others. */
void iot_identity_find(struct iot_identity *identity, const struct iot_peers *peers,
                       bool connected);

/* Whether `peers` can write into the folder of this process, which started without them. */
bool iot_identity_can_share(const struct iot_identity *identity, const struct iot_peers *peers);

/* The rank that the launcher's variables give, else 0. */
int iot_identity_launcher_rank(void);

#endif
