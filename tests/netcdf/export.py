"""Writes three files with xarray in the format that is named, and prints when it was in output."""

import sys
import time

import netCDF4  # noqa: F401 (xarray would import it while the timer runs)
import numpy as np
import xarray as xr

noise = np.random.default_rng(1)
dataset = xr.Dataset(
    {
        "wind": (("time", "y", "x"), noise.random((2, 250, 400))),
        "mask": (("y", "x"), np.ones((250, 400), "i1")),
        "rain": (("time", "y", "x"), noise.random((2, 250, 400), "f4")),
    },
    coords={"time": [0.0, 1.0], "x": np.arange(400.0)},
)
encoding = {"wind": {"zlib": True}} if sys.argv[1] == "NETCDF4" else None
for day in range(3):
    began = time.monotonic()
    dataset.to_netcdf(
        f"day{day}.nc", format=sys.argv[1], engine="netcdf4", encoding=encoding, unlimited_dims="time"
    )
    print(began, time.monotonic())
    time.sleep(0.05)
xr.load_dataset("day0.nc", engine="netcdf4")
