/* What the kernel says of a process or a thread. Nothing here allocates. */
#ifndef IOT_PROC_H
#define IOT_PROC_H

#include "core/base.h"

enum { IOT_PROC_LINE = 1024 };

/* The start of one of the thread's files; empty if it cannot be read. */
void iot_proc_line(char line[IOT_PROC_LINE], int pid, int thread, const char *file);

/* All 0 if there is none. */
struct iot_proc {
    char state;
    int parent;
    bool has_terminal;
    int threads;
    uint64_t born; /* with the id, this tells it from all others since the machine started */
};

struct iot_proc iot_proc_read(int pid, int thread);

/* Whether that thread has not ended; with `thread` 0, any of the process. */
bool iot_proc_is_alive(int pid, int thread, uint64_t born);

/* A hash that is the same wherever the monotonic clock is. */
uint64_t iot_proc_boot(void);

/* One that is the same wherever ids of processes and of shared memory are. */
uint64_t iot_proc_domain(void);

#endif
