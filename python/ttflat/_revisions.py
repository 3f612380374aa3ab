"""The catalog of schema revisions."""

from ttflat import _core
from ttflat._core import Revision
from ttflat._types import RevisionLike


def revision(which: RevisionLike = "newest") -> Revision:
    """Resolve a catalog id or commit, a schema hash, a date, or the path of a schema.

    A date gives the revision in force at the end of that day.
    """
    return _core.resolve_revision(which)


def revisions() -> list[Revision]:
    """List the bundled catalog, oldest first."""
    return _core.revisions()
