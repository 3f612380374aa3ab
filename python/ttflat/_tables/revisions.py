"""The catalog of schema revisions."""

from ttflat import _core
from ttflat._core import Revision
from ttflat._types import Path, RevisionLike


def revision(which: RevisionLike = "newest") -> Revision:
    """Resolve a catalog id or commit, a schema hash, a date, or the path of a schema.

    A date gives the revision in force at the end of that day.
    """
    return _core.resolve_revision(which)


def revisions() -> list[Revision]:
    """List the bundled catalog, oldest first."""
    return _core.revisions()


def add_schema(schema: RevisionLike, *, like: Path) -> Revision:
    """Remember a schema for the hash of the file `like`, in the user's data folder.

    `schema` is a shared library that embeds it, the folder of a package with such a library, a
    `.bfbs`, a root `.fbs`, a tt-mlir checkout or any other revision. It must verify `like`.
    From then on, files with that hash open as exact.
    """
    return _core.add_schema(schema, like)
