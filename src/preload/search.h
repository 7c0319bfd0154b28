/* Finds a program by its name, for `iotimes run` and for the modules that put it before one. */
#ifndef IOT_PRELOAD_SEARCH_H
#define IOT_PRELOAD_SEARCH_H

#include <stdbool.h>

/* Whether `name`, which may be relative to `folder`, is an executable file. Its path, which has a
 * slash, is written into PATH_MAX bytes. */
bool iot_search_folder(char *path, const char *name, const char *folder);

/* The same for the first that it is in, of a list of folders with colons. */
bool iot_search_list(char *path, const char *name, const char *list, const char *folder);

/* The same for the file that a shell in `folder` would run: a bare name is looked up on PATH. */
bool iot_search_program(char *path, const char *name, const char *folder);

#endif
