"""Converts a batch file to another revision a window at a time, for `convert`."""

import dataclasses
from collections.abc import Iterable
from typing import Any

import ttflat
from ttflat._cli.inputs import progress_bar


def convert(
    batch: "ttflat.Batch[Any]", to: ttflat.Revision, allow: bool | list[str], output: str
) -> tuple[ttflat.Change, ...]:
    """Write the rows in the revision `to`, with the same compression, and return the changes.

    After a refused change, the other windows are still converted, so that the `RevisionError` lists
    all that has to be allowed.
    """
    if batch.schema is not None:
        raise ttflat.RevisionError("this batch file is of a loaded schema, which has no revisions")
    if names := ", ".join(batch.other_columns):
        raise ttflat.FormatError(
            f"converting would lose the columns beside the messages ({names}); drop them first"
        )
    changes: dict[tuple[str, ...], ttflat.Change] = {}
    refusal = None
    with (
        ttflat.BatchWriter(
            output, batch.table, revision=to, compression=batch.compression
        ) as writer,
        progress_bar(len(batch), "row") as bar,
    ):
        for window in batch.windows():
            try:
                converted = ttflat.convert(window, to, allow=allow)
            except ttflat.RevisionError as error:
                if not error.changes:
                    raise
                refusal = error
                _merge(changes, error.changes)
            else:
                _merge(changes, converted.changes)
                if refusal is None:
                    writer.write(converted)
            bar.update(len(window))
        if refusal is not None:
            refusal.changes = tuple(changes.values())
            raise refusal
    return tuple(changes.values())


def _merge(known: dict[tuple[str, ...], ttflat.Change], changes: Iterable[ttflat.Change]) -> None:
    """Add the changes of one window. A repeat of an earlier change only raises its count."""
    for change in changes:
        key = change.kind, change.field, change.message
        if key in known:
            known[key] = dataclasses.replace(known[key], count=known[key].count + change.count)
        else:
            known[key] = change
