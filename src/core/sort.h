/* Sorting without memory, which qsort takes from malloc. */
#ifndef IOT_SORT_H
#define IOT_SORT_H

#include <stddef.h>

/* Like qsort. Equal elements keep their order, and an empty list may be NULL. */
void iot_sort(void *list, size_t count, size_t size, int (*compare)(const void *, const void *));

#endif
