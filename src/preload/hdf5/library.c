/* Questions to the caller's own HDF5. */
#include "preload/hdf5/library.h"

#include <stdio.h>
#include <string.h>

#include "hdf5/cause.h"
#include "preload/bind/core.h"
#include "trace/io.h"

enum { COLLECTIVE = 1, CLOSE_DEFAULT = 0, CLOSE_SEMI = 2, CLOSE_STRONG = 3 };
enum { NO_COLLECTIVE = 0, CHUNK_INDEPENDENT = 1 };

static const char *const names[IOT_HDF5_FUNCTIONS] = {
#define X(result, name, parameters) #name,
    IOT_HDF5_ASKED(X)
#undef X
#define CALL(result, name, ...) #name,
#define BOTH(result, name, async, ...) #name, #async,
#include "preload/hdf5/table.h"
};

/* Before 1.10 an identifier has 32 bits. Such calls are passed on all the same. */
static const void *identify(struct iot_caller *h5)
{
    static atomic_bool told;
    iot_function *version = iot_caller_find(h5, IOT_AT_H5get_libversion);
    if (!version || !iot_core_is_usable() || !iotimes_io_watches(IOT_API_HDF5))
        return NULL;
    if (iot_caller_find(h5, IOT_AT_H5Dflush)) {
        iot_caller_find(h5, IOT_AT_H5Pget_dxpl_mpio);
        return (const void *)(uintptr_t)version;
    }
    if (iotimes_module_launcher_rank() == 0 && !atomic_exchange(&told, true))
        iot_tell("the program's HDF5 is older than 1.10, and is seen only as plain files");
    return NULL;
}

struct iot_interface iot_hdf5 = {names, IOT_HDF5_FUNCTIONS, identify, NULL};

/* HDF5 has two kinds of error handler, and asking for the wrong one is an error. */
struct iot_quiet iot_h5_quiet(struct iot_caller *h5)
{
    struct iot_quiet quiet = {.is_v2 = 1};
    IOT_H5(h5, H5Eauto_is_v2)(IOT_H5_DEFAULT, &quiet.is_v2);
    if (quiet.is_v2) {
        IOT_H5(h5, H5Eget_auto2)(IOT_H5_DEFAULT, &quiet.handler, &quiet.data);
        IOT_H5(h5, H5Eset_auto2)(IOT_H5_DEFAULT, NULL, NULL);
    } else {
        IOT_H5(h5, H5Eget_auto1)(&quiet.handler, &quiet.data);
        IOT_H5(h5, H5Eset_auto1)(NULL, NULL);
    }
    return quiet;
}

void iot_h5_resume(struct iot_caller *h5, struct iot_quiet quiet)
{
    IOT_H5(h5, H5Eclear2)(IOT_H5_DEFAULT);
    if (quiet.is_v2)
        IOT_H5(h5, H5Eset_auto2)(IOT_H5_DEFAULT, quiet.handler, quiet.data);
    else
        IOT_H5(h5, H5Eset_auto1)(quiet.handler, quiet.data);
}

static bool is_parallel_build(const struct iot_caller *h5)
{
    return IOT_GET(h5->functions[IOT_AT_H5Pget_dxpl_mpio]);
}

struct iot_h5_access iot_h5_read_access(struct iot_caller *h5, hid_t list)
{
    struct iot_h5_access access = {0};
    if (list == IOT_H5_DEFAULT)
        return access;
    struct iot_quiet quiet = iot_h5_quiet(h5);
    int degree = 0;
    IOT_H5(h5, H5Pget_fclose_degree)(list, &degree);
    access.parallel = is_parallel_build(h5) && IOT_H5(h5, H5Pget_fapl_mpio)(list, NULL, NULL) >= 0;
    iot_h5_resume(h5, quiet);
    access.strong = degree == CLOSE_STRONG;
    access.semi = degree == CLOSE_SEMI || (degree == CLOSE_DEFAULT && access.parallel);
    return access;
}

bool iot_h5_is_plain(struct iot_caller *h5, hid_t creation)
{
    return creation == IOT_H5_DEFAULT || (IOT_H5(h5, H5Pget_layout)(creation) != IOT_H5_VIRTUAL &&
                                          IOT_H5(h5, H5Pget_nfilters)(creation) == 0 &&
                                          IOT_H5(h5, H5Pget_external_count)(creation) == 0);
}

struct iot_h5_chunking iot_h5_read_chunking(struct iot_caller *h5, hid_t creation)
{
    enum { MOST_AXES = 32, SHUFFLE = 2, CHECKSUM = 3 };
    struct iot_h5_chunking chunking = {0};
    if (creation == IOT_H5_DEFAULT || IOT_H5(h5, H5Pget_layout)(creation) != IOT_H5_CHUNKED)
        return chunking;
    uint64_t sizes[MOST_AXES];
    chunking.elements = 1;
    for (int axis = IOT_H5(h5, H5Pget_chunk)(creation, MOST_AXES, sizes); axis-- > 0;)
        chunking.elements *= sizes[axis];
    for (int i = IOT_H5(h5, H5Pget_nfilters)(creation); i-- > 0 && !chunking.filter[0];) {
        int filter = IOT_H5(h5, H5Pget_filter2)(creation, (unsigned)i, NULL, NULL, NULL,
                                                sizeof chunking.filter, chunking.filter, NULL);
        if (filter < 0 || filter == SHUFFLE || filter == CHECKSUM)
            chunking.filter[0] = '\0';
        else if (!chunking.filter[0])
            (void)snprintf(chunking.filter, sizeof chunking.filter, "%d", filter);
    }
    return chunking;
}

/* HDF5 1.10 has no connectors. */
bool iot_h5_is_native(struct iot_caller *h5, hid_t object)
{
    char name[sizeof "native" + 1] = "";
    if (!iot_caller_find(h5, IOT_AT_H5VLget_connector_name))
        return true;
    struct iot_quiet quiet = iot_h5_quiet(h5);
    IOT_H5(h5, H5VLget_connector_name)(object, name, sizeof name);
    iot_h5_resume(h5, quiet);
    return strncmp(name, "native", sizeof name) == 0;
}

/* The write has succeeded with this list, so these questions cannot fail. */
void iot_h5_check_collective(struct iot_caller *h5, hid_t transfer)
{
    int asked = 0;
    int done = 0;
    uint32_t own = 0;
    uint32_t all = 0;
    char text[IOT_CAUSE_SIZE];
    if (!is_parallel_build(h5) || IOT_H5(h5, H5Pget_dxpl_mpio)(transfer, &asked) < 0 ||
        asked != COLLECTIVE || IOT_H5(h5, H5Pget_mpio_actual_io_mode)(transfer, &done) < 0)
        return;
    if (done == CHUNK_INDEPENDENT)
        iotimes_module_not_collective("too few ranks share each chunk");
    else if (done == NO_COLLECTIVE &&
             IOT_H5(h5, H5Pget_mpio_no_collective_cause)(transfer, &own, &all) >= 0 && (own | all))
        iotimes_module_not_collective(iot_hdf5_cause(own | all, text));
}

void iot_h5_describe(struct iot_caller *h5)
{
    unsigned numbers[3] = {0};
    char version[40];
    IOT_H5(h5, H5get_libversion)(&numbers[0], &numbers[1], &numbers[2]);
    (void)snprintf(version, sizeof version, "%u.%u.%u", numbers[0], numbers[1], numbers[2]);
    iotimes_module_describe("hdf5", version);
}

uint64_t iot_h5_hash(uint64_t seed, const char *text)
{
    uint64_t hash = seed;
    do {
        hash = (hash + 1) * UINT64_C(0x9e3779b97f4a7c15);
        hash ^= hash >> 29 ^ (unsigned char)*text;
    } while (*text++);
    return hash;
}
