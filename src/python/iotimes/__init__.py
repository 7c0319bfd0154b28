"""Where the time goes when a simulation writes and reads its files.

The functions are the calls of iotimes.h without their prefix, and `with iotimes.region(name):` and
the like pair them. Names may be str, bytes or paths, and sizes any integers. Compiled out, `enabled`
is false and the calls only check their arguments. docs/python.md is the manual.
"""

from . import _library, _scopes, _totals
from ._calls import (
    Loop,
    component_end,
    component_flush,
    component_prepare,
    event,
    field_begin,
    finalize,
    flush,
    init,
    iteration_begin,
    iteration_close,
    iteration_end,
    iteration_file,
    layer_begin,
    layer_end,
    level,
    loop_begin,
    loop_chunks,
    loop_end,
    metadata,
    range_begin,
    range_end,
    read_begin,
    read_end,
    region_begin,
    region_enable,
    region_end,
    set_level,
    simulation_begin,
    simulation_end,
    slice_end,
    slice_flush,
    slice_prepare,
    species_begin,
    species_end,
    species_flush,
    step_begin,
    step_count,
    step_end,
    submodel_begin,
    submodel_end,
)
from ._library import version
from ._mpi import MPIError, mpi_init, mpi_summary
from ._report import ReportError, report
from ._scopes import (
    component,
    field,
    iteration,
    layer,
    loop,
    read,
    region,
    simulation,
    species,
    step,
    submodel,
)
from ._totals import (
    Total,
    print_loops,
    print_regions,
    print_steps,
    region_calls,
    region_seconds,
    reset,
    step_counted,
    step_seconds,
    total_calls,
    total_seconds,
    totals,
)

enabled = _library.core is not None

# These are not in __all__, so that `from iotimes import *` leaves Python's own alone.
print = _totals.print_tables
range = _scopes.nvtx_range
slice = _scopes.species_slice

__all__ = [
    "Loop", "MPIError", "ReportError", "Total", "component", "component_end", "component_flush",
    "component_prepare", "enabled", "event", "field", "field_begin", "finalize", "flush", "init",
    "iteration", "iteration_begin", "iteration_close", "iteration_end", "iteration_file", "layer",
    "layer_begin", "layer_end", "level", "loop", "loop_begin", "loop_chunks", "loop_end",
    "metadata", "mpi_init", "mpi_summary", "print_loops", "print_regions", "print_steps",
    "range_begin", "range_end", "read", "read_begin", "read_end", "region", "region_begin",
    "region_calls", "region_enable", "region_end", "region_seconds", "report", "reset", "set_level",
    "simulation", "simulation_begin", "simulation_end", "slice_end", "slice_flush", "slice_prepare",
    "species", "species_begin", "species_end", "species_flush", "step", "step_begin", "step_count",
    "step_counted", "step_end", "step_seconds", "submodel", "submodel_begin", "submodel_end",
    "total_calls", "total_seconds", "totals", "version",
]  # fmt: skip
