/* Following descriptors from their opening to their closing. */
#include "preload/libc/descriptors.h"

#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "preload/libc/lustre.h"
#include "preload/libc/paths.h"

iot_descriptor iot_first_descriptors[IOT_DESCRIPTOR_PAGE];
static iot_descriptor *_Atomic pages[IOT_DESCRIPTOR_PAGES] = {iot_first_descriptors};

static _Atomic pid_t keeper; /* a child closes what it has inherited from the core */

/* NULL if it has none, and none is to be made. */
static iot_descriptor *slot_of(int fd, bool make)
{
    if ((unsigned)fd >= IOT_DESCRIPTOR_PAGE * IOT_DESCRIPTOR_PAGES)
        return NULL;
    iot_descriptor *_Atomic *place = &pages[fd / IOT_DESCRIPTOR_PAGE];
    iot_descriptor *page = *place;
    if (!page && make) {
        iot_descriptor *fresh = mmap(NULL, sizeof iot_first_descriptors, PROT_READ | PROT_WRITE,
                                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (fresh != MAP_FAILED && atomic_compare_exchange_strong(place, &page, fresh))
            page = fresh;
        else if (fresh != MAP_FAILED)
            munmap((void *)fresh, sizeof iot_first_descriptors);
    }
    return page ? &page[fd % IOT_DESCRIPTOR_PAGE] : NULL;
}

bool iot_descriptor_is_known(int fd)
{
    const iot_descriptor *slot = slot_of(fd, false);
    return slot && *slot;
}

static void retire(struct iot_item *file)
{
    if (iot_is_file(file))
        iot_pins_retire(file);
}

/* The table takes over the hold. */
static void put(int fd, struct iot_item *file)
{
    iot_descriptor *slot = slot_of(fd, true);
    retire(slot ? atomic_exchange(slot, file ? file : IOT_NO_FILE) : file);
}

/* These questions are ours, so they go past any other tool. The cached size will do: a parallel
 * file system would ask its servers for the true one. */
static bool ask(struct statx *status, int fd, const char *path)
{
    *status = (struct statx){0};
    return syscall(SYS_statx, fd, path, AT_EMPTY_PATH | AT_STATX_DONT_SYNC, STATX_TYPE | STATX_SIZE,
                   status) == 0;
}

/* The kernel's own files pass for regular ones, and can be reached by any name. */
static bool is_kernels(const struct statx *status)
{
    static const char *const roots[] = {"/proc/self", "/sys/kernel"};
    static _Atomic uint32_t minors[IOT_COUNT(roots)]; /* plus 1 */
    for (size_t i = 0; status->stx_dev_major == 0 && i < IOT_COUNT(roots); i++) {
        struct statx root;
        if (!minors[i])
            minors[i] = ask(&root, AT_FDCWD, roots[i]) ? root.stx_dev_minor + 1 : UINT32_MAX;
        if (minors[i] == status->stx_dev_minor + 1)
            return true;
    }
    return false;
}

static bool is_regular(int fd, uint64_t *size)
{
    struct statx status;
    bool regular = ask(&status, fd, "") && S_ISREG(status.stx_mode) && !is_kernels(&status);
    *size = status.stx_size;
    return regular;
}

IOT_OUTLINE void locate(struct iot_item *file, int fd)
{
    char path[IOT_SHORT_PATH];
    if (iot_path_of(path, fd))
        iotimes_io_locate(file, path);
}

static struct iot_item *make_file(enum iot_api api, const char *path, enum iot_access access,
                                  enum iot_role role)
{
    return iotimes_io_plain(api, path, access, role, sizeof(struct iot_libc_file));
}

/* Shared memory is opened inside the C library, and so is only met here. */
IOT_OUTLINE struct iot_item *inherit(int fd, uint64_t size)
{
    char real[IOT_SHORT_PATH];
    if (!iot_path_of(real, fd))
        memcpy(real, "(unknown)", sizeof "(unknown)");
    if (iot_path_is_left_out(real))
        return NULL;
    long flags = syscall(SYS_fcntl, fd, F_GETFL);
    enum iot_access access = (flags & O_ACCMODE) == O_RDONLY ? IOT_TO_READ : IOT_TO_UPDATE;
    if ((flags & O_ACCMODE) == O_RDWR && iot_path_is_memory(real))
        return NULL;
    bool console = (fd == STDOUT_FILENO || fd == STDERR_FILENO) && iot_path_is_console(real);
    struct iot_item *file = make_file(IOT_API_POSIX, iot_path_shorten(real), access,
                                      console ? IOT_CONSOLE : iot_path_role(real, access));
    if (file && iotimes_io_found(file, size))
        iotimes_io_locate(file, real);
    return file;
}

struct iot_item *iot_descriptor_look_up(int fd)
{
    if (!iot_libc_is_ready())
        return NULL;
    int saved = errno;
    iot_descriptor *slot = slot_of(fd, true);
    struct iot_item *file = slot ? *slot : NULL;
    if (slot && !file && !iot_libc_in_child()) {
        uint64_t size = 0;
        errno = 0;
        struct iot_item *found = is_regular(fd, &size) ? inherit(fd, size) : NULL;
        found = found || errno == EBADF ? found : IOT_NO_FILE;
        if (atomic_compare_exchange_strong(slot, &file, found))
            file = found;
        else
            retire(found);
    }
    while (iot_is_file(file)) {
        iot_pin_file(file);
        struct iot_item *pinned = file;
        if ((file = *slot) == pinned)
            break;
    }
    errno = saved;
    return iot_is_file(file) ? file : NULL;
}

IOT_OUTLINE struct iot_item *file_at(enum iot_api api, const char *path, enum iot_access access)
{
    char name[IOT_SHORT_PATH];
    if (iot_path_is_left_out(path))
        return NULL;
    enum iot_role role = iot_path_role(path, access);
    return make_file(api, role == IOT_CODE ? path : iot_path_name(path, name), access, role);
}

IOT_OUTLINE struct iot_item *file_in(enum iot_api api, int folder, const char *name,
                                     enum iot_access access)
{
    char path[IOT_SHORT_PATH];
    if (!iot_path_of(path, folder) || strlen(path) + strlen(name) + sizeof "/" > sizeof path)
        return file_at(api, name, access);
    stpcpy(stpcpy(path + strlen(path), path[1] ? "/" : ""), name);
    return file_at(api, path, access);
}

void iot_opening_begin(struct iot_opening *opening, enum iot_api api, int folder, const char *path,
                       enum iot_access access)
{
    *opening = (struct iot_opening){.creates = access == IOT_TO_CREATE, .unwatched = !path};
    if (!path || !iot_path_is_readable(path) || !*path || iot_libc_in_child())
        return;
    int saved = errno;
    opening->file = folder == AT_FDCWD || *path == '/' ? file_at(api, path, access)
                                                       : file_in(api, folder, path, access);
    iotimes_io_enter_leaf(&opening->leaf, api, IOT_OP_OPEN, opening->file, 0);
    errno = saved;
}

int iot_opening_end(struct iot_opening *opening, int fd)
{
    if (!iot_libc_is_ready())
        return fd;
    int saved = errno;
    uint64_t size = 0;
    struct iot_item *file = opening->file;
    bool regular = file && fd >= 0 && is_regular(fd, &size);
    bool wants_location = regular && iotimes_io_found(file, size);
    iotimes_io_leave_leaf(&opening->leaf, regular   ? 0
                                          : fd >= 0 ? IOT_VOID
                                          : opening->creates && iot_libc_failure(saved)
                                              ? IOT_FAILED
                                              : IOT_ABSENT);
    if (wants_location)
        locate(file, fd);
    if (!regular)
        iotimes_io_release(file);
    if (opening->unwatched)
        iot_descriptor_close(NULL, IOT_API_POSIX, fd);
    else if (fd >= 0 && (file || !iot_libc_in_child()))
        put(fd, regular ? file : NULL);
    errno = saved;
    return fd;
}

void iot_descriptor_close(struct iot_leaf *leaf, enum iot_api api, int fd)
{
    iot_descriptor *slot = slot_of(fd, false);
    if (!slot || !*slot || iot_libc_in_child())
        return;
    struct iot_item *file = atomic_exchange(slot, NULL);
    if (leaf && iot_is_file(file)) {
        iotimes_io_enter_leaf(leaf, api, IOT_OP_CLOSE, file, 0);
        if (leaf->depth)
            iot_lustre_describe(file, fd);
    }
    retire(file);
}

void iot_descriptors_forget(unsigned first, unsigned last)
{
    if (iot_libc_in_child())
        return;
    for (unsigned fd = first; fd <= last && fd < IOT_DESCRIPTOR_PAGE * IOT_DESCRIPTOR_PAGES; fd++) {
        iot_descriptor *slot = slot_of((int)fd, false);
        if (!slot)
            fd |= IOT_DESCRIPTOR_PAGE - 1;
        else if (*slot)
            retire(atomic_exchange(slot, NULL));
    }
}

int iot_descriptor_copy(int fd, int copy)
{
    if (copy < 0 || copy == fd || !iot_libc_is_ready() || iot_libc_in_child())
        return copy;
    int saved = errno;
    put(copy, iotimes_io_hold(iot_descriptor_file(fd)));
    errno = saved;
    return copy;
}

void iot_descriptor_keep(int fd)
{
    if (fd >= 0 && fd < IOT_DESCRIPTOR_PAGE && !iot_libc_in_child()) {
        put(fd, IOT_OUR_FILE);
        IOT_SET(keeper, getpid());
    }
}

unsigned iot_descriptor_next_kept(unsigned first, unsigned last)
{
    for (unsigned fd = first; fd <= last && fd < IOT_DESCRIPTOR_PAGE; fd++)
        if (iot_first_descriptors[fd] == IOT_OUR_FILE)
            return IOT_GET(keeper) == getpid() ? fd : UINT_MAX;
    return UINT_MAX;
}

static void describe_open_files(void)
{
    for (int fd = 0; fd < IOT_DESCRIPTOR_PAGE && iotimes_module_in_use(); fd++) {
        struct iot_item *file = iot_first_descriptors[fd];
        if (iot_is_file(file))
            iot_lustre_describe(file, fd);
    }
}

__attribute__((constructor(101))) static void prepare(void)
{
    iot_libc_at_exit(describe_open_files);
}
