"""Finds the process's one libiotimes, and gives its functions their types."""

import ctypes
import os
import warnings
from typing import Any, Callable, Optional

from . import _build


def installed(folder: str, name: str) -> str:
    """A file of this installation, which may have been moved since."""
    here = os.path.dirname(os.path.realpath(__file__))
    moved = os.path.normpath(os.path.join(here, os.path.relpath(folder, _build.PACKAGE), name))
    return moved if os.path.exists(moved) else os.path.join(folder, name)


def loaded(name: str) -> Optional[ctypes.CDLL]:
    """The library of that soname or path, if the process has it already."""
    try:
        return ctypes.CDLL(name, mode=os.RTLD_NOLOAD)
    except OSError:
        return None


def _load_core() -> Optional[ctypes.CDLL]:
    # That of `iotimes run` or of an extension module comes first: a second would have its own run.
    name = "libiotimes" + _build.LIBRARY_SUFFIX
    library = loaded(name) if _build.LIBRARY_SUFFIX else None
    if library is None and _build.ENABLED:
        try:
            library = ctypes.CDLL(installed(_build.LIBRARIES, name))
        except OSError as error:
            raise ImportError(f"iotimes cannot load its library: {error}") from None
    return library if hasattr(library, "iotimes_init") else None


core = _load_core()


def _absent(name: str, zero: Any) -> Callable[..., Any]:
    def call(*arguments: Any) -> Any:
        if core is not None:
            warnings.warn(
                f"{name} does nothing: the process has loaded an older libiotimes, which lacks it",
                RuntimeWarning,
            )
        return zero

    return call


def bind(name: str, result: Any, *parameters: Any, waits: bool = False) -> Callable[..., Any]:
    """The function iotimes_<name>, or compiled out one that gives 0.

    Only one that `waits` lets other threads run, since taking the interpreter back from them would
    cost milliseconds, which would count as the program's.
    """
    name = "iotimes_" + name
    if core is None or not hasattr(core, name):
        return _absent(name, result().value)
    prototype = ctypes.CFUNCTYPE if waits else ctypes.PYFUNCTYPE
    return prototype(result, *parameters)((name, core))


_version = bind("version", ctypes.c_char_p)


def version() -> str:
    """The release of the library in use, such as "1.0.0"."""
    return _build.VERSION if core is None else str(_version().decode())
