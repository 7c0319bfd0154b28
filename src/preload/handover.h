/* Hands our variables to a process that will not inherit them: `iotimes run` is put before its
 * command, with a private option that holds them. The launcher there adds the modules itself. */
#ifndef IOT_PRELOAD_HANDOVER_H
#define IOT_PRELOAD_HANDOVER_H

#include <stdbool.h>

/* The variable in which `iotimes run` leaves the command's full path. */
#define IOT_LAUNCHER "IOT_LAUNCHER"

/* The private options. The first replaces variables that the process has; the second does not. */
#define IOT_HANDOVER_FORCED "--inherit="
#define IOT_HANDOVER_DEFAULT "--inherit-unset="

/* The option, followed by every IOTIMES_ and IOT_ variable and then by `extra`, a NAME=VALUE or
 * NULL. No shell or MPI takes any of its characters for special. To be freed; NULL without memory.
 */
char *iot_handover_pack(const char *option, const char *extra);

/* Sets the variables that follow the option in such a word. False if it is malformed. */
bool iot_handover_unpack(const char *packed, bool replace);

#endif
