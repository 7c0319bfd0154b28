/* A node's lowest rank stands for it. Where the node's ranks show how the job is laid out, that
 * tells which node it is, and so whether it is among those spread evenly. Tickets in the run's
 * folder hold the cap whatever the layout. */
#include "node/choice.h"

#include <errno.h>
#include <unistd.h>

struct layout {
    int lowest, highest, count;
};

static struct layout find_layout(struct iot_board *board, int own)
{
    struct layout layout = {own, own, 0};
    if (!iot_board_lock(board))
        return layout;
    IOT_EACH_SEAT (seat, board) {
        if (seat->use != IOT_SEAT_RECORDER || !seat->leads)
            continue;
        layout.lowest = seat->rank < layout.lowest ? seat->rank : layout.lowest;
        layout.highest = seat->rank > layout.highest ? seat->rank : layout.highest;
        layout.count++;
    }
    iot_board_unlock(board);
    return layout;
}

static bool is_left_out(struct layout layout, int size, int cap)
{
    int stride = layout.count > 1 ? (layout.highest - layout.lowest) / (layout.count - 1) : 1;
    if (!layout.count || size <= layout.highest || size % layout.count != 0)
        return false;
    int nodes = size / layout.count;
    int node = stride == 1 && layout.lowest % layout.count == 0 ? layout.lowest / layout.count
               : stride == nodes && layout.lowest < nodes       ? layout.lowest
                                                                : -1;
    return node >= 0 && nodes > cap && !iot_is_spread(node, cap, nodes);
}

/* Rank 0 needs none. */
static bool take_ticket(const char *folder, int cap)
{
    int error = EEXIST;
    for (int ticket = 1; ticket < cap && error == EEXIST; ticket++) {
        struct iot_text path = {0};
        iot_text_printf(&path, "%s/" IOT_CHOICE_PREFIX "%d", folder, ticket);
        error = symlink("taken", iot_text_string(&path)) == 0 ? 0 : errno;
        iot_text_free(&path);
    }
    return !error;
}

enum iot_choice iot_choice_by_node(struct iot_keeper *keeper, int cap, bool last)
{
    struct iot_board *board = keeper->board;
    const struct iot_identity *identity = keeper->identity;
    struct layout layout = find_layout(board, identity->rank);
    if (layout.lowest < identity->rank)
        return IOT_PASSED_OVER;
    if (identity->rank != 0 && !last && iot_clock_monotonic() - board->made < IOT_NS_PER_S)
        return IOT_UNDECIDED;
    int earlier = 0;
    if (!atomic_compare_exchange_strong(&board->tracer, &earlier, identity->rank + 1) &&
        identity->rank != 0)
        return earlier == identity->rank + 1 && board->has_ticket ? IOT_CHOSEN : IOT_PASSED_OVER;
    const char *folder = iot_keeper_folder(keeper, IOT_ENTRY_PATIENCE_MS);
    bool chosen = identity->rank == 0 || cap == INT_MAX ||
                  (!is_left_out(layout, identity->size, cap) && folder && take_ticket(folder, cap));
    board->has_ticket = chosen;
    return chosen ? IOT_CHOSEN : IOT_PASSED_OVER;
}
