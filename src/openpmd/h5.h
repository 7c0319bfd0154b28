/* The HDF5 calls of the plugin. A call that fails notes that in the team and goes on, and an
 * invalid id is accepted, so that every rank makes the same calls until the next agreement. */
#ifndef IOT_OPENPMD_H5_H
#define IOT_OPENPMD_H5_H

#include <hdf5.h>

#include "openpmd/watchdog.h"

/* The most bytes in one write. MPI counts in `int`, and Linux too stops short of 2 GiB. */
#define IOT_WRITE_LIMIT (UINT64_C(1) << 30)

/* The most bytes in a field or species, which leaves room for sums in an `off_t`. */
#define IOT_SIZE_LIMIT (UINT64_C(1) << 61)

/* Open MPI's own MPI-IO reports success for a collective write that the disk refused, and for a
 * close that failed. Nothing tells whether it or ROMIO has a file. */
#ifdef OPEN_MPI
#define IOT_MPI_HIDES_ERRORS true
#else
#define IOT_MPI_HIDES_ERRORS false
#endif

enum { IOT_H5_NONE = -1, IOT_H5_LONGEST_NAME = 255 };

/* A box of a dataset. */
struct iot_piece {
    unsigned dimensions;
    hsize_t start[3];
    hsize_t count[3];
};

enum iot_write_mode {
    IOT_INDEPENDENT,
    IOT_COLLECTIVE, /* by MPI-IO's collective writes */
    IOT_GATHERED    /* collective, but with MPI-IO's independent writes: see gather.h */
};

struct iot_h5_file {
    hid_t id;
    hid_t transfer;
    MPI_Info view_hints;
    struct iot_watchdog *watchdog;
    enum iot_write_mode mode;
    uint64_t writers;        /* the most ranks that write gathered tiles */
    uint64_t tile_bytes;     /* the most that a tile holds */
    unsigned not_collective; /* why HDF5 refused collective writes since this was last cleared */
};

/* The program's own error handler, which is set aside during the plugin's calls. */
struct iot_h5_guard {
    bool saved;
    H5E_auto2_t handler;
    void *data;
};

/* Between these, HDF5 prints no errors, and `iotimes run` leaves the calls to our own trace. */
void iot_h5_enter(struct iot_h5_guard *guard);
void iot_h5_leave(const struct iot_h5_guard *guard);

/* The release of the HDF5 library in use. */
void iot_h5_version(char *text, size_t size);

/* All of the following are collective. Those that take a file must follow an agreement, and agree,
 * except for independent writes. */

/* After a failure on any rank, the file's id is IOT_H5_NONE. */
void iot_h5_create(struct iot_team *team, struct iot_h5_file *file, struct iot_watchdog *watchdog,
                   const char *path, MPI_Info hints, const struct iotimes_openpmd_options *options);

void iot_h5_sync(struct iot_team *team, const struct iot_h5_file *file);

/* Closes a file in which nothing is open. Whatever happens, HDF5 keeps no id of it. */
void iot_h5_close(struct iot_team *team, struct iot_h5_file *file);

void iot_h5_write(struct iot_team *team, struct iot_h5_file *file, hid_t dataset, hid_t type,
                  const struct iot_piece *piece, const void *values);
void iot_h5_write_selection(struct iot_team *team, struct iot_h5_file *file, hid_t dataset,
                            hid_t type, hid_t source, hid_t target, const void *values);

hid_t iot_h5_group(struct iot_team *team, hid_t parent, const char *name);
hid_t iot_h5_dataset(struct iot_team *team, hid_t parent, const char *name, hid_t type,
                     unsigned dimensions, const uint64_t *shape);

/* Closes a group or dataset, if the id is one, and resets the id. Nothing is written. */
void iot_h5_drop(hid_t *object);

/* Attributes. A count of 0 makes a scalar, which openPMD tells apart from an array of one. */
void iot_h5_attribute(struct iot_team *team, hid_t object, const char *name, hid_t type,
                      unsigned count, const void *values);
void iot_h5_number(struct iot_team *team, hid_t object, const char *name, double value);
void iot_h5_text(struct iot_team *team, hid_t object, const char *name, const char *text);
void iot_h5_labels(struct iot_team *team, hid_t object, const char *name, unsigned count,
                   const char *const *labels);

#endif
