/* Finds NVIDIA's libraries at run time. */
#include "gpu/library.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <string.h>

struct search {
    const char *stem;
    char path[PATH_MAX];
};

static int match(struct dl_phdr_info *library, size_t size, void *data)
{
    (void)size;
    struct search *search = data;
    const char *slash = strrchr(library->dlpi_name, '/');
    if (!slash || strncmp(slash + 1, search->stem, strlen(search->stem)) != 0)
        return 0;
    (void)snprintf(search->path, sizeof search->path, "%s", library->dlpi_name);
    return 1;
}

void *iot_library_loaded(const char *stem)
{
    struct search search = {.stem = stem};
    return dl_iterate_phdr(match, &search) ? dlopen(search.path, RTLD_LAZY | RTLD_NOLOAD) : NULL;
}

static int note_loads(struct dl_phdr_info *library, size_t size, void *data)
{
    (void)size;
    *(unsigned long long *)data = library->dlpi_adds;
    return 1;
}

unsigned long long iot_library_generation(void)
{
    unsigned long long loads = 0;
    dl_iterate_phdr(note_loads, &loads);
    return loads;
}

const char *iot_library_bind(void *library, const char *const *names, size_t count, void *table)
{
    for (size_t i = 0; i < count; i++) {
        void *function = dlsym(library, names[i]);
        if (!function)
            return names[i];
        memcpy((char *)table + i * sizeof function, &function, sizeof function);
    }
    return NULL;
}
