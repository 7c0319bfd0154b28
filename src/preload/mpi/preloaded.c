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

bool iot_mpi_is_timed(void)
{
    return iot_core_is_usable();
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

static int (*finalized)(int *);

static bool has_ended(void)
{
    int flag = 0;
    finalized(&flag);
    return flag;
}

/* These two calls are the same in every MPI. None has a longer version than MPICH. */
static void start_on_other_mpi(const struct iot_mpi_marks *marks)
{
    char version[8192] = "";
    int length = 0;
    if (marks->library_version) {
        ((int (*)(char *, int *))marks->library_version)(version, &length);
        iotimes_module_describe_mpi(version);
    }
    finalized = (int (*)(int *))marks->finalized;
    iotimes_module_init_after_mpi(finalized ? has_ended : NULL);
}

void iot_mpi_start(const struct iot_mpi_marks *marks)
{
    static atomic_bool started;
    if (atomic_exchange(&started, true) || !iot_core_is_usable())
        return;
    void *library = is_our_mpi(marks->version) ? load_mpi_library() : NULL;
    void (*adopt)(bool, bool) = NULL;
    *(void **)&adopt = library ? dlsym(library, "iotimes_module_mpi_adopt") : NULL;
    if (adopt)
        adopt(iot_program_has_own_run(), true);
    else if (!iot_program_has_own_run())
        start_on_other_mpi(marks);
}
