"""Writes three numbered dumps in Python's usual ways, and reads the last ones back."""

import gzip
import pickle
import random
import shutil
import subprocess

field = random.Random(1).sample(range(10**9), 20000)
for step in range(3):
    with open(f"text.{step}.dat", "w") as file:
        for value in field:
            print(value, file=file)
    with open(f"pickle.{step}.dat", "wb") as file:
        pickle.dump(field, file)
    with gzip.GzipFile(f"packed.{step}.dat", "wb", compresslevel=1, mtime=0) as file:
        file.write(pickle.dumps(field))
    shutil.copyfile(f"pickle.{step}.dat", f"copy.{step}.dat")

with open("text.2.dat") as file:
    assert [int(line) for line in file] == field

# The child's descriptors are rearranged after vfork, in this process's memory.
with open("parent.dat", "wb", buffering=0) as own, open("child.dat", "wb") as handed:
    own.write(bytes(100000))
    subprocess.run(["head", "-c", "200000", "/dev/zero"], stdout=handed, check=True)
    own.write(bytes(100000))
