"""Making a file of programs."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import Any

from ttflat import _core
from ttflat._programs.binary import Binary, BinaryLike, as_binary, kind_by_name
from ttflat._programs.metal_program import MetalProgram
from ttflat._programs.rewrite import Allowed, converted, system_desc
from ttflat._programs.ttnn_program import TTNNProgram
from ttflat._types import ArrayLike, Path, RevisionLike


def _system(system: BinaryLike, revision: _core.Revision) -> Binary:
    if isinstance(system, str) and not (os.path.splitext(system)[1] or os.path.isfile(system)):
        return system_desc(system, revision)
    return as_binary(system)


def save(
    path: Path,
    programs: Iterable[TTNNProgram] | Iterable[MetalProgram] | TTNNProgram | MetalProgram,
    system: BinaryLike = "n150",
    revision: RevisionLike | None = None,
    *,
    goldens: Mapping[Any, ArrayLike] | None = None,
    allow: Allowed = False,
) -> Binary:
    """Write programs to a `.ttnn` or `.ttm` file, which appears whole or not at all.

    `system` is a preset of `system_desc`, or any file with a descriptor. `goldens` maps a handle or
    a location to its expected array, or to one for each device by number. For any `revision` but
    the newest, the file goes through `convert`, with `allow`.
    """
    given: list[Any] = (
        [programs] if isinstance(programs, TTNNProgram | MetalProgram) else list(programs)
    )
    if not any(all(isinstance(p, kind) for p in given) for kind in (TTNNProgram, MetalProgram)):
        raise TypeError("expected either TTNNPrograms or MetalPrograms")
    arrays = [
        (key, device, array)
        for key, value in (goldens or {}).items()
        for device, array in (value.items() if isinstance(value, Mapping) else [(0, value)])
    ]
    target = _core.resolve_revision("newest" if revision is None else revision)
    natives, machine = [program._native for program in given], _system(system, target)._native
    binary = converted(lambda names: _core.assemble(natives, machine, arrays, target, names), allow)
    if kind_by_name(path) not in (None, binary.kind):
        raise ValueError(f"{os.fspath(path)}: these programs make a .{binary.kind} file")
    binary.save(path)
    return binary
