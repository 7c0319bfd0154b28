/* Is preloaded behind the HDF5 module, and prints each question that reaches HDF5 about an object.
 * It also plays an asynchronous connector: operations are pending from the opening of a file until
 * a wait without a timeout, which takes 600 ms. SPY_CONNECTOR names the connector. */
#include <dlfcn.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define EXPORTED __attribute__((visibility("default")))

typedef uintptr_t word;
typedef word function(word, word, word, word, word, word, word, word);

static bool pending;

static function *next(const char *name)
{
    function *found = NULL;
    *(void **)&found = dlsym(RTLD_NEXT, name);
    return found;
}

/* All arguments are integers, and a function ignores those that it does not have. */
#define WRAP(name, action)                                                                         \
    EXPORTED word name(word a, word b, word c, word d, word e, word f, word g, word h)             \
    {                                                                                              \
        action;                                                                                    \
        return next(#name)(a, b, c, d, e, f, g, h);                                                \
    }
#define QUESTION(name) WRAP(name, printf("%s%s\n", #name, pending ? " while pending" : ""))

QUESTION(H5Iget_name)
QUESTION(H5Fget_name)
QUESTION(H5Aexists)
QUESTION(H5Aexists_by_name)
QUESTION(H5Aopen_by_name)
QUESTION(H5Aread)
QUESTION(H5Dget_create_plist)
QUESTION(H5Dget_space)
QUESTION(H5Dget_storage_size)
QUESTION(H5Dget_type)
QUESTION(H5Iget_file_id)
QUESTION(H5Oopen)
WRAP(H5Dwrite, puts("(write)"))

#ifdef SPY_ON_EVENTS
WRAP(H5Fcreate_async, pending = true)
WRAP(H5Fopen_async, pending = true)

EXPORTED int H5ESwait(word events, uint64_t timeout, size_t *left, bool *failed)
{
    (void)events;
    if (timeout) {
        nanosleep(&(struct timespec){0, 600000000}, NULL);
        pending = false;
        puts("(waited)");
    }
    *left = pending;
    *failed = getenv("SPY_FAILS");
    return 0;
}

EXPORTED long H5VLget_connector_name(word object, char *name, size_t size)
{
    (void)object;
    return snprintf(name, size, "%s", getenv("SPY_CONNECTOR") ? getenv("SPY_CONNECTOR") : "native");
}
#endif
