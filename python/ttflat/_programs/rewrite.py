"""Rewriting files for other compilers, and making system descriptors without a card."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, TypeAlias, overload

from ttflat import _core
from ttflat._core import Batch, Table
from ttflat._programs.binary import Binary, BinaryLike, TableT, as_binary
from ttflat._types import Readable, RevisionLike

Allowed: TypeAlias = bool | str | Iterable[str]


def _target(
    kind: str, layout: RevisionLike | None, schema_hash: str | None, like: BinaryLike | None
) -> _core.Revision:
    hash_source = like._native if isinstance(like, Binary) else like
    return _core.target_revision(kind, layout, schema_hash, hash_source)


def allowed_fields(allow: Allowed) -> list[str] | None:
    """Return the fields that a conversion may change, or None if it may change any."""
    if allow is True:
        return None
    if isinstance(allow, str):
        return [allow]
    return list(allow or ())


@overload
def convert(
    binary: BinaryLike | Readable,
    to: RevisionLike | None = None,
    *,
    revision: RevisionLike | None = None,
    allow: Allowed = False,
    schema_hash: str | None = None,
    like: BinaryLike | None = None,
) -> Binary: ...
@overload
def convert(
    binary: Batch[TableT],
    to: RevisionLike | None = None,
    *,
    revision: RevisionLike | None = None,
    allow: Allowed = False,
) -> Batch[TableT]: ...
@overload
def convert(
    binary: TableT,
    to: RevisionLike | None = None,
    *,
    revision: RevisionLike | None = None,
    allow: Allowed = False,
) -> TableT: ...
def convert(
    binary: BinaryLike | Readable | Batch[Any] | Table,
    to: RevisionLike | None = None,
    *,
    revision: RevisionLike | None = None,
    allow: Allowed = False,
    schema_hash: str | None = None,
    like: BinaryLike | None = None,
) -> Binary | Batch[Any] | Table:
    """Rewrite `binary` for the revision `to`, by default the newest, and return a new `Binary`.

    `binary` is a `Binary` or a file. `revision` is another name for `to`. Fields are matched by
    name. A value that the target cannot hold, or a field that the source lacks, raises
    `RevisionError` unless the change is known to be harmless, `allow` is True, or `allow` names the
    field as "Table.field". The result, or the error, lists all such changes in its `changes`
    attribute. A missing field is filled in if its value follows from the architecture or from the
    program.

    `schema_hash` sets the hash to write, and `like` takes that hash from another file.

    `binary` may also be a `Batch` or a view of any table, and the result is then of the same kind.
    Such a result is in memory. A converted view has no `changes`.
    """
    if to is not None and revision is not None:
        raise TypeError("to and revision both name the target; give the source's to ttflat.open")
    to = revision if to is None else to
    if isinstance(binary, Batch | Table):
        if schema_hash is not None or like is not None:
            raise TypeError("only a Binary takes schema_hash= and like=; name a revision with to=")
        target = _core.resolve_revision("newest" if to is None else to)
        return _core.convert_messages(binary, target, allowed_fields(allow))
    binary = as_binary(binary)
    target = _target(binary.kind, to, schema_hash, like)
    return Binary(*_core.convert(binary._native, target, allowed_fields(allow)))


def system_desc(
    name: str,
    revision: RevisionLike | None = None,
    *,
    schema_hash: str | None = None,
    like: BinaryLike | None = None,
) -> Binary:
    """Return the system descriptor of the machine `name`, such as "n150". No hardware is needed.

    The descriptor has the newest revision, unless `revision`, `schema_hash` or `like` chooses
    another, as in `convert`. Systems have the same names as in `pack_checkpoint`, but only n150,
    n300, llmbox and p150 have a recorded descriptor. Any other system raises `ValueError`.
    """
    return Binary(_core.system_desc(name, _target("ttsys", revision, schema_hash, like)))


def strip(binary: BinaryLike | Readable, *, revision: RevisionLike | None = None) -> Binary:
    """Return a copy of a file without MLIR, generated C++, locations, debug strings and goldens.

    `binary` is a `Binary` or a file. For a file, `revision` overrides the revision that the file is
    read with.
    """
    return Binary(_core.strip(as_binary(binary, revision)._native))
