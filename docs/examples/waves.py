"""A solver in Python that writes plots and checkpoints with h5py, and restarts from its checkpoint.

mpiexec -n 2 python3 waves.py && iotimes report
"""

import zlib
from pathlib import Path

import h5py
import iotimes
import numpy as np
from mpi4py import MPI

CELLS = 100_000
comm = MPI.COMM_WORLD
checkpoint = Path(f"état.{comm.rank}.h5")


@iotimes.region
def advance(rho):
    return (np.roll(rho, 1) + np.roll(rho, -1)) / 2


def write(path, step, rho):
    with iotimes.iteration(step, path) as dump, h5py.File(path, "w") as file:
        file.attrs["step"] = step
        with iotimes.field("ρ", rho.nbytes, rho.size):
            file["ρ"] = rho
        dump.close()


def write_medium(path):
    """5 GiB that are the same everywhere, so one compressed chunk serves for all."""
    chunk = np.ones(2**20)
    with iotimes.iteration(0, path), h5py.File(path, "w") as file:
        medium = file.create_dataset("ε", (640 * chunk.size,), "f8", chunks=chunk.shape, compression=1)
        iotimes.field_begin("ε", medium.size * chunk.itemsize, medium.size)
        with iotimes.component(0) as component:
            packed = zlib.compress(chunk)
            component.flush()
            for start in range(0, medium.size, chunk.size):
                medium.id.write_direct_chunk((start,), packed)


def restart():
    with iotimes.read("ρ", 8 * CELLS), h5py.File(checkpoint, "r") as file:
        return file.attrs["step"], file["ρ"][:]


try:
    iotimes.mpi_init(comm)
except iotimes.MPIError:
    iotimes.init()  # mpi4py has another MPI than iotimes, and the launcher tells the rank

if checkpoint.exists():
    done, rho = restart()
else:
    done, rho = 0, np.random.default_rng(comm.rank).random(CELLS)
    write_medium(f"milieu.{comm.rank}.h5")

for step in range(done + 1, done + 4):
    with iotimes.step(step):
        rho = advance(rho)
        write(f"plot.{step}.{comm.rank}.h5", step, rho)
write(checkpoint, step, rho)
