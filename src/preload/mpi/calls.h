/* The MPI calls that are timed: category, C name, Fortran name, number of arguments in C.
 *
 * This is included once for each use, with three macros defined: IOT_C_CALL(category, name, count),
 * IOT_FORTRAN_CALL(category, symbol, count, extra) and IOT_IO_CALL(category, name, count, watcher,
 * op, form). Fortran has `extra` arguments more: the error code, and the length of a string. The
 * third is for the C calls that preload/mpiio watches, each under its MPI_ and its PMPI_ name.
 *
 * The preloaded module may meet any MPI, and has all calls. libiotimes-pmpi has those of its own
 * MPI, so that a link test finds no others, and only times them. */
#include "config.h"

#ifdef IOT_PRELOADED
#define IOT_WATCHED(category, c, count, watcher, op, form)                                         \
    IOT_IO_CALL(category, MPI_##c, count, watcher, op, form)                                       \
    IOT_IO_CALL(category, PMPI_##c, count, watcher, op, (form) | IOT_PMPI)
#else
#define IOT_WATCHED(category, c, count, watcher, op, form) IOT_C_CALL(category, MPI_##c, count)
#endif
#if defined IOT_PRELOADED || defined IOT_MPI_HAS_LARGE_COUNTS
#define IOT_IF_LARGE(...) __VA_ARGS__
#else
#define IOT_IF_LARGE(...)
#endif

#define IOT_FORTRAN_CALLS(category, name, count, extra)                                            \
    IOT_FORTRAN_CALL(category, mpi_##name##_, count, extra)                                        \
    IOT_FORTRAN_CALL(category, mpi_##name##_f08_, count, extra)
#define IOT_CALL(category, c, fortran, count)                                                      \
    IOT_C_CALL(category, MPI_##c, count) IOT_FORTRAN_CALLS(category, fortran, count, 1)
/* One that MPI 4 also has with large counts. */
#define IOT_LARGE_CALL(category, c, fortran, count)                                                \
    IOT_CALL(category, c, fortran, count) IOT_IF_LARGE(IOT_C_CALL(category, MPI_##c##_c, count))
/* One that can end a file's request. */
#define IOT_ENDING_CALL(category, c, fortran, count, watcher, form)                                \
    IOT_WATCHED(category, c, count, watcher, WAIT, form)                                           \
    IOT_FORTRAN_CALLS(category, fortran, count, 1)
#define IOT_FILE_CALL(name, count, extra, watcher, op)                                             \
    IOT_WATCHED(FILE, File_##name, count, watcher, op, 0)                                          \
    IOT_FORTRAN_CALLS(FILE, file_##name, count, extra)
#define IOT_TRANSFER(name, count, op, form)                                                        \
    IOT_WATCHED(FILE, File_##name, count, transfer, op, form)                                      \
    IOT_IF_LARGE(IOT_WATCHED(FILE, File_##name##_c, count, transfer, op, (form) | IOT_LARGE))      \
    IOT_FORTRAN_CALLS(FILE, file_##name, count, 1)
#define IOT_TRANSFERS(verb, op)                                                                    \
    IOT_TRANSFER(verb, 5, op, 0)                                                                   \
    IOT_TRANSFER(verb##_at, 6, op, IOT_AT)                                                         \
    IOT_TRANSFER(verb##_shared, 5, op, 0)                                                          \
    IOT_TRANSFER(verb##_all, 5, op, IOT_ALL)                                                       \
    IOT_TRANSFER(verb##_at_all, 6, op, IOT_AT | IOT_ALL)                                           \
    IOT_TRANSFER(verb##_ordered, 5, op, IOT_ALL)                                                   \
    IOT_TRANSFER(i##verb, 5, op, IOT_STARTS)                                                       \
    IOT_TRANSFER(i##verb##_at, 6, op, IOT_STARTS | IOT_AT)                                         \
    IOT_TRANSFER(i##verb##_shared, 5, op, IOT_STARTS)                                              \
    IOT_TRANSFER(i##verb##_all, 5, op, IOT_STARTS | IOT_ALL)                                       \
    IOT_TRANSFER(i##verb##_at_all, 6, op, IOT_STARTS | IOT_AT | IOT_ALL)                           \
    IOT_TRANSFER(verb##_all_begin, 4, op, IOT_BEGINS | IOT_ALL)                                    \
    IOT_TRANSFER(verb##_at_all_begin, 5, op, IOT_BEGINS | IOT_AT | IOT_ALL)                        \
    IOT_TRANSFER(verb##_ordered_begin, 4, op, IOT_BEGINS | IOT_ALL)                                \
    IOT_FILE_CALL(verb##_all_end, 3, 1, end, op)                                                   \
    IOT_FILE_CALL(verb##_at_all_end, 3, 1, end, op)                                                \
    IOT_FILE_CALL(verb##_ordered_end, 3, 1, end, op)

IOT_LARGE_CALL(ALL_TO_ALL, Alltoall, alltoall, 7)
IOT_LARGE_CALL(ALL_TO_ALL, Alltoallv, alltoallv, 9)
IOT_LARGE_CALL(ALL_TO_ALL, Alltoallw, alltoallw, 9)
IOT_LARGE_CALL(ALL_TO_ALL, Ialltoall, ialltoall, 8)
IOT_LARGE_CALL(ALL_TO_ALL, Ialltoallv, ialltoallv, 10)
IOT_LARGE_CALL(ALL_TO_ALL, Ialltoallw, ialltoallw, 10)
IOT_LARGE_CALL(ALL_TO_ALL, Ineighbor_alltoall, ineighbor_alltoall, 8)
IOT_LARGE_CALL(ALL_TO_ALL, Ineighbor_alltoallv, ineighbor_alltoallv, 10)
IOT_LARGE_CALL(ALL_TO_ALL, Ineighbor_alltoallw, ineighbor_alltoallw, 10)
IOT_LARGE_CALL(ALL_TO_ALL, Neighbor_alltoall, neighbor_alltoall, 7)
IOT_LARGE_CALL(ALL_TO_ALL, Neighbor_alltoallv, neighbor_alltoallv, 9)
IOT_LARGE_CALL(ALL_TO_ALL, Neighbor_alltoallw, neighbor_alltoallw, 9)

IOT_LARGE_CALL(BROADCAST, Bcast, bcast, 5)
IOT_LARGE_CALL(BROADCAST, Ibcast, ibcast, 6)

IOT_CALL(PROBE, Improbe, improbe, 6)
IOT_CALL(PROBE, Iprobe, iprobe, 5)
IOT_CALL(PROBE, Mprobe, mprobe, 5)
IOT_CALL(PROBE, Probe, probe, 4)

IOT_LARGE_CALL(REDUCE, Allreduce, allreduce, 6)
IOT_LARGE_CALL(REDUCE, Exscan, exscan, 6)
IOT_LARGE_CALL(REDUCE, Iallreduce, iallreduce, 7)
IOT_LARGE_CALL(REDUCE, Iexscan, iexscan, 7)
IOT_LARGE_CALL(REDUCE, Ireduce, ireduce, 8)
IOT_LARGE_CALL(REDUCE, Ireduce_scatter, ireduce_scatter, 7)
IOT_LARGE_CALL(REDUCE, Ireduce_scatter_block, ireduce_scatter_block, 7)
IOT_LARGE_CALL(REDUCE, Iscan, iscan, 7)
IOT_LARGE_CALL(REDUCE, Reduce, reduce, 7)
IOT_LARGE_CALL(REDUCE, Reduce_scatter, reduce_scatter, 6)
IOT_LARGE_CALL(REDUCE, Reduce_scatter_block, reduce_scatter_block, 6)
IOT_LARGE_CALL(REDUCE, Scan, scan, 6)

IOT_LARGE_CALL(GATHER, Allgather, allgather, 7)
IOT_LARGE_CALL(GATHER, Allgatherv, allgatherv, 8)
IOT_LARGE_CALL(GATHER, Gather, gather, 8)
IOT_LARGE_CALL(GATHER, Gatherv, gatherv, 9)
IOT_LARGE_CALL(GATHER, Iallgather, iallgather, 8)
IOT_LARGE_CALL(GATHER, Iallgatherv, iallgatherv, 9)
IOT_LARGE_CALL(GATHER, Igather, igather, 9)
IOT_LARGE_CALL(GATHER, Igatherv, igatherv, 10)
IOT_LARGE_CALL(GATHER, Ineighbor_allgather, ineighbor_allgather, 8)
IOT_LARGE_CALL(GATHER, Ineighbor_allgatherv, ineighbor_allgatherv, 9)
IOT_LARGE_CALL(GATHER, Neighbor_allgather, neighbor_allgather, 7)
IOT_LARGE_CALL(GATHER, Neighbor_allgatherv, neighbor_allgatherv, 8)

IOT_LARGE_CALL(SCATTER, Iscatter, iscatter, 9)
IOT_LARGE_CALL(SCATTER, Iscatterv, iscatterv, 10)
IOT_LARGE_CALL(SCATTER, Scatter, scatter, 8)
IOT_LARGE_CALL(SCATTER, Scatterv, scatterv, 9)

IOT_LARGE_CALL(REQUEST, Bsend_init, bsend_init, 7)
IOT_CALL(REQUEST, Cancel, cancel, 1)
IOT_LARGE_CALL(REQUEST, Recv_init, recv_init, 7)
IOT_ENDING_CALL(REQUEST, Request_free, request_free, 1, abandon, 0)
IOT_CALL(REQUEST, Request_get_status, request_get_status, 3)
IOT_LARGE_CALL(REQUEST, Rsend_init, rsend_init, 7)
IOT_LARGE_CALL(REQUEST, Send_init, send_init, 7)
IOT_LARGE_CALL(REQUEST, Ssend_init, ssend_init, 7)
IOT_CALL(REQUEST, Start, start, 1)
IOT_CALL(REQUEST, Startall, startall, 2)
IOT_ENDING_CALL(REQUEST, Test, test, 3, complete, IOT_POLLS)
IOT_ENDING_CALL(REQUEST, Testall, testall, 4, complete, IOT_POLLS | IOT_LIST | IOT_EACH)
IOT_ENDING_CALL(REQUEST, Testany, testany, 5, complete, IOT_POLLS | IOT_LIST)
IOT_ENDING_CALL(REQUEST, Testsome, testsome, 5, complete, IOT_POLLS | IOT_LIST | IOT_SOME)

IOT_ENDING_CALL(WAIT, Wait, wait, 2, complete, 0)
IOT_ENDING_CALL(WAIT, Waitall, waitall, 3, complete, IOT_LIST | IOT_EACH)
IOT_ENDING_CALL(WAIT, Waitany, waitany, 4, complete, IOT_LIST)
IOT_ENDING_CALL(WAIT, Waitsome, waitsome, 5, complete, IOT_LIST | IOT_SOME)

IOT_LARGE_CALL(POINT_TO_POINT, Bsend, bsend, 6)
IOT_LARGE_CALL(POINT_TO_POINT, Ibsend, ibsend, 7)
IOT_LARGE_CALL(POINT_TO_POINT, Imrecv, imrecv, 5)
IOT_LARGE_CALL(POINT_TO_POINT, Irecv, irecv, 7)
IOT_LARGE_CALL(POINT_TO_POINT, Irsend, irsend, 7)
IOT_LARGE_CALL(POINT_TO_POINT, Isend, isend, 7)
IOT_LARGE_CALL(POINT_TO_POINT, Issend, issend, 7)
IOT_LARGE_CALL(POINT_TO_POINT, Mrecv, mrecv, 5)
IOT_LARGE_CALL(POINT_TO_POINT, Recv, recv, 7)
IOT_LARGE_CALL(POINT_TO_POINT, Rsend, rsend, 6)
IOT_LARGE_CALL(POINT_TO_POINT, Send, send, 6)
IOT_LARGE_CALL(POINT_TO_POINT, Sendrecv, sendrecv, 12)
IOT_LARGE_CALL(POINT_TO_POINT, Sendrecv_replace, sendrecv_replace, 9)
IOT_LARGE_CALL(POINT_TO_POINT, Ssend, ssend, 6)

IOT_CALL(BARRIER, Barrier, barrier, 1)
IOT_CALL(BARRIER, Ibarrier, ibarrier, 2)

IOT_CALL(COMMUNICATOR, Cart_create, cart_create, 6)
IOT_CALL(COMMUNICATOR, Cart_sub, cart_sub, 3)
IOT_CALL(COMMUNICATOR, Comm_create, comm_create, 3)
IOT_CALL(COMMUNICATOR, Comm_create_group, comm_create_group, 4)
IOT_CALL(COMMUNICATOR, Comm_dup, comm_dup, 2)
IOT_CALL(COMMUNICATOR, Comm_dup_with_info, comm_dup_with_info, 3)
IOT_CALL(COMMUNICATOR, Comm_split, comm_split, 4)
IOT_CALL(COMMUNICATOR, Comm_split_type, comm_split_type, 5)

IOT_FILE_CALL(open, 5, 2, open, OPEN)
IOT_FILE_CALL(close, 1, 1, close, CLOSE)
IOT_FILE_CALL(delete, 2, 2, delete, META)
IOT_FILE_CALL(get_position_shared, 2, 1, use, META)
IOT_FILE_CALL(get_size, 2, 1, use, META)
IOT_FILE_CALL(preallocate, 2, 1, use, META)
IOT_FILE_CALL(seek, 3, 1, use, META)
IOT_FILE_CALL(seek_shared, 3, 1, use, META)
IOT_FILE_CALL(set_atomicity, 2, 1, use, DEFINE)
IOT_FILE_CALL(set_info, 2, 1, use, DEFINE)
IOT_FILE_CALL(set_size, 2, 1, use, META)
IOT_FILE_CALL(set_view, 6, 2, use, DEFINE)
IOT_FILE_CALL(sync, 1, 1, use, SYNC)
IOT_TRANSFERS(read, READ)
IOT_TRANSFERS(write, WRITE)

#if defined IOT_PRELOADED || defined IOT_MPI_HAS_4_REQUESTS
IOT_LARGE_CALL(REQUEST, Allgather_init, allgather_init, 9)
IOT_LARGE_CALL(REQUEST, Allgatherv_init, allgatherv_init, 10)
IOT_LARGE_CALL(REQUEST, Allreduce_init, allreduce_init, 8)
IOT_LARGE_CALL(REQUEST, Alltoall_init, alltoall_init, 9)
IOT_LARGE_CALL(REQUEST, Alltoallv_init, alltoallv_init, 11)
IOT_LARGE_CALL(REQUEST, Alltoallw_init, alltoallw_init, 11)
IOT_CALL(REQUEST, Barrier_init, barrier_init, 3)
IOT_LARGE_CALL(REQUEST, Bcast_init, bcast_init, 7)
IOT_LARGE_CALL(REQUEST, Exscan_init, exscan_init, 8)
IOT_LARGE_CALL(REQUEST, Gather_init, gather_init, 10)
IOT_LARGE_CALL(REQUEST, Gatherv_init, gatherv_init, 11)
IOT_LARGE_CALL(REQUEST, Neighbor_allgather_init, neighbor_allgather_init, 9)
IOT_LARGE_CALL(REQUEST, Neighbor_allgatherv_init, neighbor_allgatherv_init, 10)
IOT_LARGE_CALL(REQUEST, Neighbor_alltoall_init, neighbor_alltoall_init, 9)
IOT_LARGE_CALL(REQUEST, Neighbor_alltoallv_init, neighbor_alltoallv_init, 11)
IOT_LARGE_CALL(REQUEST, Neighbor_alltoallw_init, neighbor_alltoallw_init, 11)
IOT_CALL(REQUEST, Parrived, parrived, 3)
IOT_CALL(REQUEST, Pready, pready, 2)
IOT_CALL(REQUEST, Pready_list, pready_list, 3)
IOT_CALL(REQUEST, Pready_range, pready_range, 3)
IOT_CALL(REQUEST, Precv_init, precv_init, 9)
IOT_CALL(REQUEST, Psend_init, psend_init, 9)
IOT_LARGE_CALL(REQUEST, Reduce_init, reduce_init, 9)
IOT_LARGE_CALL(REQUEST, Reduce_scatter_block_init, reduce_scatter_block_init, 8)
IOT_LARGE_CALL(REQUEST, Reduce_scatter_init, reduce_scatter_init, 8)
IOT_LARGE_CALL(REQUEST, Scan_init, scan_init, 8)
IOT_LARGE_CALL(REQUEST, Scatter_init, scatter_init, 10)
IOT_LARGE_CALL(REQUEST, Scatterv_init, scatterv_init, 11)

IOT_LARGE_CALL(POINT_TO_POINT, Isendrecv, isendrecv, 12)
IOT_LARGE_CALL(POINT_TO_POINT, Isendrecv_replace, isendrecv_replace, 9)
#endif

#undef IOT_C_CALL
#undef IOT_FORTRAN_CALL
#undef IOT_IO_CALL
