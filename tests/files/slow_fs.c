/* A file system that passes calls on to the folder in which it is started, and mounts at its
 * argument. A path with "slow-OPERATION" in it makes that operation take DELAY_MS longer.
 *
 * A path with "plain" or "composite" has a Lustre layout, and each question for one is noted in
 * the file "asked". */
#define FUSE_USE_VERSION 31

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include <fuse.h>

enum { DELAY_MS = 50, KIB = 1024, MIB = 1024 * KIB };

static int folder;

/* Waits if the path asks for it, and gives its name in the folder. */
static const char *slowed(const char *path, const char *mark)
{
    if (strstr(path, mark))
        nanosleep(&(struct timespec){0, DELAY_MS * 1000000L}, NULL);
    return path[1] ? path + 1 : ".";
}

static int answer(long result)
{
    return result < 0 ? -errno : (int)result;
}

static int descriptor(const char *path, const char *mark, const struct fuse_file_info *file)
{
    slowed(path, mark);
    return (int)file->fh;
}

static int on_getattr(const char *path, struct stat *status, struct fuse_file_info *file)
{
    (void)file;
    return answer(fstatat(folder, slowed(path, "slow-stat"), status, 0));
}

static int on_create(const char *path, mode_t mode, struct fuse_file_info *file)
{
    int fd = answer(openat(folder, slowed(path, "slow-open"), file->flags, mode));
    file->fh = (uint64_t)fd;
    file->direct_io = 1;
    return fd < 0 ? fd : 0;
}

static int on_open(const char *path, struct fuse_file_info *file)
{
    return on_create(path, 0, file);
}

static int on_read(const char *path, char *data, size_t size, off_t at, struct fuse_file_info *file)
{
    return answer(pread(descriptor(path, "slow-read", file), data, size, at));
}

static int on_write(const char *path, const char *data, size_t size, off_t at,
                    struct fuse_file_info *file)
{
    if (strstr(path, "full"))
        return -ENOSPC;
    return answer(pwrite(descriptor(path, "slow-write", file), data, size, at));
}

static int on_fsync(const char *path, int only_data, struct fuse_file_info *file)
{
    (void)only_data;
    descriptor(path, "slow-sync", file);
    return 0;
}

/* The kernel waits for this one in close(), but not for the release. */
static int on_flush(const char *path, struct fuse_file_info *file)
{
    descriptor(path, "slow-close", file);
    return strstr(path, "quota") ? -EDQUOT : 0;
}

static int on_release(const char *path, struct fuse_file_info *file)
{
    (void)path;
    return answer(close((int)file->fh));
}

static int on_flock(const char *path, struct fuse_file_info *file, int operation)
{
    (void)operation;
    descriptor(path, "slow-lock", file);
    return 0;
}

static int on_truncate(const char *path, off_t size, struct fuse_file_info *file)
{
    return file ? answer(ftruncate(descriptor(path, "slow-truncate", file), size)) : -ENOSYS;
}

static int on_mkdir(const char *path, mode_t mode)
{
    return answer(mkdirat(folder, slowed(path, "slow-mkdir"), mode));
}

static int on_unlink(const char *path)
{
    return answer(unlinkat(folder, slowed(path, "slow-unlink"), 0));
}

static int on_rename(const char *from, const char *to, unsigned flags)
{
    return answer(renameat2(folder, slowed(from, "slow-rename"), folder, to + 1, flags));
}

/* Lustre's numbers are little-endian here. */
static void store(unsigned char *at, uint64_t value, int bytes)
{
    for (int i = 0; i < bytes; i++, value >>= 8)
        at[i] = (unsigned char)value;
}

/* Spells a layout of version 1 with so many objects, and returns its size. */
static size_t plain_layout(unsigned char *at, unsigned count, unsigned size, unsigned objects)
{
    store(at, 0x0BD10BD0, 4);
    store(at + 4, 1, 4);
    store(at + 24, size, 4);
    store(at + 28, count, 2);
    for (size_t i = 0; i < objects; i++)
        store(at + 32 + 24 * i + 20, i, 4);
    return 32 + 24 * objects;
}

/* A component has objects once the file has grown into it. */
static size_t composite_layout(unsigned char *at, uint64_t file_size)
{
    static const struct {
        uint64_t start, end;
        unsigned count, size;
    } parts[] = {{0, 64UL * KIB, 1, 64 * KIB},
                 {64UL * KIB, 64UL * MIB, 4, 2 * MIB},
                 {64UL * MIB, UINT64_MAX, 16, 8 * MIB}};
    size_t used = 32 + 3 * 48;
    for (size_t i = 0; i < 3; i++) {
        unsigned char *entry = at + 32 + 48 * i;
        int reached = parts[i].start <= file_size;
        size_t size =
            plain_layout(at + used, parts[i].count, parts[i].size, reached ? parts[i].count : 0);
        store(entry, i + 1, 4);
        store(entry + 4, reached ? 0x10 : 0, 4);
        store(entry + 8, parts[i].start, 8);
        store(entry + 16, parts[i].end, 8);
        store(entry + 24, used, 4);
        store(entry + 28, size, 4);
        used += size;
    }
    store(at, 0x0BD60BD0, 4);
    store(at + 4, used, 4);
    store(at + 14, 3, 2);
    return used;
}

static int on_getxattr(const char *path, const char *name, char *value, size_t room)
{
    unsigned char layout[1024] = {0};
    struct stat status;
    if (strcmp(name, "lustre.lov") != 0 || on_getattr(path, &status, NULL) != 0)
        return -ENODATA;
    int log = openat(folder, "asked", O_WRONLY | O_CREAT | O_APPEND, 0644);
    dprintf(log, "%s\n", path + 1);
    close(log);

    size_t size = 0;
    if (strstr(path, "plain"))
        size = plain_layout(layout, 6, 4 * MIB, 6);
    else if (strstr(path, "composite"))
        size = composite_layout(layout, (uint64_t)status.st_size);
    else
        return -ENODATA;
    if (strstr(path, "cut"))
        size = 26;
    if (room && room < size)
        return -ERANGE;
    if (room)
        memcpy(value, layout, size);
    return (int)size;
}

/* A release may still be on its way at the unlink, which would then become a rename. */
static void *on_init(struct fuse_conn_info *connection, struct fuse_config *config)
{
    (void)connection;
    config->hard_remove = 1;
    return NULL;
}

int main(int argc, char **argv)
{
    static const struct fuse_operations operations = {
        .init = on_init,
        .getattr = on_getattr,
        .create = on_create,
        .open = on_open,
        .read = on_read,
        .write = on_write,
        .fsync = on_fsync,
        .flush = on_flush,
        .release = on_release,
        .flock = on_flock,
        .truncate = on_truncate,
        .mkdir = on_mkdir,
        .unlink = on_unlink,
        .rename = on_rename,
        .getxattr = on_getxattr,
    };
    folder = open(".", O_RDONLY | O_DIRECTORY);
    return fuse_main(3, ((char *[]){argv[0], "-f", argv[argc - 1], NULL}), &operations, NULL);
}
