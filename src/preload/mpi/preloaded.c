/* The MPI wrappers' home under `iotimes run`. It is in every process of a job, so it is not linked
 * with MPI: libiotimes-mpi is loaded only into a process that has already loaded the very MPI that
 * it was built with. */
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "config.h"
#include "preload/bind/core.h"
#include "preload/bind/objects.h"
#include "preload/mpi/host.h"
#include "trace/module.h"

static bool is_our_mpi(iot_function *mark)
{
    char sonames[] = IOT_MPI_SONAMES;
    bool found = false;
    char *rest = NULL;
    for (char *name = strtok_r(sonames, " ", &rest); name; name = strtok_r(NULL, " ", &rest)) {
        void *handle = dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
        if (handle) {
            found |= (uintptr_t)dlsym(handle, "PMPI_Get_version") == (uintptr_t)mark;
            dlclose(handle);
        }
    }
    return found;
}

bool iot_mpi_is_timed(iot_function *mark)
{
    return iot_core_is_usable() && is_our_mpi(mark);
}

static void tell_of_other_mpi(iot_function *mark)
{
    struct iot_object library = {.path = ""};
    iot_object_at((uintptr_t)mark, &library);
    if (iotimes_module_launcher_rank() == 0)
        iot_tell("the program's MPI (%s) is not the one that iotimes was built with (%s). HDF5 is "
                 "traced, but MPI time is not, and the summary covers rank 0 alone. For those, "
                 "build iotimes with the program's MPI.",
                 library.path[0] ? library.path : "linked statically",
                 IOT_MPI_SONAMES[0] ? IOT_MPI_SONAMES : "a static one");
}

/* libiotimes-mpi.so.N lies beside the libiotimes.so.N that is in use. */
static void *load_mpi_library(void)
{
    struct iot_object core = {.path = ""};
    iot_object_at((uintptr_t)iotimes_module_in_use, &core);
    const char *slash = strrchr(core.path, '/');
    const char *suffix = strchrnul(slash ? slash : core.path, '.');
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%.*s-mpi%s", (int)(suffix - core.path), core.path, suffix);
    return dlopen(path, RTLD_LAZY);
}

void iot_mpi_start(iot_function *mark)
{
    static atomic_bool started;
    if (atomic_exchange(&started, true) || !iot_core_is_usable())
        return;
    if (!is_our_mpi(mark)) {
        tell_of_other_mpi(mark);
        return;
    }
    void *library = load_mpi_library();
    void (*adopt)(bool) = NULL;
    *(void **)&adopt = library ? dlsym(library, "iotimes_module_mpi_adopt") : NULL;
    if (adopt)
        adopt(iot_program_has_own_run());
    else
        iot_tell("the summary covers rank 0 alone: %s", dlerror());
}
