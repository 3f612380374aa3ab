"""Writes, opens and unpickles batches."""

from __future__ import annotations

import warnings
from types import TracebackType
from typing import Any

from ttflat import _core
from ttflat._core import Batch, Table
from ttflat._tables.classes import Origin, pickled_table
from ttflat._types import Buffer, Path, Readable, RevisionLike, Writable


def open_batch(
    source: Path | Readable | Buffer, *, verify: bool = True, threads: int | None = None
) -> Batch[Any]:
    """Open a batch file, which says what table and revision or schema it holds.

    A path is mapped, and only its footer is read, so the file may be larger than memory. Rows are
    decompressed and verified when they are used, and a damaged row raises `FormatError` only then.
    `source` may also be a binary file object, which is read to its end, or the file's contents.

    `verify` and `threads` are as for `Table.loads_many`.
    """
    return _core.open_batch(source, verify, threads)


class BatchWriter:
    """Writes a batch file of any size, some rows at a time. Use it in a `with` statement.

    `destination` is a path or a binary file object, and `table` is the class of the rows. A path's
    file appears when the writer is closed. If the `with` block raises, no file appears, and an old
    file stays as it was.

    `revision` defaults to the one that `dumps_many` chooses for the first rows. `compression` is
    "zstd", "lz4" or None, and `threads` is as for `dumps_many`.
    """

    __slots__ = ("__weakref__", "_native", "_table")
    __module__ = "ttflat"

    def __init__(
        self,
        destination: Path | Writable,
        table: type[Table],
        *,
        revision: RevisionLike | None = None,
        compression: str | None = None,
        threads: int | None = None,
    ) -> None:
        self._table = table
        self._native = _core.BatchWriter(destination, table, revision, compression, threads)

    def write(self, rows: Any, *, like: Any = None) -> int:
        """Append rows in any form that `dumps_many` takes, and return how many there were.

        The messages of one call are first made in memory. After a bad value, none of them is in the
        file, and the writer can go on. A `Batch` is copied piece by piece instead, so it may be
        larger than memory. If that fails half way, or if the disk does, the file is lost and every
        later call raises.
        """
        return self._native.write(rows, like)

    def close(self) -> None:
        """Complete the file. A file object stays open."""
        self._native.close()

    def __repr__(self) -> str:
        return f"<ttflat.BatchWriter of {self._table.__name__}>"

    def __enter__(self) -> BatchWriter:
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        if kind is None:
            self.close()
        else:
            self._native.discard()

    def __del__(self) -> None:
        if hasattr(self, "_native") and self._native.discard():
            text = "a BatchWriter was never closed, so its file was not written"
            warnings.warn(text, RuntimeWarning, stacklevel=2)


def restore_batch(name: str, messages: Buffer, schema: Origin, *more: Buffer) -> Batch[Any]:
    """Unpickle a batch. Stored pickles name this function, so it must stay here."""
    table, revision = pickled_table(name, schema)
    buffers = (messages, *more)
    return Batch.concat(table.loads_many(part, revision=revision, verify=False) for part in buffers)
