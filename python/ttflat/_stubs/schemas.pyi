from collections.abc import Iterator, Sequence
from typing import Any, final

from ttflat._types import Buffer, Path

@final
class Schema:
    """A FlatBuffers schema, from `load_schema`.

    `schema[name]` is the class of a table, struct, enum or union. The name may leave out its
    namespace, or the start of it, if only one type matches. `schema["NameBuilder"]` is the
    `TableBuilder` class of the table `Name`. Iterating gives the qualified name of every type.

    A table's class is a `Table` like those of `ttflat.ttnn`, but takes no `revision=`. A schema and
    its classes can be pickled, and the receiving process needs no file.
    """

    def __getitem__(self, key: str, /) -> Any: ...
    def __contains__(self, key: object, /) -> bool: ...
    def __iter__(self) -> Iterator[str]: ...
    def __len__(self) -> int: ...
    @property
    def root(self) -> Any:
        """The class of the table that the schema declares as its `root_type`, or `None`."""
    @property
    def identifier(self) -> bytes | None:
        """The four bytes of the root table's `file_identifier`, or `None`."""
    def types(self) -> dict[str, list[str]]:
        """Return each type's definition by its qualified name, as `Revision.types` does."""
    def _members(self, name: str) -> list[str]: ...
    def _numbers(self, name: str) -> dict[str, int]: ...
    def _digest(self) -> int: ...

def load_schema(source: Path | Buffer, include: Sequence[Path]) -> Schema: ...
def restore_schema(text: str) -> Schema: ...
