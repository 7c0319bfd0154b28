/* What a series holds. */
#ifndef IOT_OPENPMD_STATE_H
#define IOT_OPENPMD_STATE_H

#include "openpmd/disk.h"
#include "openpmd/h5.h"
#include "openpmd/pack.h"

enum iot_section { IOT_MESHES, IOT_PARTICLES, IOT_SECTIONS };

enum iot_series_state {
    IOT_IDLE,
    IOT_WRITING,
    IOT_DISCARDED /* the iteration has failed, and the program has not ended it yet */
};

struct iotimes_openpmd {
    struct iot_team team;
    struct iotimes_openpmd_options options; /* its strings are copies */
    MPI_Info hints;
    enum iot_series_state state;
    struct iot_disk disk;
    struct iot_h5_file file;
    struct iot_watchdog watchdog;
    struct iot_h5_guard guard;
    struct iot_pack pack;
    hid_t iteration;
    hid_t sections[IOT_SECTIONS];
};

#endif
