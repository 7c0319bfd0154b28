/* Tells the user at exit why a program was not traced. */
#include <errno.h>
#include <unistd.h>

#include "core/settings.h"
#include "preload/bind/core.h"
#include "preload/bind/objects.h"
#include "preload/hdf5/call.h"

static pid_t own_pid;

__attribute__((constructor)) static void note_start(void)
{
    own_pid = getpid();
}

/* HDF5 keeps its functions' names for its error messages, so stripping does not hide this. */
static bool has_hdf5_inside(void)
{
    struct iot_object program;
    return iot_object_get(0, &program) && iot_object_holds(&program, "H5D__write");
}

__attribute__((destructor)) static void explain(void)
{
    if (iot_h5_was_seen() || getpid() != own_pid)
        return;
    const char *trouble = iot_core_trouble();
    if (trouble) {
        if (!iotimes_module_launcher_rank || iotimes_module_launcher_rank() == 0)
            iot_tell("`iotimes run` added nothing to %s: %s", program_invocation_short_name,
                     trouble);
    } else if (iotimes_module_launcher_rank() == 0 && iotimes_module_settings()->level > 0 &&
               has_hdf5_inside()) {
        iot_tell("%s has HDF5 linked statically, so its calls cannot be seen. Link it with the "
                 "shared library (h5cc -shlib, h5pcc -shlib), or call iotimes from it.",
                 program_invocation_short_name);
        iotimes_module_if_unseen(NULL);
    } else if (iot_hdf5.callers) {
        iotimes_module_if_unseen("opened no HDF5 file");
    }
}
