/* Repeats the dynamic linker's search for a symbol, leaving our wrappers out. */
#include "preload/bind/binding.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "preload/bind/objects.h"

enum { LINKER_STATUS = 127, RESERVE_SIZE = 64 * 1024 };

void iot_tell(const char *format, ...)
{
    int saved = errno;
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    dprintf(STDERR_FILENO, "iotimes: %s\n", text);
    errno = saved;
}

/* The symbol in a library or in those that it needs, unless that is a wrapper of ours. */
static void *find_under(const struct iot_object *object, const char *name)
{
    void *handle = object->path[0] ? dlopen(object->path, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    if (!handle)
        return NULL;
    void *symbol = dlsym(handle, name);
    dlclose(handle);
    struct iot_object owner;
    return symbol && iot_object_at((uintptr_t)symbol, &owner) && !iot_object_is_ours(&owner)
               ? symbol
               : NULL;
}

static bool is_versioned(const void *symbol)
{
    struct iot_object owner;
    return iot_object_at((uintptr_t)symbol, &owner) && iot_object_value(&owner, DT_VERDEF);
}

/* The global scope comes first, and has any other preloaded tool. But symbol versions keep a caller
 * to its own library, as they do with Debian's serial and parallel HDF5. */
static void *find_in_scope(uintptr_t caller, const char *name)
{
    struct iot_object object;
    void *global = dlsym(RTLD_NEXT, name);
    void *own = iot_object_at(caller, &object) ? find_under(&object, name) : NULL;
    return !global || (own && own != global && is_versioned(own) && is_versioned(global)) ? own
                                                                                          : global;
}

/* The caller may have been hidden by a tail call, or rely on the library that loaded it. */
static void *find_anywhere(const char *name)
{
    struct iot_object object;
    void *symbol = NULL;
    for (size_t i = 0; !symbol && iot_object_get(i, &object); i++)
        symbol = find_under(&object, name);
    return symbol;
}

static iot_function *keep(struct iot_caller *caller, size_t index, void *symbol)
{
    struct iot_object owner;
    /* The handle is never closed, so that the function stays where it is. */
    if (symbol && iot_object_at((uintptr_t)symbol, &owner) && owner.path[0])
        (void)dlopen(owner.path, RTLD_LAZY | RTLD_NOLOAD);
    (void)dlerror();
    iot_function *function = NULL;
    memcpy(&function, &symbol, sizeof function);
    IOT_SET(caller->functions[index], function);
    return function;
}

iot_function *iot_caller_find(struct iot_caller *caller, size_t index)
{
    int saved = errno;
    const char *name = caller->interface->names[index];
    iot_function *function = IOT_GET(caller->functions[index]);
    if (!function) {
        void *symbol = find_in_scope(caller->start, name);
        /* Once the caller's library is known, another one's function will not do. */
        function = keep(caller, index, symbol || caller->in_scope ? symbol : find_anywhere(name));
    }
    errno = saved;
    return function;
}

iot_function *iot_caller_demand(struct iot_caller *caller, size_t index)
{
    iot_function *function = iot_caller_find(caller, index);
    if (!function) {
        iot_tell("%s was called, but no library of the program defines it",
                 caller->interface->names[index]);
        _exit(LINKER_STATUS);
    }
    return function;
}

static void clear_slot(const struct iot_object *object, void **slot)
{
    uintptr_t size = (uintptr_t)sysconf(_SC_PAGESIZE);
    uintptr_t page = (uintptr_t)slot & ~(size - 1);
    bool read_only = false;
    for (size_t i = 0; i < object->segment_count; i++) {
        const ElfW(Phdr) *segment = &object->segments[i];
        uintptr_t start = object->base + segment->p_vaddr;
        read_only |= segment->p_type == PT_GNU_RELRO && page + size > start &&
                     page + size <= start + segment->p_memsz;
    }
    if (read_only && mprotect((void *)page, size, PROT_READ | PROT_WRITE) != 0)
        return;
    *slot = NULL;
    if (read_only)
        (void)mprotect((void *)page, size, PROT_READ);
}

/* A caller may use a weak reference to ask whether its library has a function, as mpi4py does for
 * those of MPI 4. Where only our wrapper answered, the reference is made null again. */
static void withdraw_wrappers(struct iot_caller *caller, const struct iot_object *object)
{
    const ElfW(Rela) *relocations = iot_object_table(object, DT_RELA);
    const ElfW(Sym) *symbols = iot_object_table(object, DT_SYMTAB);
    const char *names = iot_object_table(object, DT_STRTAB);
    size_t count = iot_object_value(object, DT_RELASZ) / sizeof *relocations;
    for (size_t i = iot_object_value(object, DT_RELACOUNT); i < count; i++) {
        const ElfW(Sym) *symbol = &symbols[ELF64_R_SYM(relocations[i].r_info)];
        if (symbol->st_shndx != SHN_UNDEF || ELF64_ST_BIND(symbol->st_info) != STB_WEAK)
            continue;
        const char *name = names + symbol->st_name;
        void **slot = (void **)(object->base + relocations[i].r_offset);
        for (size_t index = 0; index < caller->interface->count; index++)
            if (strcmp(name, caller->interface->names[index]) == 0 &&
                !iot_caller_find(caller, index) && *slot == dlsym(RTLD_DEFAULT, name))
                clear_slot(object, slot);
    }
}

/* The first callers' records need no memory from the heap, which may have run out. */
static struct iot_caller *allocate(const struct iot_interface *interface)
{
    static _Alignas(struct iot_caller) char reserve[RESERVE_SIZE];
    static atomic_size_t used;
    size_t size = sizeof(struct iot_caller) + interface->count * sizeof(iot_function *);
    size_t offset = atomic_fetch_add(&used, size);
    void *caller = offset + size <= sizeof reserve ? reserve + offset : calloc(1, size);
    if (!caller) {
        iot_tell("out of memory: a call to one of the program's libraries cannot be passed on");
        _exit(LINKER_STATUS);
    }
    return caller;
}

struct iot_caller *iot_caller_add(struct iot_interface *interface, uintptr_t address)
{
    int saved = errno;
    struct iot_caller *caller = allocate(interface);
    struct iot_object object;
    bool is_object = iot_object_at(address, &object);
    caller->start = is_object ? object.start : address;
    caller->size = is_object ? object.end - object.start : 1;
    caller->interface = interface;
    caller->in_scope = find_in_scope(caller->start, interface->names[0]);
    if (is_object)
        withdraw_wrappers(caller, &object);
    caller->library = interface->identify(caller);
    (void)dlerror();
    caller->next = interface->callers;
    while (!atomic_compare_exchange_weak(&interface->callers, &caller->next, caller)) {
    }
    errno = saved;
    return caller;
}
