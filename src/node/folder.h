/* The run's folder. Only iot_folder_absolute() is for the program's threads. */
#ifndef IOT_FOLDER_H
#define IOT_FOLDER_H

#include "node/identity.h"

/* Adds `path` as seen from the present working directory. It touches no file system. */
void iot_folder_absolute(struct iot_text *out, const char *path);

/* Makes or joins the run's folder under `output`, and adds its path to `folder`. Whoever makes it
 * points `latest` at it. False, with a warning, when that is not possible. */
bool iot_folder_enter(struct iot_text *folder, const char *output,
                      const struct iot_identity *identity);

#endif
