from collections.abc import Iterable, Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path as FilePath
from types import GenericAlias
from typing import Any, BinaryIO, ClassVar, Generic, TypeAlias, final, overload

from typing_extensions import Self, TypeVar, disjoint_base

from ttflat._stubs.batches import ArrowSchema, Batch
from ttflat._stubs.revisions import Revision
from ttflat._stubs.schemas import Schema
from ttflat._types import Array, Buffer, DTypeLike, Path, Readable, RevisionLike, Writable

_T_co = TypeVar("_T_co", covariant=True)
# The default makes `Offset` without a type argument mean `Offset[Any]`.
_Target_co = TypeVar("_Target_co", covariant=True, default=Any)
_Target = TypeVar("_Target", default=Any)
_Revision: TypeAlias = RevisionLike | None
_Json: TypeAlias = str | Buffer | PathLike[str] | BinaryIO

@disjoint_base
class Table:
    """A read-only view of one table, and the base of all table classes.

    The table classes are in `ttflat.ttnn`, `ttflat.metal` and `ttflat.common`, and in each loaded
    `Schema`. Get a view from `Binary.root` or from a class method such as `loads`; a class cannot
    be called. A view copies nothing, and reads each field on demand.

    A field is an attribute, as in `op.loc_info`, or an item, as in `op["loc_info"]`. An attribute
    has a trailing underscore if the field's name is a Python keyword. An absent field reads as its
    default, or as `None` if it has no default. Iterating gives the field names. Two views are equal
    if they show the same table of the same buffer.

    Each table class also has `create(fbb, **fields)`, which writes a table into a `Builder` and
    returns its `Offset`.

    A message's `framing` is `"plain"`, `"size_prefixed"`, `"u32le"` or `"u32be"`. The default is
    `"plain"` for a single message of a loaded schema, and otherwise `"size_prefixed"`. Only a
    framing with a length makes a stream. A table of a loaded schema takes no `revision`.
    """

    _name: ClassVar[str]
    def __getitem__(self, key: str, /) -> Any: ...
    def __contains__(self, key: object, /) -> bool: ...
    def __iter__(self) -> Iterator[str]: ...
    def __eq__(self, value: object, /) -> bool: ...
    def __hash__(self) -> int: ...
    def __new__(cls, *args: Any, **kwargs: Any) -> Self: ...
    def to_dict(self, *, max_expansion: int = ...) -> dict[str, Any]:
        """Return this table and everything below it as dicts and lists.

        The result has the shape of flatc's JSON. Defaults are filled in, byte vectors are `bytes`,
        and no dict or list is shared. Because a file can use one table many times, `LimitError` is
        raised if the result would have more than `max_expansion` values per byte of the buffer.
        """
    def to_json(self, *, indent: int | None = ..., max_expansion: int = ...) -> str:
        """Return this table and everything below it as JSON, in the shape that flatc prints.

        `indent` is the number of spaces for each level, or `None` for a single line. Floats keep
        their exact value. Infinity and NaN are the strings `"inf"`, `"-inf"` and `"nan"`.
        `max_expansion` is as for `to_dict`.
        """
    def write_json(
        self, destination: Path | BinaryIO, *, indent: int | None = ..., max_expansion: int = ...
    ) -> None:
        """Write what `to_json` returns, and a newline, without holding the text in memory.

        `destination` is a path, or a file object that was opened for writing bytes.
        """
    @classmethod
    def dumps(
        cls,
        tree: Mapping[str, Any] | Table,
        *,
        revision: _Revision = None,
        framing: str | None = None,
    ) -> bytes:
        """Write one table of this class, from a dict or a view, as a message.

        If `tree` is a view, `revision` defaults to the view's revision. If `tree` is a file's root
        table with a schema hash, the default is the revision of that hash. Otherwise the default is
        the newest revision. Messages can be concatenated unless their framing is `"plain"`.
        """
    @classmethod
    def from_json(
        cls, source: _Json, *, revision: _Revision = None, framing: str | None = None
    ) -> bytes:
        """Like `dumps`, but from the JSON of `to_json` or flatc.

        `source` is the JSON as a `str` or a buffer. It may also be a `pathlib.Path` or a file
        object that was opened for reading bytes, which suits a large file.
        """
    @classmethod
    def loads(
        cls,
        buffer: Buffer,
        *,
        revision: _Revision = None,
        verify: bool = True,
        framing: str | None = None,
    ) -> Self:
        """Return a view of the one message in `buffer`.

        Only a whole file records its revision, so any other table of the catalog needs the
        `revision` that it was written with. The buffer is copied only if it is writable. Any bytes
        may follow a plain buffer. With `verify=False`, bad bytes raise `FormatError` when they are
        read instead of now, and required fields and a loaded schema's identifier are not checked.
        """
    @classmethod
    def iter_loads(
        cls,
        source: Any,
        *,
        revision: _Revision = None,
        verify: bool = True,
        framing: str | None = None,
    ) -> Iterator[Self]:
        """Return an iterator of views of the concatenated messages in `source`.

        `source` is a buffer, a path, or a binary stream that has `read`. A path is mapped, or read
        to its end if it names a pipe. If a stream raises an exception, such as a timeout, the next
        call of the iterator continues at the same byte. After a bad message, every call raises.
        `revision` and `verify` are as for `loads`.
        """
    @overload
    @classmethod
    def dumps_many(
        cls,
        rows: Any,
        *,
        like: Self | Mapping[str, Any] | None = None,
        revision: _Revision = None,
        threads: int | None = None,
        out: None = None,
        framing: str | None = None,
    ) -> bytes:
        """Write one message for each row, and return them concatenated.

        `rows` is an iterable of dicts or views, a dict that maps field paths to columns, a data
        frame or Arrow data. A column is either a value for each row, or a single value that all
        rows share. `like` is a view or a dict that supplies every field which `rows` does not
        give, at any depth. `revision` defaults to the revision of `like`, of the views or of the
        Arrow metadata, or else to the newest. `threads` limits the threads that write columns and
        Arrow data.

        With `out`, the messages go to the start of that writable buffer, and the result is a
        `memoryview` of them. A bad value raises an error that names its row, and leaves `out`
        unchanged.
        """
    @overload
    @classmethod
    def dumps_many(
        cls,
        rows: Any,
        *,
        like: Self | Mapping[str, Any] | None = None,
        revision: _Revision = None,
        threads: int | None = None,
        out: Buffer,
        framing: str | None = None,
    ) -> memoryview: ...
    @classmethod
    def arrow_schema(cls, revision: _Revision = None, *paths: str) -> ArrowSchema:
        """Return the Arrow type that `Batch.to_arrow(*paths)` gives for rows of this table.

        The type depends on the revision and the paths, and never on the rows. A table of a loaded
        schema takes only the paths.
        """
    @classmethod
    def loads_many(
        cls,
        data: Buffer | Path | Iterable[Buffer],
        *,
        revision: _Revision = None,
        verify: bool = True,
        threads: int | None = None,
        framing: str | None = None,
    ) -> Batch[Self]:
        """Return many messages as a `Batch`.

        `data` holds concatenated messages, as a buffer, a path or a binary file object. A path is
        mapped, and a buffer is copied only if it is writable. `data` may also be an iterable or an
        Arrow binary column with one message in each item, for which `framing` may be "plain".

        `revision` and `verify` are as for `loads`. `threads` limits the threads of this call and of
        the batch; the default is `TTFLAT_THREADS`, or else all CPUs.
        """
    def _operation_name(self) -> str | None: ...

@final
class Vector(Sequence[_T_co], Generic[_T_co]):
    """A read-only sequence over a vector in a file or message.

    Elements are read on demand, and a slice is a `list`. A vector compares equal to a list or tuple
    with the same elements. `numpy.asarray` gives a vector of numbers as a read-only array, without
    a copy.
    """

    def __len__(self) -> int: ...
    @overload
    def __getitem__(self, key: int, /) -> _T_co: ...
    @overload
    def __getitem__(self, key: slice, /) -> list[_T_co]: ...
    def __iter__(self) -> Iterator[_T_co]: ...
    def __eq__(self, value: object, /) -> bool: ...
    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Array: ...
    @classmethod
    def __class_getitem__(cls, key: Any) -> GenericAlias: ...
    def index(self, value: Any, start: int = 0, stop: int = ...) -> int:
        """Return the position of the first element that equals `value`, as `list.index` does."""
    def count(self, value: Any) -> int:
        """Return the number of elements that equal `value`."""

class Offset(Generic[_Target_co]):
    """A reference to a string, vector or table in a `Builder`.

    Pass it as the value of a field, or pass the offset of a table to `Builder.finish`. An offset
    knows the type of its target, so passing it for a union also sets the union's tag. An offset is
    valid only in the builder that made it, until that builder is reset.
    """

    @classmethod
    def __class_getitem__(cls, key: Any) -> GenericAlias: ...

@final
class Builder:
    """Builds one message, a table at a time.

    Write each table with its class's `create` or with its `TableBuilder`, and pass the offset of
    the outermost table to `finish`. `revision` is the revision in which the tables of the catalog
    are written, and defaults to the newest.

    Any builder also writes the tables of a loaded schema, and takes the offset of a catalog's table
    for a field that has the same layout. If `revision` is a loaded `Schema`, the classes of the
    catalog write the tables of the same name in that schema.
    """

    def __new__(cls, revision: _Revision | Schema = None) -> Self: ...
    @property
    def revision(self) -> Revision | None:
        """The revision that the builder writes, or `None` if it was made for a loaded schema."""
    def create_string(self, text: str) -> Offset[str]:
        """Write a string, and return an offset that several fields can share.

        A field also accepts a plain `str`, which is written again at each use.
        """
    @overload
    def create_vector(self, values: Iterable[Offset[_Target]]) -> Offset[Sequence[Offset[_Target]]]:
        """Return the offset of a vector that several fields can share.

        `values` is copied now, but its elements are checked only when the offset is given to a
        field. A field also accepts a plain list or array.
        """
    @overload
    def create_vector(self, values: Iterable[object]) -> Offset[Sequence[Any]]: ...
    def finish(self, root: Offset[Table], *, framing: str | None = None) -> bytes:
        """Return the message whose outermost table is `root`.

        If `root` is the root table of a file, the file identifier is written too. `framing` is as
        for that table's `dumps`. Call `reset` before building another message.
        """
    def reset(self) -> None:
        """Start a new message, reusing the builder's memory. Earlier offsets become invalid."""

@final
class Creator: ...

@final
class Codec:
    def dumps(
        self, tree: Any, *, revision: _Revision = None, framing: str | None = None
    ) -> bytes: ...
    def loads(
        self,
        buffer: Buffer,
        *,
        revision: _Revision = None,
        verify: bool = True,
        framing: str | None = None,
    ) -> Table: ...

@final
class Declared:
    @property
    def name(self) -> str: ...
    @property
    def keyword(self) -> str: ...
    @property
    def members(self) -> list[str]: ...

@disjoint_base
class TableBuilder:
    """Builds one table in the `Builder` `fbb`, a field at a time.

    Each table has a subclass, such as `ttflat.ttnn.MemoryDescBuilder`, with a method
    `add_FIELD(value)` for each field. Fields may be added in any order, and adding a field again
    replaces its value. Any number of tables may be under construction at once.
    """

    def __new__(cls, fbb: Builder) -> Self: ...
    def finish(self) -> Offset:
        """Write the table, and return its offset. No field can be added afterwards."""

@final
class Binary:
    @staticmethod
    def open(source: Path | Readable, revision: _Revision, verify: bool) -> Binary: ...
    @staticmethod
    def loads(buffer: Buffer, revision: _Revision, verify: bool) -> Binary: ...
    @property
    def kind(self) -> str: ...
    @property
    def identifier(self) -> str: ...
    @property
    def exact(self) -> bool: ...
    @property
    def revision(self) -> Revision: ...
    @property
    def path(self) -> FilePath | None: ...
    @property
    def nbytes(self) -> int: ...
    def root(self) -> Table: ...
    def require_whole(self) -> None: ...
    def to_bytes(self) -> bytes: ...
    def data(self) -> Array: ...
    def save(self, destination: Path | Writable) -> None: ...

def dumps(tree: Mapping[str, Any] | Table, kind: str | None, revision: _Revision) -> bytes: ...
def build_json(source: _Json, kind: str | None, revision: _Revision) -> Binary: ...
def declared_types(namespace: str) -> list[Declared]: ...
def field_names(table: str) -> list[str]: ...
def attribute_name(name: str) -> str: ...
def module_of(name: str) -> str: ...
def table_class(name: str, schema: Schema | None = None) -> type[Table]: ...
def new_builder_class(
    name: str, fields: Sequence[str], schema: Schema | None = None
) -> type[TableBuilder]: ...
