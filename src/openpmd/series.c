/* The life of a series: creating and destroying it, and handing out its results. */
#include "openpmd/series.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "hdf5/cause.h"
#include "openpmd/gather.h"
#include "openpmd/iteration.h"
#include "trace/module.h"

enum { LONGEST_TEXT = 4000, DEFAULT_BUFFER_BYTES = 128 << 20 };

static _Thread_local struct iot_failure latest;

const char *iotimes_openpmd_error(void)
{
    return latest.text;
}

static int result_of(const struct iot_team *team)
{
    if (!iot_team_well(team))
        latest = team->failure;
    return team->failure.status;
}

/* A failure that leaves no way to talk to the other ranks, or no need. */
static int refuse(const char *call, const char *reason)
{
    snprintf(latest.text, sizeof latest.text, "%s: %s", call, reason);
    return IOTIMES_OPENPMD_INVALID;
}

static bool mpi_is_running(void)
{
    int started = 0;
    int ended = 0;
    MPI_Initialized(&started);
    MPI_Finalized(&ended);
    return started && !ended;
}

static const char *copy_text(struct iot_team *team, const char *what, const char *text)
{
    if (!text)
        return NULL;
    if (strlen(text) > LONGEST_TEXT) {
        iot_team_fail(team, IOTIMES_OPENPMD_INVALID, "the %s is longer than %d bytes", what,
                      LONGEST_TEXT);
        return NULL;
    }
    iot_team_term(team, "the %s is \"%s\"", what, text);
    char *copy = strdup(text);
    if (!copy)
        iot_team_fail_errno(team, "cannot copy the %s", what);
    return copy;
}

static void take_options(iotimes_openpmd *series, const struct iotimes_openpmd_options *given)
{
    struct iot_team *team = &series->team;
    struct iotimes_openpmd_options *options = &series->options;
    if (given)
        iot_team_import(team, "options", options, sizeof *options,
                        IOT_SIZE_THROUGH(struct iotimes_openpmd_options, alignment), given);
    iot_team_term(team, "writes are %s", options->independent ? "independent" : "collective");
    iot_team_term(team, "keep_existing is %d", options->keep_existing != 0);
    iot_team_term(team, "sync is %d", options->sync != 0);
    iot_team_term(team, "no_reserve is %d", options->no_reserve != 0);
    iot_team_term(team, "the alignment is %" PRIu64, options->alignment);
    if (options->alignment > IOT_WRITE_LIMIT)
        iot_team_fail(team, IOTIMES_OPENPMD_INVALID, "the alignment %" PRIu64 " exceeds 1 GiB",
                      options->alignment);
    if (options->buffer_bytes == 0)
        options->buffer_bytes = DEFAULT_BUFFER_BYTES;
    options->author = copy_text(team, "author", options->author);
    options->software = copy_text(team, "software", options->software);
    options->software_version = copy_text(team, "software version", options->software_version);
}

/* MPI-IO can hang on hints that differ between ranks, so they are terms too. */
static void take_hints(iotimes_openpmd *series, MPI_Info hints)
{
    if (hints == MPI_INFO_NULL)
        return;
    MPI_Info_dup(hints, &series->hints);
    int count = 0;
    MPI_Info_get_nkeys(hints, &count);
    for (int i = 0; i < count; i++) {
        char key[MPI_MAX_INFO_KEY + 1];
        char value[MPI_MAX_INFO_VAL + 1] = "";
        int found = 0;
        MPI_Info_get_nthkey(hints, i, key);
        MPI_Info_get(hints, key, MPI_MAX_INFO_VAL, value, &found);
        iot_team_term(&series->team, "hint %d is %s=%s", i + 1, key, value);
    }
}

static void release(iotimes_openpmd *series)
{
    iot_pack_destroy(&series->pack);
    free((char *)series->options.author);
    free((char *)series->options.software);
    free((char *)series->options.software_version);
    if (series->hints != MPI_INFO_NULL)
        MPI_Info_free(&series->hints);
    PMPI_Comm_free(&series->team.comm);
}

static void describe_run(const iotimes_openpmd *series)
{
    char version[48];
    iot_h5_version(version, sizeof version);
    iotimes_module_describe("hdf5", version);
    iotimes_module_describe_output(series->disk.folder);
}

int iotimes_openpmd_create(MPI_Comm comm, const char *pattern, MPI_Info hints,
                           const struct iotimes_openpmd_options *options, iotimes_openpmd **series)
{
    if (series)
        *series = NULL;
    if (!mpi_is_running())
        return refuse(__func__, "it must come between MPI_Init and MPI_Finalize");
    if (comm == MPI_COMM_NULL)
        return refuse(__func__, "the communicator is MPI_COMM_NULL");

    /* Built on the stack, so that a rank without memory can still tell the others. */
    iotimes_openpmd draft = {.hints = MPI_INFO_NULL};
    struct iot_team *team = &draft.team;
    PMPI_Comm_dup(comm, &team->comm);
    MPI_Comm_rank(comm, &team->rank);
    MPI_Comm_size(comm, &team->size);
    iot_team_propose(team, __func__);
    iotimes_openpmd *made = malloc(sizeof *made);
    if (!made)
        iot_team_fail_errno(team, "cannot allocate the series");
    if (!series)
        iot_team_fail(team, IOTIMES_OPENPMD_INVALID, "the place for the series is NULL");
    iot_disk_parse(&draft.disk, team, pattern);
    take_options(&draft, options);
    take_hints(&draft, hints);
    if (iot_team_settle(team) && iot_disk_visit(&draft.disk, team) && made && series) {
        *made = draft;
        *series = made;
        describe_run(made);
        return 0;
    }
    release(&draft);
    free(made);
    return result_of(team);
}

static void enter(iotimes_openpmd *series, const char *call)
{
    iot_h5_enter(&series->guard);
    iot_team_propose(&series->team, call);
}

int iot_series_enter(iotimes_openpmd *series, const char *call)
{
    if (!series)
        return refuse(call, "the series is NULL");
    if (series->state == IOT_IDLE)
        return refuse(call, "no iteration is open");
    if (series->state == IOT_DISCARDED)
        return result_of(&series->team);
    enter(series, call);
    return 0;
}

int iot_series_leave(iotimes_openpmd *series)
{
    if (!iot_team_well(&series->team) && series->state == IOT_WRITING) {
        iot_iteration_close(series, false);
        series->state = IOT_DISCARDED;
    }
    iot_h5_leave(&series->guard);
    return result_of(&series->team);
}

int iotimes_openpmd_begin_iteration(iotimes_openpmd *series,
                                    const struct iotimes_openpmd_iteration *iteration)
{
    if (!series)
        return refuse(__func__, "the series is NULL");
    series->team.failure.status = IOTIMES_OPENPMD_OK;
    enter(series, __func__);
    if (series->state == IOT_WRITING) {
        iot_team_fail(&series->team, IOTIMES_OPENPMD_INVALID,
                      "an iteration was begun before %s was ended", series->disk.final);
        iot_team_settle(&series->team);
    } else {
        series->state = IOT_WRITING;
        iot_iteration_open(series, iteration);
    }
    return iot_series_leave(series);
}

int iotimes_openpmd_end_iteration(iotimes_openpmd *series)
{
    int status = iot_series_enter(series, __func__);
    if (status == 0) {
        iot_iteration_close(series, true);
        series->state = IOT_IDLE;
        return iot_series_leave(series);
    }
    if (series)
        series->state = IOT_IDLE;
    return status;
}

int iotimes_openpmd_destroy(iotimes_openpmd *series)
{
    if (!series)
        return 0;
    if (!mpi_is_running())
        return refuse(__func__, "it must come before MPI_Finalize");
    int status = 0;
    if (series->state == IOT_WRITING) {
        enter(series, __func__);
        iot_team_fail(&series->team, IOTIMES_OPENPMD_INVALID,
                      "the series was destroyed before %s was ended", series->disk.final);
        iot_team_settle(&series->team);
        status = iot_series_leave(series);
    }
    release(series);
    free(series);
    return status;
}

int iotimes_openpmd_set_stream(iotimes_openpmd *series, void *stream)
{
    if (!series)
        return refuse(__func__, "the series is NULL");
    series->pack.stream = stream;
    return 0;
}

uint64_t iot_series_rounds(const iotimes_openpmd *series, uint64_t own)
{
    uint64_t most = own;
    if (!series->options.independent)
        PMPI_Allreduce(&own, &most, 1, MPI_UINT64_T, MPI_MAX, series->team.comm);
    return most;
}

void iot_series_write(iotimes_openpmd *series, hid_t dataset, hid_t type,
                      const struct iot_piece *piece, const void *values)
{
    struct iot_team *team = &series->team;
    struct iot_h5_file *file = &series->file;
    if (!(file->mode == IOT_INDEPENDENT ? iot_team_well(team) : iot_team_agree(team)))
        return;
    if (file->mode != IOT_GATHERED || !iot_gather_write(team, file, dataset, type, piece, values))
        iot_h5_write(team, file, dataset, type, piece, values);
}

bool iot_series_flushed(iotimes_openpmd *series, bool last)
{
    if (series->options.independent && !last && iot_team_well(&series->team))
        return true;
    return iot_team_agree(&series->team);
}

void iot_series_report_mode(iotimes_openpmd *series)
{
    char reason[IOT_CAUSE_SIZE];
    if (series->file.not_collective)
        iotimes_module_not_collective(iot_hdf5_cause(series->file.not_collective, reason));
    series->file.not_collective = 0;
}
