/* What a path says about its file. Nothing here allocates, or touches a file system. */
#ifndef IOT_LIBC_PATHS_H
#define IOT_LIBC_PATHS_H

#include "trace/io.h"

/* Room for a path on the stack, which may be a signal handler's small one. Longer ones are cut. */
enum { IOT_SHORT_PATH = 1024 };

/* For the constructor. A shell's first argument is its script. */
void iot_path_note_script(const char *argument);

/* Whether the program is one that runs scripts, and so other programs. */
bool iot_path_is_interpreter(void);

/* A bad pointer has to be the call's error, and no crash of ours. */
bool iot_path_is_readable(const char *path);

/* Whether it is the kernel's, a device's, or a runtime's scratch file. */
bool iot_path_is_left_out(const char *path);

/* Whether it lies where processes share memory. */
bool iot_path_is_memory(const char *path);

/* IOT_CODE, IOT_LOG_FILE or IOT_DATA. */
enum iot_role iot_path_role(const char *path, enum iot_access access);

/* Whether stdout or stderr, sent to that file, is likely to be for people to read. */
bool iot_path_is_console(const char *path);

/* The kernel's path for a descriptor. False if there is none. */
bool iot_path_of(char path[IOT_SHORT_PATH], int fd);

/* Such a path as seen from the working directory, if it lies under that. */
const char *iot_path_shorten(const char *path);

/* What a file is called in the report: one spelling for all of a path's. It may lie in `buffer`. */
const char *iot_path_name(const char *path, char buffer[IOT_SHORT_PATH]);

#endif
