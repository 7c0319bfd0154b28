/* Plays a seeded random schedule of ranks, threads and nested calls on scripted clocks, and prints
 * the figures that are true of it. The ranks are processes, joined by sockets, whose clocks differ.
 * Usage: schedule SEED RANKS */
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "chance.h"
#include "summary/peers.h"
#include "trace/io.h"

enum { RANKS = 6, THREADS = 3, DUMPS = 6, EVENTS = 4096, LONGEST_MS = 60000 };

enum act {
    DUMP_BEGIN,
    DUMP_END,
    FIELD_FLUSH,
    FIELD_END, /* through the API */
    FILE_CREATE,
    FILE_CLOSE,
    WRITE,
    READ,
    INNER,
    LEAVE,
    FAIL,
    WAIT,
    WAKE
};

struct event {
    unsigned ms;
    unsigned rank;
    unsigned thread;
    enum act act;
    uint64_t value;
    size_t order;
};

static uint64_t state;
static struct event events[EVENTS];
static size_t event_count;

/* The truth, a millisecond at a time. */
static struct {
    bool output[LONGEST_MS], foreground[LONGEST_MS], reading[LONGEST_MS];
    uint64_t bytes, read_bytes;
    unsigned dumps, run_ms;
} truth;

/* Where the next event goes. */
struct pen {
    unsigned rank, thread, ms;
};

static void put(struct pen pen, enum act act, uint64_t value)
{
    if (event_count == EVENTS)
        abort();
    events[event_count] = (struct event){pen.ms, pen.rank, pen.thread, act, value, event_count};
    event_count++;
}

static void mark_output(struct pen from, unsigned end)
{
    for (unsigned ms = from.ms; ms < end; ms++) {
        truth.output[ms] = true;
        truth.foreground[ms] |= from.thread == 0;
    }
}

/* Some time inside a call, with calls and MPI waits nested in it. */
static void plan_inside(struct pen *pen, unsigned depth)
{
    pen->ms += chance(&state, 20);
    for (unsigned count = depth < 3 ? chance(&state, 3) : 0; count > 0; count--) {
        bool waits = chance(&state, 2);
        put(*pen, waits ? WAIT : INNER, chance(&state, 1000));
        plan_inside(pen, waits ? 3 : depth + 1);
        put(*pen, waits ? WAKE : LEAVE, 0);
    }
}

static void plan_call(struct pen *pen, enum act begin, uint64_t value, enum act end)
{
    struct pen start = *pen;
    put(*pen, begin, value);
    plan_inside(pen, 0);
    put(*pen, end, 0);
    for (unsigned ms = start.ms; begin == READ && ms < pen->ms; ms++)
        truth.reading[ms] = true;
    if (begin != READ)
        mark_output(start, pen->ms);
}

/* A thread's writes. Its first succeeds. Returns when the last one ends. */
static unsigned plan_writes(struct pen pen, bool api)
{
    for (unsigned i = 0, count = 1 + chance(&state, 3); i < count; i++) {
        uint64_t bytes = (UINT64_C(5000) + chance(&state, 100000)) << (chance(&state, 8) ? 0 : 18);
        bool fails = !api && i && !chance(&state, 6);
        pen.ms += chance(&state, 30);
        plan_call(&pen, api ? FIELD_FLUSH : WRITE, bytes, api ? FIELD_END : fails ? FAIL : LEAVE);
        truth.bytes += fails ? 0 : bytes;
    }
    return pen.ms;
}

/* One thread begins and ends the rank's part of a dump, and any may write in it. */
static unsigned plan_part(struct pen owner, unsigned dump, bool api)
{
    struct pen start = owner;
    if (api)
        put(owner, DUMP_BEGIN, dump);
    else
        plan_call(&owner, FILE_CREATE, dump, LEAVE);
    unsigned end = owner.ms;
    for (unsigned thread = 0; thread < THREADS; thread++) {
        if (thread != owner.thread && chance(&state, 2))
            continue;
        unsigned done = plan_writes((struct pen){owner.rank, thread, owner.ms}, api);
        end = done > end ? done : end;
    }
    owner.ms = end + chance(&state, 20);
    if (api) {
        put(owner, DUMP_END, 0);
        mark_output(start, owner.ms);
    } else {
        plan_call(&owner, FILE_CLOSE, 0, LEAVE);
    }
    return owner.ms;
}

static void plan(unsigned ranks)
{
    bool api = chance(&state, 2);
    bool in_turn = !chance(&state, 3);
    unsigned writers = 1 + chance(&state, (1U << ranks) - 1);
    unsigned now = 0;
    for (unsigned rank = 0; rank < ranks && !chance(&state, 2); rank++) {
        struct pen pen = {rank, chance(&state, THREADS), chance(&state, 100)};
        uint64_t bytes = chance(&state, 100000);
        plan_call(&pen, READ, bytes, LEAVE);
        truth.read_bytes += bytes;
        now = pen.ms > now ? pen.ms : now;
    }
    truth.dumps = 1 + chance(&state, DUMPS);
    for (unsigned dump = 0; dump < truth.dumps; dump++) {
        unsigned start = now += chance(&state, 1000);
        for (unsigned rank = 0; rank < ranks; rank++) {
            if (!(writers >> rank & 1))
                continue;
            struct pen pen = {rank, chance(&state, 3) ? 0 : chance(&state, THREADS),
                              (in_turn ? now : start) + chance(&state, 200)};
            unsigned end = plan_part(pen, dump, api);
            now = end > now ? end : now;
        }
    }
    truth.run_ms = now + chance(&state, 2) * chance(&state, 500);
}

static int by_time(const void *left, const void *right)
{
    const struct event *one = left;
    const struct event *other = right;
    int order = iot_compare(one->ms, other->ms);
    return order ? order : iot_compare(one->order, other->order);
}

/* What follows runs in each rank. Its threads take turns, in the order of the events. */
static unsigned rank;
static unsigned clock_ms;
static size_t next;
static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t moved = PTHREAD_COND_INITIALIZER;
static struct iot_item *file;

struct stack {
    int depths[8];
    struct iot_item *items[8];
    uint64_t bytes[8];
    size_t size;
    unsigned names;
};

static uint64_t read_clock(void *data)
{
    (void)data;
    return (UINT64_C(1716472984000) + clock_ms + UINT64_C(5000) * (rank % 3)) * IOT_NS_PER_MS;
}

static void push(struct stack *stack, enum iot_op op, struct iot_item *item, uint64_t bytes)
{
    stack->items[stack->size] = item;
    stack->bytes[stack->size] = bytes;
    stack->depths[stack->size++] = iotimes_io_enter(op, item, bytes);
}

static void push_object(struct stack *stack, enum iot_op op, struct iot_item *in, const char *name,
                        uint64_t bytes)
{
    push(stack, op, iotimes_io_object(in, &(struct iot_meaning){name, .kind = IOT_KIND_DATASET}, 0),
         bytes);
}

static void act(const struct event *event, struct stack *stack)
{
    char text[32];
    (void)snprintf(text, sizeof text, "/%c%c", 'a' + event->thread, 'a' + stack->names % 3);
    stack->names += event->act == WRITE || event->act == FIELD_FLUSH;
    struct iot_item *other = iotimes_io_file(IOT_API_HDF5, "other.h5",
                                             event->act == READ ? IOT_TO_READ : IOT_TO_UPDATE, 0);
    switch (event->act) {
    case DUMP_BEGIN:
        iotimes_iteration_begin(10 * event->value);
        break;
    case DUMP_END:
        iotimes_iteration_end();
        break;
    case FIELD_FLUSH:
        iotimes_field_begin(text + 1, event->value, 1);
        iotimes_component_flush(0);
        break;
    case FIELD_END:
        iotimes_component_end(0);
        break;
    case FILE_CREATE:
        (void)snprintf(text, sizeof text, "out.%" PRIu64 ".%u.h5", event->value, rank);
        file = iotimes_io_file(IOT_API_HDF5, text, IOT_TO_CREATE, 0);
        push(stack, IOT_OP_OPEN, iotimes_io_hold(file), 0);
        break;
    case FILE_CLOSE:
        push(stack, IOT_OP_CLOSE, file, 0);
        break;
    case WRITE:
        push_object(stack, IOT_OP_WRITE, file, text, event->value);
        break;
    case READ:
    case INNER:
        push_object(stack, event->act == READ ? IOT_OP_READ : IOT_OP_WRITE, other, "/state",
                    event->value);
        break;
    case LEAVE:
    case FAIL:
        stack->size--;
        iotimes_io_leave(stack->depths[stack->size],
                         event->act == FAIL ? IOT_FAILED : (int64_t)stack->bytes[stack->size]);
        iotimes_io_release(stack->items[stack->size]);
        break;
    case WAIT:
        stack->depths[stack->size] = iotimes_module_mpi_enter(IOT_MPI_WAIT);
        break;
    case WAKE:
        iotimes_module_mpi_leave(stack->depths[stack->size], IOT_MPI_WAIT);
    }
    iotimes_io_release(other);
}

static void *play(void *data)
{
    unsigned thread = *(const unsigned *)data;
    struct stack stack = {0};
    pthread_mutex_lock(&turn);
    while (next < event_count) {
        const struct event *event = &events[next];
        if (event->rank == rank && event->thread != thread) {
            pthread_cond_wait(&moved, &turn);
            continue;
        }
        clock_ms = event->ms;
        if (event->rank == rank)
            act(event, &stack);
        next++;
        pthread_cond_broadcast(&moved);
    }
    pthread_mutex_unlock(&turn);
    return NULL;
}

/* [from][to] */
static int sockets[RANKS][RANKS];

static bool connect_peers(struct iot_peers *peers)
{
    return peers != NULL;
}

static bool send_to(struct iot_peers *peers, int to, const void *data, size_t size)
{
    return send(sockets[peers->rank][to], data, size, 0) == (ssize_t)size;
}

static bool receive_from(struct iot_peers *peers, int from, void *data, size_t size)
{
    return recv(sockets[peers->rank][from], data, size, MSG_WAITALL) == (ssize_t)size;
}

static void disconnect_peers(struct iot_peers *peers)
{
    (void)peers;
}

static int run_rank(unsigned ranks)
{
    static struct iot_peers peers;
    peers = (struct iot_peers){(int)rank,        (int)ranks, -1,           NULL,
                               connect_peers,    send_to,    receive_from, NULL,
                               disconnect_peers, false};
    iotimes_io_watch();
    iotimes_set_clock(read_clock, NULL);
    iotimes_module_start(&peers);
    pthread_t threads[THREADS];
    unsigned numbers[THREADS] = {0, 1, 2};
    for (unsigned i = 1; i < THREADS; i++)
        if (pthread_create(&threads[i], NULL, play, &numbers[i]) != 0)
            return 1;
    play(&numbers[0]);
    for (unsigned i = 1; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    clock_ms = truth.run_ms;
    return iotimes_finalize();
}

static unsigned count_ms(const bool *busy)
{
    unsigned count = 0;
    for (size_t ms = 0; ms < LONGEST_MS; ms++)
        count += busy[ms];
    return count;
}

int main(int argc, char **argv)
{
    unsigned ranks = argc == 3 ? (unsigned)strtoul(argv[2], NULL, 10) : 0;
    if (ranks < 1 || ranks > RANKS)
        return 2;
    state = strtoull(argv[1], NULL, 10);
    plan(ranks);
    qsort(events, event_count, sizeof *events, by_time);
    for (unsigned one = 0; one < ranks; one++) {
        for (unsigned other = 0; other < one; other++) {
            int pair[2];
            if (socketpair(AF_UNIX, SOCK_STREAM, 0, pair) != 0)
                return 1;
            sockets[one][other] = pair[0];
            sockets[other][one] = pair[1];
        }
    }
    for (rank = 0; rank < ranks; rank++)
        if (fork() == 0)
            return run_rank(ranks);
    for (int status = 0; rank > 0; rank--)
        if (wait(&status) < 0 || status != 0)
            return 1;
    printf("dumps=%u ms=%u bytes=%" PRIu64 " read_ms=%u read_bytes=%" PRIu64
           " background_ms=%u run_ms=%u\n",
           truth.dumps, count_ms(truth.output), truth.bytes, count_ms(truth.reading),
           truth.read_bytes, count_ms(truth.output) - count_ms(truth.foreground), truth.run_ms);
    return 0;
}
