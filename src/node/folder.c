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
#include "node/listing.h"

enum { PATH_SIZE = 2 * PATH_MAX + 1024, SUFFIX_CAP = 100000 };

enum outcome { MADE, JOINED, TAKEN, FAILED };

static char *spell(char path[PATH_SIZE], const char *format, ...) IOTIMES_PRINTF(2, 3);

static char *spell(char path[PATH_SIZE], const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(path, PATH_SIZE, format, arguments);
    va_end(arguments);
    return path;
}

static enum outcome failed(const struct iot_entrant *entrant, const char *path)
{
    if (!entrant->quiet)
        iot_file_trouble("make the folder", path, errno);
    return FAILED;
}

static bool make_parents(const struct iot_entrant *entrant)
{
    char path[PATH_SIZE];
    if (mkdir(spell(path, "%s", entrant->identity->output), 0777) == 0 || errno == EEXIST)
        return true;
    for (char *slash = path; errno == ENOENT && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        /* A parent that cannot be made shows in the last step. */
        (void)mkdir(path, 0777);
        *slash = '/';
        errno = ENOENT;
    }
    return mkdir(path, 0777) == 0 || errno == EEXIST || failed(entrant, path) != FAILED;
}

/* Only a real folder is entered, never a link that someone put in its place, nor their folder. */
static bool is_folder_of(const char *path, uid_t owner)
{
    struct stat status;
    return lstat(path, &status) == 0 && S_ISDIR(status.st_mode) &&
           (owner == (uid_t)-1 || status.st_uid == owner);
}

/* No other run has an id that was made up for this one. */
static enum outcome enter_unique(const char *folder, const struct iot_entrant *entrant)
{
    if (mkdir(folder, 0777) == 0)
        return MADE;
    if (errno != EEXIST)
        return failed(entrant, folder);
    return is_folder_of(folder, (uid_t)-1) ? JOINED : TAKEN;
}

/* A shared id's folder holds a hidden one named after the launch. So a rank of another launch finds
 * no place there. */
static bool is_of_launch(const char *folder, const struct iot_identity *identity, uid_t owner)
{
    char path[PATH_SIZE];
    return is_folder_of(folder, owner) &&
           is_folder_of(spell(path, "%s/.%s", folder, identity->name.token), owner);
}

/* The folder is built under another name and renamed, which fails if it exists and is not empty. So
 * nobody ever sees it without its launch's name. The draft also shows whose our files are on a file
 * system that maps users. */
static enum outcome enter_shared(const char *folder, const char *draft,
                                 const struct iot_entrant *entrant)
{
    const struct iot_identity *identity = entrant->identity;
    if (is_of_launch(folder, identity, geteuid()))
        return JOINED;
    char launch[PATH_SIZE];
    spell(launch, "%s/.%s", draft, identity->name.token);
    struct stat status;
    enum outcome outcome = MADE;
    if (mkdir(draft, 0777) != 0 || mkdir(launch, 0777) != 0 || lstat(draft, &status) != 0)
        outcome = failed(entrant, folder);
    else if (rename(draft, folder) != 0)
        outcome = errno != EEXIST && errno != ENOTEMPTY && errno != ENOTDIR && errno != EPERM
                      ? failed(entrant, folder)
                  : is_of_launch(folder, identity, status.st_uid) ? JOINED
                                                                  : TAKEN;
    if (outcome != MADE) {
        (void)rmdir(launch);
        (void)rmdir(draft);
    }
    return outcome;
}

/* The place is a link to the rank's origin. Where links cannot be made, there is always room. */
bool iot_folder_take_place(const char *folder, void *entrant)
{
    const struct iot_identity *identity = ((const struct iot_entrant *)entrant)->identity;
    char path[PATH_SIZE];
    char own[24] = "";
    char found[sizeof own] = "";
    iot_spell_number(own, identity->origin);
    spell(path, "%s/.%s/%d", folder, identity->name.token, identity->place);
    return !identity->name.token[0] || identity->place < 0 || symlink(own, path) == 0 ||
           readlink(path, found, sizeof found - 1) < 0 || strcmp(found, own) == 0;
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

/* `iotimes run` has made the folder for all that a serial program starts, so only a child that
 * comes after the end finds none. */
static void announce(const struct iot_identity *identity, const char *draft, const char *path,
                     int suffix)
{
    if (identity->under_run && !identity->head && suffix > 1 &&
        (identity->size == 1 || identity->child))
        iot_warn("%s has outlived the run that it was started in, so its figures are in %.1500s",
                 program_invocation_short_name, path);
    else
        point_latest(identity->output, draft, strrchr(path, '/') + 1);
}

static void count_entry(const char *name, void *count)
{
    *(int *)count +=
        strcmp(name, ".") != 0 && strcmp(name, "..") != 0 && strcmp(name, "run.json") != 0;
}

void iot_folder_withdraw(const char *output, const struct iot_run_name *name)
{
    char path[PATH_SIZE];
    char latest[IOT_RUN_ID_SIZE] = "";
    int others = 0;
    if (readlink(spell(path, "%s/latest", output), latest, sizeof latest - 1) <= 0 ||
        strcmp(latest, name->id) == 0 ||
        !iot_folder_each(spell(path, "%s/%s", output, name->id), count_entry, &others) ||
        others != 1 || rmdir(spell(path, "%s/%s/.%s", output, name->id, name->token)) != 0)
        return;
    iot_file_remove(spell(path, "%s/%s", output, name->id), "run.json");
    (void)rmdir(path);
}

void iot_folder_path(struct iot_text *folder, const struct iot_identity *identity, int suffix)
{
    iot_text_printf(folder, "%s/%s", identity->output, identity->name.id);
    if (suffix > 1)
        iot_text_printf(folder, ".%d", suffix);
}

int iot_folder_enter(struct iot_entrant *entrant)
{
    const struct iot_identity *identity = entrant->identity;
    if (!make_parents(entrant))
        return 0;
    char draft[PATH_SIZE];
    spell(draft, "%s/.new-%.64s-%d-%d-%llx", identity->output, identity->host, (int)getpid(),
          identity->rank, (unsigned long long)iot_clock_monotonic());
    char path[PATH_SIZE];
    enum outcome outcome = TAKEN;
    int suffix = 0;
    while (outcome == TAKEN) {
        suffix++;
        spell(path, suffix == 1 ? "%s/%s" : "%s/%s.%d", identity->output, identity->name.id,
              suffix);
        errno = EEXIST;
        outcome = suffix > SUFFIX_CAP       ? failed(entrant, path)
                  : identity->name.token[0] ? enter_shared(path, draft, entrant)
                                            : enter_unique(path, entrant);
        if (outcome == MADE)
            announce(identity, draft, path, suffix);
        if ((outcome == MADE || outcome == JOINED) && !entrant->has_room(path, entrant))
            outcome = TAKEN;
        iot_worker_progress();
    }
    return outcome == FAILED ? 0 : suffix;
}
