/* The library's own threads, which take no signal and never keep a process alive. */
#ifndef IOT_SPAWN_H
#define IOT_SPAWN_H

#include <pthread.h>

#include "core/base.h"

/* Static, with `body` set. */
struct iot_helper {
    void (*body)(void);
    pthread_t thread;
    atomic_int id;       /* the kernel's, once it runs */
    atomic_uint running; /* until the body has returned */
};

/* Starts the thread. Returns 0 or an error number: ECANCELED when the run ends in a signal
 * handler, because a new thread needs malloc. */
int iot_spawn(struct iot_helper *helper);

/* Waits a second for the thread to end, and else lets it go. Even one whose body has returned can
 * hang: glibc then frees its cache, which may need a lock that an exiting signal handler holds.
 * So when the run ends in one, this waits for the body alone. */
void iot_spawn_join(struct iot_helper *helper);

/* In the child of a fork, which has none of them. */
void iot_spawn_forget(void);

/* Whether the thread is running or waits only for a processor. False when that is not known. */
bool iot_spawn_is_runnable(const struct iot_helper *helper);

/* Whether the thread sleeps on a mutex, such as malloc's or that of a tool that wraps write(). */
bool iot_spawn_awaits_lock(const struct iot_helper *helper);

/* For helpers that last, to call now and then. A program whose main thread calls pthread_exit ends
 * with its last thread; when only helpers are left, this ends it in the same way. */
void iot_spawn_exit_if_alone(void);

/* Whether the calling thread is one of these. */
bool iot_spawn_is_helper(void);

#endif
