"""Constants and goldens, and writing out what a binary holds."""

from __future__ import annotations

import dataclasses
import io
import pathlib
from typing import Any

from ttflat import _core
from ttflat._errors import FormatError, warn
from ttflat._types import Array, Buffer


class _Values:
    """A payload as an array over its file."""

    _payload: _core.Payload

    @property
    def dtype(self) -> str:
        """Its type, as the schema names it."""
        return self._payload.dtype

    @property
    def shape(self) -> tuple[int, ...]:
        """Its shape."""
        return self._payload.shape

    @property
    def data(self) -> Array:
        """Its bytes, as a read-only uint8 view of the file."""
        return self._payload.data()

    @property
    def array(self) -> Array:
        """A typed, shaped, read-only view of the file. Raises if its length disagrees."""
        return self._payload.array(repr(self))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        array = self.array
        if copy is False and dtype is not None and array.dtype != dtype:
            raise ValueError(f"{array.dtype} cannot become another type without a copy")
        return array.astype(array.dtype if dtype is None else dtype, copy=bool(copy))


@dataclasses.dataclass(frozen=True, eq=False)
class Constant(_Values):
    """The values of the operation at the position `operation` in a program."""

    __module__ = "ttflat"

    program: str
    operation: int
    location: str
    _payload: _core.Payload = dataclasses.field(repr=False)


@dataclasses.dataclass(frozen=True, eq=False)
class Golden(_Values):
    """The expected result, on one device, of the operation at `location`."""

    __module__ = "ttflat"

    program: str
    device: int
    location: str
    _payload: _core.Payload = dataclasses.field(repr=False)


def constants(binary: _core.Binary) -> list[Constant]:
    return [
        Constant(item.program, item.index, item.key, item.payload)
        for item in _core.constants(binary)
    ]


def goldens(binary: _core.Binary) -> list[Golden]:
    return [
        Golden(item.program, item.index, item.key, item.payload) for item in _core.goldens(binary)
    ]


def _npy(array: Array) -> tuple[bytes, Array]:
    """The header and data of a `.npy` file. That has no bfloat16, which float32 holds exactly."""
    import numpy as np

    plain = np.asarray(array, "float32" if array.dtype.name == "bfloat16" else None, order="C")
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(header, np.lib.format.header_data_from_array_1_0(plain))  # type: ignore[no-untyped-call, unused-ignore]
    return header.getvalue(), plain.reshape(-1)


def _file_of(item: _core.Extracted) -> tuple[str, tuple[Buffer, ...]]:
    """The name of the file that an item becomes, and the pieces of its contents."""
    if not isinstance(item.contents, _core.Payload):
        return item.path, (item.contents,)
    try:
        return f"{item.path}.npy", _npy(item.contents.array(item.path))
    except FormatError as error:
        warn(f"{error}; its bytes are written as they are")
        return f"{item.path}.bin", (item.contents.data(),)


def extract(binary: _core.Binary, folder: pathlib.Path) -> list[pathlib.Path]:
    inputs = [] if binary.path is None else [str(binary.path)]
    items = _core.extractable(binary)
    # Every refusal comes before the first file is written.
    for item in items:
        is_array = isinstance(item.contents, _core.Payload)
        path = folder / (f"{item.path}.npy" if is_array else item.path)
        _core.check_output(path, path.suffix[1:], inputs)
    written = []
    for item in items:
        name, pieces = _file_of(item)
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        _core.save_bytes(path, *pieces)
        written.append(path)
    return written
