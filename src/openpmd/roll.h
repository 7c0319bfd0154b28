/* A roll call, which finds out without MPI that all ranks wait for each other.
 *
 * Writing HDF5's metadata takes hardly any computing, and a thread that waits for a disk does none,
 * while one that waits in MPI spins. So when every rank keeps spinning, none is writing. A rank
 * answers with an empty file, which rank 0 takes away. One that is slow or stopped does not answer.
 */
#ifndef IOT_OPENPMD_ROLL_H
#define IOT_OPENPMD_ROLL_H

#include <stdbool.h>

struct iot_roll {
    const char *path; /* of the partial file, beside which the answers lie */
    int rank;
    int ranks;
    long thread;              /* the kernel's id of the one that makes the call */
    unsigned long long ticks; /* its user time at the latest turn */
    bool spun;                /* between the last two turns */
    unsigned turns;
    unsigned unanimous; /* on rank 0: calls in a row at which all answered */
};

/* Seconds from one turn to the next. They keep a large job to about 100 answers a second. */
unsigned iot_roll_period(int ranks);

/* Takes this rank's turn. True on rank 0 once the ranks are proved stuck. */
bool iot_roll_turn(struct iot_roll *roll);

/* Takes back this rank's answer. Accepts a roll that has had no turn. */
void iot_roll_end(struct iot_roll *roll);

#endif
