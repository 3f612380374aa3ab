from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from ttflat._programs.records import Change
from ttflat._stubs.batches import Batch
from ttflat._stubs.revisions import Revision
from ttflat._stubs.tables import Binary, Table
from ttflat._types import Path, RevisionLike

_Revision: TypeAlias = RevisionLike | None
_Names: TypeAlias = list[str] | None

def target_revision(
    kind: str, layout: _Revision, hash: str | None, like: Binary | Path | None
) -> Revision: ...
def convert(binary: Binary, to: Revision, allowed: _Names) -> tuple[Binary, tuple[Change, ...]]: ...
def convert_messages(
    source: Batch[Any] | Table, to: Revision, allowed: _Names
) -> Batch[Any] | Table: ...
def system_desc(name: str, revision: Revision) -> Binary: ...
def slice(
    binary: Binary, start: int | None, stop: int | None, program: str | int | None
) -> Binary: ...
def strip(binary: Binary) -> Binary: ...
def replace(binary: Binary, edits: Sequence[tuple[Table, Mapping[str, Any]]]) -> Binary: ...
