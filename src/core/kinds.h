/* The kinds of total, and the phases that each has. */
#ifndef IOT_KINDS_H
#define IOT_KINDS_H

#include "core/base.h"

/* The first five belong to a field, species or dataset; an iteration has all. */
enum iot_phase {
    IOT_SETUP,
    IOT_PREPARE,
    IOT_FLUSH,
    IOT_OTHER,
    IOT_READ,
    IOT_OPEN,
    IOT_CLOSE,
    IOT_BETWEEN,
    IOT_PHASES
};

/* The layers that a watched call can be in, and what it can do there: constant, label. */
#define IOT_API_TABLE(X)                                                                           \
    X(HDF5, "hdf5")                                                                                \
    X(MPI, "mpi")                                                                                  \
    X(MPI_IO, "mpi-io")                                                                            \
    X(STDIO, "stdio")                                                                              \
    X(POSIX, "posix")                                                                              \
    X(NETCDF, "netcdf")                                                                            \
    X(PNETCDF, "pnetcdf")                                                                          \
    X(ADIOS2, "adios2")
#define IOT_OP_TABLE(X, api)                                                                       \
    X(api, OPEN, "open")                                                                           \
    X(api, DEFINE, "define")                                                                       \
    X(api, WRITE, "write")                                                                         \
    X(api, READ, "read")                                                                           \
    X(api, SYNC, "sync")                                                                           \
    X(api, LOCK, "lock")                                                                           \
    X(api, CLOSE, "close")                                                                         \
    X(api, META, "meta")                                                                           \
    X(api, WAIT, "wait")

enum iot_api {
#define X(constant, label) IOT_API_##constant,
    IOT_API_TABLE(X)
#undef X
        IOT_APIS
};

/* Whether ranks may wait for each other in its calls. */
IOT_INLINE bool iot_api_can_meet(enum iot_api api)
{
    return api != IOT_API_POSIX && api != IOT_API_STDIO;
}

enum iot_op {
#define X(api, constant, label) IOT_OP_##constant,
    IOT_OP_TABLE(X, )
#undef X
        IOT_OPS
};

/* After its phases, a kind that is output has a cell for each operation of each API. Those are
 * shown as totals of the kind `api`. */
enum {
    IOT_ORDER_CELL = IOT_PHASES + IOT_APIS * IOT_OPS, /* its amount sums calls' places in a file */
    IOT_CELLS
};

IOT_INLINE unsigned iot_api_cell(enum iot_api api, enum iot_op op)
{
    return IOT_PHASES + api * IOT_OPS + op;
}

/* Whether a cell of such a kind holds output time. */
IOT_INLINE bool iot_cell_is_output(unsigned cell)
{
    return cell < IOT_BETWEEN && cell != IOT_READ;
}

/* Whether a dump of the API is in the program's own code in that phase. */
IOT_INLINE bool iot_phase_is_programs(enum iot_phase phase)
{
    return phase == IOT_SETUP || phase == IOT_PREPARE || phase == IOT_OTHER;
}

enum iot_stage { IOT_BEFORE, IOT_DURING, IOT_AFTER };
enum iot_run_phase {
    IOT_RUN_TOTAL,
    IOT_RUN_OUTPUT,
    IOT_RUN_READ,
    IOT_RUN_BACKGROUND,
    IOT_RUN_PHASES
};

enum {
    IOT_KIND_OUTPUT = 1,    /* its cells are output phases, whose extra time is the lead */
    IOT_KIND_COUNTS = 2,    /* its amount is a count, not bytes */
    IOT_KIND_OWN_NAMES = 4, /* the library names it, so the cap on names does not apply */
};

/* constant, label, catch-all name, phases, flags; in the order of summary.csv */
#define IOT_KIND_TABLE(X)                                                                          \
    X(IOT_KIND_RUN, "run", "", run_phases, IOT_KIND_OWN_NAMES)                                     \
    X(IOT_KIND_ITERATION, "iteration", "", output_phases, IOT_KIND_OUTPUT | IOT_KIND_OWN_NAMES)    \
    X(IOT_KIND_FIELD, "field", "(other)", subject_phases, IOT_KIND_OUTPUT)                         \
    X(IOT_KIND_SPECIES, "species", "(other)", subject_phases, IOT_KIND_OUTPUT)                     \
    X(IOT_KIND_DATASET, "dataset", "(other)", subject_phases, IOT_KIND_OUTPUT)                     \
    X(IOT_KIND_FILE, "file", "(other)", subject_phases, IOT_KIND_OUTPUT)                           \
    X(IOT_KIND_NOT_COLLECTIVE, "not-collective", "(other)", one_phase, 0)                          \
    X(IOT_KIND_API, "api", "", one_phase, IOT_KIND_OWN_NAMES)                                      \
    X(IOT_KIND_ORDER, "order", "", one_phase, IOT_KIND_OWN_NAMES)                                  \
    X(IOT_KIND_MPI, "mpi", "(other)", one_phase, IOT_KIND_OWN_NAMES)                               \
    X(IOT_KIND_MPI_IN_FLUSH, "mpi-in-flush", "(other)", one_phase, IOT_KIND_OWN_NAMES)             \
    X(IOT_KIND_GPU, "gpu", "(other)", one_phase, IOT_KIND_OWN_NAMES)                               \
    X(IOT_KIND_SIMULATION, "simulation", "", stages, IOT_KIND_OWN_NAMES)                           \
    X(IOT_KIND_STEP, "step", "(other)", one_phase, IOT_KIND_OWN_NAMES)                             \
    X(IOT_KIND_LAYER, "layer", "(other)", one_phase, 0)                                            \
    X(IOT_KIND_SUBMODEL, "submodel", "(other)", one_phase, 0)                                      \
    X(IOT_KIND_COUNT, "count", "(other)", one_phase, IOT_KIND_COUNTS)                              \
    X(IOT_KIND_REGION, "region", "(other)", one_phase, 0)                                          \
    X(IOT_KIND_LOOP, "loop", "(other)", one_phase, IOT_KIND_COUNTS)

enum iot_kind {
#define X(constant, label, catch_all, phases, flags) constant,
    IOT_KIND_TABLE(X)
#undef X
        IOT_KINDS
};

struct iot_kind_facts {
    const char *label;
    const char *const *phases;
    unsigned cells; /* one for each phase */
    unsigned flags;
};

extern IOT_HIDDEN const struct iot_kind_facts iot_kinds[IOT_KINDS];

extern IOT_HIDDEN const char *const iot_api_labels[IOT_APIS];

/* The label of a cell, such as "flush" or "hdf5 write". */
const char *iot_kind_phase(enum iot_kind kind, unsigned cell);

/* The kind that a cell's total is shown as. */
IOT_INLINE enum iot_kind iot_kind_shown(enum iot_kind kind, unsigned cell)
{
    return cell < IOT_PHASES ? kind : cell < IOT_ORDER_CELL ? IOT_KIND_API : IOT_KIND_ORDER;
}

/* The kind with that label, or IOT_KINDS, with a warning. */
enum iot_kind iot_kind_find(const char *label);

#endif
