/* The table of settings, and reading the environment through it. */
#include "core/settings.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/warn.h"

#define FIELD(member) offsetof(struct iot_settings, member)

const struct iot_setting iot_setting_table[] = {
    {"IOTIMES_OUTPUT", "iotimes-out", iot_parse_folder, FIELD(output), "a folder",
     "Where run folders go. It is made when needed."},
    {"IOTIMES_RUN_ID", NULL, iot_parse_run_id, FIELD(run_id),
     "up to 100 letters, digits and ._+-=@, not starting with . or -",
     "The run folder's name. If another run has it, .2, .3 and so on is added."},
    {"IOTIMES_RANKS", "first", iot_parse_ranks, FIELD(ranks),
     "first, spread, node, slowest, none, or a list such as 0,16-19",
     "Which ranks write a trace: the first N, N spread evenly, one on each of N nodes, the N that "
     "delayed the others most, none, or the first N of up to 256 listed ranks and ranges."},
    {"IOTIMES_MAX_FILES", NULL, iot_parse_cap, FIELD(max_files), "a whole number from 0 to N",
     "Lowers N, the cap on trace files that the library was configured with."},
    {"IOTIMES_LEVEL", "1", iot_parse_choice, FIELD(level), "0, 1, 2",
     "0 is off; 1 traces phases and totals everything; 2 traces regions too."},
    {"IOTIMES_APIS", "all", iot_parse_apis, FIELD(apis),
     "all, or a list of hdf5, netcdf, pnetcdf, adios2, mpi-io, stdio and posix",
     "Which APIs `iotimes run` watches."},
    {"IOTIMES_PRECISION", "ms", iot_parse_choice, FIELD(precision), "ms, us, ns",
     "How fine timestamps are. The unit stays milliseconds."},
    {"IOTIMES_TIMESTAMP", "unix", iot_parse_choice, FIELD(timestamp), "unix, iso",
     "iso writes readable timestamps, such as 2024-05-23T14:03:04.135Z."},
    {"IOTIMES_CLOCK", "auto", iot_parse_choice, FIELD(clock), "auto, counter, system",
     "auto reads the processor's counter where the kernel trusts it, and else calls "
     "clock_gettime, as system always does."},
    {"IOTIMES_FLUSH_MS", "100", iot_parse_count, FIELD(flush_ms), "a whole number of milliseconds",
     "The longest that a line waits in memory. With 0 it is written before its call returns."},
    {"IOTIMES_STALL_S", "off", iot_parse_seconds, FIELD(stall_ms), "seconds, such as 0.5, or off",
     "Any rank that goes this long without a phase call says where it is, on stderr."},
    {"IOTIMES_EXIT_WAIT_S", "5", iot_parse_seconds, FIELD(exit_wait_ms), "seconds, such as 0.5",
     "How long the end of the run waits for a disk that makes no progress; for one that crawls, "
     "12 times that in all."},
    {"IOTIMES_LOG", "steps", iot_parse_choice, FIELD(log), "none, metadata, totals, steps",
     "What is written beside traces: nothing; run.json; the nodes' files and summary.csv too; or "
     "steps.csv as well."},
    {"IOTIMES_PER_RANK", "0", iot_parse_switch, FIELD(per_rank), "0, 1",
     "1 writes every rank's own totals to ranks.csv. The memory of the rank that writes it then "
     "grows with the job."},
    {"IOTIMES_COLLECTIVE", "1", iot_parse_switch, FIELD(collective), "0, 1",
     "0 keeps iotimes_mpi_init and slowest from communicating, for jobs where only some ranks use "
     "the library."},
    {"IOTIMES_PRINT", "off", iot_parse_choice, FIELD(print), "off, stdout, stderr",
     "Where rank 0 prints its tables at the end of the run."},
    {"IOTIMES_GPU", "0", iot_parse_switch, FIELD(gpu), "0, 1",
     "1 counts the process's CUDA transfers and page faults, through CUPTI."},
    {"IOTIMES_GPU_SYNC", "0", iot_parse_switch, FIELD(gpu_sync), "0, 1",
     "1 makes regions wait for the GPU when they begin and end, so that they time kernels."},
    {0},
};

/* Cluster module files set these. */
static const char *const ignored[] = {"IOTIMES_DIR",     "IOTIMES_ROOT", "IOTIMES_HOME",
                                      "IOTIMES_VERSION", "IOTIMES_INC",  "IOTIMES_LIB"};

struct iot_settings iot_settings;
static struct iot_text pending_complaints;

static bool is_named(const char *entry, size_t length, const char *name)
{
    return strlen(name) == length && memcmp(entry, name, length) == 0;
}

static void complain_of_name(struct iot_text *complaints, const char *entry, size_t length)
{
    for (size_t i = 0; i < IOT_COUNT(ignored); i++)
        if (is_named(entry, length, ignored[i]))
            return;
    iot_text_printf(complaints, "%.*s is not a setting, and is ignored; the settings are",
                    length < 80 ? (int)length : 80, entry);
    for (const struct iot_setting *setting = iot_setting_table; setting->name; setting++)
        iot_text_printf(complaints, "%s %s", setting == iot_setting_table ? "" : ",",
                        setting->name);
    iot_text_add(complaints, "", 1);
}

static void complain_of_value(struct iot_text *complaints, const struct iot_setting *setting,
                              const char *value)
{
    iot_text_printf(complaints, "%s=%.80s is not valid (accepted: %s", setting->name, value,
                    setting->accepted);
    if (setting->parse == iot_parse_cap && IOTIMES_BUILD_MAX_FILES > 0)
        iot_text_printf(complaints, ", which is %d in this build", IOTIMES_BUILD_MAX_FILES);
    iot_text_printf(complaints, "); using %s",
                    setting->fallback ? setting->fallback : "the default");
    iot_text_add(complaints, "", 1);
}

static void parse_entry(struct iot_settings *settings, const char *entry,
                        struct iot_text *complaints)
{
    size_t length = strcspn(entry, "=");
    const struct iot_setting *setting = iot_setting_table;
    while (setting->name && !is_named(entry, length, setting->name))
        setting++;
    const char *value = entry[length] ? entry + length + 1 : "";
    if (!setting->name)
        complain_of_name(complaints, entry, length);
    else if (*value && !setting->parse(setting, value, (char *)settings + setting->offset))
        complain_of_value(complaints, setting, value);
}

void iot_settings_parse(struct iot_settings *settings, char *const *environment,
                        struct iot_text *complaints)
{
    *settings = (struct iot_settings){
        .max_files = IOTIMES_BUILD_MAX_FILES < 0 ? INT_MAX : IOTIMES_BUILD_MAX_FILES};
    for (const struct iot_setting *setting = iot_setting_table; setting->name; setting++)
        if (setting->fallback)
            setting->parse(setting, setting->fallback, (char *)settings + setting->offset);
    for (; environment && *environment; environment++)
        if (strncmp(*environment, "IOTIMES_", strlen("IOTIMES_")) == 0)
            parse_entry(settings, *environment, complaints);
}

void iot_settings_load(void)
{
    iot_text_free(&pending_complaints);
    iot_settings_parse(&iot_settings, environ, &pending_complaints);
    if (!*iot_warn_folder())
        iot_warn_set_folder(iot_settings.output);
}

void iot_settings_complain(void)
{
    for (size_t at = 0; at < pending_complaints.length;) {
        iot_warn("%s", pending_complaints.data + at);
        at += strlen(pending_complaints.data + at) + 1;
    }
    iot_text_free(&pending_complaints);
}

unsigned iot_settings_apis(void)
{
    const char *value = getenv("IOTIMES_APIS");
    int apis = 0;
    if (!value || !iot_parse_apis(NULL, value, &apis))
        iot_parse_apis(NULL, "all", &apis);
    return (unsigned)apis;
}
