/* Making the run's folder, so that its ranks find each other without talking and no two runs mix.
 */
#include "node/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/clock.h"
#include "core/warn.h"
#include "core/worker.h"
#include "node/file.h"

enum { PATH_SIZE = 2 * PATH_MAX + 1024, SUFFIX_CAP = 100000 };

enum outcome { MADE, JOINED, TAKEN, FAILED };

void iot_folder_absolute(struct iot_text *out, const char *path)
{
    char here[PATH_MAX];
    if (path[0] != '/' && getcwd(here, sizeof here))
        iot_text_printf(out, "%s/", strcmp(here, "/") == 0 ? "" : here);
    iot_text_put(out, path);
}

static char *spell(char path[PATH_SIZE], const char *format, ...) IOTIMES_PRINTF(2, 3);

static char *spell(char path[PATH_SIZE], const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(path, PATH_SIZE, format, arguments);
    va_end(arguments);
    return path;
}

static enum outcome failed(const char *path)
{
    iot_file_trouble("make the folder", path, errno);
    return FAILED;
}

static bool make_parents(const char *output)
{
    char path[PATH_SIZE];
    if (mkdir(spell(path, "%s", output), 0777) == 0 || errno == EEXIST)
        return true;
    for (char *slash = path; errno == ENOENT && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        /* A parent that cannot be made shows in the last step. */
        (void)mkdir(path, 0777);
        *slash = '/';
        errno = ENOENT;
    }
    return mkdir(path, 0777) == 0 || errno == EEXIST || failed(path) != FAILED;
}

/* Only a real folder is entered, never a link that someone put in its place. */
static bool is_real_folder(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

/* No other run has an id that was made up for this one. */
static enum outcome enter_unique(const char *folder)
{
    if (mkdir(folder, 0777) == 0)
        return MADE;
    if (errno != EEXIST)
        return failed(folder);
    return is_real_folder(folder) ? JOINED : TAKEN;
}

/* A shared id's folder holds a hidden one named after the launch, with an entry for each rank that
 * has joined. So a rank of another launch finds no place, and a second process of the same rank
 * finds its place taken. Returns 0 or an error number. */
static int take_place(const char *folder, const struct iot_identity *identity)
{
    char path[PATH_SIZE];
    if (!is_real_folder(folder) ||
        !is_real_folder(spell(path, "%s/.%s", folder, identity->name.token)))
        return ENOENT;
    spell(path, "%s/.%s/%d", folder, identity->name.token, identity->rank);
    return mkdir(path, 0777) == 0 ? 0 : errno;
}

/* The folder is built under another name and renamed, which fails if it exists and is not empty. So
 * nobody ever sees it without its launch's name. */
static enum outcome make_shared(const char *folder, const char *draft,
                                const struct iot_identity *identity)
{
    char launch[PATH_SIZE];
    spell(launch, "%s/.%s", draft, identity->name.token);
    enum outcome outcome = MADE;
    if (mkdir(draft, 0777) != 0 || mkdir(launch, 0777) != 0)
        outcome = failed(folder);
    else if (rename(draft, folder) != 0)
        outcome = errno == EEXIST || errno == ENOTEMPTY || errno == ENOTDIR || errno == EPERM
                      ? JOINED
                      : failed(folder);
    if (outcome != MADE) {
        (void)rmdir(launch);
        (void)rmdir(draft);
    }
    return outcome;
}

static enum outcome enter_shared(const char *folder, const char *draft,
                                 const struct iot_identity *identity)
{
    enum outcome outcome = JOINED;
    int error = take_place(folder, identity);
    if (error == ENOENT) {
        outcome = make_shared(folder, draft, identity);
        error = outcome == FAILED ? 0 : take_place(folder, identity);
    }
    errno = error;
    return error == 0 ? outcome : error == ENOENT || error == EEXIST ? TAKEN : failed(folder);
}

static void point_latest(const char *output, const char *draft, const char *id)
{
    char latest[PATH_SIZE];
    struct stat status;
    if (lstat(spell(latest, "%s/latest", output), &status) == 0 && !S_ISLNK(status.st_mode)) {
        iot_warn("%s is not a link, so it is left alone; this run is %s", latest, id);
    } else if (symlink(id, draft) != 0 || rename(draft, latest) != 0) {
        iot_file_trouble("make the link", latest, errno);
        (void)unlink(draft);
    }
}

bool iot_folder_enter(struct iot_text *folder, const char *output,
                      const struct iot_identity *identity)
{
    if (!make_parents(output))
        return false;
    char draft[PATH_SIZE];
    spell(draft, "%s/.new-%.64s-%d-%d-%llx", output, identity->host, (int)getpid(), identity->rank,
          (unsigned long long)iot_clock_monotonic());
    char path[PATH_SIZE];
    enum outcome outcome = TAKEN;
    for (int suffix = 1; outcome == TAKEN; suffix++) {
        if (suffix == 1)
            spell(path, "%s/%s", output, identity->name.id);
        else
            spell(path, "%s/%s.%d", output, identity->name.id, suffix);
        errno = EEXIST;
        outcome = suffix > SUFFIX_CAP       ? failed(path)
                  : identity->name.token[0] ? enter_shared(path, draft, identity)
                                            : enter_unique(path);
        iot_worker_progress();
    }
    if (outcome == MADE)
        point_latest(output, draft, strrchr(path, '/') + 1);
    if (outcome != FAILED)
        iot_text_put(folder, path);
    if (folder->failed)
        iot_file_trouble("use the folder", path, ENOMEM);
    return outcome != FAILED && !folder->failed;
}
