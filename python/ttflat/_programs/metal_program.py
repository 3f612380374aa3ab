"""Writing TTMetal programs."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from typing import Any

from ttflat import _core
from ttflat._core import Handle, Table
from ttflat._types import ArrayLike, DTypeLike


@dataclasses.dataclass(frozen=True)
class Kernel:
    """A kernel for `MetalProgram.launch`: C++ source to run on one processor of each chosen core.

    `processor` is "compute", "reader" or "writer", and `name` is the kernel's entry point. `cores`
    lists ranges as (y, x, height, width), and defaults to the largest grid among the buffers that
    are passed to `launch`.

    `ct_args` are the compile-time arguments, and `rt_args` the run-time ones. Each is ("address",
    buffer), ("port", buffer), ("accessor", buffer) or (name, number). An accessor can only be among
    `ct_args`.

    `math_fidelity` is "LoFi", "HiFi2", "HiFi3" or "HiFi4", and `fp32_dest_acc` makes the kernel
    accumulate in float32. Both apply only to compute kernels.
    """

    source: str = dataclasses.field(repr=False)
    processor: str = "compute"
    _: dataclasses.KW_ONLY
    name: str = "kernel_main"
    cores: Sequence[tuple[int, int, int, int]] | None = None
    ct_args: Sequence[tuple[str, Handle | int]] = ()
    rt_args: Sequence[tuple[str, Handle | int]] = ()
    math_fidelity: str = "HiFi4"
    fp32_dest_acc: bool = False


class MetalProgram:
    """Builds a TTMetal program for one device, command by command. Write it with `ttflat.save`.

    Buffers are `Handle`s. Ids, descriptors, addresses and the command that returns the outputs are
    filled in automatically. A command that cannot run raises `ValueError`. With `strict=False` such
    a command is written as given, which helps to reproduce a fault. A `private` program can be
    called only by other programs of its file.
    """

    __slots__ = ("_name", "_native")
    __module__ = "ttflat"

    def __init__(self, name: str = "main", *, private: bool = False, strict: bool = True) -> None:
        self._name = name
        self._native = _core.MetalProgram(name, private, strict)

    @property
    def name(self) -> str:
        """The program's name, which is also the name of its first queue."""
        return self._name

    def __repr__(self) -> str:
        return f"<ttflat.MetalProgram {self._name!r}, {self._native.count():,} commands>"

    def queue(self, name: str) -> None:
        """Send the commands that follow to the queue `name`, which is created if it is new.

        The runtime supports only one queue, so adding a second queue is an error unless `strict` is
        False.
        """
        self._native.queue(name)

    def input(self, shape: Sequence[int], dtype: DTypeLike = "float32") -> Handle:
        """Add an input of the program, and return it. It is a row-major buffer on the host."""
        return self._native.input(shape, dtype)

    def output(self, *buffers: Handle) -> None:
        """Append `buffers` to the outputs of the program.

        The command that returns them goes at the end of the queue that was chosen last.
        """
        for buffer in buffers:
            self._native.output(buffer)

    def host_buffer(self, shape: Sequence[int], dtype: DTypeLike = "float32") -> Handle:
        """Return a new row-major buffer on the host, whose values are not initialized."""
        return self._native.host_buffer(shape, dtype)

    def constant(self, array: ArrayLike, dtype: DTypeLike | None = None) -> Handle:
        """Return a new buffer on the host with the values of an array.

        Without `dtype`, the type is chosen as in `TTNNProgram.constant`.
        """
        return self._native.constant(array, dtype)

    def buffer(
        self,
        shape: Sequence[int],
        dtype: DTypeLike = "float32",
        *,
        layout: str = "tile",
        memory: str = "l1",
        grid: Sequence[int] = (1, 1),
        address: int | None = None,
    ) -> Handle:
        """Return a new buffer on the device.

        In "dram" the buffer is interleaved. In "l1" it is sharded over a `grid` of (y, x) cores,
        and its shape must split evenly over them. `address` defaults to the lowest free address.
        """
        return self._native.buffer(shape, dtype, layout, memory, grid, address)

    def copy(self, source: Handle, target: Handle) -> None:
        """Copy the bytes of `source` to `target`, which must have the same size.

        At least one of the two must be on the host. No type or layout is converted.
        """
        self._native.copy(source, target)

    def launch(self, kernels: Sequence[Kernel] | Kernel, buffers: Sequence[Handle] = ()) -> None:
        """Run kernels on device buffers.

        The `buffers` that are in L1 get the circular buffer ports 0, 1, and so on, in order.
        """
        self._native.launch([kernels] if isinstance(kernels, Kernel) else kernels, buffers)

    def deallocate(self, buffer: Handle) -> None:
        """Free a device buffer and its addresses. Using it afterwards raises `ValueError`."""
        self._native.deallocate(buffer)

    def finish(self) -> None:
        """Add a command that waits until all earlier commands have finished."""
        self._native.finish()

    def command(self, table: type[Table], /, **fields: Any) -> None:
        """Add any command, given its table's class and its fields. Give buffers as handles."""
        self._native.command(table, fields)
