"""Causes of slow output in ADIOS2. The arguments are those of scene.h."""

import sys
import time

import adios2
import numpy
from mpi4py import MPI

world = MPI.COMM_WORLD
scene, fixed = sys.argv[1], len(sys.argv) > 2
late = scene == "late" and not fixed and world.rank == world.size - 1
count = 1 << 19 if scene == "aggregator" else 1 << 15

adios = adios2.Adios(world)
io = adios.declare_io("out")
io.set_parameter("NumAggregators", "1" if scene == "aggregator" and not fixed else str(world.size))
with adios2.Stream(io, "out.bp", "w", world) as stream:
    for _ in stream.steps(3):
        time.sleep(0.45 if late else 0.05)
        stream.write("u", numpy.ones(count), [world.size * count], [world.rank * count], [count])
