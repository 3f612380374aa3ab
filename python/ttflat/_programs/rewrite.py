"""Rewriting files for other compilers, and descriptors of machines that are not here."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable
from typing import TypeAlias

from ttflat import _core
from ttflat._errors import RevisionError
from ttflat._programs.binary import Binary, BinaryLike, as_binary
from ttflat._programs.records import Change
from ttflat._types import RevisionLike

Allowed: TypeAlias = bool | str | Iterable[str]


def _target(
    kind: str, layout: RevisionLike | None, schema_hash: str | None, like: BinaryLike | None
) -> _core.Revision:
    model = like._native if isinstance(like, Binary) else like
    return _core.target_revision(kind, layout, schema_hash, model)


def _changes(report: str) -> tuple[Change, ...]:
    return tuple(Change(**change) for change in json.loads(report))


def converted(
    work: Callable[[list[str] | None], tuple[_core.Binary, str]], allow: Allowed
) -> Binary:
    """Run a conversion, and give its changes to its result or its error."""
    names = None if allow is True else [allow] if isinstance(allow, str) else list(allow or ())
    try:
        native, report = work(names)
    except RevisionError as error:
        error.changes = _changes(vars(error).pop("_changes", "[]"))
        raise
    return Binary(native, _changes(report))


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
    and the error both list all such `changes`.

    `schema_hash` sets the hash to write, and `like` takes it from another file.
    """
    binary = as_binary(binary)
    target = _target(binary.kind, to, schema_hash, like)
    return converted(lambda names: _core.convert(binary._native, target, names), allow)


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
