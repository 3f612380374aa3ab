"""Saves `TTNNProgram`s or `MetalProgram`s as a file."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import Any

from ttflat import _core
from ttflat._programs.binary import Binary, BinaryLike, as_binary, kind_by_name
from ttflat._programs.metal_program import MetalProgram
from ttflat._programs.rewrite import Allowed, allowed_fields
from ttflat._programs.ttnn_program import TTNNProgram
from ttflat._types import ArrayLike, Path, Readable, RevisionLike, Writable


def _golden_rows(goldens: Mapping[Any, ArrayLike]) -> list[tuple[Any, int, ArrayLike]]:
    """Return the key, the device number and the array of each golden."""
    rows = []
    for key, value in goldens.items():
        by_device = value if isinstance(value, Mapping) else {0: value}
        rows += [(key, device, array) for device, array in by_device.items()]
    return rows


def _system(system: BinaryLike | Readable) -> str | _core.Binary:
    """Return `system` if it is the name of a system, or else open it as a binary."""
    if isinstance(system, str) and not (os.path.splitext(system)[1] or os.path.isfile(system)):
        return system
    return as_binary(system)._native


def save(
    path: Path | Writable | None,
    programs: Iterable[TTNNProgram] | Iterable[MetalProgram] | TTNNProgram | MetalProgram,
    system: BinaryLike | Readable = "n150",
    revision: RevisionLike | None = None,
    *,
    goldens: Mapping[Any, ArrayLike] | None = None,
    allow: Allowed = False,
) -> Binary:
    """Write programs to a `.ttnn` or `.ttm` file, and return the file as a `Binary`.

    The file appears whole or not at all. `path` may be a binary file object, as in `Binary.save`.
    If `path` is None, nothing is written, and the result's `to_bytes` gives the file.

    `system` is the machine that the programs are for: a name that `system_desc` takes, such as
    "n300" or "t3k", or any file with a system descriptor. A strict program that does not fit that
    machine raises `ValueError`.

    `goldens` maps a handle or a location to the tensor's expected array, or to a dict of arrays by
    device number. A golden is stored in its tensor's type. The golden of an input or output is also
    stored under the key that `ttrt run` reads.

    For any `revision` but the newest, the file is converted as by `convert`, and `allow` names the
    fields that the conversion may lose.
    """
    given: list[Any] = (
        [programs] if isinstance(programs, TTNNProgram | MetalProgram) else list(programs)
    )
    if not any(all(isinstance(p, kind) for p in given) for kind in (TTNNProgram, MetalProgram)):
        raise TypeError("expected either TTNNPrograms or MetalPrograms")
    native, changes = _core.assemble(
        [program._native for program in given],
        _system(system),
        _golden_rows(goldens or {}),
        _core.resolve_revision("newest" if revision is None else revision),
        allowed_fields(allow),
    )
    binary = Binary(native, changes)
    if isinstance(path, str | os.PathLike) and kind_by_name(path) not in (None, binary.kind):
        raise ValueError(f"{os.fspath(path)}: these programs make a .{binary.kind} file")
    if path is not None:
        binary.save(path)
    return binary
