/* A notice is for all of a board's children, since a pool's workers are ended one after another. */
#include "node/notice.h"

#include <poll.h>
#include <unistd.h>

#include "core/proc.h"

enum { PATIENCE_MS = 500 };

static bool is_recording(const struct iot_seat *seat)
{
    return seat->use == IOT_SEAT_RECORDER && seat->ending == IOT_UNENDED &&
           iot_proc_is_alive(seat->pid, seat->thread, seat->born);
}

bool iot_notice_has_survivor(const struct iot_board *board)
{
    for (const struct iot_seat *seat = board->seats; seat < board->seats + board->seat_count;
         seat++)
        if (seat->essential && is_recording(seat))
            return true;
    return false;
}

struct notice {
    int pid;
    uint64_t number; /* UINT64_MAX until it has been given */
};

static bool is_target(int process, int pid)
{
    return pid > 0 ? process == pid : pid != -1 && getpgid(process) == (pid ? -pid : getpgrp());
}

static bool has_unsaved(struct iot_board *board, void *data)
{
    const struct notice *notice = data;
    int leaver = board->leaver;
    if (leaver && is_target(leaver, notice->pid) && iot_proc_is_alive(leaver, 0, 0))
        return true;
    bool unsaved = false;
    IOT_EACH_SEAT (seat, board) {
        if (seat->essential || !is_target(seat->pid, notice->pid) || !is_recording(seat))
            continue;
        seat->doomed = true;
        unsaved |= seat->answered < notice->number &&
                   (seat->behind || notice->number != UINT64_MAX ||
                    (board->written != board->changes && !iot_notice_has_survivor(board)));
    }
    return unsaved;
}

void iot_notice_give(int pid)
{
    struct notice notice = {pid, UINT64_MAX};
    struct iot_board *board = iot_board_find(has_unsaved, &notice);
    if (!board)
        return;
    notice.number = ++board->notices;
    for (int waited = 0; waited < PATIENCE_MS && has_unsaved(board, &notice); waited++)
        poll(NULL, 0, 1);
    iot_board_detach(board);
}
