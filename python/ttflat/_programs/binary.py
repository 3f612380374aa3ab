"""Whole `.ttnn`, `.ttm` and `.ttsys` files."""

from __future__ import annotations

import operator
import pathlib
from collections.abc import Mapping
from typing import Any, TypeAlias, TypeVar

from ttflat import _core
from ttflat._core import Batch, Revision, Table
from ttflat._errors import RevisionError
from ttflat._programs import payloads
from ttflat._programs.payloads import Constant, Golden
from ttflat._programs.records import Change
from ttflat._tables.methods import codec
from ttflat._types import Buffer, Path, RevisionLike

TableT = TypeVar("TableT", bound=Table)

KIND_OF_SUFFIX = {".ttnn": "ttnn", ".ttm": "ttm", ".ttb": "ttm", ".ttsys": "ttsys"}


class Binary:
    """A program or system descriptor. Get one from `ttflat.open` or `ttflat.loads`."""

    __slots__ = ("__weakref__", "_changes", "_native")
    __module__ = "ttflat"

    def __init__(self, _native: _core.Binary, _changes: tuple[Change, ...] = ()) -> None:
        if not isinstance(_native, _core.Binary):
            raise TypeError("use ttflat.open or ttflat.loads to get a Binary")
        self._native, self._changes = _native, _changes

    @property
    def kind(self) -> str:
        """Which it is: "ttnn", "ttm" or "ttsys"."""
        return self._native.kind

    @property
    def exact(self) -> bool:
        """Whether its revision is known, so that every field can be read."""
        return self._native.exact

    @property
    def revision(self) -> Revision:
        """The last of `revisions`, which remembers the others; for an outline, the nearest."""
        return self._native.revision

    @property
    def revisions(self) -> list[Revision]:
        """Every revision that has this file's hash, oldest first."""
        return self.revision._candidates() if self.exact else []

    @property
    def changes(self) -> tuple[Change, ...]:
        """If `convert` made it, what did not carry over as it was."""
        return self._changes

    @property
    def root(self) -> Any:
        """A view of the root table."""
        return self._native.root()

    def root_as(self, table: type[TableT]) -> TableT:
        """Return `root` with a static type, such as `ttflat.ttnn.TTNNBinary`, which it must be."""
        root = self._native.root()
        if not isinstance(root, table):
            found = f"the root of a .{self.kind} file is a {type(root).__name__}"
            raise TypeError(f"expected a {table.__name__}, but {found}")
        return root

    @property
    def path(self) -> pathlib.Path | None:
        """The file that it was opened from, if any."""
        return self._native.path

    @property
    def nbytes(self) -> int:
        """Its size."""
        return self._native.nbytes

    def info(self) -> dict[str, Any]:
        """Return its producer, revision, machine, signatures and operations by count."""
        return _core.summary(self._native)

    def ops(
        self, program: str | int | None = None, name: str | None = None
    ) -> dict[str, list[Any]]:
        """Return its operations as columns, which `pandas.DataFrame` takes directly.

        `program` is a number or a name. Names may have the wildcards `*` and `?`. An outline's
        operations are read from their MLIR text. They have no "table", and one whose text cannot
        be parsed has None for its tensors and attributes.
        """
        return _core.operation_columns(self._native, program, name)

    def size(self, top: int = 10) -> dict[str, Any]:
        """Return its bytes by "categories", which sum to its "size", and its "largest" items."""
        if operator.index(top) < 0:
            raise ValueError(f"expected top to be 0 or more, found {top}")
        return _core.sizes(self._native, top)

    def memory(self, program: str | int | None = None) -> dict[str, Any]:
        """Return each program's peak of live tensors in "dram" and in "l1", by its name.

        Tensors count in whole tiles and shards, and called programs count in their callers.
        Scratch and circular buffers, kernels, traces and fragmentation do not count.
        """
        return _core.memory(self._native, program)

    def memory_plot(self, program: str | int | None = None) -> str:
        """Return a program's use of memory over time as SVG; by default, the first public one's."""
        return _core.memory_plot(self._native, program)

    def graph(self, program: str | int | None = None) -> str:
        """Return the dataflow of a program as Graphviz DOT; by default, of the first public one."""
        return _core.graph(self._native, program)

    def select(self, table: type[TableT]) -> Batch[TableT]:
        """Return every table of this class in the file, in program order.

        A table that is stored once and used twice comes twice.
        """
        return _core.select(self._native, codec(table).table)

    def constants(self) -> list[Constant]:
        """List its constants. Their values are not read or copied."""
        return payloads.constants(self._native)

    def goldens(self) -> list[Golden]:
        """List its golden tensors. Their values are not read or copied."""
        return payloads.goldens(self._native)

    def extract(self, folder: Path) -> list[pathlib.Path]:
        """Write out its MLIR, C++, kernels, libraries, constants and goldens, and list the files.

        Arrays become `.npy` files, with bfloat16 widened to float32.
        """
        return payloads.extract(self._native, pathlib.Path(folder))

    def replace(self, edits: Mapping[Any, Mapping[str, Any]]) -> Binary:
        """Return a copy with new values for some fields. The keys are views of its tables.

        Whatever refers to a table sees the change, and what was shared stays shared. None makes
        a field absent.
        """
        if not isinstance(edits, Mapping):
            raise TypeError(f"expected {{view: {{field: value}}}}, found {type(edits).__name__}")
        return Binary(_core.replace(self._native, list(edits.items())))

    def slice(
        self, start: int | None, stop: int | None, program: str | int | None = None
    ) -> Binary:
        """Return a file of the operations from `start` up to `stop` alone, which can be run.

        What they read becomes its inputs, and what they leave becomes its outputs. `program` is a
        number or a name; by default, the first public one.
        """
        return Binary(_core.slice(self._native, start, stop, program))

    def to_bytes(self) -> bytes:
        """Return a copy of its bytes."""
        return self._native.to_bytes()

    def save(self, path: Path) -> None:
        """Write it to a file, which appears whole or not at all."""
        self._native.save(path)

    def __repr__(self) -> str:
        revision = f"revision {self.revision.id}" if self.exact else "outline"
        return f"<ttflat.Binary .{self.kind}, {revision}, {self.nbytes:,} bytes>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self.to_bytes(), self.revision if self.exact else None, self._changes)


BinaryLike: TypeAlias = Binary | Path


def as_binary(binary: BinaryLike) -> Binary:
    return binary if isinstance(binary, Binary) else open(binary)


def kind_by_name(path: Path) -> str | None:
    return KIND_OF_SUFFIX.get(pathlib.PurePath(path).suffix.lower())


def _restore(data: bytes, revision: Revision | None, changes: tuple[Change, ...]) -> Binary:
    try:
        return Binary(_core.Binary.loads(data, revision, False), changes)
    except RevisionError:
        # A stored pickle may name a revision that the file's own hash contradicts.
        return Binary(_core.Binary.loads(data, None, False), changes)


def open(path: Path, *, revision: RevisionLike | None = None, verify: bool = True) -> Binary:
    """Map and verify a `.ttnn`, `.ttm` or `.ttsys` file.

    The revision comes from the file, unless `revision` names one. With `verify=False`, bad bytes
    raise when they are read instead of now.
    """
    if isinstance(path, bytes):
        raise TypeError("expected a path, found bytes; ttflat.loads takes a file's contents")
    return Binary(_core.Binary.open(path, revision, verify))


def loads(buffer: Buffer, *, revision: RevisionLike | None = None, verify: bool = True) -> Binary:
    """Like `open`, for any contiguous buffer. It is copied only if it is writable."""
    return Binary(_core.Binary.loads(buffer, revision, verify))


def dumps(
    tree: Mapping[str, Any] | Table, kind: str | None = None, revision: RevisionLike | None = None
) -> bytes:
    """Write a root table, as from `to_dict`, as the bytes of a file.

    Equal strings, vectors and tables are stored once. `kind` and `revision` default to what the
    tree's own hash says; a tree without one gets the newest revision.
    """
    return _core.dumps(tree, kind, revision)


def from_json(
    text: str | Buffer, kind: str | None = None, revision: RevisionLike | None = None
) -> Binary:
    """Build a file from JSON: that of `to_json`, or what flatc prints. Otherwise like `dumps`."""
    return Binary(
        _core.build_json(text.encode() if isinstance(text, str) else text, kind, revision)
    )
