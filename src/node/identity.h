/* Which rank of which run this process belongs to. */
#ifndef IOT_IDENTITY_H
#define IOT_IDENTITY_H

#include <limits.h>

#include "core/settings.h"
#include "summary/peers.h"

/* By this variable `iotimes run` tells the program, and all that it starts, of their run. */
#define IOT_RUN_VARIABLE "IOT_RUN"

/* Plain data, so that rank 0 can send it to the others. */
struct iot_run_name {
    char id[IOT_RUN_ID_SIZE];
    /* Empty when `id` was made up for this run. Otherwise another run may have the same id, and
     * this is what the ranks of this one have in common. */
    char token[IOT_RUN_ID_SIZE];
};

struct iot_identity {
    int rank;
    int size;  /* 0 when unknown */
    int place; /* the launcher's rank, which MPI may have reordered; -1 if `connected` */
    struct iot_run_name name;
    struct iot_run_name unused; /* one that `iotimes run` began with this process; or empty */
    char host[256];
    char output[2 * PATH_MAX]; /* the folder of all runs, from the root */
    int64_t clock_offset;      /* in nanoseconds, to rank 0, if `connected` */
    uint64_t origin;           /* stands for the process from which the rank's others descend */
    uint64_t launch;           /* a hash of what the launcher and the settings say of the run */
    uint64_t job;              /* one of the launcher's job alone */
    uint64_t node;             /* one that the processes which can share a board have */
    bool connected;            /* its ranks communicate */
    bool with_mpi;             /* it has just initialised MPI */
    bool under_run; /* it is the process that `iotimes run` became, or descends from it */
    bool head;      /* it is the origin */
    bool inner;     /* its launcher was started by the origin */
    bool follows;   /* its rank has had another program on this node */
    bool defers;    /* it is then not the next one, but only a helper */
    bool child;     /* it works for its rank, and is not that rank's program */
};

/* What can be known without communication: the rank from `peers`, else from the launcher. With
 * `connected`, the name is one for rank 0 to send to the others. */
void iot_identity_find(struct iot_identity *identity, const struct iot_peers *peers,
                       bool connected);

/* Whether this is the process that `iotimes run` became. It is quick, and needs no settings. */
bool iot_identity_may_be_root(void);

/* For `iotimes run`: finds the identity of a new run, and adds the value of its variable. */
void iot_identity_begin(struct iot_identity *identity, struct iot_text *variable);

/* Whether `peers` can write into the folder of this process, which started without them. */
bool iot_identity_can_share(const struct iot_identity *identity, const struct iot_peers *peers);

/* Adds `path` as seen from the present working directory. It touches no file system. */
void iot_absolute_path(struct iot_text *out, const char *path);

#endif
