/* Naming, listing and reading node files. */
#include "node/node_file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/sort.h"
#include "node/listing.h"
#include "summary/tally_text.h"

#define TITLE "# iotimes node format="

void iot_node_file_name(char name[IOT_NODE_NAME_SIZE], const char *host, uint64_t node)
{
    (void)snprintf(name, IOT_NODE_NAME_SIZE, ".node.%.64s.%08x.txt", host,
                   (unsigned)(node ^ node >> 32));
}

bool iot_is_node_file(const char *name)
{
    name += *name == '.';
    size_t length = strlen(name);
    return length > strlen("node..txt") && length < IOT_NODE_NAME_SIZE - 1 &&
           strncmp(name, "node.", strlen("node.")) == 0 &&
           strcmp(name + length - strlen(".txt"), ".txt") == 0;
}

void iot_node_file_text(struct iot_text *out, const struct iot_node_facts *facts,
                        const struct iot_tally *tally)
{
    iot_text_printf(out,
                    TITLE "1 host=%s written_ns=%" PRIu64 " period_ns=%" PRIu64 " domain=%" PRIu64
                          " inode=%" PRIu64 "\n",
                    facts->host, facts->written, facts->period, facts->domain, facts->inode);
    iot_tally_write(out, tally);
}

static const char *value_of(const char *line, const char *key)
{
    const char *at = strstr(line, key);
    return at ? at + strlen(key) : "";
}

static int parse(struct iot_node_file *file, char *text)
{
    char *rest = text + strcspn(text, "\n");
    if (*rest)
        *rest++ = '\0';
    uint64_t format = strtoull(value_of(text, TITLE), NULL, 10);
    if (format != 1)
        return format ? EPROTO : EBADMSG;
    struct iot_node_facts *facts = &file->facts;
    facts->written = strtoull(value_of(text, " written_ns="), NULL, 10);
    facts->period = strtoull(value_of(text, " period_ns="), NULL, 10);
    facts->domain = strtoull(value_of(text, " domain="), NULL, 10);
    facts->inode = strtoull(value_of(text, " inode="), NULL, 10);
    const char *host = value_of(text, " host=");
    memcpy(facts->host, host, iot_min(strcspn(host, " "), sizeof facts->host - 1));
    if (!iot_tally_read(&file->tally, rest))
        return EBADMSG;
    return iot_tally_failed(&file->tally) ? ENOMEM : 0;
}

static int read_open(struct iot_node_file *file, int fd, uid_t owner)
{
    struct stat status;
    if (fstat(fd, &status) != 0)
        return errno;
    if (!S_ISREG(status.st_mode) || (status.st_uid != owner && status.st_uid != geteuid()))
        return EPERM;
    struct iot_text text = {0};
    char piece[16 * 1024];
    ssize_t length = 0;
    while ((length = read(fd, piece, sizeof piece)) > 0)
        iot_text_add(&text, piece, (size_t)length);
    int error = length < 0    ? errno
                : text.failed ? ENOMEM
                : text.data   ? parse(file, text.data)
                              : EBADMSG;
    iot_text_free(&text);

    struct flock lock = {.l_type = F_WRLCK};
    file->is_copy = file->facts.inode != status.st_ino || fcntl(fd, F_GETLK, &lock) != 0;
    file->locked = !file->is_copy && lock.l_type != F_UNLCK;
    /* The keeper moves its lock to the file that replaces this one. */
    bool replaced = !file->locked && fstat(fd, &status) == 0 && status.st_nlink == 0;
    return error ? error : replaced ? ESTALE : 0;
}

int iot_node_file_read(struct iot_node_file *file, const char *folder, const char *name)
{
    char hidden[IOT_NODE_NAME_SIZE];
    (void)snprintf(hidden, sizeof hidden, ".%s", name + (*name == '.'));
    *file = (struct iot_node_file){0};
    struct stat status;
    int at = open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
    int error = at < 0 || fstat(at, &status) != 0 ? errno : ESTALE;
    for (int attempt = 0; at >= 0 && attempt < 4 && (error == ESTALE || error == ENOENT);
         attempt++) {
        iot_tally_free(&file->tally);
        *file = (struct iot_node_file){.hidden = attempt % 2};
        int fd = openat(at, hidden + !file->hidden, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
        error = fd < 0 ? errno : read_open(file, fd, status.st_uid);
        if (fd >= 0)
            close(fd);
    }
    if (at >= 0)
        close(at);
    if (error)
        iot_tally_free(&file->tally);
    return error;
}

struct found {
    struct iot_text list; /* of names of IOT_NODE_NAME_SIZE */
    size_t visible;
};

static void note_name(const char *name, void *data)
{
    struct found *found = data;
    if (!iot_is_node_file(name))
        return;
    char padded[IOT_NODE_NAME_SIZE] = "";
    (void)snprintf(padded, sizeof padded, "%s", name + (*name == '.'));
    iot_text_add(&found->list, padded, sizeof padded);
    found->visible += *name != '.';
}

static int by_text(const void *left, const void *right)
{
    return strcmp(left, right);
}

size_t iot_node_files(struct iot_text *names, const char *folder)
{
    struct found found = {0};
    names->failed |= !iot_folder_each(folder, note_name, &found) || found.list.failed;
    const char *list = found.list.data;
    iot_sort(found.list.data, found.list.length / IOT_NODE_NAME_SIZE, IOT_NODE_NAME_SIZE, by_text);
    for (size_t at = 0; at < found.list.length; at += IOT_NODE_NAME_SIZE)
        if (!at || strcmp(list + at, list + at - IOT_NODE_NAME_SIZE) != 0)
            iot_text_add(names, list + at, strlen(list + at) + 1);
    iot_text_free(&found.list);
    return found.visible;
}
