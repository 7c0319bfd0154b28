"""Writes three steps of 1,000 doubles through the Python binding, and reads them back."""
import adios2
import numpy

stream = adios2.Stream if hasattr(adios2, "Stream") else adios2.open

with stream("out.bp", "w") as file:
    for _ in range(3):
        if hasattr(file, "begin_step"):
            file.begin_step()
        file.write("u", numpy.ones(1000), [1000], [0], [1000])
        file.end_step()

with stream("out.bp", "r") as file:
    for step in file.steps() if hasattr(adios2, "Stream") else file:
        assert step.read("u").sum() == 1000
