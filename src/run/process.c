/* What a module may ask of its process as a whole. */
#include "core/clock.h"
#include "core/settings.h"
#include "core/warn.h"
#include "node/identity.h"
#include "trace/module.h"

void iotimes_module_warn(const char *text)
{
    iot_warn("%s", text);
}

void iotimes_module_init(void)
{
    iotimes_init();
}

bool iotimes_module_in_use(void)
{
    return iot_clock_started();
}

int iotimes_module_launcher_rank(void)
{
    return iot_identity_launcher_rank();
}

const struct iot_settings *iotimes_module_settings(void)
{
    iot_mode_start();
    return &iot_settings;
}
