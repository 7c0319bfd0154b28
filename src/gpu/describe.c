/* Names the GPU, the driver's release and the CUDA version, without making a context. */
#include "gpu/describe.h"

#include <dlfcn.h>
#include <string.h>

#include "core/facts.h"
#include "core/names.h"
#include "core/signals.h"
#include "gpu/driver.h"

enum { NAME_SIZE = 96, MAX_MODELS = 4 };

/* Only NVML knows the driver's release. Its header is not in every toolkit. Each returns 0 for
 * success. */
struct nvml {
    int (*init)(void);
    int (*shut_down)(void);
    int (*release)(char *text, unsigned size);
    int (*cuda_version)(int *version);
    int (*device)(unsigned index, void **device);
    int (*name)(void *device, char *text, unsigned size);
};

static const char *const nvml_names[] = {"nvmlInit_v2",
                                         "nvmlShutdown",
                                         "nvmlSystemGetDriverVersion",
                                         "nvmlSystemGetCudaDriverVersion",
                                         "nvmlDeviceGetHandleByIndex_v2",
                                         "nvmlDeviceGetName"};

struct models {
    size_t count;
    char names[MAX_MODELS][NAME_SIZE];
};

static void add_model(struct models *models, const char *name)
{
    for (size_t i = 0; i < models->count; i++)
        if (strcmp(models->names[i], name) == 0)
            return;
    if (models->count < MAX_MODELS)
        (void)snprintf(models->names[models->count++], NAME_SIZE, "%s", name);
}

static void describe_models(const struct models *models)
{
    char text[MAX_MODELS * (NAME_SIZE + 2)] = "";
    size_t length = 0;
    for (size_t i = 0; i < models->count; i++)
        length += (size_t)snprintf(text + length, sizeof text - length, "%s%s", i ? ", " : "",
                                   models->names[i]);
    if (length)
        iot_facts_set(IOT_FACTS_SYSTEM, "gpu", text);
}

/* No question here fails in a healthy program: Compute Sanitizer would report that as its error. */
static bool is_in_use(const struct iot_driver *cuda, CUdevice device)
{
    CUcontext context = NULL;
    CUdevice current = 0;
    unsigned flags = 0;
    int active = 0;
    return (cuda->cuDevicePrimaryCtxGetState(device, &flags, &active) == CUDA_SUCCESS && active) ||
           (cuda->cuCtxGetCurrent(&context) == CUDA_SUCCESS && context &&
            cuda->cuCtxGetDevice(&current) == CUDA_SUCCESS && current == device);
}

static void ask_driver(const struct iot_driver *cuda, int count, bool only_in_use,
                       struct models *models)
{
    CUdevice device = 0;
    char name[NAME_SIZE];
    for (int ordinal = 0; ordinal < count && cuda->cuDeviceGet(&device, ordinal) == CUDA_SUCCESS;
         ordinal++)
        if ((!only_in_use || is_in_use(cuda, device)) &&
            cuda->cuDeviceGetName(name, sizeof name, device) == CUDA_SUCCESS)
            add_model(models, name);
}

static void describe_version(int version)
{
    char text[32];
    (void)snprintf(text, sizeof text, "%d.%d", version / 1000, version % 1000 / 10);
    iot_facts_set(IOT_FACTS_SYSTEM, "cuda", text);
}

/* When CUDA has already shut down, the node's GPUs and version stand in for the program's. */
static void ask_nvml(struct models *models)
{
    void *library = dlopen("libnvidia-ml.so.1", RTLD_LAZY);
    struct nvml nvml;
    if (!library || iot_library_bind(library, nvml_names, IOT_COUNT(nvml_names), &nvml) ||
        nvml.init() != 0) {
        iot_facts_set(IOT_FACTS_SYSTEM, "gpu_driver",
                      IOT_UNAVAILABLE "libnvidia-ml.so.1 cannot be used");
        return;
    }
    char text[NAME_SIZE];
    if (nvml.release(text, sizeof text) == 0)
        iot_facts_set(IOT_FACTS_SYSTEM, "gpu_driver", text);
    int version = 0;
    if (nvml.cuda_version(&version) == 0)
        describe_version(version);
    void *device = NULL;
    bool wanted = models->count == 0;
    for (unsigned index = 0; wanted && nvml.device(index, &device) == 0; index++)
        if (nvml.name(device, text, sizeof text) == 0)
            add_model(models, text);
    nvml.shut_down();
}

void iot_gpu_describe(bool again)
{
    static atomic_bool described;
    /* The loader and NVIDIA's libraries use malloc. */
    if (iot_signals_end_in_handler())
        return;
    const struct iot_driver *cuda = IOT_GET(described) && !again ? NULL : iot_driver_loaded();
    int count = 0;
    CUresult state = cuda ? cuda->cuDeviceGetCount(&count) : CUDA_ERROR_NOT_INITIALIZED;
    if (state != CUDA_SUCCESS && state != CUDA_ERROR_DEINITIALIZED)
        return;

    struct models models = {0};
    ask_driver(cuda, count, true, &models);
    if (!atomic_exchange(&described, true)) {
        if (models.count == 0)
            ask_driver(cuda, count, false, &models);
        ask_nvml(&models);
        int version = 0;
        if (cuda->cuDriverGetVersion(&version) == CUDA_SUCCESS)
            describe_version(version);
    }
    describe_models(&models);
}
