"""The `Binary` class, and the functions that open and build `.ttnn`, `.ttm` and `.ttsys` files."""

from __future__ import annotations

import errno
import operator
import os
import pathlib
import sys
from collections.abc import Mapping
from typing import Any, BinaryIO, SupportsIndex, TypeAlias, TypeVar

from ttflat import _core
from ttflat._core import Batch, Revision, Table
from ttflat._errors import RevisionError
from ttflat._pickling import pickled_bytes
from ttflat._programs.payloads import Constant, Golden
from ttflat._programs.pictures import Graph, Plot
from ttflat._programs.records import Change
from ttflat._types import Buffer, Path, Readable, RevisionLike, Writable

TableT = TypeVar("TableT", bound=Table)

Positions: TypeAlias = slice | range | tuple[int | None, int | None]


def _position(end: int | None) -> int | None:
    """Return one end of a range as an integer of 64 bits."""
    return None if end is None else max(-sys.maxsize, min(operator.index(end), sys.maxsize))


def operation_filter(
    program: str | int | None, name: str | None, positions: Positions | None, location: str | None
) -> tuple[str | int | None, str | None, tuple[int | None, int | None] | None, str | None]:
    """Return the arguments that choose operations, in the form that the extension takes."""
    for argument, pattern in (("name", name), ("location", location)):
        if not isinstance(pattern, str | None):
            raise TypeError(f"expected a string as {argument}, found {pattern!r}")
    if positions is None:
        return program, name, None, location
    ends: object = positions
    if isinstance(positions, slice | range) and positions.step in (None, 1):
        ends = positions.start, positions.stop
    if not (isinstance(ends, tuple | list) and len(ends) == 2):
        raise TypeError(f"expected (start, stop) or a slice with no step as range, found {ends!r}")
    return program, name, (_position(ends[0]), _position(ends[1])), location


class Binary:
    """A `.ttnn` or `.ttm` program file, or a `.ttsys` system descriptor.

    Get one from `ttflat.open`, `ttflat.loads` or `ttflat.save`. It never changes: methods that edit
    it return a new `Binary`. If ttflat does not know the file's schema revision, the file is an
    *outline*: `exact` is False, and only the fields that all revisions share can be read.
    """

    __slots__ = ("__weakref__", "_changes", "_native")
    __module__ = "ttflat"

    def __init__(self, _native: _core.Binary, _changes: tuple[Change, ...] = ()) -> None:
        if not isinstance(_native, _core.Binary):
            raise TypeError("use ttflat.open or ttflat.loads to get a Binary")
        self._native, self._changes = _native, _changes

    @property
    def kind(self) -> str:
        """The kind of file: "ttnn", "ttm" or "ttsys"."""
        return self._native.kind

    @property
    def exact(self) -> bool:
        """Whether the file's revision is known, so that every field can be read."""
        return self._native.exact

    @property
    def revision(self) -> Revision:
        """The revision that the file is read with.

        If several revisions have the file's hash, this is the last of `revisions`. Writing with it
        then accepts only tables that have the same layout in all of those revisions. For an
        outline, this is the nearest known revision.
        """
        return self._native.revision

    @property
    def revisions(self) -> list[Revision]:
        """Every revision that has this file's hash, oldest first. Empty for an outline."""
        return self.revision._candidates() if self.exact else []

    @property
    def changes(self) -> tuple[Change, ...]:
        """For a result of `convert`, the values that did not carry over. Otherwise empty."""
        return self._changes

    @property
    def root(self) -> Any:
        """A view of the root table, whose attributes are the table's fields."""
        return self._native.root()

    def root_as(self, table: type[TableT]) -> TableT:
        """Return `root` with the static type `table`, such as `ttflat.ttnn.TTNNBinary`.

        Raises `TypeError` if the root is another table.
        """
        root = self._native.root()
        if not isinstance(root, table):
            found = f"the root of a .{self.kind} file is a {type(root).__name__}"
            raise TypeError(f"expected a {table.__name__}, but {found}")
        return root

    @property
    def path(self) -> pathlib.Path | None:
        """The path that this was opened from, or None if it came from memory or a file object."""
        return self._native.path

    @property
    def nbytes(self) -> int:
        """The size of the file in bytes."""
        return self._native.nbytes

    def info(self) -> dict[str, Any]:
        """Return the dict that `ttflat info --json` prints.

        The dict has the file's producer, revision and machine, and the signature of each program.
        "operation_counts" maps each operation's name to its count, in alphabetical order.
        """
        return _core.summary(self._native)

    def ops(
        self,
        program: str | int | None = None,
        name: str | None = None,
        *,
        range: Positions | None = None,
        location: str | None = None,
    ) -> dict[str, list[Any]]:
        """Return the operations as a dict of columns, which `pandas.DataFrame` accepts.

        `program` chooses programs by number or name, and `name` chooses operations by their name or
        that of their table. Names may have the wildcards `*` and `?`. `range` is the
        `(start, stop)` of their positions, as in a slice, and makes the first public program the
        default. `location` is a pattern for a part of their scope or file, or for a `file:line`.

        An outline's operations are read from their MLIR text, and their "table" is None. An
        operation whose text cannot be parsed also has None for its tensors and attributes.

        For pyarrow, polars, DuckDB or Parquet, use `ttflat.ops`, whose type is the same for every
        file.
        """
        return _core.operation_columns(
            self._native, operation_filter(program, name, range, location)
        )

    def listing(
        self,
        program: str | int | None = None,
        name: str | None = None,
        *,
        range: Positions | None = None,
        location: str | None = None,
        long: bool = False,
        short_locations: bool = False,
        conversions: bool = False,
        deallocations: bool = True,
    ) -> list[str]:
        """Return the operations as the lines of text that `ttflat ops` prints.

        `program`, `name`, `range` and `location` are as in `ops`. `long` adds a line for each
        tensor and attribute, `short_locations` gives each location as its scope and `file:line`,
        and `conversions` says what each conversion changes. Without `deallocations`, a last line
        gives only their number.

        Warns if an outline has operations whose MLIR text cannot be parsed. Text from the file is
        not escaped, so pass each line through `ttflat.files.printable` before printing it.
        """
        chosen = operation_filter(program, name, range, location)
        return _core.operation_lines(
            self._native, chosen, long, short_locations, conversions, not deallocations
        )

    def size(self, top: int = 10) -> dict[str, Any]:
        """Return a dict that says where the bytes of the file go.

        "size" is the total, "categories" divides that total by purpose, and "largest" lists the
        `top` largest strings and payloads.
        """
        if operator.index(top) < 0:
            raise ValueError(f"expected top to be 0 or more, found {top}")
        return _core.sizes(self._native, top)

    def memory(
        self, program: str | int | None = None, *, free_inputs: bool = False
    ) -> dict[str, Any]:
        """Return each program's peak use of "dram" and "l1", in a dict by the program's name.

        `program` chooses programs by number or name. Inputs stay live, because the runtime does not
        free what its caller retains. Pass `free_inputs=True` for a caller that gives them up.

        The size of each live tensor is rounded up to whole tiles and shards, a view takes none, and
        a called program's memory is included in its caller's. Scratch and circular buffers,
        kernels, the commands of traces and fragmentation are not counted.
        """
        return _core.memory(self._native, program, free_inputs)

    def memory_plot(self, program: str | int | None = None, *, free_inputs: bool = False) -> Plot:
        """Return an SVG chart of a program's inputs, cached results and activations over time.

        `program` is a number or a name. The default is the first public program. `free_inputs` is
        as in `memory`.
        """
        return Plot(_core.memory_plot(self._native, program, free_inputs))

    def graph(
        self,
        program: str | int | None = None,
        *,
        range: Positions | None = None,
        location: str | None = None,
    ) -> Graph:
        """Return the dataflow of a program as Graphviz DOT text.

        `program` is a number or a name. The default is the first public program. `range` and
        `location` choose operations as in `ops`, and raise `ValueError` if none is left to draw.
        """
        return Graph(_core.graph(self._native, operation_filter(program, None, range, location)))

    def select(self, table: type[TableT]) -> Batch[TableT]:
        """Return a `Batch` of every table of the class `table` in the file, in program order.

        A table that is stored once and referred to twice appears twice.
        """
        return _core.select(self._native, table)

    def constants(self) -> list[Constant]:
        """List the constants of all programs, without reading or copying their values.

        Raises `RevisionError` for an outline.
        """
        return [Constant(*row) for row in _core.constants(self._native)]

    def goldens(self) -> list[Golden]:
        """List the golden tensors of all programs, without reading or copying their values."""
        return [Golden(*row) for row in _core.goldens(self._native)]

    def extract(self, folder: Path) -> list[pathlib.Path]:
        """Write the embedded MLIR, C++, kernels, libraries, constants and goldens to files.

        The files go in subfolders of `folder`, and their paths are returned. Arrays become `.npy`
        files, with bfloat16 widened to float32.
        """
        return _core.extract(self._native, pathlib.Path(folder))

    def replace(self, edits: Mapping[Any, Mapping[str, Any]]) -> Binary:
        """Return a copy of the file in which some fields have new values.

        `edits` maps a view of one of this file's tables to a dict of its new fields. None makes a
        field absent, and a constant's values may be given as an array. Everything that refers to an
        edited table sees the change, and shared tables stay shared.
        """
        if not isinstance(edits, Mapping):
            raise TypeError(f"expected {{view: {{field: value}}}}, found {type(edits).__name__}")
        return Binary(_core.replace(self._native, list(edits.items())))

    def slice(
        self,
        start: int | None,
        stop: int | None,
        program: str | int | None = None,
        *,
        constants: bool = True,
    ) -> Binary:
        """Return a runnable file with the operations from `start` up to `stop`.

        The positions work as in a Python slice, but must lie within the program. `program` is a
        number or a name, and defaults to the first public program.

        The operations that make the slice's constants come along, unless `constants` is False.
        Other tensors from before `start` become inputs. Results that are needed later, or that
        nothing reads, become outputs. Raises `ValueError` if the cut makes a program that could not
        be submitted.
        """
        return Binary(
            _core.slice(self._native, (_position(start), _position(stop), program, constants))
        )

    def slice_mlir(
        self,
        start: int | None,
        stop: int | None,
        program: str | int | None = None,
        *,
        constants: bool = True,
    ) -> str:
        """Return what `slice` cuts out as the text of an MLIR module, in MLIR's generic form.

        This works for an outline too. Raises `ValueError` unless the file holds the MLIR that it
        was compiled from.
        """
        return _core.slice_mlir(
            self._native, (_position(start), _position(stop), program, constants)
        )

    def to_bytes(self) -> bytes:
        """Return a copy of the file's bytes."""
        return self._native.to_bytes()

    def save(self, path: Path | Writable) -> None:
        """Write the bytes to the file `path`, which appears whole or not at all.

        Raises `OverwriteError` if `path` holds a file of another kind. `path` may be a binary file
        object, which is written at its position and stays open.
        """
        self._native.save(path)

    def write_json(
        self,
        destination: Path | BinaryIO,
        *,
        indent: int | None = 2,
        max_expansion: int = _core.MAX_EXPANSION,
    ) -> None:
        """Write the file as JSON, as `ttflat dump` does, without holding the text in memory.

        `destination` is a path, or a file object that was opened for writing bytes. The text is
        what `root.to_json` returns for the same arguments, followed by a newline. Raises
        `RevisionError` for the outline of a program, before anything is written.
        """
        self._native.require_whole()
        self._native.root().write_json(destination, indent=indent, max_expansion=max_expansion)

    def __repr__(self) -> str:
        revision = f"revision {self.revision.id}" if self.exact else "outline"
        return f"<ttflat.Binary .{self.kind}, {revision}, {self.nbytes:,} bytes>"

    def _repr_html_(self) -> str:
        from ttflat import _notebook

        return _notebook.binary_html(self)

    def __sizeof__(self) -> int:
        return object.__sizeof__(self) + self.nbytes

    def __reduce_ex__(self, protocol: SupportsIndex) -> tuple[Any, ...]:
        data = pickled_bytes(self._native.data(), protocol)
        return _restore, (data, self.revision if self.exact else None, self._changes)


BinaryLike: TypeAlias = Binary | Path


def as_binary(binary: BinaryLike | Readable, revision: RevisionLike | None = None) -> Binary:
    """Return `binary` if it is open already, or else open that file with `revision`."""
    if not isinstance(binary, Binary):
        return open(binary, revision=revision)
    if revision is not None:
        raise ValueError("this Binary is already open; give revision= to ttflat.open")
    return binary


def kind_by_name(path: Path) -> str | None:
    """Return "ttnn", "ttm" or "ttsys" if the suffix of `path` names that kind, or else None."""
    return _core.kind_by_name(path)


def _restore(data: Buffer, revision: Revision | None, changes: tuple[Change, ...]) -> Binary:
    try:
        return Binary(_core.Binary.loads(data, revision, False), changes)
    except RevisionError:
        # An old pickle may name a revision that the file's own hash contradicts. The hash wins.
        return Binary(_core.Binary.loads(data, None, False), changes)


def open(
    path: Path | Readable, *, revision: RevisionLike | None = None, verify: bool = True
) -> Binary:
    """Open and verify a `.ttnn`, `.ttm` or `.ttsys` file, which is mapped and not copied.

    The revision comes from the file, unless `revision` names one. With `verify=False`, invalid
    bytes raise an error when they are read instead of now. Use `load_tensor` for a tensor file.

    `path` may be a binary file object, which is read into memory from its position to its end.
    """
    if isinstance(path, bytes):
        raise TypeError("expected a path, found bytes; ttflat.loads takes a file's contents")
    try:
        return Binary(_core.Binary.open(path, revision, verify))
    except OSError:
        if not (isinstance(path, str | os.PathLike) and os.path.isdir(path)):
            raise
    advice = "ttflat.cache_info and `ttflat info` read a cache, and ttflat.load_checkpoint a model"
    raise IsADirectoryError(errno.EISDIR, f"Is a directory; {advice}", os.fspath(path))


def loads(buffer: Buffer, *, revision: RevisionLike | None = None, verify: bool = True) -> Binary:
    """Like `open`, for the contents of a file in any contiguous buffer.

    The buffer is copied only if it is writable.
    """
    return Binary(_core.Binary.loads(buffer, revision, verify))


def dumps(
    tree: Mapping[str, Any] | Table, kind: str | None = None, revision: RevisionLike | None = None
) -> bytes:
    """Return the bytes of a file whose root table is `tree`.

    `tree` is a view, or a dict like those from `to_dict`. `kind` is "ttnn", "ttm" or "ttsys". By
    default, `kind` and `revision` are found from the tree's schema hash, and a tree without a hash
    gets the newest revision. Equal strings, vectors and tables are stored once.
    """
    return _core.dumps(tree, kind, revision)


def from_json(
    text: str | Buffer | os.PathLike[str] | BinaryIO,
    kind: str | None = None,
    revision: RevisionLike | None = None,
) -> Binary:
    """Build a `Binary` from the JSON of `to_json`, `Binary.write_json` or flatc.

    `text` is the JSON as a `str` or a buffer. It may also be a `pathlib.Path` or a file object that
    was opened for reading bytes, which suits a large file. `kind` and `revision` are as in `dumps`.
    """
    return Binary(_core.build_json(text, kind, revision))
