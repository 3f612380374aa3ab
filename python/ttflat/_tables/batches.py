"""Unpickles batches."""

from __future__ import annotations

from typing import Any

from ttflat import _core


def restore_batch(name: str, messages: bytes, revision: _core.Revision | None) -> _core.Batch[Any]:
    """Unpickle a batch. Stored pickles name this function, so it must stay here."""
    return _core.table_class(name).loads_many(messages, revision=revision, verify=False)
