"""Each half of the job starts a run of its own."""

import sys

import iotimes
from mpi4py import MPI

world = MPI.COMM_WORLD
half = world.Split(world.rank // 2)
try:
    iotimes.mpi_init(half.py2f())
except TypeError:
    pass
else:
    sys.exit("a number was taken for a communicator")

try:
    iotimes.mpi_init(half)
except iotimes.MPIError as error:
    with open("/proc/self/maps") as maps:
        # One write, so that the ranks' lines do not mix.
        sys.stdout.write(f"{error} {'libiotimes-mpi' in maps.read()} {world.allreduce(1)}\n")
    sys.exit()
with iotimes.region(f"half {world.rank // 2}"):
    iotimes.mpi_summary()
