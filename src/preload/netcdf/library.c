/* The two interfaces, and which libraries are watched. */
#include "preload/netcdf/library.h"

#include "preload/bind/core.h"
#include "preload/first_file.h"

static const char *const nc_names[IOT_NC_FUNCTIONS] = {
    "nc_inq_libvers",
#define X(name, parameters) "nc_" #name,
    IOT_NC_ASKED(X) "PMPI_Type_size_x",
#undef X
#define NC(name, ...) "nc_" #name,
#define NCMPI(...)
#include "preload/netcdf/table.h"
};

static const char *const ncmpi_names[IOT_NCMPI_FUNCTIONS] = {
    "ncmpi_inq_libvers",
#define X(name, parameters) "ncmpi_" #name,
    IOT_NC_ASKED(X) "PMPI_Type_size_x",
#undef X
#define NC(...)
#define NCMPI(name, ...) "ncmpi_" #name,
#include "preload/netcdf/table.h"
};

/* Other libraries have an nc_open() or nc_close() too, and their calls are only passed on. */
static const void *identify(struct iot_caller *caller)
{
    iot_function *mark = iot_caller_find(caller, IOT_NC_ASK_inq_libvers);
    return mark && iot_core_is_usable() && iotimes_io_watches(iot_nc_api(caller))
               ? (const void *)(uintptr_t)mark
               : NULL;
}

struct iot_interface iot_netcdf = {nc_names, IOT_NC_FUNCTIONS, identify, NULL};
struct iot_interface iot_pnetcdf = {ncmpi_names, IOT_NCMPI_FUNCTIONS, identify, NULL};

static int not_built(void)
{
    return IOT_NC_ENOTBUILT;
}

iot_function *iot_nc_function(struct iot_caller *caller, size_t index)
{
    iot_function *function = IOT_GET(caller->functions[index]);
    if (IOT_UNLIKELY(!function))
        function = iot_caller_find(caller, index);
    return function ? function : (iot_function *)not_built;
}

/* The text goes on with the date of the build. */
void iot_nc_start(struct iot_caller *caller)
{
    static atomic_bool started[2];
    if (!iot_is_first_file(&started[iot_nc_is_pnetcdf(caller)]))
        return;
    const char *text = ((const char *(*)(void))(uintptr_t)caller->library)();
    text += strcspn(text, "0123456789");
    char version[40];
    (void)snprintf(version, sizeof version, "%.*s", (int)strcspn(text, " \n"), text);
    iotimes_module_describe(iot_nc_is_pnetcdf(caller) ? "pnetcdf" : "netcdf", version);
    iot_start_run();
}
