/* The run's folder. */
#ifndef IOT_FOLDER_H
#define IOT_FOLDER_H

#include "node/identity.h"

struct iot_entrant {
    const struct iot_identity *identity;
    /* One launch may make several runs, one after another. This tells whether the folder is still
     * without the entrant's ranks, and is given the entrant. */
    bool (*has_room)(const char *folder, void *entrant);
    void *data;
    bool quiet; /* a failure gets no warning */
};

/* Makes or joins the run's folder. Whoever makes it points `latest` at it. Returns 1, or the number
 * that was added to its name; 0 when that is not possible. */
int iot_folder_enter(struct iot_entrant *entrant);

/* A `has_room` for a run without node files: it leaves an entry for the rank. */
bool iot_folder_take_place(const char *folder, void *entrant);

/* Removes the folder that `iotimes run` made for a run, if nobody has used it and a later one has
 * taken its place. */
void iot_folder_withdraw(const char *output, const struct iot_run_name *name);

/* Adds the path of the folder with that number. */
void iot_folder_path(struct iot_text *folder, const struct iot_identity *identity, int suffix);

#endif
