/* A signal handler that calls exit(), after which any thread's use of malloc fails the job. A real
 * interruption would show such a use only now and then, and without threads only as damage. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "core/base.h"
#include "job.h"

enum { HANDLER_STATUS = 42 };

static atomic_bool forbidden;

#if !IOT_SANITIZED
#define REPLACE(type, name, parameters)                                                            \
    type libc_##name parameters __asm__("__libc_" #name);                                          \
    __attribute__((visibility("default"))) type own_##name parameters __asm__(#name);              \
    type own_##name parameters

static void check(bool used)
{
    job_require(!used || !atomic_exchange(&forbidden, false), "the exit stays out of malloc");
}

REPLACE(void *, malloc, (size_t size))
{
    check(true);
    return libc_malloc(size);
}

REPLACE(void *, calloc, (size_t count, size_t size))
{
    check(true);
    return libc_calloc(count, size);
}

REPLACE(void *, realloc, (void *old, size_t size))
{
    check(true);
    return libc_realloc(old, size);
}

REPLACE(void, free, (void *old))
{
    check(old);
    libc_free(old);
}
#endif

static void leave(int number)
{
    (void)number;
    forbidden = true;
    exit(HANDLER_STATUS);
}

/* With "sysv" the handler blocks nothing and is removed as it starts, which is what signal() gives
 * under -std=c11. */
static void exit_without_malloc(const char *value)
{
    int flags = strcmp(value, "sysv") == 0 ? (int)(SA_NODEFER | SA_RESETHAND) : 0;
    sigaction(SIGTERM, &(struct sigaction){.sa_handler = leave, .sa_flags = flags}, NULL);
    job_require(raise(SIGTERM) == 0, "raise a signal");
}

const struct command malloc_commands[] = {
    {"exit-without-malloc", exit_without_malloc},
    {0},
};
