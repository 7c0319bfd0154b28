/* A heap on mmap. A large block is a mapping of its own. A small one has a power of two as its size
 * and comes from a pool, which one caller uses at a time. Whoever finds a pool busy takes the next,
 * so a caller that a signal or a fork has stopped holds nobody up. Freeing needs no turn at all. */
#include "core/heap.h"

#include <errno.h>

#if IOT_SANITIZED

/* A sanitizer finds overruns, leaks and races only in its own heap. */
#include <malloc.h>
#include <stdlib.h>

static void *take(size_t size)
{
    void *memory = NULL;
    return posix_memalign(&memory, IOT_APART, size) == 0 ? memset(memory, 0, size) : NULL;
}

static void give_back(void *memory)
{
    free(memory);
}

static size_t size_of(void *memory)
{
    return malloc_usable_size(memory);
}

static void *stretch(void *memory, size_t size)
{
    return size <= size_of(memory) ? memory : NULL;
}

#else

#include <sys/mman.h>
#include <unistd.h>

enum { POOLS = 8, ORDERS = 9, CHUNK_SIZE = 64 * 1024 };

/* Just before each block, on a line of the block below, which is why that ends so much early. */
struct header {
    size_t size; /* with the header, or of the whole mapping */
    union {
        struct pool *pool;   /* in use; NULL for a mapping */
        struct header *next; /* free */
    };
};

/* A block returns to the pool that it came from, so none holds more than was once in use. */
static struct pool {
    atomic_bool busy;
    char *fresh;
    size_t left;
    struct header *spare[ORDERS];
    struct header *_Atomic freed[ORDERS]; /* anyone adds to these; they are only taken whole */
} pools[POOLS];

static struct header *header_of(void *memory)
{
    return (struct header *)memory - 1;
}

static unsigned order_of(size_t size)
{
    unsigned order = 0;
    while ((size_t)IOT_APART << order < size)
        order++;
    return order;
}

static size_t size_of(void *memory)
{
    const struct header *header = header_of(memory);
    return header->size - (header->pool ? sizeof *header : IOT_APART);
}

/* Mappings come and go through libc, never by a bare system call: an MPI library watches these
 * functions to learn when memory that it has registered is gone. */
static char *map(size_t size)
{
    void *start = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return start == MAP_FAILED ? NULL : start;
}

static size_t mapping_size(size_t size)
{
    size_t page = (size_t)getpagesize();
    return (IOT_APART + size + page - 1) & ~(page - 1);
}

static void *block_in_mapping(char *start, size_t size)
{
    *header_of(start + IOT_APART) = (struct header){.size = size};
    return start + IOT_APART;
}

static struct header *cut(struct pool *pool, size_t size)
{
    if (size > pool->left) {
        char *chunk = map(CHUNK_SIZE);
        if (!chunk)
            return NULL;
        pool->fresh = (char *)header_of(chunk + IOT_APART);
        pool->left = CHUNK_SIZE - IOT_APART;
    }
    struct header *header = (struct header *)pool->fresh;
    pool->fresh += size;
    pool->left -= size;
    header->size = size;
    return header;
}

static void *take_from(struct pool *pool, unsigned order)
{
    struct header *header = pool->spare[order];
    if (header || (header = atomic_exchange(&pool->freed[order], NULL))) {
        pool->spare[order] = header->next;
        memset(header + 1, 0, header->size - sizeof *header);
    } else if (!(header = cut(pool, (size_t)IOT_APART << order))) {
        return NULL;
    }
    header->pool = pool;
    return header + 1;
}

static void *take(size_t size)
{
    size_t whole = sizeof(struct header) + size;
    bool small = whole <= iot_min((size_t)getpagesize(), CHUNK_SIZE) / 2;
    for (struct pool *pool = pools; small && pool < pools + POOLS; pool++) {
        if (!atomic_exchange_explicit(&pool->busy, true, memory_order_acquire)) {
            void *memory = take_from(pool, order_of(whole));
            atomic_store_explicit(&pool->busy, false, memory_order_release);
            return memory;
        }
    }
    char *start = map(mapping_size(size));
    return start ? block_in_mapping(start, mapping_size(size)) : NULL;
}

static void give_back(void *memory)
{
    struct header *header = header_of(memory);
    if (!header->pool) {
        munmap((char *)memory - IOT_APART, header->size);
        return;
    }
    struct header *_Atomic *list = &header->pool->freed[order_of(header->size)];
    struct header *first = IOT_GET(*list);
    do
        header->next = first;
    while (!atomic_compare_exchange_weak(list, &first, header));
}

/* Makes room without copying, or gives NULL. */
static void *stretch(void *memory, size_t size)
{
    const struct header *header = header_of(memory);
    if (size <= size_of(memory))
        return memory;
    if (header->pool)
        return NULL;
    size_t whole = mapping_size(size);
    void *start = mremap((char *)memory - IOT_APART, header->size, whole, MREMAP_MAYMOVE);
    return start == MAP_FAILED ? NULL : block_in_mapping(start, whole);
}

#endif

void *iot_alloc(size_t size)
{
    return iot_grow(NULL, size);
}

void *iot_grow(void *old, size_t size)
{
    if (size > PTRDIFF_MAX)
        return NULL;
    int saved = errno;
    void *memory = old ? stretch(old, size) : NULL;
    if (!memory && (memory = take(size)) && old) {
        memcpy(memory, old, size_of(old));
        give_back(old);
    }
    errno = saved;
    return memory;
}

size_t iot_room(void *memory)
{
    return memory ? size_of(memory) : 0;
}

void iot_free(void *memory)
{
    int saved = errno;
    if (memory)
        give_back(memory);
    errno = saved;
}
