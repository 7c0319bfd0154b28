/* Reads the options of iotimes run. The table of settings checks their values, so that a job stops
 * before it runs for hours with a wrong one. */
#include "options.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "core/settings.h"
#include "core/warn.h"
#include "environment.h"
#include "preload/handover.h"

enum { STATUS_MISUSE = 2 };

static const char help[] =
    "Usage: iotimes run [OPTION...] [--] PROGRAM [ARGUMENT...]\n"
    "\n"
    "Runs a program that knows nothing of iotimes, and traces its output, its\n"
    "reading and its MPI time. Under MPI, put it after the launcher, or before it.\n"
    "\n"
    "  -o, --output DIR    where run folders go (iotimes-out)\n"
    "  --run-id NAME       the name of this run's folder\n"
    "  --ranks CHOICE      which ranks write a trace: first (the default), spread,\n"
    "                      node, slowest, none, or a list such as 0,16-19\n"
    "  --max-files N       at most so many trace files\n"
    "  --apis LIST         what to watch: all (the default), or some of\n"
    "                      hdf5,mpi-io,stdio,posix\n"
    "  --level N           0 off, 1 on (the default), 2 also a linked program's regions\n"
    "  --precision UNIT    of timestamps: ms (the default), us or ns\n"
    "  --flush-ms N        the longest that a line waits in memory (100)\n"
    "  --stall SECONDS     a rank that goes so long without any I/O says where\n"
    "                      it is, on stderr\n"
    "  --per-rank          keep every rank's totals, for 'report --mpi times|counts'\n"
    "  --gpu               count copies and page faults between host and GPU\n"
    "  --no-mpi            leave MPI alone: no MPI time\n"
    "  --no-collectives    never communicate, even for 'slowest' or a linked program\n"
    "  -h, --help          show this help\n"
    "  -V, --version       show the version\n"
    "\n"
    "Options outrank the IOTIMES_ variables, which 'iotimes info' lists. The exit\n"
    "status is the program's; 126 or 127 if it cannot be run; 2 for wrong usage.\n"
    "\n"
    "Example:\n"
    "  mpirun -n 64 iotimes run --ranks node ./simulation input.txt\n"
    "  iotimes report\n";

static const struct option {
    const char *name;
    const char *setting; /* NULL for --no-mpi */
    const char *value;   /* NULL if the user gives it */
} table[] = {
    {"-o", "IOTIMES_OUTPUT", NULL},
    {"--output", "IOTIMES_OUTPUT", NULL},
    {"--run-id", "IOTIMES_RUN_ID", NULL},
    {"--ranks", "IOTIMES_RANKS", NULL},
    {"--max-files", "IOTIMES_MAX_FILES", NULL},
    {"--apis", "IOTIMES_APIS", NULL},
    {"--level", "IOTIMES_LEVEL", NULL},
    {"--precision", "IOTIMES_PRECISION", NULL},
    {"--flush-ms", "IOTIMES_FLUSH_MS", NULL},
    {"--stall", "IOTIMES_STALL_S", NULL},
    {"--per-rank", "IOTIMES_PER_RANK", "1"},
    {"--gpu", "IOTIMES_GPU", "1"},
    {"--no-collectives", "IOTIMES_COLLECTIVE", "0"},
    {"--no-mpi", NULL, ""},
};

static bool check(const struct option *option, const char *value)
{
    const struct iot_setting *setting = iot_setting_table;
    while (strcmp(setting->name, option->setting) != 0)
        setting++;
    /* A cap above this build's is no reason to stop a job, and a linked program has its own. */
    struct iot_settings unused = {.max_files = INT_MAX};
    if (setting->parse(setting, value, (char *)&unused + setting->offset))
        return true;
    const char *accepted = setting->accepted;
    const char *last = setting->parse == iot_parse_choice ? strrchr(accepted, ',') : NULL;
    if (last)
        iot_warn("%s cannot be '%.500s': give %.*s or%s", option->name, value,
                 (int)(last - accepted), accepted, last + 1);
    else
        iot_warn("%s cannot be '%.500s': give %s", option->name, value, accepted);
    return false;
}

static const char *after(const char *word, const char *start)
{
    return strncmp(word, start, strlen(start)) == 0 ? word + strlen(start) : NULL;
}

/* False for any other word, and for a malformed one. */
static bool take_handover(const char *word)
{
    const char *forced = after(word, IOT_HANDOVER_FORCED);
    const char *packed = forced ? forced : after(word, IOT_HANDOVER_DEFAULT);
    return packed && iot_handover_unpack(packed, forced != NULL);
}

/* Returns the number of words that it took, or 0 after a complaint. */
static int take_option(struct options *options, char **words)
{
    if (take_handover(words[0])) {
        options->inherited = true;
        return 1;
    }
    size_t length = strcspn(words[0], "=");
    const char *attached = words[0][length] ? words[0] + length + 1 : NULL;
    const struct option *option = NULL;
    for (size_t i = 0; i < IOT_COUNT(table); i++)
        if (strncmp(words[0], table[i].name, length) == 0 && !table[i].name[length])
            option = &table[i];
    if (!option) {
        iot_warn("run has no option %.*s", (int)length, words[0]);
        return 0;
    }
    if (option->value && attached) {
        iot_warn("%s takes no value", option->name);
        return 0;
    }
    if (!option->setting) {
        options->mpi = false;
        return 1;
    }
    const char *value = option->value ? option->value : attached ? attached : words[1];
    if (!value || !*value) {
        iot_warn("%s needs a value", option->name);
        return 0;
    }
    if (!check(option, value))
        return 0;
    set_variable(option->setting, "%s", value);
    return option->value || attached ? 1 : 2;
}

static int misuse(void)
{
    (void)fputs("Try 'iotimes run --help'.\n", stderr);
    return STATUS_MISUSE;
}

static int print(const char *text)
{
    return fputs(text, stdout) < 0 || fflush(stdout) != 0;
}

int read_options(struct options *options, char **words)
{
    *options = (struct options){.mpi = true};
    while (*words && words[0][0] == '-' && words[0][1]) {
        if (strcmp(*words, "--") == 0) {
            words++;
            break;
        }
        if (strcmp(*words, "-h") == 0 || strcmp(*words, "--help") == 0)
            return print(help);
        if (strcmp(*words, "-V") == 0 || strcmp(*words, "--version") == 0)
            return print("iotimes " IOTIMES_VERSION_STRING "\n");
        int taken = take_option(options, words);
        if (taken == 0)
            return misuse();
        words += taken;
    }
    if (!*words) {
        iot_warn("name the program to run");
        return misuse();
    }
    options->command = words;
    return 0;
}
