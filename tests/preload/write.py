"""Writes a plain file and an openPMD series with h5py."""
import h5py
import numpy

with h5py.File("plain.h5", "w") as file:
    file["x/y"] = numpy.zeros(100)
    file.create_dataset("z", (10, 10), "f4", compression="gzip")[2:4] = 1

with h5py.File("plain.h5", "a") as file:
    file["x/y"][:5] = 1

with h5py.File("series.h5", "w") as file:
    file.attrs["openPMD"] = "1.1.0"
    file.attrs["meshesPath"] = "grids/"
    for iteration in 100, 200:
        file[f"data/{iteration}/grids/E/x"] = numpy.zeros(100)
        file.create_dataset(f"data/{iteration}/particles/e/id", data=numpy.zeros(10, "u8"))

with h5py.File("more.h5", "w") as file:
    file["texts"] = ["12345", "678"]
    file.copy(h5py.File("plain.h5")["x"], "copy")
    file[file["copy/y"].ref][:3] = 1
    assert file["texts"][1] == b"678"
