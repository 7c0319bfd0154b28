/* Reads the headers and tables of loaded objects, in memory. */
#include "preload/bind/objects.h"

#include <string.h>

struct search {
    size_t index;
    struct iot_object *object;
};

static int take_object(struct dl_phdr_info *info, size_t size, void *data)
{
    (void)size;
    struct search *search = data;
    if (search->index--)
        return 0;
    struct iot_object *object = search->object;
    *object = (struct iot_object){info->dlpi_name, info->dlpi_addr, UINTPTR_MAX, 0,
                                  info->dlpi_phdr, info->dlpi_phnum};
    for (size_t i = 0; i < object->segment_count; i++) {
        const ElfW(Phdr) *segment = &object->segments[i];
        uintptr_t start = object->base + segment->p_vaddr;
        if (segment->p_type == PT_LOAD && start < object->start)
            object->start = start;
        if (segment->p_type == PT_LOAD && start + segment->p_memsz > object->end)
            object->end = start + segment->p_memsz;
    }
    return 1;
}

/* One object at a time, so that callers do not hold the loader's lock while they use it. */
bool iot_object_get(size_t index, struct iot_object *object)
{
    return dl_iterate_phdr(take_object, &(struct search){index, object});
}

bool iot_object_at(uintptr_t address, struct iot_object *object)
{
    for (size_t i = 0; iot_object_get(i, object); i++)
        if (address >= object->start && address < object->end)
            return true;
    return false;
}

bool iot_object_is_ours(const struct iot_object *object)
{
    const char *slash = strrchr(object->path, '/');
    return strncmp(slash ? slash + 1 : object->path, "libiotimes", strlen("libiotimes")) == 0;
}

uintptr_t iot_object_value(const struct iot_object *object, long tag)
{
    for (size_t i = 0; i < object->segment_count; i++) {
        if (object->segments[i].p_type != PT_DYNAMIC)
            continue;
        const ElfW(Dyn) *entry = (const ElfW(Dyn) *)(object->base + object->segments[i].p_vaddr);
        for (; entry->d_tag != DT_NULL; entry++)
            if (entry->d_tag == tag)
                return entry->d_un.d_val;
    }
    return 0;
}

/* Some loaders relocate these entries and some do not. */
const void *iot_object_table(const struct iot_object *object, long tag)
{
    uintptr_t address = iot_object_value(object, tag);
    return (const void *)(address && address < object->base ? object->base + address : address);
}

static bool has_note(const struct iot_object *object, const char *text)
{
    for (size_t i = 0; i < object->segment_count; i++) {
        const ElfW(Phdr) *segment = &object->segments[i];
        if (segment->p_type == PT_NOTE && (segment->p_flags & (PF_R | PF_W)) == PF_R &&
            memmem((const void *)(object->base + segment->p_vaddr), segment->p_filesz, text,
                   strlen(text) + 1))
            return true;
    }
    return false;
}

bool iot_program_has_core(void)
{
    struct iot_object object;
    for (size_t i = 0; iot_object_get(i, &object); i++)
        if (!iot_object_is_ours(&object) && has_note(&object, IOT_CORE_NOTE))
            return true;
    return false;
}

/* Parts of names match too, and so do the Fortran module's procedures. */
bool iot_program_has_own_run(void)
{
    static const char *const calls[] = {"iotimes_init", "iotimes_mpi_init", "iotimes_finalize",
                                        "iotimes_set_clock"};
    struct iot_object object;
    for (size_t i = 0; iot_object_get(i, &object); i++) {
        const char *names = iot_object_table(&object, DT_STRTAB);
        size_t size =
            names && !iot_object_is_ours(&object) ? iot_object_value(&object, DT_STRSZ) : 0;
        for (size_t call = 0; size && call < IOT_COUNT(calls); call++)
            if (memmem(names, size, calls[call], strlen(calls[call])))
                return true;
    }
    return iot_program_has_core();
}
