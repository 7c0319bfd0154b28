"""Reading and printing this rank's totals."""

import ctypes
import sys
from ctypes import byref, c_char_p, c_double, c_int, c_size_t, c_uint64, c_void_p
from typing import Any, Callable, List, NamedTuple, Optional, TextIO

from ._arguments import Integer, Text, decoded, text, text_or_none, unsigned
from ._library import bind


class Total(NamedTuple):
    """A kind, name and phase, as in summary.csv. `thread` is None for the sum over threads."""

    kind: str
    name: str
    phase: str
    thread: Optional[int]
    calls: int
    bytes: int
    count: int  # type: ignore[assignment]  # the column's name, and a method of every tuple
    seconds: float
    self_seconds: float


class _Stat(ctypes.Structure):
    _fields_ = (
        ("size", c_size_t),
        ("kind", c_char_p),
        ("name", c_char_p),
        ("phase", c_char_p),
        ("thread", c_int),
        ("calls", c_uint64),
        ("bytes", c_uint64),
        ("count", c_uint64),
        ("seconds", c_double),
        ("self_seconds", c_double),
    )


_Visitor = ctypes.CFUNCTYPE(c_int, ctypes.POINTER(_Stat), c_void_p)

_region_seconds = bind("region_seconds", c_double, c_char_p)
_region_calls = bind("region_calls", c_uint64, c_char_p)
_step_seconds = bind("step_seconds", c_double, c_uint64)
_step_counted = bind("step_counted", c_uint64, c_char_p)
_total_seconds = bind("total_seconds", c_double, c_char_p, c_char_p, c_char_p)
_total_calls = bind("total_calls", c_uint64, c_char_p, c_char_p, c_char_p)
_reset = bind("reset", c_int, c_char_p)
_visit = bind("visit", c_int, _Visitor, c_void_p)
_print = bind("print", c_int, c_void_p)
_print_regions = bind("print_regions", c_int, c_void_p, c_char_p, c_char_p, c_int)
_print_loops = bind("print_loops", c_int, c_void_p)
_print_steps = bind("print_steps", c_int, c_void_p)


def region_seconds(name: Text) -> float:
    """The seconds spent in a region so far, summed over threads."""
    return float(_region_seconds(text(name)))


def region_calls(name: Text) -> int:
    """How often a region has been entered, summed over threads."""
    return int(_region_calls(text(name)))


def step_seconds(step: Integer) -> float:
    """The seconds that one of the latest 4,096 finished steps took."""
    return float(_step_seconds(unsigned(step)))


def step_counted(name: Text) -> int:
    """A count's value in the latest step that had it."""
    return int(_step_counted(text(name)))


def total_seconds(kind: Text, name: Optional[Text] = None, phase: Optional[Text] = None) -> float:
    """The seconds of the matching totals. None matches every name or phase."""
    return float(_total_seconds(text(kind), text_or_none(name), text_or_none(phase)))


def total_calls(kind: Text, name: Optional[Text] = None, phase: Optional[Text] = None) -> int:
    """The calls of the matching totals. None matches every name or phase."""
    return int(_total_calls(text(kind), text_or_none(name), text_or_none(phase)))


def reset(kind: Optional[Text] = None) -> None:
    """Sets the totals of one kind, or all, back to zero: after a warm-up, say."""
    _reset(text_or_none(kind))


def totals(by_thread: bool = False) -> List[Total]:
    """Every total, summed over threads. `by_thread` puts each thread's own before those."""
    rows = []

    def take(pointer: Any, data: Any) -> int:
        stat = pointer.contents
        if by_thread or stat.thread < 0:
            names = decoded(stat.kind), decoded(stat.name), decoded(stat.phase)
            figures = stat.calls, stat.bytes, stat.count, stat.seconds, stat.self_seconds
            rows.append(Total(*names, None if stat.thread < 0 else stat.thread, *figures))
        return 0

    _visit(_Visitor(take), None)
    return rows


def _print_to(file: Optional[TextIO], call: Callable[..., Any], *arguments: Any) -> None:
    # C's stdout is not Python's: it has its own buffer, and a notebook does not show it.
    libc = ctypes.CDLL(None)
    libc.open_memstream.restype = c_void_p
    buffer = c_char_p()
    size = c_size_t()
    stream = c_void_p(libc.open_memstream(byref(buffer), byref(size)))
    if not stream:
        raise MemoryError
    try:
        call(stream, *arguments)
    finally:
        libc.fclose(stream)
        tables = buffer.value or b""
        libc.free(buffer)
    (sys.stdout if file is None else file).write(tables.decode("utf-8", "replace"))


def print_tables(file: Optional[TextIO] = None) -> None:
    """Prints every table that has rows."""
    _print_to(file, _print)


def print_regions(
    file: Optional[TextIO] = None,
    title: Optional[Text] = None,
    root: Optional[Text] = None,
    tree: bool = False,
) -> None:
    """Prints the regions, longest first, with their shares of the region `root` or of the run."""
    _print_to(file, _print_regions, text_or_none(title), text_or_none(root), bool(tree))


def print_loops(file: Optional[TextIO] = None) -> None:
    """Prints the loops."""
    _print_to(file, _print_loops)


def print_steps(file: Optional[TextIO] = None) -> None:
    """Prints the stages, steps, layers, sub-models and counts."""
    _print_to(file, _print_steps)
