/* The mode word, which tells every recording call what to do with one load, and the one lock. */
#ifndef IOT_MODE_H
#define IOT_MODE_H

#include <time.h>

#include <iotimes.h>

#include "core/base.h"

enum {
    IOT_MODE_LEVEL = 3,
    IOT_MODE_TRACE = 1 << 2,         /* events are kept for a trace file */
    IOT_MODE_WRITE_THROUGH = 1 << 3, /* and written before their call returns */
    IOT_MODE_COUNTER = 1 << 4,       /* ticks come from the processor's counter */
    IOT_MODE_NVTX = 1 << 5,          /* an NVTX tool is listening */
    IOT_MODE_NO_REGIONS = 1 << 6,
    IOT_MODE_GPU_SYNC = 1 << 7,  /* regions wait for the device */
    IOT_MODE_HAND_OVER = 1 << 8, /* the process may vanish, so calls that end something say so */
    IOT_MODE_PAUSE = 1 << 16     /* the bits from here up count the changes to level 0 */
};

/* Before iot_mode_start() it shows level 1, which leads the first call there. */
extern IOT_HIDDEN atomic_uint iot_mode;

/* Calls that reach the library at level 0, as Fortran's do, test this before they set up a stack
 * frame, which would be most of their cost. */
IOT_INLINE bool iot_mode_is_on(void)
{
    return IOT_GET(iot_mode) & IOT_MODE_LEVEL;
}

/* Reads the settings, once, and applies them to the mode. Keeps errno. */
void iot_mode_start(void);

/* Reads the settings as they are now, and begins to follow forks. iot_mode_start() reads them anew.
 */
void iot_mode_peek(void);

/* Tells iotimes_inline.h that the thread has no call of that kind open, if the level is 0. */
void iot_mode_rest(int kind);

/* Clears some bits and sets others, atomically. Changes of the level must not overlap. */
void iot_mode_change(unsigned clear, unsigned set);

/* True in the child of a fork, which has no trace, no steps, no GPU and no NVTX tool. */
bool iot_mode_forked(void);

/* True after vfork, _Fork and clone, which run no fork handlers: the threads and files that the
 * library knows of are then another process's. It takes a system call. */
bool iot_mode_in_child(void);

/* Which process read the settings, and when. Its forked children have the same. */
struct iot_birth {
    int pid;
    struct timespec time;
};

struct iot_birth iot_mode_birth(void);

/* What has just ended. */
enum iot_occasion { IOT_AFTER_CALL, IOT_AFTER_REGION, IOT_AFTER_OUTPUT };

/* What the run wants to be told. They are set before main, and keep errno. */
struct iot_hooks {
    void (*forked)(void);  /* in the child of a fork, which has no other thread yet */
    void (*records)(void); /* a thread of such a child is about to record */
    void (*hand_over)(enum iot_occasion); /* see IOT_MODE_HAND_OVER */
    /* Its plain files `surely` call for a run, or do so if it is the job's main process. */
    void (*matters)(bool surely);
    bool (*has_own_run)(void); /* see iotimes_io_watch_plain(); NULL without that */
};

extern IOT_HIDDEN struct iot_hooks iot_hooks;

/* Guards the lists of names, threads, rows and queues. It is held briefly: never during I/O,
 * communication or a call into the program. Signals wait meanwhile, so a handler may call exit() or
 * fork(); that takes two system calls, so it is not for what happens at every event. */
void iot_lock(void);
void iot_unlock(void);

/* False when the lock stays taken, as it does when its holder crashes and the handler calls
 * exit(). */
bool iot_lock_is_usable(void);

#endif
