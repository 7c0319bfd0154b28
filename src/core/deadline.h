/* Waits with a time limit, for the calls that take theirs from the wall clock. That clock may be
 * set meanwhile, and a library may show it to us shifted: neither cuts these waits short. */
#ifndef IOT_DEADLINE_H
#define IOT_DEADLINE_H

#include <pthread.h>

/* Both return 0 or an error number, which is ETIMEDOUT after `ms`. */
int iot_lock_within(pthread_mutex_t *mutex, unsigned ms);
int iot_join_within(pthread_t thread, unsigned ms);

#endif
