/* The caller's own ADIOS2: its functions, and all that is relied on in the layout of its objects.
 * That is not official, so only a version that has been tested is given a `library`. */
#ifndef IOT_ADIOS_LIBRARY_H
#define IOT_ADIOS_LIBRARY_H

#include "preload/bind/binding.h"
#include "preload/openpmd_path.h"

#define IOT_ADIOS_STRING "NSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE"

/* The types of variables: constant, and how a symbol spells it at first and later. */
#define IOT_ADIOS_NUMBERS(X)                                                                       \
    X(CHAR, "c", "c")                                                                              \
    X(INT8, "a", "a")                                                                              \
    X(INT16, "s", "s")                                                                             \
    X(INT32, "i", "i")                                                                             \
    X(INT64, "l", "l")                                                                             \
    X(UINT8, "h", "h")                                                                             \
    X(UINT16, "t", "t")                                                                            \
    X(UINT32, "j", "j")                                                                            \
    X(UINT64, "m", "m")                                                                            \
    X(FLOAT, "f", "f")                                                                             \
    X(DOUBLE, "d", "d")                                                                            \
    X(LONG_DOUBLE, "e", "e")                                                                       \
    X(COMPLEX, "St7complexIfE", "S5_")                                                             \
    X(DOUBLE_COMPLEX, "St7complexIdE", "S5_")
#define IOT_ADIOS_TYPES(X) IOT_ADIOS_NUMBERS(X) X(TEXT, IOT_ADIOS_STRING, "S9_")

enum iot_adios_type {
#define X(type, ...) IOT_ADIOS_##type,
    IOT_ADIOS_TYPES(X)
#undef X
        IOT_ADIOS_STRUCT
};

/* Indices among the interface's names. */
enum {
    IOT_ADIOS_AT_TOTAL_SIZE,
    IOT_ADIOS_AT_VIRTUALS,
    IOT_ADIOS_AT_TEXT_ATTRIBUTE,
    IOT_ADIOS_AT_NUMBER_ATTRIBUTE,
    IOT_ADIOS_AT_BEGIN_CATCH,
    IOT_ADIOS_AT_END_CATCH,
    IOT_ADIOS_AT_SELECTION_SIZES, /* two for each type: without a Selection, and with one */
    IOT_ADIOS_AT_LAST_SIZE = IOT_ADIOS_AT_SELECTION_SIZES + 2 * IOT_ADIOS_STRUCT - 1,
#define CALL(id, ...) IOT_ADIOS_AT_##id,
#include "preload/adios2/table.h"
    IOT_ADIOS_FUNCTIONS
};

extern IOT_HIDDEN struct iot_interface iot_adios;

/* libstdc++'s std::string. */
struct iot_adios_string {
    const char *text;
    size_t length;
    char room[16];
};

/* The start of adios2::core::VariableBase. */
struct iot_adios_variable {
    const void *virtuals;
    struct iot_adios_string name;
    int type;
    size_t element_size;
};

/* The start of adios2::core::Engine. */
struct iot_adios_engine {
    const void *virtuals;
    struct iot_adios_string type;
};

/* The start of adios2::core::IO. */
struct iot_adios_io {
    const void *before[21];
    struct iot_adios_string engine_type;
};

/* Of adios2::Mode. */
enum { IOT_ADIOS_WRITE = 1, IOT_ADIOS_APPEND = 3 };

/* The elements of the block that a put would write. */
uint64_t iot_adios_block_size(struct iot_caller *adios, const struct iot_adios_variable *variable);

/* The elements that a get has asked for, which has succeeded. `selection` may be NULL. */
uint64_t iot_adios_selection_size(struct iot_caller *adios, enum iot_adios_type type,
                                  const struct iot_adios_variable *variable, const void *selection);

/* What the attributes that are defined so far say of openPMD. */
struct iot_layout iot_adios_layout(struct iot_caller *adios, struct iot_adios_io *io);

/* The iteration of an openPMD series whose paths have none, or NULL. Until the step ends, it may
 * still be that of the step before. */
const uint64_t *iot_adios_snapshot(struct iot_caller *adios, struct iot_adios_io *io);

/* Adds its version to run.json. */
void iot_adios_describe(struct iot_caller *adios);

#endif
