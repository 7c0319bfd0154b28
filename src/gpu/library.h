/* Finds NVIDIA's libraries at run time, so that one build runs with and without them. */
#ifndef IOT_GPU_LIBRARY_H
#define IOT_GPU_LIBRARY_H

#include <stddef.h>

#include "core/base.h"

/* For tables of functions. The name is expanded first, as cuda.h renames some to `_v2`. */
#define IOT_LIBRARY_MEMBER(function) __typeof__(function) *(function);
#define IOT_LIBRARY_NAME(function) IOT_LIBRARY_QUOTE(function),
#define IOT_LIBRARY_QUOTE(function) #function

/* A handle on a library that the process has loaded already, and whose file name starts with
 * `stem`, or NULL. Unlike dlopen, it does not search the file system when there is none. */
void *iot_library_loaded(const char *stem);

/* A number that changes whenever the process loads a library. */
unsigned long long iot_library_generation(void);

/* Fills a struct of function pointers, one for each name. Returns a missing name, or NULL. */
const char *iot_library_bind(void *library, const char *const *names, size_t count, void *table);

#endif
