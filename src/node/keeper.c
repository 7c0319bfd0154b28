/* Entering the folder for a node, and writing its file. */
#include "node/keeper.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/mount.h"
#include "core/proc.h"
#include "core/worker.h"
#include "node/adding.h"
#include "node/folder.h"
#include "node/node_file.h"
#include "node/pace.h"
#include "summary/tally_text.h"

enum { FIRST_WRITE_MS = 100, WRITES_AHEAD = 10, MOST_FAILURES = 2, PATIENCE_MS = 2000 };

static bool has_other_origin(const struct iot_tally *tally, int rank, uint64_t origin)
{
    for (size_t i = 0; i < iot_tally_count(tally); i++)
        if (iot_tally_ranks(tally)[i].rank == (uint64_t)rank)
            return iot_tally_ranks(tally)[i].origin != origin;
    return false;
}

/* Returns 0 or an error number. A file that another board still keeps counts as an error. */
static int read_own(struct iot_node_file *file, const char *folder, const char *host, uint64_t node)
{
    char name[IOT_NODE_NAME_SIZE];
    iot_node_file_name(name, host, node);
    int error = iot_node_file_read(file, folder, name);
    return file->locked ? EBUSY : error;
}

/* Trouble that any folder would have is no reason to try the next. */
static bool is_obstacle(int error)
{
    return error == EBUSY || error == EBADMSG || error == EPROTO || error == EPERM ||
           error == ELOOP;
}

bool iot_keeper_has_room(const char *folder, void *entrant)
{
    const struct iot_identity *identity = ((struct iot_entrant *)entrant)->identity;
    struct iot_node_file file;
    int error = read_own(&file, folder, identity->host, identity->node);
    bool room = (error == EBUSY || !is_obstacle(error)) &&
                !has_other_origin(&file.tally, identity->rank, identity->origin);
    iot_tally_free(&file.tally);
    return room;
}

/* The processes that were busy then have all gone, or their board would still be there. */
static void take_over(struct iot_board *board, struct iot_node_file *file)
{
    struct iot_rank *ranks = iot_tally_ranks(&file->tally);
    for (struct iot_rank *rank = ranks; rank < ranks + iot_tally_count(&file->tally); rank++) {
        bool goes_on = iot_proc_is_alive((int)rank->pid, 0, rank->born);
        rank->ending = (rank->flags & (IOT_RANK_BUSY | IOT_RANK_OVER)) == IOT_RANK_BUSY && !goes_on
                           ? IOT_DIED
                           : rank->ending;
        rank->flags &= ~(uint64_t)IOT_RANK_BUSY;
        rank->pid = 0;
    }
    struct iot_text text = {0};
    iot_tally_write(&text, &file->tally);
    struct iot_seat *seat = iot_board_seat(board);
    if (seat) {
        *seat = (struct iot_seat){IOT_SEAT_EARLIER, IOT_FINISHED, .rank = -1, .place = -1};
        iot_board_put(board, seat, &text);
    }
    board->has_file = true;
    board->hidden = file->hidden;
    iot_text_free(&text);
}

/* An earlier board of this run may have left a file, as the programs of a script do. */
static bool has_room_for_board(const char *folder, void *entrant)
{
    struct iot_keeper *keeper = ((struct iot_entrant *)entrant)->data;
    struct iot_board *board = keeper->board;
    struct iot_node_file file;
    int error = read_own(&file, folder, keeper->identity->host, board->node);
    bool room = !is_obstacle(error);
    if (!error && iot_board_lock(board)) {
        IOT_EACH_SEAT (seat, board)
            room &= seat->use == IOT_SEAT_FREE ||
                    !has_other_origin(&file.tally, seat->rank, seat->origin);
        if (room)
            take_over(board, &file);
        iot_board_unlock(board);
    }
    iot_tally_free(&file.tally);
    return room;
}

static void write_now(struct iot_keeper *keeper)
{
    uint64_t changes = keeper->board->changes;
    struct iot_tally tally = iot_adding_all(keeper->board, keeper->clock_offset);
    if (iot_keeper_write(keeper, &tally))
        keeper->board->written = changes;
    iot_tally_free(&tally);
}

/* Nodes that cannot talk say at once that they are there, so that none ends the run without them.
 * An unedited program does so in any case, since it may crash in its first moment. */
static void enter(struct iot_keeper *keeper)
{
    struct iot_board *board = keeper->board;
    const struct iot_identity *identity = keeper->identity;
    struct iot_entrant entrant = {identity, has_room_for_board, keeper, keeper->quiet};
    int suffix = iot_folder_enter(&entrant);
    board->failures += !suffix;
    keeper->failed = !suffix;
    board->suffix = suffix;
    if (!suffix)
        return;
    iot_folder_path(&keeper->folder, identity, suffix);
    if (!keeper->folder.failed && !identity->connected &&
        (identity->size != 1 || identity->under_run))
        write_now(keeper);
}

const char *iot_keeper_folder(struct iot_keeper *keeper, unsigned patience_ms)
{
    struct iot_board *board = keeper->board;
    if (!keeper->failed && !board->suffix) {
        if (!iot_board_take_disk(board, patience_ms))
            return NULL;
        if (!board->suffix && (!keeper->quiet || board->failures < MOST_FAILURES))
            enter(keeper);
        iot_board_drop_disk(board);
    }
    keeper->failed = !board->suffix;
    if (!keeper->failed && !keeper->folder.data)
        iot_folder_path(&keeper->folder, keeper->identity, board->suffix);
    return keeper->folder.failed ? NULL : keeper->folder.data;
}

/* The lock goes with the process, so whoever sees it knows that the job is alive. */
static uint64_t lock_file(struct iot_keeper *keeper, const struct iot_file *file)
{
    if (keeper->locks == IOT_LOCKS_UNKNOWN)
        keeper->locks =
            iot_mount_has_locks(keeper->folder.data) ? IOT_LOCKS_SEEN : IOT_LOCKS_UNSEEN;
    struct stat status;
    bool locked = file->open && keeper->locks == IOT_LOCKS_SEEN && fstat(file->fd, &status) == 0 &&
                  fcntl(file->fd, F_SETLK, &(struct flock){.l_type = F_RDLCK}) == 0;
    return locked ? status.st_ino : 0;
}

void iot_keeper_resign(struct iot_keeper *keeper)
{
    keeper->file.quiet = true;
    iot_file_close(&keeper->file);
}

bool iot_keeper_write(struct iot_keeper *keeper, const struct iot_tally *tally)
{
    bool hidden = iot_tally_is_over(tally);
    struct iot_board *board = keeper->board;
    const char *folder = keeper->folder.data;
    char name[IOT_NODE_NAME_SIZE];
    iot_node_file_name(name, keeper->identity->host, board->node);
    board->written_at = iot_clock_monotonic();
    board->writes++;
    if (iot_tally_failed(tally))
        return false;
    if (board->hidden)
        iot_file_rename(folder, name, name + 1);
    board->hidden = false;

    /* The file says when the next is due, so that goes by the size of the one before. */
    board->least_pace = iot_pace_of_size(board->file_size);
    uint64_t period =
        iot_max(IOT_GET(board->period), iot_max(board->least_pace, IOT_LEAST_PERIOD_NS));

    /* While the job runs, a later write makes up for one that fails. */
    struct iot_file file = {.is_private = true, .quiet = !hidden};
    iot_file_draft(&file, folder, name + 1);
    struct iot_node_facts facts = {iot_clock_system() - (uint64_t)keeper->clock_offset, period,
                                   iot_proc_domain(), lock_file(keeper, &file), ""};
    (void)snprintf(facts.host, sizeof facts.host, "%.64s", keeper->identity->host);
    struct iot_text text = {0};
    iot_node_file_text(&text, &facts, tally);
    iot_file_fill(&file, &text);
    board->file_size = text.length;
    iot_text_free(&text);
    /* Filling it has dropped the lock. */
    lock_file(keeper, &file);
    iot_file_publish(&file, folder, name + 1);
    if (!file.open) {
        iot_file_close(&file);
        return false;
    }
    iot_keeper_resign(keeper);
    keeper->file = file;
    board->has_file = true;
    board->closed = board->shows_busy = false;
    for (size_t i = 0; i < iot_tally_count(tally); i++)
        board->shows_busy |= iot_tally_ranks(tally)[i].flags & IOT_RANK_BUSY;
    if (hidden) {
        iot_file_close(&keeper->file);
        iot_file_rename(folder, name + 1, name);
        board->hidden = true;
    }
    return true;
}

void iot_keeper_remove(struct iot_keeper *keeper)
{
    char name[IOT_NODE_NAME_SIZE];
    iot_node_file_name(name, keeper->identity->host, keeper->board->node);
    iot_keeper_resign(keeper);
    if (keeper->board->has_file)
        iot_file_remove(keeper->folder.data, name + !keeper->board->hidden);
    if (keeper->board->writes && keeper->folder.data)
        iot_file_remove_draft(keeper->folder.data, name + 1);
    keeper->board->has_file = keeper->board->hidden = false;
}

struct share {
    uint64_t size, local, lowest;
    bool recording;
};

/* It also finds the processes that have died. */
static struct share count_ranks(struct iot_board *board)
{
    struct share share = {1, 0, INT_MAX, false};
    uint8_t counted[IOT_SEATS] = {0}; /* a bit for each rank, by its hash */
    if (!iot_board_lock(board))
        return share;
    IOT_EACH_SEAT (seat, board) {
        bool alive = iot_board_is_alive(board, seat);
        if (seat->use != IOT_SEAT_RECORDER)
            continue;
        share.recording |= alive;
        uint32_t bit = ((uint32_t)seat->rank * 2654435761U >> 16) % (8 * IOT_SEATS);
        share.local += !(counted[bit / 8] >> bit % 8 & 1);
        counted[bit / 8] |= (uint8_t)(1U << bit % 8);
        share.size = iot_max(share.size, iot_max((uint64_t)seat->size, (uint64_t)seat->rank + 1));
        share.lowest = iot_min(share.lowest, (uint64_t)seat->rank);
    }
    iot_board_unlock(board);
    return share;
}

/* Only some of the job's ranks may be traced. While the folder says so, it is asked again whenever
 * the board has become twice as old. */
static uint64_t find_pace(struct iot_keeper *keeper, struct share share, uint64_t now)
{
    struct iot_board *board = keeper->board;
    uint64_t pace = iot_pace(share.size, share.local, 0);
    bool doubted = !board->listed || iot_pace(share.size, share.local, board->listed) < pace;
    if (pace > 2 * IOT_NS_PER_S && doubted &&
        now - board->made > 2 * iot_max(board->listed_at, IOT_NS_PER_S)) {
        struct iot_text names = {0};
        board->listed = iot_node_files(&names, keeper->folder.data);
        board->listed_at = now - board->made;
        iot_text_free(&names);
    }
    pace = iot_max(iot_pace(share.size, share.local, board->listed), board->least_pace);
    IOT_SET(board->period, iot_max(pace, IOT_LEAST_PERIOD_NS));
    return pace;
}

/* After their first write, the nodes spread theirs evenly over the period. */
static bool is_due(const struct iot_board *board, struct share share, uint64_t now)
{
    uint64_t period = IOT_GET(board->period);
    if (board->writes == 1)
        period = iot_max(period / share.size * share.lowest, IOT_LEAST_PERIOD_NS);
    return !board->writes || now - board->written_at >= period;
}

enum urgency { IN_TURN, LEAVING, AT_ANY_COST };

static uint64_t credit(uint64_t pace)
{
    return WRITES_AHEAD * iot_min(pace, IOT_NS_PER_S);
}

/* A file that shows a process which has since ended would show it dead. */
static bool may_write(const struct iot_board *board, enum urgency urgency, struct share share,
                      uint64_t pace, uint64_t now)
{
    if (urgency == IN_TURN)
        return is_due(board, share, now);
    return urgency == AT_ANY_COST || (board->shows_busy && !share.recording) ||
           board->paid_until <= now + credit(pace);
}

/* A new keeper takes the lock of the file that is there. */
static void adopt_file(struct iot_keeper *keeper)
{
    char name[IOT_NODE_NAME_SIZE];
    iot_node_file_name(name, keeper->identity->host, keeper->board->node);
    iot_keeper_resign(keeper);
    keeper->file = (struct iot_file){.is_private = true, .quiet = true};
    iot_file_take_over(&keeper->file, keeper->folder.data, name + 1);
}

static void write_if_due(struct iot_keeper *keeper, enum urgency urgency)
{
    struct iot_board *board = keeper->board;
    unsigned patience = urgency == IN_TURN ? 0 : PATIENCE_MS;
    if (!iot_keeper_folder(keeper, patience) || !iot_board_take_disk(board, patience))
        return;
    struct share share = count_ranks(board);
    uint64_t now = iot_clock_monotonic();
    uint64_t pace = find_pace(keeper, share, now);
    if (board->written != board->changes && may_write(board, urgency, share, pace, now)) {
        /* Writes that had to be made leave no lasting debt. */
        board->paid_until = iot_min(iot_max(board->paid_until, now), now + credit(pace)) + pace;
        write_now(keeper);
    } else if (urgency == IN_TURN && board->has_file && !board->hidden && !keeper->file.open) {
        adopt_file(keeper);
    }
    iot_board_drop_disk(board);
}

void iot_keeper_tend(struct iot_keeper *keeper)
{
    if (iot_clock_monotonic() - keeper->board->made >= FIRST_WRITE_MS * IOT_NS_PER_MS)
        write_if_due(keeper, IN_TURN);
}

void iot_keeper_save(struct iot_keeper *keeper, bool at_any_cost)
{
    write_if_due(keeper, at_any_cost ? AT_ANY_COST : LEAVING);
}
