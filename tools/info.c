/* iotimes info: the build, the clock, and the settings. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "config.h"
#include "core/clock.h"
#include "core/settings.h"

enum { WIDTH = 80 };

static const char help[] =
    "Usage: iotimes info [--markdown]\n"
    "\n"
    "Prints how iotimes was built, the clock that it uses on this machine, how Python\n"
    "reaches its module, and every setting with its default. Mistakes in the settings\n"
    "of this shell are warned of.\n"
    "\n"
    "  --markdown   print only the settings, as the table in the manual\n"
    "  --help       print this help\n"
    "  --version    print the version\n"
    "\n"
    "Example, to check the settings of a job before it is queued:\n"
    "  IOTIMES_RANKS=0,16-19 iotimes info\n";

/* Prints `text` after a label, and breaks its lines between words. */
static void print_wrapped(int indent, const char *label, const char *text)
{
    int column = printf("%-*s", indent, label);
    while (*text) {
        int length = (int)strcspn(text, " ");
        if (column > indent && column + 1 + length > WIDTH)
            column = printf("\n%*s", indent, "") - 1;
        column += printf("%s%.*s", column > indent ? " " : "", length, text);
        text += length;
        text += strspn(text, " ");
    }
    printf("\n");
}

static const char *find_clock(void)
{
#if IOTIMES_ENABLED
    iot_clock_start();
    return iot_clock_name();
#else
    iot_settings_load();
    return "none";
#endif
}

/* The line is for pasting into a shell, so it is neither wrapped nor left open to one. */
static void print_python(void)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._+-";
    const char *folder = getenv("IOT_PYTHONPATH");
    bool built = strncmp(IOT_PYTHON_STATUS, "yes", 3) == 0;
    bool found = built && folder && *folder;
    print_wrapped(13, "  Python",
                  built && !found ? "no (its module is missing: install iotimes again)"
                                  : IOT_PYTHON_STATUS);
    if (!found)
        return;
    const char *quote = folder[strspn(folder, plain)] ? "'" : "";
    printf("%13sexport PYTHONPATH=%s", "", quote);
    for (; *folder; folder++)
        printf(*folder == '\'' ? "'\\%c'" : "%c", *folder);
    printf("%s${PYTHONPATH:+:$PYTHONPATH}\n", quote);
}

static void print_build(void)
{
    const char *const rows[][2] = {
        {"  tracer", IOT_TRACER_STATUS}, {"  MPI", IOT_MPI_STATUS},
        {"  HDF5", IOT_HDF5_STATUS},     {"  NVTX", IOT_NVTX_STATUS},
        {"  CUDA", IOT_CUDA_STATUS},     {"  configure", IOT_CONFIGURE_ARGS},
        {"  clock", find_clock()},
    };
    printf("iotimes %s\n", IOTIMES_VERSION_STRING);
    for (size_t i = 0; i < IOT_COUNT(rows); i++)
        print_wrapped(13, rows[i][0], rows[i][1]);
    print_python();
}

static void print_settings(void)
{
    for (const struct iot_setting *setting = iot_setting_table; setting->name; setting++) {
        printf("\n%s\n", setting->name);
        print_wrapped(2, "", setting->help);
        print_wrapped(13, "  values", setting->accepted);
        print_wrapped(13, "  default", setting->fallback ? setting->fallback : "not set");
        const char *value = getenv(setting->name);
        if (value && *value)
            print_wrapped(13, "  now", value);
    }
}

static void print_markdown(void)
{
    printf("| variable | default | values | meaning |\n| --- | --- | --- | --- |\n");
    for (const struct iot_setting *setting = iot_setting_table; setting->name; setting++) {
        const char *quote = setting->fallback ? "`" : "";
        printf("| `%s` | %s%s%s | %s | %s |\n", setting->name, quote,
               setting->fallback ? setting->fallback : "not set", quote, setting->accepted,
               setting->help);
    }
}

int main(int argc, char **argv)
{
    const char *option = argc == 2 ? argv[1] : "";
    if (argc == 1) {
        print_build();
        print_settings();
        (void)fflush(stdout);
        iot_settings_complain();
    } else if (strcmp(option, "--markdown") == 0) {
        print_markdown();
    } else if (strcmp(option, "--help") == 0 || strcmp(option, "-h") == 0) {
        printf("%s", help);
    } else if (strcmp(option, "--version") == 0) {
        printf("iotimes %s\n", IOTIMES_VERSION_STRING);
    } else {
        (void)fprintf(stderr, "iotimes: info does not take '%s'\nTry 'iotimes info --help'.\n",
                      argv[argc - 1]);
        return 2;
    }
    return fflush(stdout) == 0 && !ferror(stdout) ? 0 : 1;
}
