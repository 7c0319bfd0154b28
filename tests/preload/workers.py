"""Usage: workers.py fork|spawn [first] [many] [killed]

Four workers write 64,000 bytes, in 8 or in many files, and are then ended by a signal. Their parent
may write 80 bytes first, and be killed afterwards.
"""

import multiprocessing
import os
import signal
import sys

import h5py

FILES = 400 if "many" in sys.argv else 8


def write(number, count=8000 // FILES):
    with h5py.File(f"part_{number}.h5", "w") as file:
        file["x"] = [1.0] * count


if __name__ == "__main__":
    if "first" in sys.argv:
        write("index", 10)
    with multiprocessing.get_context(sys.argv[1]).Pool(4) as pool:
        pool.map(write, range(FILES), 1)
    if "killed" in sys.argv:
        os.kill(os.getpid(), signal.SIGKILL)
