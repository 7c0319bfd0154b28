/* Tells the partial files of dead jobs from those that may still be written. */
#include "openpmd/partial.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PREFIX_SIZE = 80 };

/* A lock's name up to the token. False if its scope is not known. */
static bool lock_prefix(const char *folder, char prefix[PREFIX_SIZE])
{
    char boot[37] = "";
    struct stat status = {0};
    int descriptor = open("/proc/sys/kernel/random/boot_id", O_RDONLY | O_CLOEXEC);
    bool known = descriptor >= 0 && read(descriptor, boot, sizeof boot - 1) == sizeof boot - 1 &&
                 stat(folder, &status) == 0;
    if (descriptor >= 0)
        close(descriptor);
    snprintf(prefix, PREFIX_SIZE, ".iotimes-%s-%jx-", boot, (uintmax_t)status.st_dev);
    return known;
}

void iot_partial_release(struct iot_claim *claim)
{
    if (claim->path[0] && claim->descriptor >= 0) {
        unlink(claim->path);
        close(claim->descriptor);
    }
    claim->path[0] = '\0';
}

bool iot_partial_claim(struct iot_claim *claim, const char *folder)
{
    char prefix[PREFIX_SIZE];
    bool known = lock_prefix(folder, prefix);
    for (;;) {
        int length = snprintf(claim->path, sizeof claim->path, "%s%sXXXXXX", folder, prefix);
        errno = ENAMETOOLONG;
        claim->descriptor = length < PATH_MAX ? mkostemp(claim->path, O_CLOEXEC) : -1;
        if (claim->descriptor < 0) {
            claim->path[0] = '\0';
            return false;
        }
        memcpy(claim->token, claim->path + length - IOT_TOKEN_LENGTH, sizeof claim->token);
        bool locked = known && flock(claim->descriptor, LOCK_EX | LOCK_NB) == 0;
        /* Another job's sweep may have come between creating and locking. */
        bool swept = locked ? access(claim->path, F_OK) != 0 : known && errno == EWOULDBLOCK;
        /* Without the file, nobody takes this job for dead. */
        if (!locked || swept)
            iot_partial_release(claim);
        if (!swept)
            return true;
    }
}

/* The token in the name of a partial file, or of a file that was made beside one, or NULL. */
static const char *token_in(const char *name)
{
    const char *token = NULL;
    while ((name = strstr(name, IOT_PARTIAL_MARK)))
        token = name += strlen(IOT_PARTIAL_MARK);
    return token && strlen(token) >= IOT_TOKEN_LENGTH ? token : NULL;
}

void iot_partial_remove(const char *folder, const char *token)
{
    DIR *entries = opendir(folder);
    if (!entries)
        return;
    for (const struct dirent *entry; (entry = readdir(entries));) {
        const char *found = token_in(entry->d_name);
        if (found && strncmp(found, token, IOT_TOKEN_LENGTH) == 0)
            unlinkat(dirfd(entries), entry->d_name, 0);
    }
    closedir(entries);
}

void iot_partial_sweep(const char *folder)
{
    char prefix[PREFIX_SIZE];
    DIR *entries = lock_prefix(folder, prefix) ? opendir(folder) : NULL;
    if (!entries)
        return;
    int at = dirfd(entries);
    size_t length = strlen(prefix);
    for (const struct dirent *entry; (entry = readdir(entries));) {
        const char *name = entry->d_name;
        if (strncmp(name, prefix, length) != 0 || strlen(name) != length + IOT_TOKEN_LENGTH)
            continue;
        int lock = openat(at, name, O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
        if (lock < 0)
            continue;
        /* A live job removes the name before it gives up the lock. */
        if (flock(lock, LOCK_EX | LOCK_NB) == 0 && faccessat(at, name, F_OK, 0) == 0) {
            iot_partial_remove(folder, name + length);
            unlinkat(at, name, 0);
        }
        close(lock);
    }
    closedir(entries);
}

void iot_partial_name_others(const char *folder, const char *token, char *text, size_t size)
{
    enum { ROOM_FOR_COUNT = 32 };
    DIR *entries = opendir(folder);
    if (!entries)
        return;
    const char *lead = "; space is held by partial files whose jobs are not known to be dead:";
    unsigned named = 0;
    unsigned more = 0;
    size_t used = strlen(text);
    for (const struct dirent *entry; (entry = readdir(entries));) {
        const char *found = token_in(entry->d_name);
        struct stat status;
        if (!found || strlen(found) != IOT_TOKEN_LENGTH || strcmp(found, token) == 0 ||
            fstatat(dirfd(entries), entry->d_name, &status, 0) != 0)
            continue;
        int length = snprintf(text + used, size - used, "%s %s%s (%jd bytes)", named ? "," : lead,
                              folder, entry->d_name, (intmax_t)status.st_size);
        if (named == 0 || used + (size_t)length + ROOM_FOR_COUNT < size) {
            used = strlen(text);
            named++;
        } else {
            text[used] = '\0';
            more++;
        }
    }
    if (more)
        snprintf(text + used, size - used, " and %u more", more);
    closedir(entries);
}
