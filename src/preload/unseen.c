/* Tells the user at exit why nothing was traced. `iotimes run` names the process that it became in
 * IOT_RUN_PID. Of its children, only one with HDF5 linked into it has anything to say. */
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "core/settings.h"
#include "preload/bind/core.h"
#include "preload/bind/objects.h"
#include "preload/hdf5/call.h"

static pid_t own_pid;
static bool is_first;
static time_t started;
static long faults_of_script;

/* It grows with every child that has ended. The script's own count too, since it became us. */
static long faults_of_children(void)
{
    struct rusage children;
    return getrusage(RUSAGE_CHILDREN, &children) == 0 ? children.ru_minflt : 0;
}

__attribute__((constructor)) static void note_start(void)
{
    int saved = errno;
    const char *first = getenv("IOT_RUN_PID");
    own_pid = getpid();
    is_first = first && strtol(first, NULL, 10) == own_pid;
    started = time(NULL);
    faults_of_script = faults_of_children();
    errno = saved;
}

/* HDF5 keeps its functions' names for its error messages, so stripping does not hide this. */
static bool has_hdf5_inside(void)
{
    struct iot_object program;
    return iot_object_get(0, &program) && iot_object_holds(&program, "H5D__write");
}

/* A script or a launcher sees nothing itself, and its children may have made a run. */
static bool children_made_run(void)
{
    struct stat link;
    char latest[PATH_MAX + 16];
    (void)snprintf(latest, sizeof latest, "%s/latest", iotimes_module_settings()->output);
    return faults_of_children() > faults_of_script && lstat(latest, &link) == 0 &&
           link.st_mtime >= started - 1;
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
    } else if (iotimes_module_launcher_rank() != 0 || iotimes_module_settings()->level == 0) {
        return;
    } else if (has_hdf5_inside()) {
        iot_tell("%s has HDF5 linked statically, so its calls cannot be seen. Link it with the "
                 "shared library (h5cc -shlib, h5pcc -shlib), or call iotimes from it.",
                 program_invocation_short_name);
    } else if (is_first && !iotimes_module_in_use() && !children_made_run()) {
        iot_tell("nothing was traced: %s %s", program_invocation_short_name,
                 iot_hdf5.callers ? "opened no HDF5 file"
                                  : "called no shared HDF5 library, and no MPI that can be timed");
    }
}
