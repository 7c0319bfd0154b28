/* Puts the modules into the environment. */
#include "environment.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../parts.h"
#include "config.h"
#include "core/kinds.h"
#include "core/settings.h"
#include "core/warn.h"
#include "preload/handover.h"

void set_variable(const char *name, const char *format, ...)
{
    char *value = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&value, format, arguments);
    va_end(arguments);
    if (length < 0 || setenv(name, value, 1) != 0) {
        iot_warn("out of memory");
        exit(EXIT_FAILURE);
    }
    free(value);
}

static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value ? value : "";
}

/* Puts an entry first in a list with colons, unless the list has it. */
static void prepend(const char *name, const char *entry)
{
    const char *list = variable(name);
    size_t length = strlen(entry);
    for (const char *at = strstr(list, entry); at; at = strstr(at + 1, entry))
        if ((at == list || strchr(": ", at[-1])) && strchr(": ", at[length]))
            return;
    set_variable(name, "%s%s%s", entry, *list ? ":" : "", list);
}

/* The run starts at the first output, and by then the program may be in another folder. */
static void anchor_output(const char *output)
{
    char *here = output[0] == '/' ? NULL : get_current_dir_name();
    if (here)
        set_variable("IOTIMES_OUTPUT", "%s%s%s", here, strcmp(here, "/") == 0 ? "" : "/", output);
    free(here);
}

static bool find_modules(char *hdf5, bool speaks)
{
    static const char untraced[] = IOT_UNTRACED;
    if (untraced[0]) {
        if (speaks)
            iot_warn("nothing is traced: %s", untraced);
    } else if (!find_part(hdf5, PART_MODULE, "libiotimes-preload-hdf5.so")) {
        if (speaks)
            iot_warn("nothing is traced: %s is missing: install iotimes again", hdf5);
    } else if (strpbrk(hdf5, " :")) {
        if (speaks)
            iot_warn("nothing is traced: LD_PRELOAD cannot hold a path with a space or a colon: "
                     "%.*s",
                     (int)(strrchr(hdf5, '/') - hdf5), hdf5);
    } else {
        return true;
    }
    return false;
}

/* Modules of one build go together, so the others are looked for only beside the first. */
static bool find_beside(char *path, const char *first, const char *name)
{
    int folder = (int)(strrchr(first, '/') - first);
    return snprintf(path, PATH_MAX, "%.*s/%s", folder, first, name) < PATH_MAX &&
           access(path, F_OK) == 0;
}

/* Clang links ThreadSanitizer into the program, which then ignores the module's own suppressions.
 * A file that the user names comes later, and wins. */
static void suppress_races(const char *hdf5)
{
    char path[PATH_MAX];
    char option[PATH_MAX + sizeof "suppressions="];
    if (IOT_SANITIZED || !find_beside(path, hdf5, "races.supp") || strpbrk(path, ",\t\n\r"))
        return;
    (void)snprintf(option, sizeof option, "suppressions=%s", path);
    prepend("TSAN_OPTIONS", option);
}

bool preload_modules(char *hdf5, bool mpi, bool speaks)
{
    if (!find_modules(hdf5, speaks))
        return false;
    /* Ours come first, and pass each call on to any other tool. */
    char other[PATH_MAX];
    if (mpi && find_beside(other, hdf5, "libiotimes-preload-mpi.so"))
        prepend("LD_PRELOAD", other);
    else if (mpi && speaks &&
             (*variable("OMPI_COMM_WORLD_RANK") || *variable("PMI_RANK") || *variable("PMIX_RANK")))
        iot_warn("this build has no MPI: MPI time is not traced");
    if (iot_settings_apis() & (1 << IOT_API_POSIX | 1 << IOT_API_STDIO) &&
        find_beside(other, hdf5, "libiotimes-preload-libc.so"))
        prepend("LD_PRELOAD", other);
    prepend("LD_PRELOAD", hdf5);
    /* A program built with AddressSanitizer would refuse to start behind them. */
    prepend("ASAN_OPTIONS", "verify_asan_link_order=0");
    suppress_races(hdf5);
    if (find_self(other))
        set_variable(IOT_LAUNCHER, "%s", other);

    iot_settings_load();
    anchor_output(iot_settings.output);
    if (iot_settings.gpu && !*variable("CUDA_INJECTION64_PATH") &&
        find_beside(other, hdf5, "gpu.so"))
        set_variable("CUDA_INJECTION64_PATH", "%s", other);
    return true;
}
