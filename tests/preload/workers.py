"""Usage: workers.py fork|spawn [first]

Four workers write eight files of 8,000 bytes, and are then ended by a signal. With "first", their
parent has written 80 bytes before.
"""

import multiprocessing
import sys

import h5py


def write(number, count=1000):
    with h5py.File(f"part_{number}.h5", "w") as file:
        file["x"] = [1.0] * count


if __name__ == "__main__":
    if "first" in sys.argv:
        write("index", 10)
    with multiprocessing.get_context(sys.argv[1]).Pool(4) as pool:
        pool.map(write, range(8), 1)
