/* Files as the background thread writes them. A file that fails takes no more, and the process
 * warns of its first failure only. */
#ifndef IOT_FILE_H
#define IOT_FILE_H

#include "core/text.h"

/* Starts as {0}. */
struct iot_file {
    bool is_private; /* set beforehand: only its owner may read it */
    bool quiet;      /* likewise: its failure gets no warning, and is kept in `error` */
    int error;
    bool open;
    int fd;
    uint64_t size;
    struct iot_text path;
};

/* "cannot <action> <path>: <error>", unless the process has warned of a file already. */
void iot_file_trouble(const char *action, const char *path, int error);

/* From now on there is no such warning. */
void iot_file_hush(void);

/* Creates `folder`/`name`, which must not exist, not even as a link. Nor may `folder` be one. */
void iot_file_create(struct iot_file *file, const char *folder, const char *name);

/* Creates it, or goes on where another process has stopped writing it. Nothing is opened while that
 * one still does. */
void iot_file_take_over(struct iot_file *file, const char *folder, const char *name);

/* Creates the hidden file that iot_file_publish() will turn into `name`. */
void iot_file_draft(struct iot_file *file, const char *folder, const char *name);

/* Puts a draft in the place of `name`, atomically, and keeps it open. A failed one is removed. */
void iot_file_publish(struct iot_file *file, const char *folder, const char *name);

/* Adds whole lines. When the disk takes only a part of them, the file still ends with a whole one.
 */
void iot_file_write(struct iot_file *file, const char *data, size_t size);

/* Adds the whole text and sends it on its way, or fails the file if memory ran out for that. */
void iot_file_fill(struct iot_file *file, const struct iot_text *contents);
void iot_file_close(struct iot_file *file);

/* Drafts, writes, publishes and closes. False if that failed. */
bool iot_file_replace(const char *folder, const char *name, const struct iot_text *contents);

/* Adds the contents of `folder`/`name`. */
bool iot_file_load(struct iot_text *text, const char *folder, const char *name);

void iot_file_remove(const char *folder, const char *name);

/* Removes what a process has left that was killed while it wrote the draft of `name`. */
void iot_file_remove_draft(const char *folder, const char *name);
void iot_file_rename(const char *folder, const char *from, const char *to);

#endif
