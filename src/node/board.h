/* The board: memory that the processes of one run share on a node. Each has a seat there, with its
 * latest tally, which outlives it.
 *
 * It is a System V segment that only its user can attach, and that is marked for removal at once.
 * So the kernel frees it with the last process, however that ends, and a process holds it without a
 * thread or a descriptor. Times are on the monotonic clock unless they say otherwise. */
#ifndef IOT_BOARD_H
#define IOT_BOARD_H

#include <pthread.h>
#include <signal.h>

#include "node/identity.h"
#include "summary/tally.h"

enum iot_seat_use {
    IOT_SEAT_FREE,
    IOT_SEAT_ROOT,     /* the process that `iotimes run` became, whether or not it records */
    IOT_SEAT_STANDBY,  /* one that is at level 0 so far */
    IOT_SEAT_RECORDER, /* one that records */
    IOT_SEAT_EARLIER   /* what the node's file held when this board was made */
};

struct iot_seat {
    enum iot_seat_use use;
    enum iot_ending ending;
    int pid;
    int thread; /* the background one, which an exec ends; or 0 */
    uint64_t born;
    int rank;
    int size;
    int place;
    bool leads;                /* it is its rank's program, and may write the trace */
    bool essential;            /* if it dies, the job has been killed */
    bool orphaned;             /* the process from which it descends has ended */
    bool summed;               /* the tree has brought its tally into the summary */
    atomic_bool doomed;        /* another process is about to send it a signal that ends it */
    atomic_bool behind;        /* it has recorded more than its tally has */
    _Atomic uint64_t bytes;    /* written in all, while it is behind; or 0 */
    _Atomic uint64_t answered; /* the board's `notices` when it last saved everything */
    uint64_t flags;            /* that its rank gets from it */
    uint64_t origin;
    uint64_t launch;
    uint64_t start; /* in UNIX time, as is the next */
    uint64_t end;
    uint32_t first; /* the chunk that its tally begins in, or 0 */
};

enum { IOT_SEATS = 4096 };

struct iot_board {
    atomic_int phase;
    uint64_t stamp;
    uint64_t key;
    size_t size;
    uint64_t node;   /* tells its file from those of other nodes with the host's name */
    bool is_private; /* there was no shared memory to be had */
    struct iot_run_name name;
    char output[2 * PATH_MAX];
    uint64_t made;

    /* Held while the folder is entered or the node's file written. It guards what follows. */
    pthread_mutex_t disk;
    atomic_int suffix; /* of the folder's name; 0 until it has been entered */
    int failures;      /* to enter it */
    bool has_file;
    bool hidden;
    bool shows_busy; /* the file has a process that was recording */
    bool closed;
    _Atomic uint64_t seats_read; /* tells those who wait that the holder gets on */
    uint64_t writes;
    _Atomic uint64_t written; /* the value of `changes` that the file has */
    uint64_t written_at;
    uint64_t file_size;
    uint64_t least_pace; /* for a file so large */
    uint64_t paid_until; /* when the writes so far will have been earned */
    uint64_t listed;     /* how many node files there were, */
    uint64_t listed_at;  /* and when */

    atomic_int keeper; /* its seat plus one, or 0 */
    _Atomic uint64_t period;
    atomic_bool aligning;
    _Atomic uint64_t base; /* rank 0's UNIX time less the kernel's monotonic time, or 0 */
    atomic_int tracer;     /* the rank that stands for the node, plus one; or 0 */
    atomic_bool has_ticket;
    atomic_bool per_rank;
    atomic_int leaver; /* the id of the last recorder to go, while it saves what they have left */
    _Atomic uint64_t notices; /* that children are about to be ended by a signal */

    /* Held briefly, and never during I/O. It guards what follows. */
    pthread_mutex_t lock;
    _Atomic uint64_t changes;
    sigset_t holders_mask;
    uint32_t used;  /* how many chunks ever have been; they count from 1 */
    uint32_t spare; /* the first of a chain of free ones, or 0 */
    uint32_t seat_count;
    struct iot_seat seats[IOT_SEATS];
    uint32_t next[]; /* for each chunk */
};

typedef bool iot_board_fn(struct iot_board *board, void *data);

/* Attaches the first of this user's boards that `accepts`, or returns NULL. That only looks,
 * without the lock, so that no other job can hold it up. */
struct iot_board *iot_board_find(iot_board_fn *accepts, void *data);

/* The same, with the lock, among the boards of the identity's run and node. If there is none, one
 * is made. */
struct iot_board *iot_board_attach(const struct iot_identity *identity, iot_board_fn *accepts,
                                   void *data);

/* Whether the board is one of the identity's run and node. */
bool iot_board_is_of(const struct iot_board *board, const struct iot_identity *identity);

void iot_board_detach(struct iot_board *board);

/* Signals wait meanwhile. False if a stopped process holds it. One that has died does not. */
bool iot_board_lock(struct iot_board *board);
void iot_board_unlock(struct iot_board *board);

/* Takes `disk` if that is possible within so many milliseconds. */
bool iot_board_take_disk(struct iot_board *board, unsigned ms);
void iot_board_drop_disk(struct iot_board *board);

/* The rest needs the lock. This gives a zeroed seat, or NULL. */
struct iot_seat *iot_board_seat(struct iot_board *board);
void iot_board_vacate(struct iot_board *board, struct iot_seat *seat);

/* Replaces the seat's tally, unless there is no room. */
bool iot_board_put(struct iot_board *board, struct iot_seat *seat, const struct iot_text *text);
void iot_board_get(struct iot_board *board, const struct iot_seat *seat, struct iot_text *text);

/* The size of the seat's tally. */
size_t iot_board_chunks(const struct iot_board *board, const struct iot_seat *seat);

/* Whether the seat's process is there and has not ended. One that has gone is marked as dead. */
bool iot_board_is_alive(struct iot_board *board, struct iot_seat *seat);

#define IOT_EACH_SEAT(seat, board)                                                                 \
    for (struct iot_seat * (seat) = (board)->seats; (seat) < (board)->seats + (board)->seat_count; \
         (seat)++)

#endif
