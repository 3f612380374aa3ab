from typing import TypeAlias

from ttflat._stubs.tables import Binary
from ttflat._stubs.tensors import Tensor
from ttflat._types import Buffer, Path, RevisionLike

_Revision: TypeAlias = RevisionLike | None

def load_file(path: Path, revision: _Revision, quiet: bool) -> Binary | Tensor: ...
def save_bytes(path: Path, *pieces: Buffer) -> None: ...
def printable(text: str) -> str: ...
