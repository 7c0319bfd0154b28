/* On one kernel, clocks are compared through its monotonic one. Between nodes there is only the
 * moment at which MPI_Init returns, which ranks share to within some tenths of a second. NTP does
 * better, so that moment counts only where it shows clocks to be over a second apart.
 *
 * The reference is a link in the run's folder. Rank 0 makes it, or else the first who misses it. */
#include "node/alignment.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "core/proc.h"
#include "core/worker.h"

enum { POLL_MS = 2, LINK_WAIT_MS = 250, BASE_WAIT_MS = 1000, READING_ERROR_NS = 200000 };
enum { BOOT, BASE, READY, NUMBERS };

uint64_t iot_alignment_now(void)
{
    struct timespec now = {0};
    syscall(SYS_clock_gettime, CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * IOT_NS_PER_S + (uint64_t)now.tv_nsec;
}

/* Our UNIX time less the kernel's clock, or 0 on a clock of the program's. */
static uint64_t own_base(void)
{
    static _Atomic uint64_t base;
    uint64_t found = IOT_GET(base);
    for (uint64_t attempt = 0, tightest = UINT64_MAX; !IOT_GET(base) && attempt < 5; attempt++) {
        uint64_t before = iot_alignment_now();
        uint64_t time = iot_clock_unix();
        uint64_t width = iot_alignment_now() - before;
        found = time && width < tightest ? time - before - width / 2 : found;
        tightest = iot_min(tightest, width);
    }
    IOT_SET(base, found);
    return found;
}

int64_t iot_alignment_offset(const struct iot_board *board, const struct iot_identity *identity)
{
    if (identity->connected || !board)
        return identity->clock_offset;
    uint64_t base = board->base;
    int64_t offset = base && own_base() ? (int64_t)(own_base() - base) : 0;
    return llabs(offset) < READING_ERROR_NS ? 0 : offset;
}

static void doze(unsigned ms)
{
    nanosleep(&(struct timespec){0, (long)(ms * IOT_NS_PER_MS)}, NULL);
    iot_worker_progress();
}

static uint64_t consult_reference(const struct iot_keeper *keeper, const char *path, uint64_t ready)
{
    uint64_t own[NUMBERS] = {iot_proc_boot(), own_base(), own_base() + ready};
    char text[80] = "";
    for (unsigned waited = 0, ms = POLL_MS; keeper->identity->rank != 0 && waited < LINK_WAIT_MS;
         waited += ms, ms *= 2) {
        if (keeper->board->base || readlink(path, text, sizeof text - 1) > 0)
            break;
        doze(ms);
    }
    if (!text[0]) {
        char offered[sizeof text];
        (void)snprintf(offered, sizeof offered, "%" PRIu64 "-%" PRIu64 "-%" PRIu64, own[BOOT],
                       own[BASE], own[READY]);
        if (symlink(offered, path) == 0 || readlink(path, text, sizeof text - 1) <= 0)
            return own[BASE];
    }
    uint64_t reference[NUMBERS];
    char *at = text;
    for (size_t i = 0; i < NUMBERS; i++)
        reference[i] = strtoull(at + (*at == '-'), &at, 10);
    int64_t apart = (int64_t)(own[READY] - reference[READY]);
    if (reference[BOOT] == own[BOOT])
        return reference[BASE];
    return own[BASE] - (llabs(apart) > (int64_t)IOT_NS_PER_S ? (uint64_t)apart : 0);
}

void iot_alignment_settle(struct iot_keeper *keeper, uint64_t ready)
{
    struct iot_board *board = keeper->board;
    const struct iot_identity *identity = keeper->identity;
    if (board->base || !own_base() || !identity->with_mpi || identity->size == 1)
        return;
    uint64_t base = own_base() - (uint64_t)identity->clock_offset;
    if (!identity->connected && atomic_exchange(&board->aligning, true) && identity->rank != 0) {
        for (unsigned waited = 0; !board->base && waited < BASE_WAIT_MS; waited += POLL_MS)
            doze(POLL_MS);
        return;
    }
    const char *folder =
        identity->connected ? NULL : iot_keeper_folder(keeper, IOT_ENTRY_PATIENCE_MS);
    if (folder) {
        struct iot_text path = {0};
        iot_text_printf(&path, "%s/" IOT_ALIGNMENT_PREFIX "%" PRIx64, folder, identity->job);
        base = consult_reference(keeper, iot_text_string(&path), ready);
        iot_text_free(&path);
    }
    atomic_compare_exchange_strong(&board->base, &(uint64_t){0}, base);
}
