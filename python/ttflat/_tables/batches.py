"""Unpickles batches."""

from __future__ import annotations

from typing import Any

from ttflat import _core
from ttflat._tables.classes import Origin, pickled_table


def restore_batch(name: str, messages: bytes, schema: Origin) -> _core.Batch[Any]:
    """Unpickle a batch. Stored pickles name this function, so it must stay here."""
    table, revision = pickled_table(name, schema)
    return table.loads_many(messages, revision=revision, verify=False)
