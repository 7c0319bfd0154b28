/* Finding or making a node's board, and its locks. */
#include "node/board.h"

#include <errno.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/shm.h>
#include <time.h>
#include <unistd.h>

#include "core/deadline.h"
#include "core/proc.h"
#include "core/signals.h"

/* Only pages that hold tallies take memory. A board's size is a number of pages and MARK. */
enum { MOST_BYTES = 256 << 20, LEAST_BYTES = 2 << 20, PAGE = 4096, MARK = 0x107 };
enum { LOCK_WAIT_MS = 5000, ELECTION_WAIT_MS = 2000 };

/* Processes that start together each offer a board, and then look for the others'. At least one of
 * two sees the other, and the higher id is withdrawn. */
enum phase { UNREADY, OFFERED, IN_USE, WITHDRAWN };

static bool take(pthread_mutex_t *mutex, unsigned ms)
{
    int error = iot_lock_within(mutex, ms);
    return error == 0 || (error == EOWNERDEAD && pthread_mutex_consistent(mutex) == 0);
}

bool iot_board_lock(struct iot_board *board)
{
    sigset_t previous;
    iot_signals_hold(&previous);
    bool taken = take(&board->lock, LOCK_WAIT_MS);
    if (taken)
        board->holders_mask = previous;
    else
        pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return taken;
}

void iot_board_unlock(struct iot_board *board)
{
    sigset_t previous = board->holders_mask;
    pthread_mutex_unlock(&board->lock);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
}

bool iot_board_take_disk(struct iot_board *board, unsigned ms)
{
    return take(&board->disk, ms);
}

void iot_board_drop_disk(struct iot_board *board)
{
    pthread_mutex_unlock(&board->disk);
}

static uint64_t key_of(const struct iot_identity *identity)
{
    const char *parts[] = {IOTIMES_VERSION_STRING, identity->output, identity->name.id,
                           identity->name.token};
    uint64_t key = identity->node;
    for (size_t i = 0; i < IOT_COUNT(parts); i++)
        key = iot_hash_add(key, parts[i], strlen(parts[i]) + 1);
    return key;
}

/* Stands for the layout. */
static uint64_t stamp(void)
{
    return iot_hash_add(sizeof(struct iot_board), IOTIMES_VERSION_STRING,
                        sizeof IOTIMES_VERSION_STRING);
}

bool iot_board_is_of(const struct iot_board *board, const struct iot_identity *identity)
{
    return board->key == key_of(identity);
}

void iot_board_detach(struct iot_board *board)
{
    if (board && board->is_private)
        munmap(board, board->size);
    else if (board)
        shmdt(board);
}

/* Anybody can give a segment away, but not say that another user made it. */
static struct iot_board *attach_at(int index, int *id)
{
    struct shmid_ds facts;
    *id = shmctl(index, SHM_STAT, &facts);
    if (*id < 0 || facts.shm_segsz < LEAST_BYTES || facts.shm_segsz % PAGE != MARK ||
        facts.shm_perm.cuid != geteuid() || facts.shm_perm.uid != geteuid() ||
        (facts.shm_perm.mode & 0777) != 0600)
        return NULL;
    /* Its maker was killed before it could mark it for removal. */
    if (!facts.shm_nattch && !iot_proc_is_alive(facts.shm_cpid, 0, 0))
        shmctl(*id, IPC_RMID, NULL);
    struct iot_board *board = facts.shm_nattch ? shmat(*id, NULL, 0) : MAP_FAILED;
    if (board == MAP_FAILED)
        return NULL;
    if (atomic_load(&board->phase) != UNREADY && board->stamp == stamp())
        return board;
    shmdt(board);
    return NULL;
}

static bool is_accepted(struct iot_board *board, iot_board_fn *accepts, void *data)
{
    if (!iot_board_lock(board))
        return false;
    bool accepted = accepts(board, data);
    iot_board_unlock(board);
    if (accepted)
        (void)madvise(board, board->size, MADV_DONTDUMP);
    return accepted;
}

struct search {
    uint64_t key; /* or 0 for any */
    int own;      /* the id of this process's offer, or -1 */
    int rival;    /* the lowest of another's, or -1 */
};

static struct iot_board *scan(struct search *search, iot_board_fn *accepts, void *data)
{
    struct shm_info all;
    search->rival = -1;
    for (int index = 0, last = shmctl(0, SHM_INFO, (void *)&all); index <= last; index++) {
        int id = -1;
        struct iot_board *board = attach_at(index, &id);
        bool ours = board && id != search->own && (!search->key || board->key == search->key);
        int phase = ours ? atomic_load(&board->phase) : WITHDRAWN;
        if (phase == IN_USE &&
            (search->key ? is_accepted(board, accepts, data) : accepts(board, data)))
            return board;
        if (phase == OFFERED && (search->rival < 0 || id < search->rival))
            search->rival = id;
        iot_board_detach(board);
    }
    return NULL;
}

struct iot_board *iot_board_find(iot_board_fn *accepts, void *data)
{
    return scan(&(struct search){.own = -1}, accepts, data);
}

/* A limit on address space is there for the program. */
static size_t choose_size(void)
{
    struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
    (void)getrlimit(RLIMIT_AS, &limit);
    return iot_max(iot_min(MOST_BYTES, limit.rlim_cur / 64), LEAST_BYTES) / PAGE * PAGE + MARK;
}

/* Without shared memory, the process is a node of its own. */
static struct iot_board *offer(const struct iot_identity *identity, int *id)
{
    size_t size = choose_size();
    *id = shmget(IPC_PRIVATE, size, SHM_NORESERVE | 0600);
    struct iot_board *board = *id < 0 ? MAP_FAILED : shmat(*id, NULL, 0);
    if (*id >= 0)
        shmctl(*id, IPC_RMID, NULL);
    bool is_private = board == MAP_FAILED;
    if (is_private)
        board = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE,
                     -1, 0);
    if (board == MAP_FAILED)
        return NULL;
    board->stamp = stamp();
    board->key = key_of(identity);
    board->size = size;
    board->is_private = is_private;
    board->node = is_private ? identity->node + (uint64_t)getpid() : identity->node;
    board->name = identity->name;
    (void)snprintf(board->output, sizeof board->output, "%s", identity->output);
    board->made = iot_clock_monotonic();
    pthread_mutexattr_t shared;
    pthread_mutexattr_init(&shared);
    pthread_mutexattr_setpshared(&shared, PTHREAD_PROCESS_SHARED);
    pthread_mutexattr_setrobust(&shared, PTHREAD_MUTEX_ROBUST);
    pthread_mutex_init(&board->disk, &shared);
    pthread_mutex_init(&board->lock, &shared);
    atomic_store(&board->phase, OFFERED);
    return board;
}

static void withdraw(struct iot_board **board, struct search *search)
{
    if (*board)
        atomic_store(&(*board)->phase, WITHDRAWN);
    iot_board_detach(*board);
    *board = NULL;
    search->own = -1;
}

struct iot_board *iot_board_attach(const struct iot_identity *identity, iot_board_fn *accepts,
                                   void *data)
{
    struct search search = {key_of(identity), -1, -1};
    struct iot_board *own = NULL;
    for (unsigned waited = 0;;) {
        struct iot_board *found = scan(&search, accepts, data);
        bool unrivalled = search.rival < 0 || waited > ELECTION_WAIT_MS;
        if (found || (!unrivalled && search.rival < search.own))
            withdraw(&own, &search);
        if (found)
            return found;
        if (!unrivalled) {
            nanosleep(&(struct timespec){0, IOT_NS_PER_MS}, NULL);
            waited++;
        } else if (own) {
            break;
        } else if (!(own = offer(identity, &search.own))) {
            return NULL;
        }
    }
    if (is_accepted(own, accepts, data))
        atomic_store(&own->phase, IN_USE);
    else
        withdraw(&own, &search);
    return own;
}
