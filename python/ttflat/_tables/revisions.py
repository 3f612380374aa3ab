"""The catalog of schema revisions."""

from ttflat import _core
from ttflat._core import Revision
from ttflat._types import Path, RevisionLike


def revision(which: RevisionLike = "newest") -> Revision:
    """Find a revision by its catalog id, commit, schema hash or date, or by a schema's path.

    A date gives the revision that was current at the end of that day. A path may be anything that
    `add_schema` takes.
    """
    return _core.resolve_revision(which)


def revisions(*, added: bool = False) -> list[Revision]:
    """List the revisions of the bundled catalog, oldest first.

    With `added=True`, list the schemas that were added with `add_schema` instead.
    """
    return _core.added_schemas() if added else _core.revisions()


def add_schema(schema: RevisionLike, *, like: Path) -> Revision:
    """Store a schema in the user's data folder, to read files with the same schema hash as `like`.

    `schema` is a shared library that embeds the schema, the folder of a package with such a
    library, a `.bfbs`, a root `.fbs`, a tt-mlir checkout or any other revision. The file `like`
    must pass verification with this schema. From then on, files with that hash open as exact.
    Returns the stored revision.
    """
    return _core.add_schema(schema, like)


def remove_schema(id: str | Revision) -> None:
    """Delete a schema that `add_schema` stored, so that its files open as outlines again.

    `id` is a revision from `revisions(added=True)`, or its id. Raises `RevisionError` unless
    exactly one added schema matches.
    """
    _core.remove_schema(id.id if isinstance(id, Revision) else id)
