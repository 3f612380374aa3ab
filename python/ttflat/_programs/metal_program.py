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
    """C++ source for the "compute", "reader" or "writer" processor of some cores.

    `cores` lists ranges as (y, x, height, width); the default is the largest grid of the launch's
    buffers. An argument, at compile time or at run time, is ("address", buffer), ("port", buffer),
    ("accessor", buffer) or (name, number). An accessor can only be among `ct_args`.
    `math_fidelity` and `fp32_dest_acc` are for compute kernels.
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
    """A TTMetal program for one device, written a call at a time. `ttflat.save` makes it a file.

    Ids, descriptors, addresses and the command that returns the outputs are filled in. What cannot
    run raises `ValueError`, unless `strict` is False, as for a reproducer.
    """

    __slots__ = ("_name", "_native")
    __module__ = "ttflat"

    def __init__(self, name: str = "main", *, private: bool = False, strict: bool = True) -> None:
        self._name = name
        self._native = _core.MetalProgram(name, private, strict)

    @property
    def name(self) -> str:
        """Its name, which is also that of its first queue."""
        return self._name

    def __repr__(self) -> str:
        return f"<ttflat.MetalProgram {self._name!r}, {self._native.count():,} commands>"

    def queue(self, name: str) -> None:
        """Send the commands that follow to this queue, which is made if it is new.

        The runtime takes only one queue, so a second one raises unless `strict` is False.
        """
        self._native.queue(name)

    def input(self, shape: Sequence[int], dtype: DTypeLike = "float32") -> Handle:
        """Add an input, which is a row-major buffer of the host."""
        return self._native.input(shape, dtype)

    def output(self, *buffers: Handle) -> None:
        """Add outputs. They are returned at the end of the queue that was chosen last."""
        for buffer in buffers:
            self._native.output(buffer)

    def host_buffer(self, shape: Sequence[int], dtype: DTypeLike = "float32") -> Handle:
        """Allocate a buffer of the host."""
        return self._native.host_buffer(shape, dtype)

    def constant(self, array: ArrayLike, dtype: DTypeLike | None = None) -> Handle:
        """Allocate a buffer of the host with the values of an array, as `TTNNProgram` does."""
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
        """Create a buffer of the device: interleaved in "dram", or in "l1" over a (y, x) grid.

        The shape must split evenly. The default address is the lowest that is free.
        """
        return self._native.buffer(shape, dtype, layout, memory, grid, address)

    def copy(self, source: Handle, target: Handle) -> None:
        """Write to the device, read from it, or copy within the host. Bytes go as they are."""
        self._native.copy(source, target)

    def launch(self, kernels: Sequence[Kernel] | Kernel, buffers: Sequence[Handle] = ()) -> None:
        """Run kernels on device buffers. Those in L1 get the ports 0, 1, and so on."""
        self._native.launch([kernels] if isinstance(kernels, Kernel) else kernels, buffers)

    def deallocate(self, buffer: Handle) -> None:
        """Free a device buffer. Using it afterwards raises."""
        self._native.deallocate(buffer)

    def finish(self) -> None:
        """Wait for the commands so far."""
        self._native.finish()

    def command(self, table: type[Table], /, **fields: Any) -> None:
        """Add any command by its table and its fields. Buffers are given as handles."""
        self._native.command(table, fields)
