/* Listing a folder, without the memory that opendir takes from malloc. */
#include "node/listing.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

bool iot_folder_each(const char *folder, void (*visit)(const char *name, void *data), void *data)
{
    int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    _Alignas(struct dirent64) char entries[16 * 1024];
    long size = -1;
    while (fd >= 0 && (size = syscall(SYS_getdents64, fd, entries, sizeof entries)) > 0)
        for (const char *at = entries; at < entries + size;
             at += ((const struct dirent64 *)at)->d_reclen)
            visit(at + offsetof(struct dirent64, d_name), data);
    if (fd >= 0)
        close(fd);
    return size == 0;
}
