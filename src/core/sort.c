/* A merge sort in place: two runs are merged by exchanging the end of one with the start of the
 * other, which leaves two smaller merges. Runs that are in order already cost one comparison. */
#include "core/sort.h"

#include <stdint.h>
#include <string.h>

struct list {
    char *start;
    size_t size;
    int (*compare)(const void *, const void *);
};

static int compare_at(const struct list *list, size_t one, size_t other)
{
    return list->compare(list->start + one * list->size, list->start + other * list->size);
}

static void swap(char *one, char *other, size_t size)
{
    size_t at = 0;
    for (uint64_t kept = 0; at + sizeof kept <= size; at += sizeof kept) {
        memcpy(&kept, one + at, sizeof kept);
        memcpy(one + at, other + at, sizeof kept);
        memcpy(other + at, &kept, sizeof kept);
    }
    for (; at < size; at++) {
        char kept = one[at];
        one[at] = other[at];
        other[at] = kept;
    }
}

/* Lets the `left` bytes before `middle` and the `right` bytes from there change places. */
static void rotate(char *middle, size_t left, size_t right)
{
    while (left && right) {
        size_t size = left < right ? left : right;
        swap(middle - size, middle, size);
        if (left < right) {
            middle += size;
            right -= size;
        } else {
            middle -= size;
            left -= size;
        }
    }
}

/* In a sorted run, the first element whose comparison with `key` is at least `least`. */
static size_t search(const struct list *list, size_t from, size_t to, size_t key, int least)
{
    while (from < to) {
        size_t middle = from + (to - from) / 2;
        if (compare_at(list, middle, key) < least)
            from = middle + 1;
        else
            to = middle;
    }
    return from;
}

/* NOLINTNEXTLINE(misc-no-recursion): each level halves the longer run */
static void merge(const struct list *list, size_t from, size_t middle, size_t to)
{
    if (from == middle || middle == to || compare_at(list, middle - 1, middle) <= 0)
        return;
    size_t left = from + (middle - from) / 2;
    size_t right = middle + (to - middle) / 2;
    if (middle - from >= to - middle)
        right = search(list, middle, to, left, 0);
    else
        left = search(list, from, middle, right, 1);
    rotate(list->start + middle * list->size, (middle - left) * list->size,
           (right - middle) * list->size);
    size_t split = left + (right - middle);
    /* Two elements are done, or else a comparison that contradicts itself would never end. */
    if (to - from == 2)
        return;
    merge(list, from, left, split);
    merge(list, split, right, to);
}

void iot_sort(void *list, size_t count, size_t size, int (*compare)(const void *, const void *))
{
    const struct list whole = {list, size, compare};
    for (size_t run = 1; run < count; run *= 2)
        for (size_t from = 0; from + run < count; from += 2 * run)
            merge(&whole, from, from + run, from + 2 * run < count ? from + 2 * run : count);
}
