/* What a launcher has told this process, through the environment. */
#ifndef IOT_LAUNCH_H
#define IOT_LAUNCH_H

#include "core/base.h"

struct iot_launch {
    int rank;
    int size;      /* 0 when unknown; 1 without a launcher */
    char job[100]; /* the same on all ranks of a launch, or empty */
    uint64_t salt; /* tells apart launches that have the same `job`; 0 if nothing does */
    uint64_t node; /* tells apart the launcher's nodes on one host; 0 for the usual one */
};

struct iot_launch iot_launch_find(void);

/* Its rank alone, which is quicker. */
int iot_launch_rank(void);

/* A variable's value as a number, or -1. */
int iot_launch_number(const char *name);

#endif
