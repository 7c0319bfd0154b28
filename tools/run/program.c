/* Finds the program, and looks at its file. */
#include "program.h"

#include <fcntl.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/warn.h"
#include "preload/search.h"

int find_program(char *path, const char *name, bool by_mpi)
{
    /* This is mpirun's --path. */
    const char *first = by_mpi && !strchr(name, '/') ? getenv("OMPI_exec_path") : NULL;
    if ((first && iot_search_list(path, name, first, ".")) || iot_search_program(path, name, ".") ||
        (by_mpi && iot_search_folder(path, name, ".")))
        return 0;
    if (access(name, F_OK) != 0) {
        iot_warn("cannot run %s: no such program", name);
        return STATUS_NOT_FOUND;
    }
    if (!strchr(name, '/')) {
        iot_warn("cannot run %s: it is not on PATH; for the file in this folder, write ./%s", name,
                 name);
        return STATUS_NOT_FOUND;
    }
    iot_warn("cannot run %s: it is not an executable file", name);
    return STATUS_NOT_EXECUTABLE;
}

/* Whether it is an ELF file of our class that names no dynamic linker. */
static bool is_static(int fd)
{
    ElfW(Ehdr) header;
    if (pread(fd, &header, sizeof header, 0) != sizeof header ||
        memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_phentsize != sizeof(ElfW(Phdr)))
        return false;
    for (size_t i = 0; i < header.e_phnum; i++) {
        ElfW(Phdr) segment;
        off_t at = (off_t)(header.e_phoff + i * sizeof segment);
        if (pread(fd, &segment, sizeof segment, at) != sizeof segment ||
            segment.p_type == PT_INTERP)
            return false;
    }
    return true;
}

bool can_be_watched(const char *path)
{
    struct stat file;
    if (stat(path, &file) == 0 && (file.st_mode & (S_ISUID | S_ISGID))) {
        iot_warn("%s is set-user-ID or set-group-ID, and may be beyond tracing", path);
        return false;
    }
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return true;
    bool linked_statically = is_static(fd);
    close(fd);
    if (linked_statically)
        iot_warn("nothing is traced: %s is linked statically. Link it with shared libraries.",
                 path);
    return !linked_statically;
}
