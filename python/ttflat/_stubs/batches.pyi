from collections.abc import Iterable, Iterator, Sequence
from types import GenericAlias
from typing import Any, Generic, NoReturn, Protocol, SupportsIndex, TypeVar, final, overload

from typing_extensions import Self

from ttflat._programs.records import Change
from ttflat._stubs.revisions import Revision
from ttflat._stubs.schemas import Schema
from ttflat._stubs.tables import Binary, Table
from ttflat._types import Array, Buffer, Path, Readable, RevisionLike, Writable

_Table_co = TypeVar("_Table_co", bound=Table, covariant=True)
_Table = TypeVar("_Table", bound=Table)

class _ArrayLike(Protocol):
    def __len__(self) -> int: ...
    def __array__(self) -> Any: ...

@final
class ArrowSchema:
    """The Arrow type of a table, from `Table.arrow_schema` or `ArrowTable.schema`.

    Pass it to `pyarrow.schema`, `polars.Schema` or any other consumer of Arrow's PyCapsule
    interface.
    """

    def __arrow_c_schema__(self) -> object: ...
    def __eq__(self, other: object, /) -> bool: ...

@final
class ArrowTable:
    """The Arrow data of `Batch.to_arrow` or `ttflat.ops`. Its length is the number of rows.

    `pyarrow.table`, `polars.DataFrame` and any other consumer of Arrow's PyCapsule interface import
    it without a copy. `Table.dumps_many` accepts it too.
    """

    def __len__(self) -> int: ...
    def __arrow_c_stream__(self, requested_schema: object | None = None) -> object: ...
    def __arrow_c_schema__(self) -> object: ...
    @property
    def schema(self) -> ArrowSchema:
        """The Arrow type of the data."""

@final
class Batch(Generic[_Table_co]):
    """A sequence of views of many tables of one class.

    Get a batch from `Table.loads_many`, `open_batch`, `Decoder.feed` or `Binary.select`. An integer
    as the index gives a view. A slice, a boolean mask, or an array or list of indices gives a
    batch, and copies no message. `pyarrow.table(batch)` and `polars.DataFrame(batch)` take all
    fields of all rows.
    """

    def __len__(self) -> int: ...
    @overload
    def __getitem__(self, key: slice | Sequence[int] | _ArrayLike, /) -> Batch[_Table_co]: ...
    @overload
    def __getitem__(self, key: SupportsIndex, /) -> _Table_co: ...
    def __array__(self, dtype: Any = None, copy: Any = None) -> NoReturn: ...
    def __contains__(self, value: object, /) -> bool: ...
    def _repr_html_(self) -> str: ...
    def __iter__(self) -> Iterator[_Table_co]: ...
    @classmethod
    def __class_getitem__(cls, key: Any) -> GenericAlias: ...
    @property
    def revision(self) -> Revision | None:
        """The revision of the rows.

        It is `None` if each row is a whole file with its own revision, or is of a loaded schema.
        """
    @property
    def table(self) -> type[_Table_co]:
        """The class of the rows."""
    @property
    def schema(self) -> Schema | None:
        """The schema of the rows, if that is a loaded schema."""
    @property
    def nbytes(self) -> int:
        """The size of the rows as messages, which is the length of `to_bytes()`.

        This is quick for messages in memory and for a whole batch file. Other rows are read.
        """
    @property
    def compression(self) -> str | None:
        """The compression of the batch file that the rows lie in: "zstd", "lz4" or None."""
    @property
    def other_columns(self) -> list[str]:
        """The sorted names of the columns that another program added to the batch file.

        They are no part of the batch, so `save` does not write them.
        """
    @property
    def changes(self) -> tuple[Change, ...]:
        """For a result of `convert`, the values that did not carry over. Otherwise empty."""
    @staticmethod
    def concat(batches: Iterable[Batch[_Table]]) -> Batch[_Table]:
        """Join one or more batches of the same table. No message is copied.

        Raises `RevisionError` unless the table has the same layout in all of them. The result has
        the revision of the first that has rows.
        """
    def select(self, table: type[_Table]) -> Batch[_Table]:
        """Return a batch of every table of the class `table` within the rows, in order.

        A table that is stored once and referred to twice appears twice. Nothing is copied, except
        out of a compressed file.
        """
    def windows(self) -> Iterator[Batch[_Table_co]]:
        """Iterate over the rows as batches that are loaded and verified.

        A batch file comes in windows of about 16 MiB, or of 256 MiB if its rows were chosen by a
        mask or indices. Rows that are in memory come in one window. An error in a window names a
        row by its index in the whole batch.
        """
    def save(self, destination: Path | Writable, *, compression: str | None = None) -> None:
        """Write the rows as a batch file, which `open_batch` opens.

        `destination` is a path, whose file appears whole or not at all, or a binary file object.
        `compression` is "zstd", "lz4" or None. Raises `OverwriteError` if the path holds a file of
        another kind.
        """
    def columns(self, *paths: str, fill: Any = None) -> dict[str, Array]:
        """Return a dict that maps each field path to a NumPy array of its values in all rows.

        A path looks like `"out.desc.shape[0]"`. An enum or a string gives an array of `str`
        objects, and a vector of numbers gives a 2-D array.

        An absent value is an error unless `fill` gives a replacement. `fill` is either one value
        for all columns, or a dict that maps paths to values. `fill` also pads shorter vectors. If a
        column needs `fill` and its type cannot hold that value exactly, the column becomes `int64`,
        `float64` or `object`. `fill=numpy.ma.masked` gives masked arrays of the fields' own types.
        """
    def index(self, value: Any, start: int = 0, stop: int | None = None) -> int:
        """Return the position of the first row that equals the view `value`.

        Views are equal if they read the same memory. The rows of a batch file have no fixed place
        in memory, so for them this raises `TypeError`, as `count` and `in` do.
        """
    def count(self, value: Any) -> int:
        """Return the number of rows that equal the view `value`."""
    def to_arrow(self, *paths: str) -> ArrowTable:
        """Return the fields at `paths`, such as `"type.MatmulOp"`, as nested Arrow data.

        With no paths, the result has all fields. A path may lead through a vector, but takes no
        index there. The Arrow type does not depend on the rows.
        """
    def to_bytes(self, *, framing: str | None = None) -> bytes:
        """Return the rows as messages, one after another.

        `framing` is `"size_prefixed"` by default, whatever framing the batch was read from.
        """
    def __arrow_c_stream__(self, requested_schema: object | None = None) -> object: ...

@final
class Decoder(Generic[_Table_co]):
    """Turns the chunks of a stream of messages into batches, for sockets and asyncio.

    `table` is the class of the messages, such as `ttflat.ttnn.Operation`. The other arguments are
    as for `Table.loads_many`. The caller does the I/O, and chunks may end anywhere.
    """

    def __new__(
        cls,
        table: type[_Table_co],
        *,
        revision: RevisionLike | None = None,
        verify: bool = True,
        threads: int | None = None,
        framing: str | None = None,
    ) -> Self: ...
    @classmethod
    def __class_getitem__(cls, key: Any) -> GenericAlias: ...
    def feed(self, chunk: Buffer) -> Batch[_Table_co]:
        """Add the next `chunk`, and return a batch of the messages that it completes.

        The batch may be empty. Its messages are copied, so the memory of `chunk` may be reused.

        A bad message raises an error only after all valid messages before it have been returned, so
        the error may be delayed until the next call. Every later call raises too. If the call is
        interrupted, or a warning is raised as an error, the decoder keeps `chunk`. The next call
        returns the messages of `chunk`, even if that call is given no new bytes.
        """
    def close(self) -> None:
        """End the stream.

        Raises an error if the last message is incomplete, if a message was bad, or if the messages
        of an interrupted `feed` were never collected.
        """
    @property
    def pending(self) -> int:
        """The number of bytes that have arrived but are not in a batch yet."""

@final
class BatchWriter:
    def __new__(
        cls,
        destination: Path | Writable,
        table: type[Table],
        revision: RevisionLike | None,
        compression: str | None,
        threads: int | None,
    ) -> Self: ...
    def write(self, rows: Any, like: Any) -> int: ...
    def close(self) -> None: ...
    def discard(self) -> bool: ...

def open_batch(
    source: Path | Readable | Buffer, verify: bool, threads: int | None
) -> Batch[Any]: ...
def restore_arrow(stream: bytes, has_rows: bool) -> ArrowTable | ArrowSchema: ...
def select(binary: Binary, table: type[Table]) -> Batch[Any]: ...
