/* Asynchronous calls. The C library's own threads do the work, unseen, so what is timed is handing
 * a request over and waiting for it. A write's bytes count when it is accepted, and a read's when
 * the program asks for its result. */
#include <aio.h>

#include "preload/libc/descriptors.h"

/* glibc notes in a request what it is for, with this bit for the calls that end in 64. */
enum { LARGE = 128 };

static bool is_for(const struct aiocb *request, int operation)
{
    return request && (request->aio_lio_opcode & ~LARGE) == operation;
}

static int hand_over(int (*next)(struct aiocb *), struct aiocb *request, enum iot_op op)
{
    struct iot_leaf leaf = {0};
    size_t bytes = op == IOT_OP_WRITE ? request->aio_nbytes : 0;
    iot_libc_enter(&leaf, op, request->aio_fildes, bytes);
    int result = next(request);
    iot_libc_leave(&leaf, result < 0 ? result : (int64_t)bytes);
    return result;
}

/* The wait is for the first request's file. */
static void begin_waiting(struct iot_leaf *leaf, const struct aiocb *const *list, int count)
{
    for (int i = 0; i < count; i++) {
        if (list[i] && !is_for(list[i], LIO_NOP)) {
            iot_libc_enter(leaf, is_for(list[i], LIO_READ) ? IOT_OP_READ : IOT_OP_WRITE,
                           list[i]->aio_fildes, 0);
            return;
        }
    }
}

/* Requests that are under way may already be gone when the call returns. */
static void note_writes(struct aiocb *const *list, int count)
{
    for (int i = 0; i < count; i++)
        if (is_for(list[i], LIO_WRITE))
            iot_libc_note(IOT_API_POSIX, IOT_OP_WRITE, iot_descriptor_file(list[i]->aio_fildes),
                          list[i]->aio_nbytes);
}

/* MPI waits for a request by asking for it again and again. That is known once it has ended. */
static int note_poll(const struct aiocb *request, int state)
{
    static IOT_THREAD_LOCAL uint64_t polling; /* the start of the call that has had to ask again */
    uint64_t call = iot_libc_is_ready() ? iotimes_io_within(IOT_API_MPI_IO) : 0;
    if (state == EINPROGRESS) {
        polling = call;
    } else if (call && call == polling) {
        struct iot_leaf leaf = {.start = call};
        begin_waiting(&leaf, &request, 1);
        iot_libc_leave(&leaf, 0);
    }
    return state;
}

#define FAMILY(bits)                                                                               \
    IOT_WRAP(int, aio_write##bits, (struct aiocb * request))                                       \
    {                                                                                              \
        return hand_over(IOT_NEXT(aio_write##bits), request, IOT_OP_WRITE);                        \
    }                                                                                              \
    IOT_WRAP(int, aio_read##bits, (struct aiocb * request))                                        \
    {                                                                                              \
        return hand_over(IOT_NEXT(aio_read##bits), request, IOT_OP_READ);                          \
    }                                                                                              \
    IOT_WRAP(int, aio_fsync##bits, (int how, struct aiocb *request))                               \
    {                                                                                              \
        struct iot_leaf leaf = {0};                                                                \
        iot_libc_enter(&leaf, IOT_OP_SYNC, request->aio_fildes, 0);                                \
        int result = IOT_NEXT(aio_fsync##bits)(how, request);                                      \
        iot_libc_leave(&leaf, 0);                                                                  \
        return result;                                                                             \
    }                                                                                              \
    IOT_WRAP(int, aio_suspend##bits,                                                               \
             (const struct aiocb *const *list, int count, const struct timespec *limit))           \
    {                                                                                              \
        struct iot_leaf leaf = {0};                                                                \
        begin_waiting(&leaf, list, count);                                                         \
        int result = IOT_NEXT(aio_suspend##bits)(list, count, limit);                              \
        iot_libc_leave(&leaf, 0);                                                                  \
        return result;                                                                             \
    }                                                                                              \
    IOT_WRAP(int, lio_listio##bits,                                                                \
             (int how, struct aiocb *const *list, int count, struct sigevent *event))              \
    {                                                                                              \
        struct iot_leaf leaf = {0};                                                                \
        note_writes(list, count);                                                                  \
        begin_waiting(&leaf, (const struct aiocb *const *)list, count);                            \
        int result = IOT_NEXT(lio_listio##bits)(how, list, count, event);                          \
        iot_libc_leave(&leaf, 0);                                                                  \
        return result;                                                                             \
    }                                                                                              \
    IOT_WRAP(int, aio_error##bits, (const struct aiocb *request))                                  \
    {                                                                                              \
        return note_poll(request, IOT_NEXT(aio_error##bits)(request));                             \
    }                                                                                              \
    IOT_WRAP(ssize_t, aio_return##bits, (struct aiocb * request))                                  \
    {                                                                                              \
        ssize_t result = IOT_NEXT(aio_return##bits)(request);                                      \
        if (result > 0 && is_for(request, LIO_READ))                                               \
            iot_libc_note(IOT_API_POSIX, IOT_OP_READ, iot_descriptor_file(request->aio_fildes),    \
                          (size_t)result);                                                         \
        return result;                                                                             \
    }
FAMILY()
FAMILY(64)
