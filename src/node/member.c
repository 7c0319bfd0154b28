/* Taking a seat, keeping the node's file in turn, and leaving. */
#include "node/member.h"

#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "core/proc.h"
#include "core/usage.h"
#include "core/warn.h"
#include "core/worker.h"
#include "node/adding.h"
#include "node/alignment.h"
#include "node/handing.h"
#include "node/notice.h"

enum { ANCESTORS = 16 };

static struct iot_keeper keeper;
static struct iot_seat *root_seat;
static struct iot_seat *own_seat;
static bool sharing;
static uint64_t ready;

static bool is_family(const struct iot_seat *seat, const struct iot_identity *identity)
{
    return seat->use != IOT_SEAT_FREE && seat->origin == identity->origin &&
           seat->place == identity->place;
}

/* A board that has this rank from another origin is that of the launch's previous run. */
static bool has_room(struct iot_board *board, const struct iot_identity *identity)
{
    IOT_EACH_SEAT (seat, board)
        if (seat->use != IOT_SEAT_FREE && seat->place == identity->place && seat->place >= 0 &&
            seat->origin != identity->origin)
            return false;
    return true;
}

static struct iot_seat *sit(struct iot_board *board, const struct iot_identity *identity,
                            enum iot_seat_use use)
{
    struct iot_seat *seat = iot_board_seat(board);
    if (seat)
        *seat = (struct iot_seat){use,
                                  .pid = getpid(),
                                  .born = iot_proc_read(getpid(), 0).born,
                                  .rank = identity->rank,
                                  .size = identity->size,
                                  .place = identity->place,
                                  .flags = identity->inner ? IOT_RANK_INNER : 0,
                                  .origin = identity->origin,
                                  .launch = identity->launch,
                                  .start = iot_clock_system()};
    return seat;
}

/* After an exec, the seats of the program that the process was are still there. */
static bool sit_as_root(struct iot_board *board, void *data)
{
    const struct iot_identity *identity = data;
    if (!has_room(board, identity))
        return false;
    IOT_EACH_SEAT (seat, board) {
        if (!is_family(seat, identity) || seat->pid != getpid())
            continue;
        if (seat->use == IOT_SEAT_ROOT)
            root_seat = seat;
        else if (seat->ending == IOT_UNENDED || seat->ending == IOT_DIED)
            seat->ending = IOT_EXITED;
    }
    root_seat = root_seat ? root_seat : sit(board, identity, IOT_SEAT_ROOT);
    return root_seat;
}

void iot_member_hold(const struct iot_identity *identity)
{
    keeper.board = iot_board_attach(identity, sit_as_root, (void *)identity);
}

struct search {
    struct iot_identity *identity;
    int ancestors[ANCESTORS];
};

static bool has_parent(struct iot_board *board, void *data)
{
    struct search *search = data;
    struct iot_identity *identity = search->identity;
    IOT_EACH_SEAT (seat, board) {
        if (seat->use != IOT_SEAT_RECORDER || seat->launch != identity->launch)
            continue;
        for (int i = 0, pid = getppid(); i < ANCESTORS && pid > 1; i++) {
            if (pid == seat->pid && seat->ending == IOT_UNENDED &&
                iot_proc_is_alive(pid, 0, seat->born)) {
                identity->name = board->name;
                (void)snprintf(identity->output, sizeof identity->output, "%s", board->output);
                identity->origin = seat->origin;
                identity->place = seat->place;
                identity->size = seat->size;
                return true;
            }
            pid = search->ancestors[i] =
                search->ancestors[i] ? search->ancestors[i] : iot_proc_read(pid, 0).parent;
        }
    }
    return false;
}

void iot_member_find_parent(struct iot_identity *identity)
{
    struct iot_board *board = iot_board_find(has_parent, &(struct search){identity, {0}});
    identity->child = board;
    identity->head = !board;
    iot_board_detach(board);
}

/* A rank has one program at a time. Only that knows how MPI has numbered the ranks. */
static bool sit_as_member(struct iot_board *board, void *data)
{
    struct iot_identity *identity = data;
    if (!has_room(board, identity))
        return false;
    bool orphaned = false;
    IOT_EACH_SEAT (seat, board) {
        if (!is_family(seat, identity))
            continue;
        identity->child |= seat->leads && (iot_board_is_alive(board, seat) || identity->defers);
        identity->follows |= seat->leads;
        orphaned |= seat->flags & IOT_RANK_OVER;
    }
    IOT_EACH_SEAT (seat, board) {
        if (is_family(seat, identity) && identity->with_mpi && !identity->child)
            seat->rank = identity->rank;
        else if (is_family(seat, identity))
            identity->rank = seat->rank;
    }
    own_seat = sit(board, identity, IOT_SEAT_STANDBY);
    if (!own_seat)
        return true;
    own_seat->leads = !identity->child;
    own_seat->orphaned = orphaned;
    own_seat->answered = board->notices + 0;
    own_seat->essential =
        identity->head || (own_seat->leads && (identity->with_mpi || identity->inner));
    return true;
}

static void end_seat(struct iot_seat *seat, enum iot_ending ending, uint64_t flags)
{
    if (!seat || seat->ending != IOT_UNENDED)
        return;
    seat->flags |= flags;
    seat->end = iot_clock_system();
    seat->ending = ending;
    keeper.board->changes++;
}

void iot_member_join(struct iot_identity *identity, bool shares, bool per_rank)
{
    struct iot_board *board = keeper.board;
    if (own_seat)
        return;
    ready = iot_alignment_now();
    bool seated = false;
    if (board && iot_board_lock(board)) {
        seated = iot_board_is_of(board, identity) && sit_as_member(board, identity);
        if (!seated && root_seat)
            iot_board_vacate(board, root_seat);
        iot_board_unlock(board);
    }
    if (!seated) {
        root_seat = NULL;
        iot_board_detach(board);
        board = iot_board_attach(identity, sit_as_member, identity);
    }
    keeper = (struct iot_keeper){board, identity, .clock_offset = identity->clock_offset};
    sharing = shares && own_seat;
    if (board && per_rank)
        IOT_SET(board->per_rank, true);
    if (shares && !board)
        iot_warn_memory("the summary leaves out this process");
    else if (shares && !own_seat)
        iot_warn("the summary leaves out this process: the run has %d on this node already",
                 IOT_SEATS);
}

void iot_member_begin(void)
{
    if (!own_seat || !iot_board_lock(keeper.board))
        return;
    own_seat->use = IOT_SEAT_RECORDER;
    iot_board_unlock(keeper.board);
    if (sharing)
        iot_handing_begin(keeper.board, own_seat, keeper.identity);
}

void iot_member_forget(void)
{
    root_seat = NULL;
    own_seat = NULL;
    sharing = false;
    keeper = (struct iot_keeper){.board = keeper.board};
    iot_handing_forget();
}

bool iot_member_has_company(void)
{
    if (!own_seat || !iot_board_lock(keeper.board))
        return false;
    bool company = !keeper.identity->head || iot_usage_has_children();
    IOT_EACH_SEAT (seat, keeper.board)
        company |= seat != own_seat && seat != root_seat && is_family(seat, keeper.identity);
    iot_board_unlock(keeper.board);
    return company;
}

struct iot_keeper *iot_member_keeper(void)
{
    return sharing ? &keeper : NULL;
}

int64_t iot_member_clock_offset(void)
{
    return iot_alignment_offset(keeper.board, keeper.identity);
}

void iot_member_settle(bool quiet)
{
    keeper.quiet = quiet;
    if (!own_seat)
        return;
    if (iot_worker_has_thread() && iot_board_lock(keeper.board)) {
        own_seat->thread = (int)syscall(SYS_gettid);
        iot_board_unlock(keeper.board);
    }
    if (!sharing)
        return;
    iot_alignment_settle(&keeper, ready);
    if (!keeper.identity->head)
        iot_adding_ended(keeper.board, keeper.identity->rank);
}

static bool is_keeper(void)
{
    struct iot_board *board = keeper.board;
    int own = (int)(own_seat - board->seats) + 1;
    if (board->keeper == own && keeper.failed)
        board->keeper = 0;
    if (board->keeper != own && !keeper.failed && iot_board_lock(board)) {
        const int holder = board->keeper;
        if (!holder || board->seats[holder - 1].use != IOT_SEAT_RECORDER ||
            !iot_board_is_alive(board, &board->seats[holder - 1]))
            board->keeper = own;
        iot_board_unlock(board);
    }
    return board->keeper == own;
}

/* Who else is on the board. Orphans do not hold up the end of the run: they may never end in order.
 */
struct company {
    bool recording, waiting;
};

/* Needs the lock. */
static struct company find_company(struct iot_board *board)
{
    struct company company = {0};
    IOT_EACH_SEAT (seat, board) {
        bool tells = !company.waiting || (!company.recording && seat->use == IOT_SEAT_RECORDER);
        if (tells && seat != own_seat && seat != root_seat && !seat->orphaned &&
            iot_board_is_alive(board, seat))
            company = (struct company){seat->use == IOT_SEAT_RECORDER && !seat->doomed, true};
    }
    return company;
}

/* A launcher kills the other ranks when one exits before MPI_Finalize. */
static bool is_fatal(enum iot_ending ending)
{
    return ending >= IOT_EXITED && keeper.identity->with_mpi;
}

static struct company give_up_seats(enum iot_ending ending, bool summed)
{
    struct iot_board *board = keeper.board;
    uint64_t flags = !keeper.identity->head     ? 0
                     : iot_usage_has_children() ? IOT_RANK_OVER | IOT_RANK_OUTLIVED
                                                : IOT_RANK_OVER;
    if (!iot_board_lock(board))
        return (struct company){true, true};
    IOT_EACH_SEAT (seat, board)
        seat->orphaned |= flags && is_family(seat, keeper.identity);
    struct company company = find_company(board);
    if (!company.recording && own_seat && own_seat->use == IOT_SEAT_RECORDER && sharing)
        board->leaver = getpid();
    struct iot_seat *seats[] = {own_seat, root_seat};
    for (size_t i = 0; i < IOT_COUNT(seats); i++) {
        if (seats[i])
            seats[i]->summed = summed;
        end_seat(seats[i], ending, flags | (is_fatal(ending) ? IOT_RANK_UNFINALIZED : 0));
    }
    iot_board_unlock(board);
    /* An ended seat may be added to another, and given away. */
    root_seat = NULL;
    own_seat = NULL;
    return company;
}

/* An exec lets go of the board, which is gone with all on it unless another process holds it. */
static void save_before_exec(void)
{
    if (!iot_board_lock(keeper.board))
        return;
    bool alone = !find_company(keeper.board).waiting;
    bool has_tally = false;
    IOT_EACH_SEAT (seat, keeper.board)
        has_tally |= seat->first != 0;
    iot_board_unlock(keeper.board);
    if (alone && has_tally)
        iot_keeper_save(&keeper, true);
}

void iot_member_tend(bool now)
{
    static uint64_t looked_at;
    if (own_seat && !sharing)
        own_seat->answered = keeper.board->notices + 0;
    if (!sharing || !own_seat || !(now || iot_worker_has_thread()))
        return;
    keeper.clock_offset = iot_member_clock_offset();
    uint64_t notices = keeper.board->notices;
    bool noticed = !own_seat->essential && own_seat->answered != notices;
    iot_handing_tend(now || noticed);
    if (noticed && !iot_notice_has_survivor(keeper.board))
        iot_keeper_save(&keeper, true);
    own_seat->answered = notices;
    uint64_t time = iot_clock_monotonic();
    if (now) {
        save_before_exec();
        iot_keeper_save(&keeper, false);
    } else if (time - looked_at >= iot_min(IOT_GET(keeper.board->period) / 4, IOT_NS_PER_S)) {
        looked_at = time;
        if (is_keeper())
            iot_keeper_tend(&keeper);
    }
}

void iot_member_exec(const struct iot_identity *identity)
{
    if (!root_seat || own_seat)
        return;
    keeper.identity = identity;
    keeper.clock_offset = iot_member_clock_offset();
    save_before_exec();
}

bool iot_member_release(const struct iot_identity *identity)
{
    if (!own_seat && !root_seat)
        return false;
    sharing |= !own_seat && iot_settings.log >= IOT_LOG_TOTALS;
    keeper.identity = identity;
    return !give_up_seats(IOT_EXITED, false).waiting && sharing &&
           (keeper.board->seat_count > 1 || identity->under_run);
}

bool iot_member_leave(enum iot_ending ending, bool summed)
{
    if (!own_seat)
        return sharing;
    keeper.clock_offset = iot_member_clock_offset();
    iot_handing_end();
    struct company company = give_up_seats(ending, summed);
    if (sharing && company.waiting && (!company.recording || is_fatal(ending)) && !summed)
        iot_keeper_save(&keeper, false);
    return sharing && !company.waiting;
}

void iot_member_go(void)
{
    iot_keeper_resign(&keeper);
    if (keeper.board)
        atomic_compare_exchange_strong(&keeper.board->leaver, &(int){getpid()}, 0);
}
