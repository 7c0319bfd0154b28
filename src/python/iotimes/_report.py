"""The report of a run, from the iotimes command."""

import warnings
from typing import Any, Dict, Iterable, List, Optional, Union

from . import _build
from ._arguments import Integer, Text, text, unsigned
from ._library import installed

Names = Union[Text, Iterable[Text], None]
Numbers = Union[str, Integer, Iterable[Integer], None]


class ReportError(RuntimeError):
    """There is no report: the text says why."""


def _names(option: bytes, names: Any) -> List[bytes]:
    if names is None:
        return []
    single = isinstance(names, (str, bytes)) or not isinstance(names, Iterable)
    return [option + text(name) for name in ([names] if single else names)]


def _numbers(option: bytes, numbers: Any) -> List[bytes]:
    if numbers is None or isinstance(numbers, str):
        return _names(option, numbers)
    if isinstance(numbers, range) and numbers and numbers.step == 1:
        return [b"%s%d-%d" % (option, unsigned(numbers[0]), unsigned(numbers[-1]))]
    each = numbers if isinstance(numbers, Iterable) else [numbers]
    return [option + b",".join(b"%d" % unsigned(number) for number in each)]


def report(
    path: Names = None,
    *,
    by: Names = None,
    rank: Numbers = None,
    iteration: Numbers = None,
    name: Names = None,
    mpi: Optional[str] = None,
) -> Dict[str, Any]:
    """What `iotimes report --format json` gives, with the same options.

    `path` is a run's folder, its parent, or one or more traces; by default the latest run. Each table
    is a list of rows with the same keys, so `pandas.DataFrame(report["names"])` takes it.
    """
    # Every rank imports this module, and few report.
    import json
    import subprocess

    command = [text(installed(_build.PROGRAMS, "iotimes")), b"report", b"--format=json"]
    command += _names(b"--by=", by) + _names(b"--name=", name) + _names(b"--mpi=", mpi)
    command += _numbers(b"--rank=", rank) + _numbers(b"--iteration=", iteration)
    paths = _names(b"", path)
    if path is not None and not paths:
        raise ReportError("the list of paths is empty")
    command += [b"--", *(b"./-" if each == b"-" else each for each in paths)]
    try:
        done = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            check=False,
        )
    except OSError as error:
        raise ReportError(f"cannot run the iotimes command: {error}") from None
    lines = done.stderr.decode("utf-8", "replace").splitlines()
    if done.returncode:
        raise ReportError("\n".join(lines) or f"iotimes report ended with status {done.returncode}")
    for line in lines:
        warnings.warn(line, stacklevel=2)
    result: Dict[str, Any] = json.loads(done.stdout.decode("utf-8", "replace"))
    return result
