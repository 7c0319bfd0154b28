/* Keeping the library's work and the program's signals out of each other's way. */
#ifndef IOT_SIGNALS_H
#define IOT_SIGNALS_H

#include <pthread.h>
#include <signal.h>
#include <sys/types.h>

#include "core/base.h"

/* Holds back, on this thread, every signal but those of a crash, until `previous` is restored. */
void iot_signals_hold(sigset_t *previous);

/* Not 0 while the thread changes its state. A signal handler's calls are then only counted. */
extern IOT_HIDDEN IOT_THREAD_LOCAL atomic_uint iot_busy;

/* These nest. True if the thread was busy already. */
IOT_INLINE bool iot_busy_begin(void)
{
    unsigned before = IOT_GET(iot_busy);
    IOT_SET(iot_busy, before + 1);
    atomic_signal_fence(memory_order_seq_cst);
    return before;
}

IOT_INLINE void iot_busy_end(void)
{
    atomic_signal_fence(memory_order_seq_cst);
    IOT_SET(iot_busy, IOT_GET(iot_busy) - 1);
}

/* Static, and zeroed. */
struct iot_once {
    pthread_once_t control;
    atomic_bool done;
};

/* Like pthread_once, but no signal handler can come to wait for the call that it has interrupted.
 */
void iot_signals_once(struct iot_once *once, void (*body)(void));

/* Whether the thread seems to be in a signal handler. When the process is `exiting`, a weaker sign
 * will do. */
bool iot_signals_in_handler(bool exiting);

/* For the thread that is about to end the run: looks for that. */
void iot_signals_note_end(bool exiting);

/* What that found. A handler may have interrupted malloc or the loader, so then no thread of the
 * library may start or join another, open a library, or make stdio allocate. */
bool iot_signals_end_in_handler(void);

/* Like write(), but a closed pipe or the file-size limit is only an error, and raises no signal
 * that would end the program. It is not interrupted either. */
ssize_t iot_signals_write(int fd, const void *data, size_t size);

/* Sleeps until `*word` differs from `seen` and iot_wake() is called, or for `ms`, or less. */
void iot_sleep_on(atomic_uint *word, unsigned seen, unsigned ms);
void iot_wake(atomic_uint *word);

#endif
