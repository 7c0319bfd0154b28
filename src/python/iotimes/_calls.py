"""The recording calls of iotimes.h, without their prefix."""

from ctypes import c_char_p, c_int, c_size_t, c_uint, c_uint64
from typing import Optional

from ._arguments import Integer, Text, text, text_or_none, unsigned
from ._library import bind

_init = bind("init", c_int, waits=True)
_finalize = bind("finalize", c_int, waits=True)
_flush = bind("flush", c_int, waits=True)
_set_level = bind("set_level", c_int, c_int, waits=True)
_level = bind("level", c_int)
_metadata = bind("metadata", c_int, c_char_p, c_char_p)
_iteration_begin = bind("iteration_begin", c_int, c_uint64)
_iteration_file = bind("iteration_file", c_int, c_char_p)
_field_begin = bind("field_begin", c_int, c_char_p, c_uint64, c_uint64)
_component_prepare = bind("component_prepare", c_int, c_uint)
_component_flush = bind("component_flush", c_int, c_uint)
_component_end = bind("component_end", c_int, c_uint)
_species_begin = bind("species_begin", c_int, c_char_p)
_slice_prepare = bind("slice_prepare", c_int, c_uint, c_uint64, c_uint64, c_uint64)
_slice_flush = bind("slice_flush", c_int, c_uint)
_slice_end = bind("slice_end", c_int, c_uint)
_species_flush = bind("species_flush", c_int)
_species_end = bind("species_end", c_int)
_iteration_close = bind("iteration_close", c_int)
_iteration_end = bind("iteration_end", c_int)
_event = bind("fortran_event", c_int, c_char_p)  # ctypes cannot call a variadic function everywhere
_read_begin = bind("read_begin", c_int, c_char_p, c_uint64)
_read_end = bind("read_end", c_int)
_region_begin = bind("region_begin", c_int, c_char_p)
_region_end = bind("region_end", c_int, c_char_p)
_region_enable = bind("region_enable", c_int, c_int)
_range_begin = bind("range_begin", c_int, c_char_p)
_range_end = bind("range_end", c_int)
_loop_begin = bind("loop_begin_in", c_size_t, c_char_p, c_char_p)
_loop_chunks = bind("loop_chunks", c_int, c_size_t, c_uint64)
_loop_end = bind("loop_end", c_int, c_size_t)
_simulation_begin = bind("simulation_begin", c_int)
_simulation_end = bind("simulation_end", c_int)
_step_begin = bind("step_begin", c_int, c_uint64)
_step_end = bind("step_end", c_int)
_layer_begin = bind("layer_begin", c_int, c_char_p)
_layer_end = bind("layer_end", c_int)
_submodel_begin = bind("submodel_begin", c_int, c_char_p)
_submodel_end = bind("submodel_end", c_int)
_step_count = bind("step_count", c_int, c_char_p, c_uint64)


def init() -> None:
    """Starts a run without MPI. The rank comes from the launcher, else it is 0."""
    _init()


def finalize() -> None:
    """Ends the run and completes its files, as the exit does. Collective after mpi_init()."""
    _finalize()


def flush() -> None:
    """Waits until the events so far are in the trace file."""
    _flush()


def set_level(level: Integer) -> None:
    """0 off; 1 phases traced, everything totalled; 2 regions traced too."""
    if unsigned(level) > 2:
        raise ValueError(f"the levels of iotimes are 0, 1 and 2, not {level}")
    _set_level(unsigned(level))


def level() -> int:
    """The current level."""
    return int(_level())


def metadata(key: Text, value: Text) -> None:
    """Adds a pair to rank 0's run.json."""
    _metadata(text(key), text(value))


def iteration_begin(iteration: Integer) -> None:
    """Starts a dump, and opens `open`."""
    _iteration_begin(unsigned(iteration))


def iteration_file(path: Text) -> None:
    """Names the open dump's file. Paths that differ only in numbers make one stream of dumps."""
    _iteration_file(text(path))


def field_begin(name: Text, nbytes: Integer, cells: Integer) -> None:
    """Starts a field, of which this rank writes so much over all components, and opens `setup`."""
    _field_begin(text(name), unsigned(nbytes), unsigned(cells))


def component_prepare(component: Integer) -> None:
    """Opens `prepare`: the component's data is gathered or converted."""
    _component_prepare(unsigned(component, 32))


def component_flush(component: Integer) -> None:
    """Opens `flush`: the component is handed to the I/O library."""
    _component_flush(unsigned(component, 32))


def component_end(component: Integer) -> None:
    """Ends the component, and opens `other`."""
    _component_end(unsigned(component, 32))


def species_begin(name: Text) -> None:
    """Starts a particle species, and opens `setup`."""
    _species_begin(text(name))


def slice_prepare(index: Integer, nbytes: Integer, particles: Integer, offset: Integer) -> None:
    """Opens `prepare` for a slice that starts `offset` particles into this rank's share."""
    _slice_prepare(unsigned(index, 32), unsigned(nbytes), unsigned(particles), unsigned(offset))


def slice_flush(index: Integer) -> None:
    """Opens `flush`: the slice is handed to the I/O library."""
    _slice_flush(unsigned(index, 32))


def slice_end(index: Integer) -> None:
    """Ends the slice, and opens `other`."""
    _slice_end(unsigned(index, 32))


def species_flush() -> None:
    """Opens `flush` for what remains of the species."""
    _species_flush()


def species_end() -> None:
    """Ends the species, and opens `other`."""
    _species_end()


def iteration_close() -> None:
    """Opens `close`: the dump's file is closed."""
    _iteration_close()


def iteration_end() -> None:
    """Ends the dump."""
    _iteration_end()


def event(note: Text) -> None:
    """Writes a note into the trace. It is not a format."""
    _event(text(note))


def read_begin(name: Text, nbytes: Integer) -> None:
    """Starts a read by this rank. With 0 bytes it has those of the reads that it holds."""
    _read_begin(text(name), unsigned(nbytes))


def read_end() -> None:
    """Ends the thread's latest read."""
    _read_end()


def region_begin(name: Text) -> None:
    """Enters a region."""
    _region_begin(text(name))


def region_end(name: Optional[Text] = None) -> None:
    """Leaves the thread's latest open region of that name, or else its latest."""
    _region_end(text_or_none(name))


def region_enable(enable: bool) -> None:
    """Stops or resumes the timing of the regions that are entered from now on."""
    _region_enable(bool(enable))


def range_begin(name: Text) -> None:
    """Starts a range that only NVTX tools see."""
    _range_begin(text(name))


def range_end() -> None:
    """Ends the thread's latest range."""
    _range_end()


class Loop:
    """A running loop. Its handle is an address, which must not be made up or used after its end."""

    def __init__(self, name: Text) -> None:
        self._handle = _loop_begin(text(name), b"loop")


def loop_begin(name: Text) -> Loop:
    """Starts timing a loop."""
    return Loop(name)


def loop_chunks(loop: Loop, chunks: Integer) -> None:
    """Counts chunks of work, from any thread."""
    _loop_chunks(loop._handle, unsigned(chunks))


def loop_end(loop: Loop) -> None:
    """Ends a loop, on the thread that began it."""
    handle, loop._handle = loop._handle, 0
    _loop_end(handle)


def simulation_begin() -> None:
    """Ends the stage `before` and starts `during`. The first step implies it."""
    _simulation_begin()


def simulation_end() -> None:
    """Ends the stage `during` and starts `after`."""
    _simulation_end()


def step_begin(step: Integer) -> None:
    """Starts a step."""
    _step_begin(unsigned(step))


def step_end() -> None:
    """Ends the latest step, and whatever is still open inside it."""
    _step_end()


def layer_begin(name: Text) -> None:
    """Starts a named part of a step."""
    _layer_begin(text(name))


def layer_end() -> None:
    """Ends the latest layer."""
    _layer_end()


def submodel_begin(name: Text) -> None:
    """Starts a sub-model, which runs inside a step."""
    _submodel_begin(text(name))


def submodel_end() -> None:
    """Ends the latest sub-model."""
    _submodel_end()


def step_count(name: Text, count: Integer) -> None:
    """Records a count, such as a population, for the open step."""
    _step_count(text(name), unsigned(count))
