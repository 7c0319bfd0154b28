/* The table from descriptors to files. One that was not seen being opened, as after an exec, is
 * looked at when it is first used. Nothing here takes a lock after that, or changes errno. */
#ifndef IOT_LIBC_DESCRIPTORS_H
#define IOT_LIBC_DESCRIPTORS_H

#include "preload/libc/pins.h"

enum { IOT_DESCRIPTOR_PAGE = 1024, IOT_DESCRIPTOR_PAGES = 1024 };

/* What the back ends keep with a file. */
struct iot_libc_file {
    _Atomic uint32_t printed; /* the length of the latest formatted write */
};

/* NULL while it is not known what the descriptor is. */
typedef struct iot_item *_Atomic iot_descriptor;

#define IOT_NO_FILE ((struct iot_item *)1)
#define IOT_OUR_FILE ((struct iot_item *)2)

IOT_INLINE bool iot_is_file(const struct iot_item *entry)
{
    return (uintptr_t)entry > (uintptr_t)IOT_OUR_FILE;
}

extern IOT_HIDDEN iot_descriptor iot_first_descriptors[IOT_DESCRIPTOR_PAGE];

struct iot_item *iot_descriptor_look_up(int fd);

IOT_INLINE struct iot_item *iot_descriptor_peek(int fd)
{
    return (unsigned)fd < IOT_DESCRIPTOR_PAGE
               ? atomic_load_explicit(&iot_first_descriptors[fd], memory_order_acquire)
               : NULL;
}

/* Whether it has been seen in use, as a file or not. */
bool iot_descriptor_is_known(int fd);

/* False if it is left out. */
IOT_INLINE bool iot_descriptor_is_file(int fd)
{
    const struct iot_item *entry = iot_descriptor_peek(fd);
    return iot_is_file(entry) || (IOT_UNLIKELY(!entry) && iot_descriptor_look_up(fd));
}

/* The descriptor's file, or NULL if it is left out. The file outlasts a close until the thread
 * asks for another. */
IOT_INLINE struct iot_item *iot_descriptor_file(int fd)
{
    struct iot_item *entry = iot_descriptor_peek(fd);
    if (entry && !iot_is_file(entry))
        return NULL;
    return IOT_LIKELY(entry && iot_is_pinned(entry)) ? entry : iot_descriptor_look_up(fd);
}

/* Enters a POSIX call, if the descriptor is a file's. */
IOT_INLINE void iot_libc_enter(struct iot_leaf *leaf, enum iot_op op, int fd, uint64_t bytes)
{
    struct iot_item *file = iot_descriptor_file(fd);
    if (file)
        iotimes_io_enter_leaf(leaf, IOT_API_POSIX, op, file, bytes);
}

/* The path of a file that has none. */
#define IOT_TEMPORARY "(temporary)"

/* A call that opens a file. It lies in the wrapper's frame. */
struct iot_opening {
    struct iot_leaf leaf;
    struct iot_item *file; /* NULL if it is left out */
    bool creates;
    bool unwatched;
};

/* `path` is NULL for a call that is not watched. `folder` is a descriptor, or AT_FDCWD. */
void iot_opening_begin(struct iot_opening *opening, enum iot_api api, int folder, const char *path,
                       enum iot_access access);

/* `fd` is negative, with errno, if the call has failed. Returns it. */
int iot_opening_end(struct iot_opening *opening, int fd);

/* Comes before the descriptor is closed, since another thread may have the number at once. Enters
 * the call, unless `leaf` is NULL. */
void iot_descriptor_close(struct iot_leaf *leaf, enum iot_api api, int fd);

/* The same for a range, without a call. */
void iot_descriptors_forget(unsigned first, unsigned last);

/* `copy` has become a duplicate of `fd`, unless it is negative. Returns it. */
int iot_descriptor_copy(int fd, int copy);

/* The core keeps this descriptor. To a program that closes all that it may have, it is not open. */
void iot_descriptor_keep(int fd);

/* The first such in a range, or UINT_MAX. */
unsigned iot_descriptor_next_kept(unsigned first, unsigned last);

#endif
