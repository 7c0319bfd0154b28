/* A rank's processes are added up first, in the order in which they ended, and then the ranks. */
#include "node/adding.h"

#include "core/sort.h"
#include "core/worker.h"
#include "summary/summary_csv.h"
#include "summary/tally_text.h"

struct copy {
    struct iot_seat seat;
    uint32_t index;
};

static int in_order(const void *left, const void *right)
{
    const struct iot_seat *one = left;
    const struct iot_seat *other = right;
    int order = iot_compare((unsigned)one->rank, (unsigned)other->rank);
    if (!order)
        order = iot_compare(one->use == IOT_SEAT_ROOT, other->use == IOT_SEAT_ROOT);
    return order ? order : iot_compare(one->end - 1, other->end - 1); /* the living come last */
}

/* With a rank, only its recorders that have ended. A seat that has died is marked so first. */
static size_t copy_seats(struct iot_text *list, struct iot_board *board, int rank)
{
    if (!iot_board_lock(board)) {
        list->failed = true;
        return 0;
    }
    IOT_EACH_SEAT (seat, board) {
        if (seat->use == IOT_SEAT_FREE || seat->use == IOT_SEAT_STANDBY ||
            (rank >= 0 && (seat->rank != rank || seat->use != IOT_SEAT_RECORDER)))
            continue;
        if (!iot_board_is_alive(board, seat) || rank < 0)
            iot_text_add(list, &(struct copy){*seat, (uint32_t)(seat - board->seats)},
                         sizeof(struct copy));
    }
    iot_board_unlock(board);
    size_t count = list->length / sizeof(struct copy);
    iot_sort(list->data, count, sizeof(struct copy), in_order);
    return count;
}

/* A process that has handed over nothing yet, or a root, has only its time. */
static struct iot_tally bare_tally(const struct iot_seat *seat, int64_t clock_offset)
{
    uint64_t start = seat->start - (uint64_t)clock_offset;
    uint64_t length = seat->ending == IOT_DIED ? 0 : iot_excess(seat->end, seat->start);
    struct iot_tally tally = {.job.facts = {1, start, .end = start + length}};
    struct iot_rank rank = {(uint64_t)seat->rank, .times = {length}};
    iot_text_add(&tally.ranks, &rank, sizeof rank);
    return tally;
}

/* A worker that its parent has ended by a signal has only done as it was told. */
static void describe(struct iot_rank *rank, const struct iot_seat *seat, bool root_died)
{
    bool alive = seat->ending == IOT_UNENDED;
    bool is_root = seat->use == IOT_SEAT_ROOT;
    rank->rank = (uint64_t)seat->rank;
    rank->size = iot_max(rank->size, (uint64_t)seat->size);
    rank->origin = seat->origin;
    rank->flags |= seat->flags | (alive && !is_root ? IOT_RANK_BUSY : 0);
    rank->flags |= alive && seat->orphaned ? IOT_RANK_OUTLIVED : 0;
    rank->pid = alive ? (uint64_t)seat->pid : 0;
    rank->born = alive ? seat->born : 0;
    if (seat->ending >= IOT_INTERRUPTED ? !is_root && (seat->essential || root_died) : seat->leads)
        rank->ending = iot_max(rank->ending, seat->ending);
}

/* Of what a child wrote between its last tally and a sudden end, only the bytes are known. */
static void add_last_bytes(struct iot_tally *tally, const struct iot_seat *seat)
{
    uint64_t known = iot_summary_bytes(&tally->summary, IOT_FLUSH);
    if (seat->ending != IOT_DIED || seat->bytes <= known)
        return;
    struct iot_text rest = {0};
    struct iot_text both = {0};
    iot_summary_put(&rest,
                    iot_entry_of_rank(
                        IOT_FLUSH, (struct iot_figures){.amount = seat->bytes - known}, seat->rank),
                    iot_name_of_kind(IOT_KIND_DATASET));
    iot_summary_merge(&both, &tally->summary, &rest, &(bool){true});
    iot_text_free(&rest);
    iot_text_free(&tally->summary);
    tally->summary = both;
}

static struct iot_tally read_seat(struct iot_board *board, const struct copy *copy,
                                  int64_t clock_offset, bool root_died)
{
    const struct iot_seat *seat = &copy->seat;
    struct iot_text text = {.failed = !iot_board_lock(board)};
    if (!text.failed) {
        iot_board_get(board, &board->seats[copy->index], &text);
        iot_board_unlock(board);
    }
    board->seats_read++;
    struct iot_tally tally = {0};
    if (text.data)
        text.failed |= !iot_tally_read(&tally, text.data);
    else
        tally = bare_tally(seat, clock_offset);
    tally.ranks.failed |= text.failed;
    iot_text_free(&text);
    add_last_bytes(&tally, seat);
    if (seat->use != IOT_SEAT_EARLIER && iot_tally_count(&tally))
        describe(iot_tally_ranks(&tally), seat, root_died);
    return tally;
}

/* A root that records has its own time, which may be on the program's clock. */
static struct iot_tally add_rank(struct iot_board *board, const struct copy *list, size_t count,
                                 int64_t clock_offset)
{
    const struct iot_seat *last = &list[count - 1].seat;
    bool root_died = last->use == IOT_SEAT_ROOT && last->ending == IOT_DIED;
    bool root_records = false;
    struct iot_kin kin = {0};
    struct iot_tally root = {0};
    for (const struct copy *copy = list; copy < list + count; copy++) {
        struct iot_tally more = read_seat(board, copy, clock_offset, root_died);
        if (copy->seat.use == IOT_SEAT_ROOT && root_records && iot_tally_count(&more))
            root = more;
        else
            iot_kin_add(&kin, &more);
        root_records |= copy->seat.pid == last->pid && copy->seat.first;
    }
    struct iot_tally sum = iot_kin_sum(&kin);
    if (iot_tally_count(&root) && iot_tally_count(&sum))
        iot_tally_add_rank(iot_tally_ranks(&sum), iot_tally_ranks(&root));
    iot_tally_free(&root);
    return sum;
}

static void list_rank(struct iot_tally *tally, int rank)
{
    struct iot_text summary = {0};
    struct iot_text rows = {0};
    iot_tally_summary(&summary, tally);
    iot_summary_rank_csv(&rows, &summary, rank);
    iot_tally_list(tally, (uint64_t)rank, rows.data, rows.length);
    tally->listing.failed |= summary.failed || rows.failed;
    iot_text_free(&rows);
    iot_text_free(&summary);
}

struct iot_tally iot_adding_all(struct iot_board *board, int64_t clock_offset)
{
    struct iot_text copies = {0};
    size_t count = copy_seats(&copies, board, -1);
    const struct copy *list = (const struct copy *)copies.data;
    struct iot_pile pile = {0};
    for (size_t first = 0, next = 0; first < count; first = next) {
        while (next < count && list[next].seat.rank == list[first].seat.rank)
            next++;
        struct iot_tally rank = add_rank(board, list + first, next - first, clock_offset);
        if (IOT_GET(board->per_rank) && list[first].seat.rank >= 0)
            list_rank(&rank, list[first].seat.rank);
        iot_pile_add(&pile, &rank);
    }
    struct iot_tally sum = iot_pile_sum(&pile);
    sum.ranks.failed |= copies.failed;
    iot_text_free(&copies);
    return sum;
}

enum need { NONE, WORTH_IT, URGENT };

/* The largest seat has the rank's sum so far. Rewriting that is shared among enough others that
 * none pays much more than for its own tally, unless seats are getting scarce. */
static enum need find_need(struct iot_board *board, int rank)
{
    size_t vacant = IOT_SEATS;
    size_t ended = 0;
    size_t chunks = 0;
    size_t largest = 0;
    if (!iot_board_lock(board))
        return NONE;
    IOT_EACH_SEAT (seat, board) {
        vacant -= seat->use != IOT_SEAT_FREE;
        if (seat->use != IOT_SEAT_RECORDER || seat->ending == IOT_UNENDED)
            continue;
        size_t size = seat->rank == rank ? iot_max(iot_board_chunks(board, seat), 1) : 0;
        ended++;
        chunks += size;
        largest = iot_max(largest, size);
    }
    iot_board_unlock(board);
    if (chunks == largest)
        return NONE;
    return 3 * ended > vacant ? URGENT : 4 * (chunks - largest) >= largest ? WORTH_IT : NONE;
}

/* False if the holder of `disk` has stopped adding, or takes too long. */
static bool await_disk(struct iot_board *board)
{
    enum { SLICE_MS = 100, IDLE_SLICES = 10, SLICES = 100 };
    for (int slice = 0, idle = 0; slice < SLICES && idle < IDLE_SLICES; slice++) {
        uint64_t seen = board->seats_read;
        if (iot_board_take_disk(board, SLICE_MS))
            return true;
        idle = board->seats_read == seen ? idle + 1 : 0;
        iot_worker_progress();
    }
    return false;
}

/* Whoever is at it may get little of a processor that many share. So when it is urgent the
 * newcomers wait, and cannot take seats faster than they come free. */
static bool take_turn(struct iot_board *board, int rank)
{
    enum need need = find_need(board, rank);
    if (need == NONE || !(need == URGENT ? await_disk(board) : iot_board_take_disk(board, 0)))
        return false;
    if (find_need(board, rank) != NONE)
        return true;
    iot_board_drop_disk(board);
    return false;
}

void iot_adding_ended(struct iot_board *board, int rank)
{
    if (!take_turn(board, rank))
        return;
    struct iot_text copies = {0};
    size_t count = copy_seats(&copies, board, rank);
    const struct copy *list = (const struct copy *)copies.data;
    struct iot_tally sum = count > 1 ? add_rank(board, list, count, 0) : (struct iot_tally){0};
    struct iot_text text = {0};
    iot_tally_write(&text, &sum);
    if (count > 1 && iot_board_lock(board)) {
        if (iot_board_put(board, &board->seats[list->index], &text))
            for (size_t i = 1; i < count; i++)
                iot_board_vacate(board, &board->seats[list[i].index]);
        iot_board_unlock(board);
    }
    iot_text_free(&text);
    iot_board_drop_disk(board);
    iot_tally_free(&sum);
    iot_text_free(&copies);
}
