"""Context managers that pair the calls, also when an exception leaves them.

None keeps anything of a visit, so one may be entered again, and by several threads. A loop is the
exception.
"""

import abc
import functools
import inspect
from types import TracebackType
from typing import Any, Callable, Generator, Optional, Type, TypeVar, cast, overload

from . import _calls
from ._arguments import Integer, Text, text, text_or_none, unsigned

S = TypeVar("S", bound="Scope")
F = TypeVar("F", bound=Callable[..., Any])


class Scope(abc.ABC):
    @abc.abstractmethod
    def _begin(self) -> None: ...

    @abc.abstractmethod
    def _end(self, error: Optional[BaseException]) -> None: ...

    def __enter__(self: S) -> S:
        self._begin()
        return self

    def __exit__(
        self,
        kind: Optional[Type[BaseException]],
        error: Optional[BaseException],
        traceback: Optional[TracebackType],
    ) -> None:
        self._end(error)


class Pair(Scope):
    def __init__(self, begin: Callable[[], None], end: Callable[[], None]) -> None:
        self._begins = begin
        self._ends = end

    def _begin(self) -> None:
        self._begins()

    def _end(self, error: Optional[BaseException]) -> None:
        self._ends()


def _note_failure(words: str, error: Optional[BaseException]) -> None:
    # A generator is closed once its user has had enough. SystemExit is how a handler stops a job.
    if error is None or isinstance(error, GeneratorExit):
        return
    try:
        reason = f"{type(error).__name__}: {error}"
    except Exception:  # noqa: BLE001  # its __str__ is broken, and that must not take its place
        reason = type(error).__name__
    _calls.event(f"{words} {reason[:500].rstrip(': ')}".replace("\0", " "))


class iteration(Scope):
    """A dump, and optionally its file. An exception makes it a failed one."""

    def __init__(self, number: Integer, file: Optional[Text] = None) -> None:
        self._number = unsigned(number)
        self._file = text_or_none(file)

    def _begin(self) -> None:
        _calls.iteration_begin(self._number)
        if self._file is not None:
            _calls.iteration_file(self._file)

    def file(self, path: Text) -> None:
        """Names its file, or the next of several."""
        _calls.iteration_file(path)

    def close(self) -> None:
        """Opens `close`."""
        _calls.iteration_close()

    def _end(self, error: Optional[BaseException]) -> None:
        _note_failure("Output failed:", error)
        _calls.iteration_end()


class field(Scope):
    """A field that is written in one piece: all the time inside is its `flush`."""

    def __init__(self, name: Text, nbytes: Integer, cells: Integer = 0) -> None:
        self._arguments = text(name), unsigned(nbytes), unsigned(cells)

    def _begin(self) -> None:
        _calls.field_begin(*self._arguments)
        _calls.component_flush(0)

    def _end(self, error: Optional[BaseException]) -> None:
        _calls.component_end(0)


class component(Scope):
    """A component, after field_begin(). It starts in `prepare`."""

    def __init__(self, index: Integer) -> None:
        self._index = unsigned(index, 32)

    def _begin(self) -> None:
        _calls.component_prepare(self._index)

    def flush(self) -> None:
        """Opens `flush`."""
        _calls.component_flush(self._index)

    def _end(self, error: Optional[BaseException]) -> None:
        _calls.component_end(self._index)


class species(Pair):
    """A particle species."""

    def __init__(self, name: Text) -> None:
        super().__init__(functools.partial(_calls.species_begin, text(name)), _calls.species_end)

    def flush(self) -> None:
        """Opens `flush` for what remains of it."""
        _calls.species_flush()


class species_slice(Scope):
    """A slice of a species. It starts in `prepare`."""

    def __init__(
        self, index: Integer, nbytes: Integer, particles: Integer, offset: Integer = 0
    ) -> None:
        self._index = unsigned(index, 32)
        self._sizes = unsigned(nbytes), unsigned(particles), unsigned(offset)

    def _begin(self) -> None:
        _calls.slice_prepare(self._index, *self._sizes)

    def flush(self) -> None:
        """Opens `flush`."""
        _calls.slice_flush(self._index)

    def _end(self, error: Optional[BaseException]) -> None:
        _calls.slice_end(self._index)


class read(Scope):
    """A read. One that an exception leaves has no bytes."""

    def __init__(self, name: Text, nbytes: Integer = 0) -> None:
        self._arguments = text(name), unsigned(nbytes)

    def _begin(self) -> None:
        _calls.read_begin(*self._arguments)

    def _end(self, error: Optional[BaseException]) -> None:
        _note_failure("Read failed:", error)
        _calls.read_end()


class Region(Scope):
    """What region() gives."""

    def __init__(self, name: Text) -> None:
        self._name = text(name)

    def _begin(self) -> None:
        _calls._region_begin(self._name)

    def _end(self, error: Optional[BaseException]) -> None:
        _calls._region_end(self._name)

    def __call__(self, function: F) -> F:
        if inspect.isasyncgenfunction(function):
            raise TypeError(
                "iotimes.region cannot decorate an asynchronous generator: use it inside"
            )

        def call(*arguments: Any, **keywords: Any) -> Any:
            with self:
                return function(*arguments, **keywords)

        def generate(*arguments: Any, **keywords: Any) -> Generator[Any, Any, Any]:
            return (yield from _Resumes(self, function(*arguments, **keywords)))

        async def run(*arguments: Any, **keywords: Any) -> Any:
            return await _Resumes(self, function(*arguments, **keywords))

        if inspect.isgeneratorfunction(function):
            return cast(F, functools.wraps(function)(generate))
        if inspect.iscoroutinefunction(function):
            return cast(F, functools.wraps(function)(run))
        return cast(F, functools.wraps(function)(call))


class _Resumes(Generator[Any, Any, Any]):
    """A generator or coroutine that is in a region only while it runs, on whichever thread."""

    def __init__(self, region: Region, inner: Generator[Any, Any, Any]) -> None:
        self._region = region
        self._inner = inner

    def __await__(self) -> Generator[Any, Any, Any]:
        return self

    def send(self, value: Any) -> Any:
        with self._region:
            return self._inner.send(value)

    def throw(self, *error: Any) -> Any:
        with self._region:
            return self._inner.throw(*error)

    def close(self) -> None:
        with self._region:
            self._inner.close()


@overload
def region(name: Text) -> Region: ...
@overload
def region(name: F) -> F: ...
def region(name: Any) -> Any:
    """A region, for `with` or as a decorator. A bare `@iotimes.region` takes the function's name."""
    if not callable(name):
        return Region(name)
    return Region(getattr(name, "__qualname__", type(name).__qualname__))(name)


class loop(Scope):
    """A loop, whose chunks of work any thread may count."""

    def __init__(self, name: Text) -> None:
        self._name = text(name)

    def _begin(self) -> None:
        self._loop = _calls.loop_begin(self._name)

    def chunks(self, count: Integer) -> None:
        _calls.loop_chunks(self._loop, count)

    def _end(self, error: Optional[BaseException]) -> None:
        _calls.loop_end(self._loop)


def nvtx_range(name: Text) -> Scope:
    """A range that only NVTX tools see."""
    return Pair(functools.partial(_calls.range_begin, text(name)), _calls.range_end)


def simulation() -> Scope:
    """The stage `during`."""
    return Pair(_calls.simulation_begin, _calls.simulation_end)


def step(number: Integer) -> Scope:
    """A step of the simulation."""
    return Pair(functools.partial(_calls.step_begin, unsigned(number)), _calls.step_end)


def layer(name: Text) -> Scope:
    """A named part of a step."""
    return Pair(functools.partial(_calls.layer_begin, text(name)), _calls.layer_end)


def submodel(name: Text) -> Scope:
    """A sub-model inside a step."""
    return Pair(functools.partial(_calls.submodel_begin, text(name)), _calls.submodel_end)
