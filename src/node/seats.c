/* A board's seats, and their tallies, which are chains of chunks. A holder of the lock may die at
 * any point: then some chunks may be lost, but every seat still has a whole tally. */
#include <sys/mman.h>

#include "core/proc.h"
#include "node/board.h"

enum { CHUNK = 4096, LARGEST_PAGE = 64 * 1024 };

static size_t chunks_start(const struct iot_board *board)
{
    size_t start = sizeof *board + board->size / CHUNK * sizeof board->next[0];
    return (start + LARGEST_PAGE - 1) / LARGEST_PAGE * LARGEST_PAGE;
}

static char *chunk_at(struct iot_board *board, uint32_t chunk)
{
    return (char *)board + chunks_start(board) + (size_t)(chunk - 1) * CHUNK;
}

/* The pages stay on the board, but no longer count as this process's. */
static void let_go(struct iot_board *board)
{
    (void)madvise(chunk_at(board, 1), (size_t)board->used * CHUNK, MADV_DONTNEED);
}

static void keep_order(void)
{
    atomic_signal_fence(memory_order_seq_cst);
}

static uint32_t take_chunk(struct iot_board *board)
{
    uint32_t chunk = board->spare;
    if (chunk)
        board->spare = board->next[chunk];
    else if (chunks_start(board) + ((size_t)board->used + 1) * CHUNK <= board->size)
        chunk = ++board->used;
    keep_order();
    board->next[chunk] = 0;
    return chunk;
}

static void free_chain(struct iot_board *board, uint32_t first)
{
    uint32_t last = first;
    while (board->next[last])
        last = board->next[last];
    if (!first)
        return;
    board->next[last] = board->spare;
    keep_order();
    board->spare = first;
}

/* The text's NUL ends it. */
bool iot_board_put(struct iot_board *board, struct iot_seat *seat, const struct iot_text *text)
{
    uint32_t first = 0;
    uint32_t *link = &first;
    bool fits = !text->failed;
    for (size_t at = 0; fits && text->length && at <= text->length; at += CHUNK) {
        uint32_t chunk = *link = take_chunk(board);
        fits = chunk;
        if (fits)
            memcpy(chunk_at(board, chunk), text->data + at, iot_min(CHUNK, text->length + 1 - at));
        link = &board->next[chunk];
    }
    uint32_t unneeded = fits ? seat->first : first;
    keep_order();
    if (fits)
        seat->first = first;
    keep_order();
    free_chain(board, unneeded);
    let_go(board);
    board->changes += fits;
    return fits;
}

void iot_board_get(struct iot_board *board, const struct iot_seat *seat, struct iot_text *text)
{
    for (uint32_t chunk = seat->first; chunk; chunk = board->next[chunk])
        iot_text_add(text, chunk_at(board, chunk), strnlen(chunk_at(board, chunk), CHUNK));
    let_go(board);
}

size_t iot_board_chunks(const struct iot_board *board, const struct iot_seat *seat)
{
    size_t count = 0;
    for (uint32_t chunk = seat->first; chunk; chunk = board->next[chunk])
        count++;
    return count;
}

struct iot_seat *iot_board_seat(struct iot_board *board)
{
    struct iot_seat *seat = board->seats;
    while (seat < board->seats + board->seat_count && seat->use != IOT_SEAT_FREE)
        seat++;
    if (seat == board->seats + IOT_SEATS)
        return NULL;
    *seat = (struct iot_seat){0};
    board->seat_count += seat == board->seats + board->seat_count;
    board->changes++;
    return seat;
}

void iot_board_vacate(struct iot_board *board, struct iot_seat *seat)
{
    seat->use = IOT_SEAT_FREE;
    keep_order();
    free_chain(board, seat->first);
    seat->first = 0;
}

bool iot_board_is_alive(struct iot_board *board, struct iot_seat *seat)
{
    if (seat->use == IOT_SEAT_FREE || seat->ending != IOT_UNENDED)
        return false;
    if (iot_proc_is_alive(seat->pid, seat->thread, seat->born))
        return true;
    seat->end = iot_clock_system();
    seat->ending = IOT_DIED;
    board->changes++;
    return false;
}
