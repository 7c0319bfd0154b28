/* The core's hooks in a build with CUDA, and the three moments at which counting can begin: when
 * the library is loaded, when the driver loads the module of `iotimes run`, and with the run. */
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/clock.h"
#include "core/mode.h"
#include "core/settings.h"
#include "core/signals.h"
#include "core/warn.h"
#include "gpu/counters.h"
#include "gpu/describe.h"
#include "gpu/driver.h"
#include "gpu/gpu.h"
#include "gpu/injection.h"
#include "gpu/session.h"

static atomic_bool is_root;
static atomic_bool began_late;
static _Atomic pid_t injected_into;

/* The name of the tool that the driver will load, or NULL. Compute Sanitizer gets in by a way of
 * its own, and checks nothing if CUPTI was there first. */
static const char *injected_tool(void)
{
    if (getenv("NV_SANITIZER_INJECTION_PORT_BASE"))
        return "compute-sanitizer";
    const char *path = getenv("CUDA_INJECTION64_PATH");
    if (!path || !*path)
        return NULL;
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

static bool is_ours(const char *tool)
{
    return tool && strcmp(tool, IOT_INJECTION_MODULE) == 0;
}

static bool driver_was_initialised(void)
{
    const struct iot_driver *cuda = iot_driver_loaded();
    int count = 0;
    CUresult result = cuda ? cuda->cuDeviceGetCount(&count) : CUDA_ERROR_NOT_INITIALIZED;
    return result == CUDA_SUCCESS || result == CUDA_ERROR_DEINITIALIZED;
}

/* No lock or pthread_once: CUPTI may call into the driver, which may come back here. */
static void begin_counting(bool inside_driver)
{
    static atomic_bool begun;
    if (atomic_exchange(&begun, true))
        return;
    struct iot_gpu_error error;
    const char *tool = injected_tool();
    /* Nsight subscribes only in cuInit. Being first would take CUPTI away from it. */
    if (tool && !is_ours(tool)) {
        (void)IOT_GPU_FAIL(&error, IOT_CUPTI_TAKEN " (%.100s)", tool);
        iot_gpu_declare(IOT_GPU_ALL, error.text);
        return;
    }
    if (iot_signals_end_in_handler()) {
        iot_gpu_declare(IOT_GPU_ALL, "the run began only as the process ended");
        return;
    }
    bool late = !inside_driver && driver_was_initialised();
    if (iot_cupti_start(late, &error))
        began_late = late;
    else
        iot_gpu_declare(IOT_GPU_ALL, error.text);
}

/* A program may copy before its first iotimes call. The library's own settings are not loaded yet,
 * as main may still change them. Under `iotimes run` this is every shell too, so it is left to the
 * driver. */
__attribute__((constructor)) static void begin_at_load(void)
{
    if (!getenv("IOTIMES_GPU") || is_ours(injected_tool()))
        return;
    int saved = errno;
    struct iot_settings settings;
    struct iot_text complaints = {0};
    iot_settings_parse(&settings, environ, &complaints);
    iot_text_free(&complaints);
    if (settings.gpu && settings.level > 0)
        begin_counting(false);
    errno = saved;
}

/* With the clock running, the process has a run at its exit at the latest. */
void iotimes_module_gpu_injected(void)
{
    iot_mode_start();
    if (!iot_settings.gpu || !iot_mode_is_on())
        return;
    iot_clock_start();
    injected_into = getpid();
    begin_counting(true);
}

void iot_gpu_start(bool root)
{
    is_root = root;
    if (iot_settings.gpu)
        begin_counting(false);
    if (!root)
        return;
    if (began_late)
        iot_warn("CUDA was in use before GPU counting began, so earlier transfers are not counted");
    iot_gpu_complain();
    iot_gpu_describe(false);
}

/* Waiting would ruin a capture. One on a non-blocking stream cannot be seen from here. */
static bool is_capturing(const struct iot_driver *cuda)
{
    CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
    return cuda->cuStreamIsCapturing(CU_STREAM_LEGACY, &status) ==
           CUDA_ERROR_STREAM_CAPTURE_IMPLICIT;
}

void iot_gpu_wait(void)
{
    int saved = errno;
    const struct iot_driver *cuda = iot_mode_forked() ? NULL : iot_driver_loaded();
    CUcontext context = NULL;
    if (cuda && cuda->cuCtxGetCurrent(&context) == CUDA_SUCCESS && context && !is_capturing(cuda))
        cuda->cuCtxSynchronize();
    errno = saved;
}

/* The loader, CUPTI and the driver have locks that the exit needs too. So no signal handler may run
 * in here, and the background thread, which reads the totals after the last call, stays out. */
void iot_gpu_collect(bool last)
{
    static atomic_bool ended;
    if ((iot_mode_forked() && injected_into != getpid()) || atomic_load(&ended))
        return;
    sigset_t previous;
    iot_signals_hold(&previous);
    if (last) {
        atomic_store(&ended, true);
        iot_cupti_stop();
    } else {
        iot_cupti_flush();
    }
    if (is_root && !iot_mode_forked()) {
        iot_gpu_complain();
        iot_gpu_describe(last);
    }
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
}
