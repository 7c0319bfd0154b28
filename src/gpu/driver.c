/* The CUDA driver, opened at run time. */
#include "gpu/driver.h"

#include <dlfcn.h>

#include "core/heap.h"

static const char *const names[] = {IOT_DRIVER_FUNCTIONS(IOT_LIBRARY_NAME)};

static const struct iot_driver *_Atomic published;

/* No lock is held, because a library's constructor may come here with the loader's lock. */
static const struct iot_driver *publish(void *library, struct iot_gpu_error *error)
{
    struct iot_driver *driver = iot_alloc(sizeof *driver);
    const char *missing = driver ? iot_library_bind(library, names, IOT_COUNT(names), driver) : 0;
    const struct iot_driver *first = NULL;
    if (!driver)
        (void)IOT_GPU_FAIL(error, "out of memory");
    else if (missing)
        (void)IOT_GPU_FAIL(error, "the NVIDIA driver is too old: it lacks %s", missing);
    else if (atomic_compare_exchange_strong(&published, &first, driver))
        return driver;
    iot_free(driver);
    dlclose(library);
    return first;
}

const struct iot_driver *iot_driver_loaded(void)
{
    static atomic_ullong absent_in;
    const struct iot_driver *driver = atomic_load(&published);
    if (driver)
        return driver;
    unsigned long long generation = iot_library_generation();
    if (generation == IOT_GET(absent_in))
        return NULL;
    struct iot_gpu_error ignored;
    void *library = iot_library_loaded(IOT_DRIVER_STEM);
    driver = library ? publish(library, &ignored) : NULL;
    if (!driver)
        IOT_SET(absent_in, generation);
    return driver;
}

const struct iot_driver *iot_driver_load(struct iot_gpu_error *error)
{
    const struct iot_driver *driver = iot_driver_loaded();
    if (driver)
        return driver;
    void *library = dlopen("libcuda.so.1", RTLD_LAZY);
    if (!library)
        (void)IOT_GPU_FAIL(error, "no NVIDIA driver (%s)", dlerror());
    return library ? publish(library, error) : NULL;
}

bool iot_driver_check(CUresult result, const char *what, struct iot_gpu_error *error)
{
    if (result == CUDA_SUCCESS)
        return true;
    const char *meaning = NULL;
    if (atomic_load(&published)->cuGetErrorString(result, &meaning) != CUDA_SUCCESS || !meaning)
        meaning = result == CUDA_ERROR_STUB_LIBRARY ? "libcuda is the toolkit's stub, not a driver"
                                                    : "unknown error";
    return IOT_GPU_FAIL(error, "%s: %s (CUDA error %d)", what, meaning, (int)result);
}
