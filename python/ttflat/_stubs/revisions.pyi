from typing import final

from ttflat._types import Path, RevisionLike

@final
class Revision:
    """One version of tt-mlir's schemas. Get one from `ttflat.revision` or `Binary.revision`."""

    @property
    def id(self) -> str:
        """The revision's short name. For a bundled revision, the first ten digits of its commit."""
    @property
    def commit(self) -> str:
        """The tt-mlir commit that introduced this revision. Empty outside the catalog."""
    @property
    def date(self) -> str:
        """The date of the commit, as YYYY-MM-DD. Empty for a schema from outside the catalog."""
    @property
    def patch(self) -> int:
        """The `version.patch` that a compiler built from the commit writes into its files."""
    @property
    def schema_hash(self) -> dict[str, str]:
        """The schema hash for each kind of file. Empty for revisions before 2025-06-09."""
    @property
    def source(self) -> str | None:
        """For a schema from outside the catalog, the path or revision that it was made from."""
    def to_fbs(self, kind: str = "ttnn") -> str:
        """Return the schema for one kind of file, as the text of a self-contained `.fbs` file.

        `kind` is "ttnn", "ttm" or "ttsys". flatc compiles the result with no include path.
        """
    def types(self) -> dict[str, list[str]]:
        """Map each type's qualified name to its definition, as `ttflat schema show` prints it.

        A definition is a list of lines. The first declares the type, and the others are its fields
        in slot order.
        """
    def diff(self, other: RevisionLike) -> list[str]:
        """Return the lines that `ttflat schema diff` prints for this revision and `other`.

        `other` is anything that `ttflat.revision` takes. The list is empty if both revisions have
        the same types.
        """
    def __eq__(self, value: object, /) -> bool: ...
    def __hash__(self) -> int: ...
    def _candidates(self) -> list[Revision]: ...
    def _listing(self) -> str: ...

def resolve_revision(which: RevisionLike) -> Revision: ...
def revisions() -> list[Revision]: ...
def add_schema(schema: RevisionLike, like: Path) -> Revision: ...
def added_schemas() -> list[Revision]: ...
def remove_schema(id: str) -> None: ...
