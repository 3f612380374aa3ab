"""What `convert` and `diff` report."""

import dataclasses


@dataclasses.dataclass(frozen=True)
class Change:
    """Something that `convert` could not carry over as it was.

    `kind` is "lost" (the target cannot hold a value), "missing" (the source lacks a field) or
    "harmless". `field` is "Table.field", `path` the first place, and `count` how many there are.
    """

    __module__ = "ttflat"

    kind: str
    field: str
    path: str
    count: int
    message: str

    def __str__(self) -> str:
        more = f" and {self.count - 1:,} more" if self.count > 1 else ""
        return f"{self.kind}: {self.field}: {self.message} (at {self.path}{more})"


@dataclasses.dataclass(frozen=True)
class FieldDifference:
    """One field that differs: the way to it, and its two values as text, or None if absent."""

    __module__ = "ttflat"

    path: str
    a: str | None
    b: str | None

    def __str__(self) -> str:
        return f"{self.path}: {self.a or 'absent'} -> {self.b or 'absent'}"


@dataclasses.dataclass(frozen=True)
class Difference:
    """A program or operation that was "added", "removed" or "changed", or a changed field.

    `a` and `b` are the operation's positions in the two programs. `name` is the operation's name,
    or the path of a field outside any operation. Whatever does not apply is None.
    """

    __module__ = "ttflat"

    kind: str
    program: str | None
    name: str | None
    a: int | None
    b: int | None
    location: str | None
    fields: tuple[FieldDifference, ...]

    def __str__(self) -> str:
        fields = "; ".join(map(str, self.fields))
        if self.program is None:
            return f"~ {fields}"
        mark = {"added": "+", "removed": "-"}.get(self.kind, "~")
        if self.a is None and self.b is None:
            return f"{mark} program {self.program}{fields and ': '}{fields}"
        places = "/".join(dict.fromkeys(str(at) for at in (self.a, self.b) if at is not None))
        step = " ".join(filter(None, (f"{self.program}[{places}]", self.name, self.location)))
        return f"{mark} {step}{fields and ': '}{fields}"
