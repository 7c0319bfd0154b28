/* A linked program brings its own core, which may be another build's or a static one. */
#include "preload/bind/core.h"

#include <string.h>

#include "preload/bind/objects.h"
#include "trace/module.h"

const char *iot_core_trouble(void)
{
    if (iot_program_has_core())
        return "it is linked statically with libiotimes, and traces itself";
    if (!iotimes_module_in_use)
        return "it is linked with a libiotimes whose tracer is compiled out";
    if (strcmp(iotimes_version(), IOTIMES_VERSION_STRING) != 0)
        return "it is linked with another release of libiotimes than " IOTIMES_VERSION_STRING;
    return NULL;
}
