"""A checkpoint's tensors as arrays."""

import os
from collections.abc import Iterator, Mapping
from typing import Any

from ttflat import _core
from ttflat._types import Array, Path


class _Arrays(Mapping[str, Array]):
    def __init__(self, path: Path) -> None:
        self._native = _core.Checkpoint(path)
        self._path = os.path.abspath(path)
        self._names = dict.fromkeys(self._native.names())

    def __getitem__(self, name: str) -> Array:
        return self._native.read(name)

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def __repr__(self) -> str:
        return f"<ttflat checkpoint {self._path!r}, {len(self)} tensors>"

    def __reduce__(self) -> tuple[Any, ...]:
        return load_checkpoint, (self._path,)


def load_checkpoint(source: Path) -> Mapping[str, Array]:
    """Return the tensors of anything that `pack_checkpoint` reads, by name.

    Each lookup reads a new array; bfloat16 comes as float32. The mapping is pickled as its path,
    so a transform that fuses tensors can take it to another machine.
    """
    return _Arrays(source)
