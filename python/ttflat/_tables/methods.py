"""The class methods of `ttflat.Table`, which write and read messages."""

from collections.abc import Iterator
from typing import Any

from ttflat import _core
from ttflat._types import Buffer, Path, RevisionLike


def codec(table: type[_core.Table]) -> _core.Codec:
    if not hasattr(table, "_codec"):
        raise TypeError("use the class of a table, such as ttflat.ttnn.MemoryDesc")
    return table._codec


def dumps(cls: type[_core.Table], tree: Any, *, revision: RevisionLike | None = None) -> bytes:
    """Write one table of this class, from a dict or a view, as a size-prefixed message.

    Its size is a multiple of 8, so messages can be concatenated.
    """
    return codec(cls).dumps(tree, revision=revision)


def loads(
    cls: type[_core.Table],
    buffer: Buffer,
    *,
    revision: RevisionLike | None = None,
    verify: bool = True,
) -> _core.Table:
    """Return a view of the one message in `buffer`, which is copied only if it is writable.

    A bare table has no hash, so `revision` is needed for all but the root of a file.
    """
    return codec(cls).loads(buffer, revision=revision, verify=verify)


def iter_loads(
    cls: type[_core.Table],
    source: Any,
    *,
    revision: RevisionLike | None = None,
    verify: bool = True,
) -> Iterator[_core.Table]:
    """Return views of the concatenated messages in a buffer, or in a binary stream.

    After an exception of the stream's own, such as a timeout, the iterator goes on where it was.
    After bad bytes it keeps raising.
    """
    return codec(cls).iter_loads(source, revision=revision, verify=verify)


def dumps_many(
    cls: type[_core.Table],
    rows: Any,
    *,
    revision: RevisionLike | None = None,
    threads: int | None = None,
    out: Buffer | None = None,
) -> bytes | memoryview:
    """Write one size-prefixed message for each row, one after another.

    `rows` is an iterable of dicts or views, a dict of columns by their paths, or Arrow data. A
    column has a value for each row, or is one value for all. With `out`, the messages go to the
    start of that buffer, and the result is a memoryview of them.
    """
    return _core.dumps_many(codec(cls).table, rows, revision, threads, out)


def loads_many(
    cls: type[_core.Table],
    data: Buffer | Path,
    *,
    revision: RevisionLike | None = None,
    verify: bool = True,
    threads: int | None = None,
) -> _core.Batch[Any]:
    """Return the messages in a buffer, or in a file that is mapped, as a `Batch`.

    Only a writable buffer is copied. It refuses exactly what `iter_loads` refuses.
    """
    return _core.loads_many(codec(cls).table, data, revision, verify, threads)


def arrow_schema(cls: type[_core.Table], revision: RevisionLike, *paths: str) -> _core.ArrowSchema:
    """Return the type of what `Batch.to_arrow(*paths)` gives for this table, whatever the rows."""
    return _core.arrow_schema(codec(cls).table, revision, paths)


CLASS_METHODS: dict[str, Any] = {
    "arrow_schema": arrow_schema,
    "dumps": dumps,
    "loads": loads,
    "iter_loads": iter_loads,
    "dumps_many": dumps_many,
    "loads_many": loads_many,
}


def install() -> None:
    """Give `Table` its class methods."""
    for name, function in CLASS_METHODS.items():
        setattr(_core.Table, name, classmethod(function))
