"""A run on an mpi4py communicator."""

import ctypes
import importlib
from typing import Any, Optional

from . import _build
from ._library import core, installed, loaded, version

_library: Optional[ctypes.CDLL] = None


class MPIError(RuntimeError):
    """This iotimes cannot communicate through mpi4py's MPI. Nothing has been started."""


def _identity(library: Optional[ctypes.CDLL]) -> Optional[int]:
    """Tells which MPI a library is linked with, by a function that no profiling tool replaces."""
    function = getattr(library, "PMPI_Get_version", None)
    return None if function is None else ctypes.cast(function, ctypes.c_void_p).value


def _refuse(reason: str) -> MPIError:
    return MPIError(
        f"iotimes.mpi_init: {reason}. Build iotimes and mpi4py with one MPI, or call "
        "iotimes.init(), which takes the rank from the launcher."
    )


def _load(mpi: Any) -> ctypes.CDLL:
    # Even loading a second MPI can crash the first, so the library is loaded only if it fits.
    name = "libiotimes-mpi" + _build.LIBRARY_SUFFIX
    theirs = _identity(loaded(mpi.__file__))
    library = loaded(name)
    if library is None and _build.ENABLED:
        if not _build.MPI_SONAMES:
            raise _refuse("this iotimes was built without MPI, or with a static one")
        if version() != _build.VERSION:
            raise _refuse(
                f"the module is of {_build.VERSION}, and the process's libiotimes of {version()}"
            )
        if theirs and any(_identity(loaded(soname)) == theirs for soname in _build.MPI_SONAMES):
            library = ctypes.CDLL(installed(_build.LIBRARIES, name))
    if library is None or _identity(library) != theirs:
        vendor, release = mpi.get_vendor()
        raise _refuse(
            f"mpi4py uses {vendor} {'.'.join(map(str, release))}, and iotimes was built with "
            f"another MPI library ({' '.join(_build.MPI_SONAMES) or 'none'})"
        )
    return library


def mpi_init(comm: Any = None) -> None:
    """Starts a run of the ranks in an mpi4py communicator, by default COMM_WORLD. Collective.

    Raises MPIError, on every rank alike, if mpi4py has another MPI than iotimes was built with.
    """
    global _library
    mpi = importlib.import_module("mpi4py.MPI")
    comm = mpi.COMM_WORLD if comm is None else comm
    if not isinstance(comm, mpi.Comm):
        raise TypeError(f"iotimes.mpi_init takes an mpi4py communicator, not {type(comm).__name__}")
    if core is None:
        return
    _library = _load(mpi)
    # Open MPI aborts on a conversion outside its lifetime, where the library warns.
    usable = mpi.Is_initialized() and not mpi.Is_finalized()
    _library.iotimes_fortran_mpi_init(ctypes.c_int(comm.py2f() if usable else 0))


def mpi_summary() -> None:
    """Rewrites the summary with the totals so far. Collective over the ranks of mpi_init()."""
    library = _library or (core and loaded("libiotimes-mpi" + _build.LIBRARY_SUFFIX))
    if library:
        library.iotimes_mpi_summary()
