/* What a module may ask of its process as a whole. */
#include <errno.h>

#include "core/clock.h"
#include "core/settings.h"
#include "core/warn.h"
#include "node/launch.h"
#include "node/notice.h"
#include "summary/peers.h"
#include "trace/module.h"

void iotimes_module_warn(const char *text)
{
    iot_warn("%s", text);
}

void iotimes_module_init(void)
{
    iotimes_init();
}

void iotimes_module_init_after_mpi(bool (*has_ended)(void))
{
    static struct iot_peers unknown = {.member = -1};
    unknown.has_ended = has_ended;
    iotimes_module_start(&unknown);
}

void iotimes_module_kill(int pid)
{
    int saved = errno;
    int cancellation = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    iot_notice_give(pid);
    pthread_setcancelstate(cancellation, NULL);
    errno = saved;
}

bool iotimes_module_in_use(void)
{
    return iot_clock_started();
}

int iotimes_module_launcher_rank(void)
{
    return iot_launch_rank();
}

const struct iot_settings *iotimes_module_settings(void)
{
    iot_mode_start();
    return &iot_settings;
}
