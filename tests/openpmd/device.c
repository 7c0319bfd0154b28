/* The plugin with GPU memory, against the double of the driver, whose device memory the host cannot
 * read. Needs 2 ranks. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <iotimes_mpi.h>

#include "../doubles/driver.h"
#include "common.h"
#include "gpu/device.h"
#include "gpu/staging.h"

enum { CELLS = 6, GUARD = 1, ALLOCATED = CELLS + 2 * GUARD };

static bool only_in_prepare = true;

static double time_in_prepare(void)
{
    return iotimes_total_seconds("field", NULL, "prepare") +
           iotimes_total_seconds("species", NULL, "prepare");
}

/* Only the open phase's total grows. */
static void check_phase(bool to_device, size_t bytes)
{
    (void)to_device, (void)bytes;
    double before = time_in_prepare();
    usleep(1000);
    only_in_prepare = only_in_prepare && (!IOTIMES_ENABLED || time_in_prepare() > before + 0.0005);
}

/* Writes a field with guard cells from `array`, and its inner cells as particles. */
static int write_both(iotimes_openpmd *series, const double *array)
{
    struct iotimes_openpmd_grid grid = line_grid(CELLS);
    grid.guard[0] = GUARD;
    struct iotimes_openpmd_record field = scalar("rho", IOTIMES_OPENPMD_DOUBLE, array);
    struct iotimes_openpmd_record position = position_x(IOTIMES_OPENPMD_DOUBLE, array + GUARD);
    const struct iotimes_openpmd_species species = {.size = sizeof species,
                                                    .name = "e",
                                                    .particles = CELLS,
                                                    .records = &position,
                                                    .record_count = 1};
    begin(series, 0);
    iotimes_openpmd_write_field(series, &grid, &field);
    iotimes_openpmd_write_species(series, &species);
    return iotimes_openpmd_end_iteration(series);
}

static bool counts_up(const char *dataset)
{
    size_t count = CELLS * (size_t)ranks;
    double *values = read_values("out/0.h5", dataset, count);
    bool same = values != NULL;
    for (size_t i = 0; same && i < count; i++)
        same = values[i] == (double)i;
    free(values);
    return same;
}

static void test_memory(iotimes_openpmd *series, const double *array, const char *kind)
{
    size_t before = double_driver.copied_bytes;
    all_ok(write_both(series, array) == 0 && counts_up("/data/0/meshes/rho") &&
               counts_up("/data/0/particles/e/position/x"),
           "a field and particles in %s memory read back", kind);
    all_ok(double_driver.copied_bytes - before == sizeof *array * 2 * CELLS,
           "%s memory is copied once, without its guard cells", kind);
}

static void test_failures(iotimes_openpmd *series, const double *device)
{
    if (rank == 1)
        setenv("IOT_DOUBLE_FAIL", "copy", 1);
    all_failed(write_both(series, device), IOTIMES_OPENPMD_DEVICE, "^rank 1: field rho: .",
               "a copy that fails on one rank fails on all");
    unsetenv("IOT_DOUBLE_FAIL");

    struct iotimes_openpmd_grid grid = line_grid(CELLS);
    struct iotimes_openpmd_record field = scalar("rho", IOTIMES_OPENPMD_DOUBLE, NULL);
    field.constant[0] = device;
    begin(series, 0);
    all_failed(iotimes_openpmd_write_field(series, &grid, &field), IOTIMES_OPENPMD_INVALID,
               "must be in host memory", "a constant on the device is refused");
}

int main(int argc, char **argv)
{
    start_job(&argc, &argv);
    iotimes_mpi_init(MPI_COMM_WORLD);
    double host[ALLOCATED];
    for (int i = 0; i < ALLOCATED; i++)
        host[i] = rank * CELLS + i - GUARD;
    struct iot_gpu_error error;
    iot_device_open(0, &error);
    double *device = iot_device_allocate(sizeof host, &error);
    iot_device_upload(device, host, sizeof host, &error);
    CUdeviceptr managed = 0;
    cuMemAllocManaged(&managed, sizeof host, CU_MEM_ATTACH_GLOBAL);
    memcpy((void *)managed, host, sizeof host);
    CUstream stream = NULL;
    cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING);

    /* The buffer takes 4 of the 6 values, so there are pieces and slices. */
    iotimes_openpmd *series =
        create_series("out", (struct iotimes_openpmd_options){.buffer_bytes = 32});
    iotimes_openpmd_set_stream(series, stream);
    double_driver.on_copy = check_phase;
    test_memory(series, device, "device");
    test_memory(series, (const double *)managed, "managed");
    if (IOTIMES_ENABLED)
        all_ok(only_in_prepare, "copies are made in the phase prepare");
    all_ok(double_driver.stream == stream, "they go on the caller's stream");
    all_ok(double_driver.pins == 1 && double_driver.pageable_bytes == 0 &&
               double_driver.pinned_bytes <= IOT_STAGING_BYTES,
           "through one bounded pinned buffer");
    test_failures(series, device);
    iotimes_openpmd_destroy(series);
    all_ok(double_driver.pinned_bytes == 0, "which is freed with the series");
    return end_job();
}
