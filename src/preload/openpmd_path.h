/* What a dataset's path means in openPMD. */
#ifndef IOT_OPENPMD_PATH_H
#define IOT_OPENPMD_PATH_H

#include "trace/io.h"

enum { IOT_LAYOUT_SIZE = 256 };

/* What a file's root attributes say. Groups are paths such as "/fields", or empty if unknown. */
struct iot_layout {
    bool openpmd;
    bool by_variables; /* its paths may have no iteration, as in "/data/fields/E/x" */
    char meshes[IOT_LAYOUT_SIZE];
    char particles[IOT_LAYOUT_SIZE];
};

/* Takes in the root attribute "openPMD", "meshesPath" or "particlesPath". */
void iot_layout_set(struct iot_layout *layout, const char *key, const char *text);

/* Appends the parts of `more` to `path`, each after one slash, as far as they fit. */
void iot_path_append(char *path, size_t size, const char *more);

/* What follows a group in a path that lies in it or is it, or NULL. */
const char *iot_path_below(const char *path, const char *group);

/* `path` is absolute, or empty if there is none. The name and the part are kept in `parts`. */
struct iot_meaning iot_path_meaning(const char *path, const struct iot_layout *layout, char *parts,
                                    size_t size);

#endif
