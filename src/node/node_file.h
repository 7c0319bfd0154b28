/* Node files: node.<host>.<number>.txt holds the tally of a node's processes. Its name gets a dot
 * in front when all of them have ended. Reading needs no other part of the node. */
#ifndef IOT_NODE_FILE_H
#define IOT_NODE_FILE_H

#include <sys/types.h>

#include "summary/tally.h"

enum { IOT_NODE_NAME_SIZE = 100 };

/* What its first line says. Times are nanoseconds. */
struct iot_node_facts {
    uint64_t written; /* UNIX time, on rank 0's clock */
    uint64_t period;
    uint64_t domain; /* where its ranks' process ids hold */
    uint64_t inode;  /* its own if its keeper holds a lock on it that all hosts see, else 0 */
    char host[65];
};

/* Writes the hidden name. The other begins one character later. */
void iot_node_file_name(char name[IOT_NODE_NAME_SIZE], const char *host, uint64_t node);

bool iot_is_node_file(const char *name);

void iot_node_file_text(struct iot_text *out, const struct iot_node_facts *facts,
                        const struct iot_tally *tally);

/* A file that has been read. */
struct iot_node_file {
    struct iot_node_facts facts;
    struct iot_tally tally;
    bool hidden;
    bool is_copy; /* no lock can tell anything of it */
    bool locked;
};

/* Reads the file in `folder` that has the name, with or without its dot. It must be this user's or
 * the folder's owner's. Returns 0 or an error number: EBADMSG if it is damaged, EPROTO for an
 * unknown format, EPERM for another user's. */
int iot_node_file_read(struct iot_node_file *file, const char *folder, const char *name);

/* Adds the names of the folder's node files, in order, without the dot and each with its NUL.
 * Returns how many are not hidden. */
size_t iot_node_files(struct iot_text *names, const char *folder);

#endif
