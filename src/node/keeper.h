/* Keeping a node's file. One process of the board does that at a time, on its background thread,
 * and any other can take over. */
#ifndef IOT_KEEPER_H
#define IOT_KEEPER_H

#include "node/board.h"
#include "node/file.h"

/* What a busy file system may take to make a folder. */
enum { IOT_ENTRY_PATIENCE_MS = 10000 };

/* Starts with its first two members set. */
struct iot_keeper {
    struct iot_board *board;
    const struct iot_identity *identity;
    int64_t clock_offset;
    bool quiet; /* the process has no file of its own, so another one will tell of trouble */
    bool failed;
    struct iot_text folder;
    struct iot_file file; /* kept open for its lock */
    enum { IOT_LOCKS_UNKNOWN, IOT_LOCKS_SEEN, IOT_LOCKS_UNSEEN } locks;
};

/* The run's folder, which the first to ask enters for the whole node. NULL if that has `failed`,
 * or if another process is still at it after so long. */
const char *iot_keeper_folder(struct iot_keeper *keeper, unsigned patience_ms);

/* Writes the file if something has changed and it is time. */
void iot_keeper_tend(struct iot_keeper *keeper);

/* The same for a process that is about to go while nobody else could: it may run a few writes ahead
 * of the node's pace, or any number. */
void iot_keeper_save(struct iot_keeper *keeper, bool at_any_cost);

/* Lets go of the file's lock. */
void iot_keeper_resign(struct iot_keeper *keeper);

/* These two need the board's `disk`. The file is hidden if all is over on the node. */
bool iot_keeper_write(struct iot_keeper *keeper, const struct iot_tally *tally);
void iot_keeper_remove(struct iot_keeper *keeper);

/* A `has_room` that goes by the node's file, and changes nothing. */
bool iot_keeper_has_room(const char *folder, void *entrant);

#endif
