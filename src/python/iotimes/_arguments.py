"""Turns Python's values into C's. What would arrive as something else is refused."""

import operator
import os
from typing import TYPE_CHECKING, Optional, Union

if TYPE_CHECKING:
    from typing import SupportsIndex

Text = Union[str, bytes, "os.PathLike[str]", "os.PathLike[bytes]"]
Integer = Union[int, "SupportsIndex"]


def text(value: Text) -> bytes:
    """UTF-8. Bytes of a file's name that Python could not decode are given back."""
    string = os.fspath(value)
    if isinstance(string, str):
        try:
            string = string.encode("utf-8", "surrogateescape")
        except UnicodeEncodeError:
            string = str(string).encode("utf-8", "backslashreplace")
    if 0 in string:
        raise ValueError(f"iotimes takes no name with a null character: {value!r}")
    return string


def text_or_none(value: Optional[Text]) -> Optional[bytes]:
    return None if value is None else text(value)


def decoded(value: bytes) -> str:
    return value.decode("utf-8", "surrogateescape")


def unsigned(value: Integer, bits: int = 64) -> int:
    number = operator.index(value)
    if number >> bits:
        raise ValueError(f"iotimes takes a number from 0 to 2**{bits} - 1 here, not {number}")
    return number
