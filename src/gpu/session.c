/* Opens CUPTI, subscribes to copies and to managed memory's events, and takes their records. */
#include "gpu/session.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/heap.h"
#include "core/warn.h"
#include "gpu/counters.h"
#include "gpu/driver.h"
#include "gpu/records.h"

enum { BUFFER_BYTES = 256 << 10, OWN_MAJOR = CUDA_VERSION / 1000 };

#define CUPTI_FUNCTIONS(X)                                                                         \
    X(cuptiGetVersion)                                                                             \
    X(cuptiGetResultString)                                                                        \
    X(cuptiSubscribe)                                                                              \
    X(cuptiUnsubscribe)                                                                            \
    X(cuptiEnableCallback)                                                                         \
    X(cuptiActivityRegisterCallbacks)                                                              \
    X(cuptiActivityConfigureUnifiedMemoryCounter)                                                  \
    X(cuptiActivityEnable)                                                                         \
    X(cuptiActivityDisable)                                                                        \
    X(cuptiActivityFlushAll)                                                                       \
    X(cuptiActivityGetNextRecord)                                                                  \
    X(cuptiActivityGetNumDroppedRecords)

static struct {
    CUPTI_FUNCTIONS(IOT_LIBRARY_MEMBER)
} cupti;

static const char *const names[] = {CUPTI_FUNCTIONS(IOT_LIBRARY_NAME)};

static uint32_t version;
static _Atomic pid_t counting_in; /* 0 outside the session; a forked child has no CUPTI thread */
static atomic_bool managed_settled;
static atomic_bool stops_at_exit; /* from cuInit on; before that there can be no records */

/* A program's own CUPTI comes first, since a process can use only one. The toolkit that we were
 * built with follows the search path, which often lacks its folder for CUPTI. */
static void *open_library(void)
{
    static const struct {
        const char *folder;
        int major;
    } places[] = {{"", OWN_MAJOR},
                  {IOT_CUDA_PREFIX "/extras/CUPTI/lib64/", OWN_MAJOR},
                  {IOT_CUDA_PREFIX "/lib64/", OWN_MAJOR},
                  {IOT_CUDA_PREFIX "/lib/", OWN_MAJOR},
                  {"", 13},
                  {"", 12}};
    int newest = 0;
    iot_driver_loaded()->cuDriverGetVersion(&newest);
    void *library = iot_library_loaded("libcupti.so");
    for (size_t i = 0; !library && i < IOT_COUNT(places); i++) {
        char path[PATH_MAX];
        (void)snprintf(path, sizeof path, "%slibcupti.so.%d", places[i].folder, places[i].major);
        if (newest == 0 || places[i].major <= newest / 1000)
            library = dlopen(path, RTLD_LAZY);
    }
    return library;
}

static bool check(CUptiResult result, const char *what, struct iot_gpu_error *error)
{
    if (result == CUPTI_SUCCESS)
        return true;
    if (result == CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED)
        return IOT_GPU_FAIL(error, IOT_CUPTI_TAKEN);
    const char *name = NULL;
    if (cupti.cuptiGetResultString(result, &name) != CUPTI_SUCCESS || !name)
        name = "unknown error";
    return IOT_GPU_FAIL(error, "%s: %s (%d)", what, name, (int)result);
}

/* Without a buffer, CUPTI drops records and counts them. */
static void CUPTIAPI give_buffer(uint8_t **buffer, size_t *size, size_t *max_records)
{
    *buffer = iot_alloc(BUFFER_BYTES);
    *size = *buffer ? BUFFER_BYTES : 0;
    *max_records = 0;
}

static void count_dropped(void)
{
    size_t dropped = 0;
    if (cupti.cuptiActivityGetNumDroppedRecords(NULL, 0, &dropped) != CUPTI_SUCCESS || !dropped)
        return;
    iot_gpu_declare(1 << IOT_GPU_DROPPED, NULL);
    iot_gpu_count(IOT_GPU_DROPPED, dropped, 0);
    IOT_WARN_ONCE("CUPTI has dropped records, so GPU counts are too low: see dropped-records");
}

static void CUPTIAPI take_buffer(CUcontext context, uint32_t stream, uint8_t *buffer, size_t size,
                                 size_t used)
{
    (void)context, (void)stream, (void)size;
    CUpti_Activity *record = NULL;
    while (used && cupti.cuptiActivityGetNextRecord(buffer, used, &record) == CUPTI_SUCCESS)
        iot_gpu_count_record(record, version);
    iot_free(buffer);
}

/* This cannot be done before the driver is initialised, and some releases refuse it until there is
 * a context. Until then, 0 faults is the truth. */
static void watch_managed_memory(bool last_chance)
{
#define WATCH(what)                                                                                \
    {.scope = CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_SCOPE_PROCESS_ALL_DEVICES,                     \
     .kind = CUPTI_ACTIVITY_UNIFIED_MEMORY_COUNTER_KIND_##what,                                    \
     .enable = 1}
    CUpti_ActivityUnifiedMemoryCounterConfig wanted[] = {
        WATCH(BYTES_TRANSFER_HTOD), WATCH(BYTES_TRANSFER_DTOH), WATCH(CPU_PAGE_FAULT_COUNT),
        WATCH(GPU_PAGE_FAULT)};
#undef WATCH
    if (atomic_exchange(&managed_settled, true))
        return;
    CUptiResult result =
        cupti.cuptiActivityConfigureUnifiedMemoryCounter(wanted, IOT_COUNT(wanted));
    if (result == CUPTI_SUCCESS)
        result = cupti.cuptiActivityEnable(CUPTI_ACTIVITY_KIND_UNIFIED_MEMORY_COUNTER);
    struct iot_gpu_error error;
    if (result != CUPTI_SUCCESS && !last_chance)
        managed_settled = false;
    else if (!check(result, "CUPTI cannot watch managed memory here", &error))
        iot_gpu_declare(IOT_GPU_MANAGED, error.text);
}

/* Exit handlers run newest first, so this one has to be added after CUDA has added its own: at the
 * end of cuInit, and again with the first context, which may bring more. */
static void stop_before_cuda_does(void)
{
    stops_at_exit = true;
    if (atexit(iot_cupti_stop) != 0)
        iot_warn_memory("the last GPU counts may be missing");
}

static void CUPTIAPI on_resource(void *data, CUpti_CallbackDomain domain, CUpti_CallbackId event,
                                 const void *details)
{
    (void)data, (void)domain, (void)details;
    static atomic_bool seen[2];
    if (counting_in != getpid())
        return;
    bool is_context = event == CUPTI_CBID_RESOURCE_CONTEXT_CREATED;
    watch_managed_memory(is_context);
    if (!atomic_exchange(&seen[is_context], true))
        stop_before_cuda_does();
}

static CUptiResult enable(CUpti_SubscriberHandle subscriber)
{
    static const CUpti_CallbackId events[] = {CUPTI_CBID_RESOURCE_CU_INIT_FINISHED,
                                              CUPTI_CBID_RESOURCE_CONTEXT_CREATED};
    CUptiResult result = cupti.cuptiGetVersion(&version);
    for (size_t i = 0; i < IOT_COUNT(events) && result == CUPTI_SUCCESS; i++)
        result = cupti.cuptiEnableCallback(1, subscriber, CUPTI_CB_DOMAIN_RESOURCE, events[i]);
    if (result == CUPTI_SUCCESS)
        result = cupti.cuptiActivityRegisterCallbacks(give_buffer, take_buffer);
    return result == CUPTI_SUCCESS ? cupti.cuptiActivityEnable(CUPTI_ACTIVITY_KIND_MEMCPY) : result;
}

bool iot_cupti_start(bool initialised, struct iot_gpu_error *error)
{
    if (!iot_driver_load(error))
        return false;
    void *library = open_library();
    if (!library)
        return IOT_GPU_FAIL(error, "no libcupti that suits the driver was found: add the toolkit's "
                                   "extras/CUPTI/lib64 to LD_LIBRARY_PATH");
    const char *missing = iot_library_bind(library, names, IOT_COUNT(names), &cupti);
    if (missing)
        return IOT_GPU_FAIL(error, "libcupti lacks %s", missing);

    CUpti_SubscriberHandle subscriber = NULL;
    if (!check(cupti.cuptiSubscribe(&subscriber, on_resource, NULL),
               "CUPTI cannot work with this driver", error))
        return false;
    if (!check(enable(subscriber), "CUPTI cannot watch copies", error)) {
        cupti.cuptiUnsubscribe(subscriber);
        return false;
    }
    iot_gpu_declare(IOT_GPU_ALL, NULL);
    counting_in = getpid();
    if (initialised) {
        watch_managed_memory(true);
        stop_before_cuda_does();
    }
    return true;
}

/* Unless it is forced, one copy that is still under way holds back all records in its buffer. */
static void flush(void)
{
    cupti.cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
    count_dropped();
}

/* `owner` is what counting_in was. */
static bool is_here(pid_t owner)
{
    if (owner && owner != getpid())
        iot_gpu_declare(IOT_GPU_ALL, "the process was forked after counting began");
    return owner && owner == getpid();
}

void iot_cupti_flush(void)
{
    if (is_here(counting_in) && stops_at_exit)
        flush();
}

void iot_cupti_stop(void)
{
    /* With no exit handler this may come from a destructor, after CUPTI has shut down. */
    if (!is_here(atomic_exchange(&counting_in, 0)) || !stops_at_exit)
        return;
    flush();
    cupti.cuptiActivityDisable(CUPTI_ACTIVITY_KIND_MEMCPY);
    cupti.cuptiActivityDisable(CUPTI_ACTIVITY_KIND_UNIFIED_MEMORY_COUNTER);
}
