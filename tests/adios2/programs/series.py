"""Writes an openPMD series of that name and encoding, with its meshes in an unusual group."""
import sys

import numpy
import openpmd_api as api

series = api.Series(sys.argv[1], api.Access.create)
series.iteration_encoding = getattr(api.Iteration_Encoding, sys.argv[2])
series.meshes_path = "grids/"
values = numpy.ones(1000)
for number in (100, 200):
    iteration = series.write_iterations()[number]
    for part in (iteration.meshes["E"]["x"], iteration.particles["e"]["position"]["y"]):
        part.reset_dataset(api.Dataset(values.dtype, values.shape))
        part.store_chunk(values)
    iteration.close()
series.close()
