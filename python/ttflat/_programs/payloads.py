"""Constants and golden tensors, whose values are read in place from the file as arrays."""

from __future__ import annotations

import copy
import dataclasses
from typing import Any, SupportsIndex

from ttflat import _core
from ttflat._errors import Error
from ttflat._pickling import pickled_bytes
from ttflat._types import Array, Buffer


@dataclasses.dataclass(frozen=True, eq=False)
class _PickledPayload:
    """Stands for a `_core.Payload` in a pickle, which leaves the rest of the file behind.

    Stored pickles name this class and its fields, so they must keep their names.
    """

    dtype: str
    shape: tuple[int, ...]
    buffer: Buffer
    # The NumPy type, shape and strides of the values, or the reason that they are no array.
    layout: tuple[Any, tuple[int, ...], tuple[int, ...]] | Error

    def data(self) -> Array:
        import numpy as np

        return np.frombuffer(self.buffer, np.uint8)

    def array(self, name: str) -> Array:
        import numpy as np

        if isinstance(self.layout, Error):
            raise copy.copy(self.layout)
        dtype, shape, strides = self.layout
        return np.ndarray(shape, dtype, self.data(), strides=strides)


class _Values:
    """The members that `Constant` and `Golden` share."""

    _payload: _core.Payload | _PickledPayload

    @property
    def dtype(self) -> str:
        """The data type as the schema names it, such as "BFloat16"."""
        return self._payload.dtype

    @property
    def shape(self) -> tuple[int, ...]:
        """The length of each axis."""
        return self._payload.shape

    @property
    def data(self) -> Array:
        """The stored bytes, as a read-only uint8 view of the file."""
        return self._payload.data()

    @property
    def array(self) -> Array:
        """The values, as a read-only NumPy view of the file with the right type and shape.

        Raises `FormatError` if the number of bytes does not match the type and shape.
        """
        return self._payload.array(repr(self))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        array = self.array
        if copy is False and dtype is not None and array.dtype != dtype:
            raise ValueError(f"{array.dtype} cannot become another type without a copy")
        return array.astype(array.dtype if dtype is None else dtype, copy=bool(copy))

    def __sizeof__(self) -> int:
        return object.__sizeof__(self) + self.data.nbytes

    def __reduce_ex__(self, protocol: SupportsIndex) -> tuple[Any, ...]:
        layout: Any
        try:
            array = self.array
            layout = array.dtype, array.shape, array.strides
        except Error as error:
            layout = error
        payload = _PickledPayload(
            self.dtype, self.shape, pickled_bytes(self.data, protocol), layout
        )
        return type(self), tuple({**vars(self), "_payload": payload}.values())


@dataclasses.dataclass(frozen=True, eq=False)
class Constant(_Values):
    """The values of a constant in a program, from `Binary.constants`.

    `program` is the name of the program, `operation` is the position of the constant's operation in
    it, and `location` is that operation's source location. `numpy.asarray` accepts a `Constant`.
    """

    __module__ = "ttflat"

    program: str
    operation: int
    location: str
    _payload: _core.Payload | _PickledPayload = dataclasses.field(repr=False)


@dataclasses.dataclass(frozen=True, eq=False)
class Golden(_Values):
    """A golden tensor from `Binary.goldens`: the expected result of an operation on one device.

    `location` is the key that it is stored under: the operation's source location, or a name such
    as "input_0". `program` is the first program that holds it, and `device` is the device's number.
    `numpy.asarray` accepts a `Golden`.
    """

    __module__ = "ttflat"

    program: str
    device: int
    location: str
    _payload: _core.Payload | _PickledPayload = dataclasses.field(repr=False)
