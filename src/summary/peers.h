/* The other ranks of a run, as the core sees them. libiotimes-mpi implements this; so can a test.
 * Like trace/module.h, it is exported but not installed. */
#ifndef IOT_PEERS_H
#define IOT_PEERS_H

#include <stdbool.h>
#include <stddef.h>

#include <iotimes_config.h>

struct iot_peers {
    int rank;
    int size;   /* 0 if the program's MPI cannot be asked, so that the launcher has to be */
    int member; /* tells this group from others in its job; -1 when it is the whole job */

    /* Whether MPI has been finalized. It may be NULL. */
    bool (*has_ended)(void);
    /* Collective: called before any of the following. NULL if the ranks are not to communicate. */
    bool (*connect)(struct iot_peers *peers);
    /* Messages between two ranks arrive in order, and the receiver knows their size. It fails
     * on an empty one. */
    bool (*send)(struct iot_peers *peers, int to, const void *data, size_t size);
    bool (*receive)(struct iot_peers *peers, int from, void *data, size_t size);
    /* Collective. On each node's lowest rank, gives the node's index and their number; elsewhere
     * returns false. */
    bool (*lead_node)(struct iot_peers *peers, int *node, int *nodes);
    /* Collective: the last call. */
    void (*disconnect)(struct iot_peers *peers);

    /* A run that MPI_Finalize ends cannot communicate then. Alike on all ranks once they connect.
     */
    bool ends_mute;
};

/* Starts the run, or joins a started one to its peers. Collective. `peers` must outlive the run. */
IOTIMES_API int iotimes_module_start(struct iot_peers *peers);

/* For peers that end mute: tells those in iotimes_finalize() not to wait. It waits for nobody. */
IOTIMES_API void iotimes_module_withdraw(void);

/* Rewrites the summary. Collective. */
IOTIMES_API int iotimes_module_summary(void);

#endif
