/* Opens and closes an iteration's file, and lays out its groups as openPMD wants them. */
#include "openpmd/iteration.h"

#include <inttypes.h>
#include <time.h>

#include <iotimes.h>

#include "openpmd/recovery.h"

/* More than the header, attributes and links of one dataset or group. */
enum { OBJECT_BYTES = 8 * 1024 };

static const struct {
    const char *group;
    const char *attribute;
    const char *path;
} sections[IOT_SECTIONS] = {
    [IOT_MESHES] = {"meshes", "meshesPath", "meshes/"},
    [IOT_PARTICLES] = {"particles", "particlesPath", "particles/"},
};

static void check_times(struct iot_team *team, const struct iotimes_openpmd_iteration *iteration)
{
    iot_team_term(team, "the iteration is %" PRIu64, iteration->index);
    iot_team_term_numbers(team, "the time", &iteration->time, 1);
    iot_team_term_numbers(team, "dt", &iteration->dt, 1);
    iot_team_term_numbers(team, "time_unit_si", &iteration->time_unit_si, 1);
}

/* Rank 0's, since an attribute must be the same on all ranks. */
static void write_date(struct iot_team *team, hid_t root)
{
    char date[64] = "";
    time_t now = time(NULL);
    struct tm parts;
    strftime(date, sizeof date, "%Y-%m-%d %H:%M:%S +0000", gmtime_r(&now, &parts));
    PMPI_Bcast(date, sizeof date, MPI_CHAR, 0, team->comm);
    iot_h5_text(team, root, "date", date);
}

static void write_root(iotimes_openpmd *series)
{
    struct iot_team *team = &series->team;
    const struct iotimes_openpmd_options *options = &series->options;
    hid_t root = series->file.id;
    const uint32_t no_extension = 0;
    iot_h5_text(team, root, "openPMD", "1.1.0");
    iot_h5_attribute(team, root, "openPMDextension", H5T_NATIVE_UINT32, 0, &no_extension);
    iot_h5_text(team, root, "basePath", "/data/%T/");
    iot_h5_text(team, root, "iterationEncoding", "fileBased");
    iot_h5_text(team, root, "iterationFormat", series->disk.pattern);
    write_date(team, root);
    if (options->author)
        iot_h5_text(team, root, "author", options->author);
    iot_h5_text(team, root, "software", options->software ? options->software : "iotimes");
    if (options->software_version)
        iot_h5_text(team, root, "softwareVersion", options->software_version);
    else if (!options->software)
        iot_h5_text(team, root, "softwareVersion", IOTIMES_VERSION_STRING);
}

static void write_iteration(iotimes_openpmd *series,
                            const struct iotimes_openpmd_iteration *iteration)
{
    struct iot_team *team = &series->team;
    char name[24];
    snprintf(name, sizeof name, "%" PRIu64, iteration->index);
    hid_t data = iot_h5_group(team, series->file.id, "data");
    series->iteration = iot_h5_group(team, data, name);
    iot_h5_drop(&data);
    iot_h5_number(team, series->iteration, "time", iteration->time);
    iot_h5_number(team, series->iteration, "dt", iot_or_one(iteration->dt));
    iot_h5_number(team, series->iteration, "timeUnitSI", iot_or_one(iteration->time_unit_si));
}

void iot_iteration_open(iotimes_openpmd *series, const struct iotimes_openpmd_iteration *given)
{
    struct iot_team *team = &series->team;
    struct iotimes_openpmd_iteration iteration;
    series->file.id = IOT_H5_NONE;
    iot_team_import(team, "iteration", &iteration, sizeof iteration,
                    IOT_SIZE_THROUGH(struct iotimes_openpmd_iteration, time_unit_si), given);
    iotimes_iteration_begin(iteration.index);
    check_times(team, &iteration);
    if (!iot_team_settle(team) ||
        !iot_disk_prepare(&series->disk, team, iteration.index, series->options.keep_existing))
        return;
    iot_watchdog_start(&series->watchdog, team, &series->disk);
    if (!iot_team_agree(team))
        return;
    iot_h5_create(team, &series->file, &series->watchdog, series->disk.temporary, series->hints,
                  &series->options);
    if (series->file.id < 0)
        return;
    write_root(series);
    write_iteration(series, &iteration);
    iot_disk_reserve(&series->disk, team, 0, !series->options.no_reserve);
}

/* A section's path may only be set when its group is there. */
static hid_t open_section(iotimes_openpmd *series, enum iot_section section)
{
    if (series->sections[section] <= 0) {
        iot_h5_text(&series->team, series->file.id, sections[section].attribute,
                    sections[section].path);
        series->sections[section] =
            iot_h5_group(&series->team, series->iteration, sections[section].group);
    }
    return series->sections[section];
}

hid_t iot_iteration_admit(iotimes_openpmd *series, enum iot_section section, const char *name,
                          uint64_t bytes, uint64_t objects)
{
    struct iot_team *team = &series->team;
    hid_t group = open_section(series, section);
    if (H5Lexists(group, name, H5P_DEFAULT) > 0)
        iot_team_fail(team, IOTIMES_OPENPMD_INVALID, "this iteration has one of that name already");
    uint64_t padding = objects * series->options.alignment;
    bytes += (padding < bytes ? padding : bytes) + objects * OBJECT_BYTES;
    bool granted = iot_disk_reserve(&series->disk, team, bytes, !series->options.no_reserve);
    return granted ? group : IOT_H5_NONE;
}

static void close_file(iotimes_openpmd *series)
{
    struct iot_team *team = &series->team;
    if (iot_team_well(team) && iot_disk_check_room(&series->disk, team) && series->options.sync)
        iot_h5_sync(team, &series->file);
    if (!iot_team_well(team))
        iot_recover_detach(series->file.id, team->comm);
    for (int section = 0; section < IOT_SECTIONS; section++)
        iot_h5_drop(&series->sections[section]);
    iot_h5_drop(&series->iteration);
    iot_h5_close(team, &series->file);
}

void iot_iteration_close(iotimes_openpmd *series, bool settle)
{
    struct iot_team *team = &series->team;
    iotimes_iteration_close();
    if (settle)
        iot_team_settle(team);
    if (series->file.id >= 0)
        close_file(series);
    iot_watchdog_stop(&series->watchdog);
    if (!iot_disk_finish(&series->disk, team, series->options.sync, series->options.keep_existing))
        iotimes_event("Output failed: %s", team->failure.text);
    iot_pack_trim(&series->pack);
    iotimes_iteration_end();
}
