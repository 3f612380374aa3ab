"""Rewriting files for other compilers, and descriptors of machines that are not here."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TypeAlias

from ttflat import _core
from ttflat._programs.binary import Binary, BinaryLike, as_binary
from ttflat._types import RevisionLike

Allowed: TypeAlias = bool | str | Iterable[str]


def _target(
    kind: str, layout: RevisionLike | None, schema_hash: str | None, like: BinaryLike | None
) -> _core.Revision:
    model = like._native if isinstance(like, Binary) else like
    return _core.target_revision(kind, layout, schema_hash, model)


def allowed_fields(allow: Allowed) -> list[str] | None:
    """The fields that a conversion may change, or None for all."""
    if allow is True:
        return None
    if isinstance(allow, str):
        return [allow]
    return list(allow or ())


def convert(
    binary: BinaryLike,
    to: RevisionLike | None = None,
    *,
    allow: Allowed = False,
    schema_hash: str | None = None,
    like: BinaryLike | None = None,
) -> Binary:
    """Rewrite a file for another revision, by field name. The default is the newest.

    A value that the target cannot hold, or a field that the source lacks, raises `RevisionError`
    unless it is known to be harmless, or `allow` is True or names it as "Table.field". The result
    and the error both list all such `changes`. A missing field is filled in where its value follows
    from the architecture or from the program.

    `schema_hash` sets the hash to write, and `like` takes it from another file.
    """
    binary = as_binary(binary)
    target = _target(binary.kind, to, schema_hash, like)
    conversion = _core.convert(binary._native, target, allowed_fields(allow))
    return Binary(conversion.binary, conversion.changes)


def system_desc(
    name: str,
    revision: RevisionLike | None = None,
    *,
    schema_hash: str | None = None,
    like: BinaryLike | None = None,
) -> Binary:
    """Make the system descriptor of an "n150", "n300", "llmbox" or "p150".

    It is for the newest revision, unless the other arguments say otherwise, as in `convert`.
    """
    return Binary(_core.system_desc(name, _target("ttsys", revision, schema_hash, like)))


def strip(binary: BinaryLike) -> Binary:
    """Return a copy without MLIR, generated C++, locations, debug strings and goldens."""
    return Binary(_core.strip(as_binary(binary)._native))
