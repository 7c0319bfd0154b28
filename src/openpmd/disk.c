/* The system calls around an iteration's file. Rank 0 makes nearly all of them. */
#include "openpmd/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "openpmd/replace.h"
#include "trace/module.h"

/* More than the metadata of a file without records. */
enum { EMPTY_FILE_BYTES = 32 * 1024 };

/* What an iteration's number and the temporary suffix can add to the pattern. */
enum { NAME_GROWTH = 40 };

bool iot_disk_is_write_error(int error)
{
    return error == ENOSPC || error == EDQUOT || error == EFBIG || error == EIO || error == EROFS ||
           error == ESTALE || error == ESHUTDOWN;
}

/* The digits that a placeholder pads to, with *end set behind it, or -1 if it is none. */
static int placeholder_width(const char *percent, const char **end)
{
    const char *c = percent + 1;
    int width = 0;
    if (*c == '0')
        for (; *c >= '0' && *c <= '9' && width <= 20; c++)
            width = width * 10 + (*c - '0');
    *end = c + 1;
    return *c == 'T' && width <= 20 ? width : -1;
}

bool iot_disk_parse(struct iot_disk *disk, struct iot_team *team, const char *pattern)
{
    disk->descriptor = -1;
    if (!pattern)
        return iot_team_fail(team, IOTIMES_OPENPMD_INVALID, "the pattern is NULL");
    const char *slash = strrchr(pattern, '/');
    const char *name = slash ? slash + 1 : pattern;
    if (strlen(pattern) + NAME_GROWTH >= PATH_MAX || strlen(name) + NAME_GROWTH > NAME_MAX)
        return iot_team_fail(team, IOTIMES_OPENPMD_INVALID, "the pattern is too long: %s", pattern);
    const char *percent = strchr(name, '%');
    const char *rest = NULL;
    if (!percent || placeholder_width(percent, &rest) < 0 || strchr(rest, '%'))
        return iot_team_fail(team, IOTIMES_OPENPMD_INVALID,
                             "the pattern's file name needs exactly one %%T or, say, %%06T: %s",
                             pattern);
    for (const char *c = pattern; c < name; c++)
        if (*c == '%' && placeholder_width(c, &rest) >= 0)
            return iot_team_fail(team, IOTIMES_OPENPMD_INVALID,
                                 "%%T may stand in the pattern's file name, not in its folder: %s",
                                 pattern);
    snprintf(disk->pattern, sizeof disk->pattern, "%s", name);
    if (slash)
        snprintf(disk->folder, sizeof disk->folder, "%.*s", (int)(name - pattern), pattern);
    else
        snprintf(disk->folder, sizeof disk->folder, "./");
    memcpy(disk->place, disk->folder, sizeof disk->place);
    iot_team_term(team, "the pattern is %s", pattern);
    return true;
}

/* The folder ends in a slash. */
static bool make_folder(struct iot_disk *disk, struct iot_team *team)
{
    if (access(disk->folder, F_OK) == 0)
        return true;
    char path[PATH_MAX];
    memcpy(path, disk->folder, sizeof path);
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (access(path, F_OK) != 0 && mkdir(path, 0777) != 0 && errno != EEXIST)
            return iot_team_fail_errno(team, "cannot make the folder %s", path);
        *slash = '/';
    }
    return true;
}

/* iot_disk_parse() and find_target() have made sure that names fit. */
static void join(char path[PATH_MAX], const char *head, const char *middle, const char *tail)
{
    stpcpy(stpcpy(stpcpy(path, head), middle), tail);
}

void iot_disk_explain(const struct iot_disk *disk, struct iot_failure *failure)
{
    if (failure->status == IOTIMES_OPENPMD_NO_SPACE)
        iot_partial_name_others(disk->place, disk->claim.token, failure->text,
                                sizeof failure->text);
}

/* Agrees, with that explanation from rank 0. */
static bool conclude(const struct iot_disk *disk, struct iot_team *team)
{
    if (iot_team_agree(team))
        return true;
    if (team->rank == 0)
        iot_disk_explain(disk, &team->failure);
    return iot_team_agree(team);
}

bool iot_disk_visit(struct iot_disk *disk, struct iot_team *team)
{
    char probe[PATH_MAX];
    join(probe, disk->folder, ".iotimes-", "XXXXXX");
    char *token = probe + strlen(probe) - 6;
    int descriptor = -1;
    if (team->rank == 0 && make_folder(disk, team)) {
        iot_partial_sweep(disk->folder);
        descriptor = mkstemp(probe);
        if (descriptor < 0)
            iot_team_fail_errno(team, "cannot write in the folder %s", disk->folder);
    }
    if (!conclude(disk, team))
        return false;

    PMPI_Bcast(token, 6, MPI_CHAR, 0, team->comm);
    if (access(probe, W_OK) != 0)
        iot_team_fail_errno(team, "cannot use rank 0's files in %s, which all ranks must share",
                            disk->folder);
    bool shared = iot_team_agree(team);
    if (descriptor >= 0) {
        close(descriptor);
        unlink(probe);
    }
    return shared;
}

static void choose_name(struct iot_disk *disk, uint64_t iteration)
{
    const char *percent = strchr(disk->pattern, '%');
    const char *rest = NULL;
    int width = placeholder_width(percent, &rest);
    char name[NAME_MAX + 1];
    snprintf(name, sizeof name, "%.*s%0*" PRIu64, (int)(percent - disk->pattern), disk->pattern,
             width, iteration);
    join(disk->final, disk->folder, name, rest);
}

/* Writing past the limit would raise SIGXFSZ, which kills the process. */
static bool within_limit(const struct iot_disk *disk, struct iot_team *team, uint64_t size)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY ||
        size <= limit.rlim_cur)
        return true;
    return iot_team_fail(team, IOTIMES_OPENPMD_NO_SPACE,
                         "%s needs up to %" PRIu64 " bytes, but the file-size limit (ulimit -f) is "
                         "%" PRIu64 ": %s",
                         disk->final, size, (uint64_t)limit.rlim_cur, strerror(EFBIG));
}

static bool may_replace(const struct iot_disk *disk, struct iot_team *team, bool keep_existing)
{
    struct stat status;
    if (lstat(disk->final, &status) != 0)
        return true;
    if (keep_existing)
        return iot_team_fail(team, IOTIMES_OPENPMD_EXISTS, "%s exists already", disk->final);
    if (S_ISDIR(status.st_mode))
        errno = EISDIR;
    else if (!S_ISREG(status.st_mode))
        return iot_team_fail(team, IOTIMES_OPENPMD_IO, "cannot replace %s: not a regular file",
                             disk->final);
    /* Renaming would replace a write-protected file too. */
    else if (access(disk->final, W_OK) == 0)
        return true;
    return iot_team_fail_errno(team, "cannot replace %s", disk->final);
}

/* Only a real write meets a quota that is used up. It goes to a file of its own, because striping
 * hints apply only when MPI-IO creates the file. */
int iot_disk_probe(const struct iot_disk *disk)
{
    static char zeros[EMPTY_FILE_BYTES];
    char probe[PATH_MAX];
    join(probe, disk->temporary, "~", "");
    iotimes_io_hush(1);
    FILE *file = fopen(probe, "we");
    int error = file && fwrite(zeros, sizeof zeros, 1, file) == 1 ? 0 : errno;
    if (file && fclose(file) != 0 && error == 0)
        error = errno;
    if (file)
        unlink(probe);
    iotimes_io_hush(-1);
    return error;
}

static void try_writing(const struct iot_disk *disk, struct iot_team *team)
{
    errno = iot_disk_probe(disk);
    if (errno != 0)
        iot_team_fail_errno(team, "cannot write %s", disk->final);
}

/* The new file must be made beside the one that a link leads to, or it could not be renamed. */
static bool find_target(struct iot_disk *disk, struct iot_team *team)
{
    if (!iot_replace_follow(disk->final))
        return iot_team_fail_errno(team, "cannot reach %s", disk->final);
    errno = ENAMETOOLONG;
    if (strlen(disk->final) + NAME_GROWTH / 2 >= PATH_MAX)
        return iot_team_fail_errno(team, "cannot create %s", disk->final);
    return true;
}

static void find_place(struct iot_disk *disk)
{
    int length = (int)(strrchr(disk->final, '/') + 1 - disk->final);
    snprintf(disk->place, sizeof disk->place, "%.*s", length, disk->final);
}

static void claim(struct iot_disk *disk, struct iot_team *team)
{
    find_place(disk);
    if (strcmp(disk->place, disk->folder) != 0)
        iot_partial_sweep(disk->place);
    if (!iot_partial_claim(&disk->claim, disk->place))
        iot_team_fail_errno(team, "cannot create %s", disk->final);
}

bool iot_disk_prepare(struct iot_disk *disk, struct iot_team *team, uint64_t iteration,
                      bool keep_existing)
{
    choose_name(disk, iteration);
    iotimes_iteration_file(disk->final);
    disk->reserved = 0;
    disk->allocated = true;
    if (within_limit(disk, team, EMPTY_FILE_BYTES) && team->rank == 0 && make_folder(disk, team) &&
        find_target(disk, team) && may_replace(disk, team, keep_existing))
        claim(disk, team);
    if (!iot_team_agree(team))
        return false;

    PMPI_Bcast(disk->final, sizeof disk->final, MPI_CHAR, 0, team->comm);
    PMPI_Bcast(&disk->claim, sizeof disk->claim, MPI_BYTE, 0, team->comm);
    if (team->rank != 0)
        disk->claim.descriptor = -1;
    find_place(disk);
    join(disk->temporary, disk->final, IOT_PARTIAL_MARK, disk->claim.token);
    if (team->rank == 0)
        try_writing(disk, team);
    return iot_team_agree(team);
}

static uint64_t free_bytes(const struct iot_disk *disk)
{
    struct statvfs volume;
    if (fstatvfs(disk->descriptor, &volume) != 0 || volume.f_blocks == 0)
        return UINT64_MAX;
    return (uint64_t)(geteuid() == 0 ? volume.f_bfree : volume.f_bavail) * volume.f_frsize;
}

/* Asked before allocating, because an allocation that fails may first fill the disk for everyone.
 */
static bool has_room(const struct iot_disk *disk, struct iot_team *team, uint64_t bytes)
{
    if (bytes <= free_bytes(disk))
        return true;
    /* A job may have died since this one began. */
    iot_partial_sweep(disk->place);
    uint64_t left = free_bytes(disk);
    if (bytes <= left)
        return true;
    errno = ENOSPC;
    return iot_team_fail_errno(team, "%s needs %" PRIu64 " more bytes, and %" PRIu64 " are free",
                               disk->final, bytes, left);
}

/* Not posix_fallocate(), which touches every block where the file system cannot allocate. */
static bool allocate_up_to(const struct iot_disk *disk, struct iot_team *team, uint64_t size)
{
#ifdef __linux__
    int result = 0;
    do
        result =
            fallocate(disk->descriptor, 0, (off_t)disk->reserved, (off_t)(size - disk->reserved));
    while (result != 0 && errno == EINTR);
    if (result != 0 && (errno == ENOSPC || errno == EDQUOT || errno == EFBIG))
        iot_team_fail_errno(team, "cannot grow %s to %" PRIu64 " bytes", disk->final, size);
    /* ZFS reports success, and sets nothing aside. */
    struct stat status;
    return result == 0 && fstat(disk->descriptor, &status) == 0 &&
           (uint64_t)status.st_blocks * 512 >= size;
#else
    (void)disk, (void)team, (void)size;
    return false;
#endif
}

/* MPI-IO fills the gaps in a write by reading them first, and past the end it gets no zeros. */
static void extend_to(const struct iot_disk *disk, struct iot_team *team, uint64_t size)
{
    struct stat status;
    if (fstat(disk->descriptor, &status) == 0 && status.st_size < (off_t)size &&
        ftruncate(disk->descriptor, (off_t)size) != 0)
        iot_team_fail_errno(team, "cannot grow %s to %" PRIu64 " bytes", disk->final, size);
}

static bool inherit(const struct iot_disk *disk, struct iot_team *team, mode_t extra)
{
    return iot_replace_inherit(disk->temporary, disk->final, extra) ||
           iot_team_fail_errno(team, "cannot keep the permissions of %s", disk->final);
}

/* What replaces a private file is private before it holds anything. */
static bool open_temporary(struct iot_disk *disk, struct iot_team *team)
{
    if (disk->descriptor >= 0)
        return true;
    disk->descriptor = open(disk->temporary, O_WRONLY | O_CLOEXEC);
    return disk->descriptor >= 0 ? inherit(disk, team, S_IRUSR | S_IWUSR)
                                 : iot_team_fail_errno(team, "cannot open %s", disk->temporary);
}

bool iot_disk_reserve(struct iot_disk *disk, struct iot_team *team, uint64_t bytes, bool allocate)
{
    if (disk->reserved == 0)
        bytes += EMPTY_FILE_BYTES;
    uint64_t size = disk->reserved + bytes;
    if (within_limit(disk, team, size) && team->rank == 0 && open_temporary(disk, team) &&
        has_room(disk, team, bytes)) {
        disk->allocated = allocate && disk->allocated && allocate_up_to(disk, team, size);
        if (!disk->allocated)
            extend_to(disk, team, size);
    }
    disk->reserved = size;
    return iot_team_agree(team);
}

bool iot_disk_check_room(const struct iot_disk *disk, struct iot_team *team)
{
    if (team->rank == 0 && !disk->allocated)
        try_writing(disk, team);
    return iot_team_agree(team);
}

void iot_disk_abandon(const struct iot_disk *disk)
{
    /* The ranks answer the roll call for as long as this one is there. */
    unlink(disk->temporary);
    iot_partial_remove(disk->place, disk->claim.token);
    if (disk->claim.path[0])
        unlink(disk->claim.path);
}

static void sync_path(const char *path, struct iot_team *team)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    /* EINVAL: this file system cannot sync a folder. */
    if (descriptor < 0 || (fsync(descriptor) != 0 && errno != EINVAL))
        iot_team_fail_errno(team, "cannot sync %s", path);
    if (descriptor >= 0)
        close(descriptor);
}

bool iot_disk_finish(struct iot_disk *disk, struct iot_team *team, bool sync, bool keep_existing)
{
    if (disk->descriptor >= 0 && close(disk->descriptor) != 0)
        iot_team_fail_errno(team, "cannot close %s", disk->final);
    disk->descriptor = -1;
    if (team->rank == 0 && iot_team_well(team) && inherit(disk, team, 0) && sync)
        sync_path(disk->temporary, team);
    bool complete = iot_team_agree(team);
    if (team->rank == 0) {
        /* Another job may have taken the name since the iteration began. */
        if (!complete || (keep_existing && !may_replace(disk, team, true)))
            unlink(disk->temporary);
        else if (rename(disk->temporary, disk->final) != 0)
            iot_team_fail_errno(team, "cannot rename the complete file %s", disk->temporary);
        else if (sync)
            sync_path(disk->place, team);
    }
    /* A complete file that could not be renamed is kept, also through later failures. */
    disk->temporary[0] = '\0';
    iot_partial_release(&disk->claim);
    return conclude(disk, team);
}
