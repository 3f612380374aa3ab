"""Work on a cache that exists, whoever wrote it."""

from ttflat import _core
from ttflat._finding import Finding
from ttflat._types import DTypeLike, Path


def audit(path: Path, against: Path | None = None) -> list[Finding]:
    """Return what is wrong with one tensor file, or with those in and below a folder.

    With the checkpoint `against`, a file that matches its source gets a "note" with its error.
    """
    checkpoint = None if against is None else _core.Checkpoint(against)
    return [Finding(*fields) for fields in _core.audit_cache(path, checkpoint)]


def unpack_checkpoint(folder: Path, output: Path, dtype: DTypeLike = "float32") -> int:
    """Write the tensors of a cache to one safetensors file, and return how many there are.

    Float tensors are written as `dtype`, which is float32 or bfloat16. Where there is a manifest,
    checksums are verified, and the checkpoint's names and shapes are restored.
    """
    return _core.unpack_cache(folder, output, dtype)
