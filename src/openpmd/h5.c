/* HDF5 calls that turn errors into the team's failure, and that keep the ranks in step. */
#include "openpmd/h5.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "openpmd/recovery.h"
#include "trace/module.h"

enum { DEFAULT_TILE_BYTES = 16 << 20 };

void iot_h5_enter(struct iot_h5_guard *guard)
{
    guard->saved = H5Eget_auto2(H5E_DEFAULT, &guard->handler, &guard->data) >= 0;
    if (guard->saved)
        H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
}

void iot_h5_leave(const struct iot_h5_guard *guard)
{
    if (guard->saved)
        H5Eset_auto2(H5E_DEFAULT, guard->handler, guard->data);
}

void iot_h5_version(char *text, size_t size)
{
    unsigned major = 0;
    unsigned minor = 0;
    unsigned release = 0;
    H5get_libversion(&major, &minor, &release);
    snprintf(text, size, "%u.%u.%u", major, minor, release);
}

/* What HDF5's error stack tells about a failed call. */
struct diagnosis {
    char cause[400]; /* the innermost description */
    bool in_mpi_write;
    bool cut_short;
};

static herr_t read_error(unsigned depth, const H5E_error2_t *error, void *data)
{
    struct diagnosis *diagnosis = data;
    const char *text = error->desc ? error->desc : "";
    /* These words come first when MPI-IO reported success for fewer bytes than it was given. */
    if (depth == 0 && strcmp(text, "file write failed") == 0) {
        text = "only a part was written, as happens when there is no space or quota left";
        diagnosis->cut_short = true;
    }
    if (depth == 0)
        snprintf(diagnosis->cause, sizeof diagnosis->cause, "%s", text);
    if (strstr(text, "MPI_File_write_at_all failed") || strstr(text, "MPI_File_write_at failed"))
        diagnosis->in_mpi_write = true;
    return 0;
}

/* MPI's error class is lost by now: only its text comes through HDF5. */
static int status_of_cause(const char *cause)
{
    static const char *const full[] = {"no space", "not enough space", "no_space", "quota",
                                       "file too large"};
    for (size_t i = 0; i < sizeof full / sizeof *full; i++)
        if (strcasestr(cause, full[i]))
            return IOTIMES_OPENPMD_NO_SPACE;
    return IOTIMES_OPENPMD_IO;
}

/* After a call that writes to `disk` and began with errno 0, errno says more than MPI's text. A
 * write that was cut short sets none, but the next one does. For other calls `disk` is NULL. */
static struct diagnosis note_error(struct iot_team *team, const struct iot_disk *disk,
                                   const char *action, const char *object)
{
    int error = disk ? errno : 0;
    struct diagnosis diagnosis = {.cause = "no reason given"};
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, read_error, &diagnosis);
    if (!iot_team_well(team))
        return diagnosis;
    if (disk && diagnosis.cut_short && !iot_disk_is_write_error(error))
        error = iot_disk_probe(disk);
    errno = error;
    if (iot_disk_is_write_error(error)) {
        iot_team_fail_errno(team, "HDF5 cannot %s %s", action, object);
    } else {
        iot_team_fail(team, status_of_cause(diagnosis.cause), "HDF5 cannot %s %s: %s", action,
                      object, diagnosis.cause);
        team->failure.hearsay =
            diagnosis.in_mpi_write && team->failure.status == IOTIMES_OPENPMD_IO;
    }
    return diagnosis;
}

/* Passes on a call's result. It has to come at once, since the next call clears the error stack. */
static hid_t check(struct iot_team *team, hid_t result, const char *action, const char *object)
{
    if (result < 0)
        note_error(team, NULL, action, object);
    return result;
}

/* Ends a call that the watchdog was told of. */
static bool await_others(struct iot_team *team, const struct iot_h5_file *file)
{
    iot_watchdog_return(file->watchdog, team);
    bool well = iot_team_agree(team);
    iot_watchdog_leave(file->watchdog);
    return well;
}

/* A hint's positive number, but at most `most`. */
static uint64_t hinted(MPI_Info hints, const char *key, uint64_t otherwise, uint64_t most)
{
    char value[32] = "";
    int found = 0;
    if (hints != MPI_INFO_NULL)
        MPI_Info_get(hints, key, sizeof value - 1, value, &found);
    long long number = strtoll(value, NULL, 10);
    return number <= 0 ? otherwise : (uint64_t)number < most ? (uint64_t)number : most;
}

/* Otherwise HDF5 writes metadata whenever enough has piled up, in any call. */
static void hold_back_metadata(hid_t access)
{
    H5AC_cache_config_t cache = {.version = H5AC__CURR_CACHE_CONFIG_VERSION};
    H5Pget_mdc_config(access, &cache);
    cache.evictions_enabled = false;
    cache.incr_mode = H5C_incr__off;
    cache.flash_incr_mode = H5C_flash_incr__off;
    cache.decr_mode = H5C_decr__off;
    H5Pset_mdc_config(access, &cache);
}

static void choose_mode(const struct iot_team *team, struct iot_h5_file *file, MPI_Info hints,
                        bool independent)
{
    uint64_t ranks = (uint64_t)team->size;
    file->mode = independent            ? IOT_INDEPENDENT
                 : IOT_MPI_HIDES_ERRORS ? IOT_GATHERED
                                        : IOT_COLLECTIVE;
    file->writers = hinted(hints, "cb_nodes", ranks, ranks);
    file->tile_bytes = hinted(hints, "cb_buffer_size", DEFAULT_TILE_BYTES, IOT_WRITE_LIMIT);
    file->transfer = H5Pcreate(H5P_DATASET_XFER);
    H5Pset_dxpl_mpio(file->transfer, independent ? H5FD_MPIO_INDEPENDENT : H5FD_MPIO_COLLECTIVE);
    if (file->mode == IOT_GATHERED)
        H5Pset_dxpl_mpio_collective_opt(file->transfer, H5FD_MPIO_INDIVIDUAL_IO);
}

void iot_h5_create(struct iot_team *team, struct iot_h5_file *file, struct iot_watchdog *watchdog,
                   const char *path, MPI_Info hints, const struct iotimes_openpmd_options *options)
{
    *file = (struct iot_h5_file){.watchdog = watchdog};
    hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    check(team, H5Pset_fapl_mpio(access, team->comm, hints), "use", "MPI-IO");
    H5Pset_coll_metadata_write(access, !IOT_MPI_HIDES_ERRORS);
    hold_back_metadata(access);
    H5Pset_fclose_degree(access, H5F_CLOSE_WEAK);
    if (options->alignment > 1)
        H5Pset_alignment(access, options->alignment, options->alignment);
    iot_watchdog_enter(watchdog, IOT_CALL_STURDY);
    file->id = H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, access);
    if (file->id < 0 && strchr(path, ':'))
        note_error(team, NULL, "create a file with a colon in its path, such as", path);
    if (file->id < 0)
        note_error(team, file->watchdog->disk, "create", path);
    H5Pclose(access);
    if (!await_others(team, file)) {
        /* Closing is collective, so a file that only some ranks have cannot be closed. */
        file->id = IOT_H5_NONE;
        return;
    }
    file->view_hints = iot_recover_hints(file->id, hints);
    choose_mode(team, file, hints, options->independent);
}

void iot_h5_sync(struct iot_team *team, const struct iot_h5_file *file)
{
    iot_watchdog_enter(file->watchdog, IOT_CALL_METADATA);
    if (H5Fflush(file->id, H5F_SCOPE_LOCAL) < 0)
        note_error(team, file->watchdog->disk, "sync", "the file");
    await_others(team, file);
}

/* When H5Fclose() fails, it leaves an id for freed memory, on which HDF5 crashes at exit.
 * H5Dclose() gives up its id in any case. So a nameless dataset holds the file open, and its
 * closing is the one that can fail. */
void iot_h5_close(struct iot_team *team, struct iot_h5_file *file)
{
    bool discarded = !iot_team_well(team);
    hid_t nothing = H5Screate(H5S_NULL);
    hid_t holder = H5Dcreate_anon(file->id, H5T_NATIVE_CHAR, nothing, H5P_DEFAULT, H5P_DEFAULT);
    H5Sclose(nothing);
    H5Pclose(file->transfer);
    if (file->view_hints != MPI_INFO_NULL)
        MPI_Info_free(&file->view_hints);
    iot_watchdog_enter(file->watchdog, IOT_CALL_METADATA);
    check(team, H5Fclose(file->id), "close", "the file");
    if (holder >= 0 && H5Dclose(holder) < 0) {
        note_error(team, file->watchdog->disk, "close", "the file");
        iot_recover_from_close();
    } else if (IOT_MPI_HIDES_ERRORS && iot_disk_is_write_error(errno)) {
        /* NFS tells of a full disk only when the file is closed. */
        iot_team_fail_errno(team, "HDF5 cannot close the file");
    }
    file->id = IOT_H5_NONE;
    /* A failure that all ranks know of already strands none. */
    if (discarded)
        iot_watchdog_leave(file->watchdog);
    await_others(team, file);
}

void iot_h5_write_selection(struct iot_team *team, struct iot_h5_file *file, hid_t dataset,
                            hid_t type, hid_t source, hid_t target, const void *values)
{
    uint32_t local = 0;
    uint32_t global = 0;
    /* In the other modes, a rank whose write fails keeps no other waiting. In this one it does if
     * ROMIO gathers the pieces, which by default takes interleaved ones. */
    if (file->mode == IOT_COLLECTIVE)
        iot_watchdog_enter(file->watchdog, H5Sget_simple_extent_ndims(target) > 1
                                               ? IOT_CALL_FRAGILE
                                               : IOT_CALL_STURDY);
    errno = 0;
    if (H5Dwrite(dataset, type, source, target, file->transfer, values) < 0) {
        bool in_mpi_write =
            note_error(team, file->watchdog->disk, "write", "the values").in_mpi_write;
        iot_watchdog_return(file->watchdog, team);
        if (in_mpi_write && file->mode != IOT_INDEPENDENT)
            iot_recover_from_write(file->id, file->view_hints);
    } else if (file->mode != IOT_INDEPENDENT &&
               H5Pget_mpio_no_collective_cause(file->transfer, &local, &global) >= 0) {
        file->not_collective |= local | global;
    }
    if (file->mode != IOT_INDEPENDENT)
        await_others(team, file);
}

void iot_h5_write(struct iot_team *team, struct iot_h5_file *file, hid_t dataset, hid_t type,
                  const struct iot_piece *piece, const void *values)
{
    bool empty = false;
    for (unsigned axis = 0; axis < piece->dimensions; axis++)
        empty = empty || piece->count[axis] == 0;
    if (empty && file->mode == IOT_INDEPENDENT)
        return;

    hid_t target = H5Dget_space(dataset);
    hid_t source = H5Screate_simple((int)piece->dimensions, piece->count, NULL);
    if (empty) {
        H5Sselect_none(source);
        H5Sselect_none(target);
        values = "";
    } else {
        H5Sselect_hyperslab(target, H5S_SELECT_SET, piece->start, NULL, piece->count, NULL);
    }
    iot_h5_write_selection(team, file, dataset, type, source, target, values);
    H5Sclose(source);
    H5Sclose(target);
}

hid_t iot_h5_group(struct iot_team *team, hid_t parent, const char *name)
{
    return check(team, H5Gcreate2(parent, name, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT),
                 "create the group", name);
}

hid_t iot_h5_dataset(struct iot_team *team, hid_t parent, const char *name, hid_t type,
                     unsigned dimensions, const uint64_t *shape)
{
    hsize_t sizes[3] = {0};
    for (unsigned axis = 0; axis < dimensions; axis++)
        sizes[axis] = shape[axis];
    hid_t space = H5Screate_simple((int)dimensions, sizes, NULL);
    hid_t creation = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_fill_time(creation, H5D_FILL_TIME_NEVER);
    /* The ranks' clocks differ, and their metadata must not. */
    H5Pset_obj_track_times(creation, false);
    hid_t dataset =
        check(team, H5Dcreate2(parent, name, type, space, H5P_DEFAULT, creation, H5P_DEFAULT),
              "create the dataset", name);
    H5Pclose(creation);
    H5Sclose(space);
    return dataset;
}

void iot_h5_drop(hid_t *object)
{
    if (*object > 0)
        H5Idec_ref(*object);
    *object = IOT_H5_NONE;
}

void iot_h5_attribute(struct iot_team *team, hid_t object, const char *name, hid_t type,
                      unsigned count, const void *values)
{
    hsize_t length = count;
    hid_t space = count ? H5Screate_simple(1, &length, NULL) : H5Screate(H5S_SCALAR);
    hid_t attribute = check(team, H5Acreate2(object, name, type, space, H5P_DEFAULT, H5P_DEFAULT),
                            "create the attribute", name);
    if (attribute >= 0) {
        check(team, H5Awrite(attribute, type, values), "write the attribute", name);
        H5Aclose(attribute);
    }
    H5Sclose(space);
}

void iot_h5_number(struct iot_team *team, hid_t object, const char *name, double value)
{
    iot_h5_attribute(team, object, name, H5T_NATIVE_DOUBLE, 0, &value);
}

/* openPMD's strings have a fixed length. */
static void write_strings(struct iot_team *team, hid_t object, const char *name, unsigned count,
                          size_t length, const char *strings)
{
    hid_t type = H5Tcopy(H5T_C_S1);
    H5Tset_size(type, length + 1);
    iot_h5_attribute(team, object, name, type, count, strings);
    H5Tclose(type);
}

void iot_h5_text(struct iot_team *team, hid_t object, const char *name, const char *text)
{
    write_strings(team, object, name, 0, strlen(text), text);
}

void iot_h5_labels(struct iot_team *team, hid_t object, const char *name, unsigned count,
                   const char *const *labels)
{
    char packed[3 * (IOT_H5_LONGEST_NAME + 1)] = {0};
    size_t longest = 0;
    for (unsigned i = 0; i < count; i++)
        if (strlen(labels[i]) > longest)
            longest = strlen(labels[i]);
    for (unsigned i = 0; i < count; i++)
        snprintf(packed + i * (longest + 1), longest + 1, "%s", labels[i]);
    write_strings(team, object, name, count, longest, packed);
}
