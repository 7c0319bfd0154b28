/* Creating, writing and replacing files. */
#include "node/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/mount.h"
#include "core/signals.h"
#include "core/warn.h"
#include "core/worker.h"

#define DRAFT ".%s.new"

static atomic_bool hushed;

void iot_file_hush(void)
{
    hushed = true;
}

void iot_file_trouble(const char *action, const char *path, int error)
{
    if (hushed)
        return;
    if (error == ENOMEM)
        iot_warn_memory("some files are not written");
    else
        IOT_WARN_ONCE("cannot %s %.1500s: %s; the program goes on, but this rank's timing files "
                      "will be incomplete",
                      action, path, iot_warn_reason(error));
}

static void note_trouble(struct iot_file *file, const char *action, int error)
{
    file->error = error;
    if (!file->quiet)
        iot_file_trouble(action, iot_text_string(&file->path), error);
}

/* A program that closes all descriptors may get this number again for its own data, which must not
 * get our lines. The position tells the two apart, and asking for it does not reach the disk. */
static bool is_still_ours(struct iot_file *file)
{
    if (file->open && lseek(file->fd, 0, SEEK_CUR) != (off_t)file->size) {
        note_trouble(file, "write", EBADF);
        file->open = false;
    }
    return file->open;
}

static void fail(struct iot_file *file, const char *action, int error)
{
    note_trouble(file, action, error);
    if (file->open)
        close(file->fd);
    file->open = false;
}

/* Names are looked up from this, so that a link put in the folder's place leads nothing astray. */
static int open_folder(const char *folder)
{
    return open(folder, O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

static const char *name_of(const struct iot_file *file)
{
    return strrchr(file->path.data, '/') + 1;
}

static int open_in(int folder, const struct iot_file *file, int flags)
{
    int fd = -1;
    do
        fd = openat(folder, name_of(file), O_RDWR | O_CLOEXEC | flags,
                    file->is_private ? 0600 : 0666);
    while (fd < 0 && errno == EINTR);
    return fd;
}

/* Low numbers are the program's: a script names them, and one that closed its stdout would print
 * into this file. Beyond 63 the kernel would enlarge its table, which takes milliseconds. */
static int move_aside(int fd)
{
    enum { ASIDE = 56 };
    int moved = fcntl(fd, F_DUPFD_CLOEXEC, ASIDE);
    if (moved >= 0)
        return moved;
    return fd > STDERR_FILENO ? fd : fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
}

static void open_as(struct iot_file *file, const char *folder, int flags)
{
    if (file->path.failed) {
        fail(file, "create", ENOMEM);
        return;
    }
    int at = open_folder(folder);
    int fd = at < 0 ? -1 : open_in(at, file, flags);
    file->fd = fd < 0 ? fd : move_aside(fd);
    int error = errno;
    if (file->fd != fd)
        close(fd);
    if (at >= 0)
        close(at);
    if (file->fd < 0)
        fail(file, "create", error);
    file->open = file->fd >= 0;
    iot_worker_progress();
}

void iot_file_create(struct iot_file *file, const char *folder, const char *name)
{
    iot_text_printf(&file->path, "%s/%s", folder, name);
    open_as(file, folder, O_CREAT | O_EXCL);
}

/* On a file system without locks, the board still keeps out the node's other processes. */
void iot_file_take_over(struct iot_file *file, const char *folder, const char *name)
{
    iot_text_printf(&file->path, "%s/%s", folder, name);
    open_as(file, folder, O_CREAT | O_NOFOLLOW);
    struct stat status;
    if (file->open &&
        (fstat(file->fd, &status) != 0 || !S_ISREG(status.st_mode) || status.st_nlink != 1))
        fail(file, "create", EEXIST);
    if (file->open && iot_mount_has_locks(folder) &&
        fcntl(file->fd, F_SETLK, &(struct flock){.l_type = F_WRLCK}) != 0 &&
        (errno == EAGAIN || errno == EACCES)) {
        close(file->fd);
        file->open = false;
    }
    if (file->open)
        file->size = (uint64_t)lseek(file->fd, 0, SEEK_END);
}

/* A process that was killed may have left its draft. */
void iot_file_draft(struct iot_file *file, const char *folder, const char *name)
{
    iot_text_printf(&file->path, "%s/" DRAFT, folder, name);
    bool quiet = file->quiet;
    file->quiet = true;
    open_as(file, folder, O_CREAT | O_EXCL);
    file->quiet = quiet;
    if (file->open)
        return;
    if (file->error == EEXIST)
        iot_file_remove(folder, name_of(file));
    file->error = 0;
    open_as(file, folder, O_CREAT | O_EXCL);
}

void iot_file_publish(struct iot_file *file, const char *folder, const char *name)
{
    int at = open_folder(folder);
    if (file->open && (at < 0 || renameat(at, name_of(file), at, name) != 0))
        fail(file, "rename", errno);
    if (!file->open && at >= 0 && file->path.data)
        unlinkat(at, name_of(file), 0);
    if (at >= 0)
        close(at);
    iot_text_free(&file->path);
    iot_text_printf(&file->path, "%s/%s", folder, name);
    iot_worker_progress();
}

/* Half a line, such as the start of a number, could be read as another whole one. */
static void drop_partial_line(const struct iot_file *file, const char *data, size_t written)
{
    const char *newline = memrchr(data, '\n', written);
    size_t partial = newline ? (size_t)(data + written - newline - 1) : written;
    while (partial && ftruncate(file->fd, (off_t)(file->size - partial)) != 0 && errno == EINTR) {
    }
}

void iot_file_write(struct iot_file *file, const char *data, size_t size)
{
    for (size_t done = 0; done < size && is_still_ours(file); iot_worker_progress()) {
        ssize_t written = iot_signals_write(file->fd, data + done, size - done);
        if (written > 0) {
            done += (size_t)written;
            file->size += (size_t)written;
        } else {
            int error = written ? errno : ENOSPC;
            drop_partial_line(file, data, done);
            fail(file, "write", error);
        }
    }
    iot_worker_progress();
}

void iot_file_fill(struct iot_file *file, const struct iot_text *contents)
{
    if (file->open && contents->failed)
        fail(file, "write", ENOMEM);
    iot_file_write(file, contents->data, contents->length);
    /* NFS sends the data, and tells of a quota, when any descriptor is closed. */
    int copy = file->open ? fcntl(file->fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1) : -1;
    if (copy >= 0 && close(copy) != 0 && errno != EINTR)
        fail(file, "write", errno);
}

static bool is_deleted(const struct iot_file *file)
{
    struct stat status;
    return stat(iot_text_string(&file->path), &status) != 0 &&
           (fstat(file->fd, &status) != 0 || status.st_nlink == 0);
}

/* Writing to a deleted file succeeds, and network file systems report errors only on closing. */
void iot_file_close(struct iot_file *file)
{
    if (is_still_ours(file) && is_deleted(file))
        fail(file, "finish the deleted file", ENOENT);
    if (file->open && close(file->fd) != 0 && errno != EINTR)
        note_trouble(file, "write", errno);
    iot_text_free(&file->path);
    file->open = false;
    iot_worker_progress();
}

bool iot_file_replace(const char *folder, const char *name, const struct iot_text *contents)
{
    struct iot_file file = {0};
    iot_file_draft(&file, folder, name);
    iot_file_fill(&file, contents);
    iot_file_publish(&file, folder, name);
    iot_file_close(&file);
    return !file.error;
}

bool iot_file_load(struct iot_text *text, const char *folder, const char *name)
{
    struct iot_text path = {0};
    iot_text_printf(&path, "%s/%s", folder, name);
    bool loaded = iot_text_load(text, iot_text_string(&path));
    iot_text_free(&path);
    iot_worker_progress();
    return loaded;
}

void iot_file_remove(const char *folder, const char *name)
{
    int at = open_folder(folder);
    if (at >= 0 && unlinkat(at, name, 0) != 0 && errno == EISDIR)
        (void)unlinkat(at, name, AT_REMOVEDIR);
    if (at >= 0)
        close(at);
    iot_worker_progress();
}

void iot_file_remove_draft(const char *folder, const char *name)
{
    char draft[NAME_MAX + 1];
    (void)snprintf(draft, sizeof draft, DRAFT, name);
    iot_file_remove(folder, draft);
}

void iot_file_rename(const char *folder, const char *from, const char *to)
{
    int at = open_folder(folder);
    if (at < 0)
        return;
    (void)renameat(at, from, at, to);
    close(at);
    iot_worker_progress();
}
