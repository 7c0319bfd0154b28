/* Reading the totals of all threads, and the totals that belong to the process as a whole. */
#ifndef IOT_TOTALS_H
#define IOT_TOTALS_H

#include "core/thread.h"

struct iot_total {
    const struct iot_name *name;
    unsigned cell;
    int thread;                 /* its number, or IOTIMES_ALL_THREADS */
    struct iot_figures figures; /* with times in nanoseconds */
};

/* The time to read cells at, and the worth of their ticks. */
struct iot_moment {
    uint64_t now;
    double rate;
};

/* Call it without the lock: it may call the program's clock. */
struct iot_moment iot_moment(void);

/* Every thread's totals, by thread, and then their sums. Each part is in iot_name_order(). */
struct iot_snapshot {
    struct iot_total *totals;
    size_t count;
    const struct iot_total *sums; /* the second part */
    size_t sum_count;
    struct iot_moment moment;
};

/* False, with a warning and an empty snapshot, when memory runs out. */
bool iot_snapshot_take(struct iot_snapshot *snapshot);
bool iot_snapshot_take_at(struct iot_snapshot *snapshot, struct iot_moment moment);
void iot_snapshot_free(struct iot_snapshot *snapshot);

/* A sum in a snapshot, or zeros. */
struct iot_figures iot_snapshot_find(const struct iot_snapshot *snapshot, enum iot_kind kind,
                                     const char *name, unsigned cell);

/* A cell's figures with times in nanoseconds. Needs the lock. */
struct iot_figures iot_moment_read(struct iot_moment moment, const struct iot_cell *cell);

/* Resets those kinds, up to but without the last. */
void iot_totals_reset(enum iot_kind first, enum iot_kind end, uint64_t now);

/* The ticks of the run's latest reset, or 0. Needs the lock. */
uint64_t iot_totals_reset_at(void);

/* Calls `visit` for each total that has something in it. Needs the lock. */
void iot_totals_each(struct iot_moment moment, void (*visit)(const struct iot_total *, void *),
                     void *data);

/* The sum of the totals that match, as iotimes_total_calls() matches them. Keeps errno. */
struct iot_figures iot_totals_sum(const char *kind, const char *name, const char *phase);

/* Moves the simulation on to a stage; it never goes back. */
void iot_totals_reach_stage(enum iot_stage wanted, uint64_t now);

#endif
