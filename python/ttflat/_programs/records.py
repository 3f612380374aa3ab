"""The classes in which `convert` reports changes and `diff` reports differences."""

import dataclasses


@dataclasses.dataclass(frozen=True)
class Change:
    """A value that `convert` could not carry over unchanged.

    `kind` is "lost" (the target cannot hold the value), "missing" (the source lacks a field of the
    target) or "harmless" (known not to change any behaviour). `field` has the form "Table.field",
    and can be passed to `convert` in `allow`. `path` leads from the root table to the first
    occurrence, `count` is the number of occurrences, and `message` says what happened.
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
class ValueDifference:
    """How the values of a constant differ between two files.

    `changed` of its `count` elements differ, and `not_finite` of those are infinite or NaN in
    either file. If any is, `largest_error` and `correlation` are None. The correlation is
    Pearson's, and is also None if either file's elements are all equal.
    """

    __module__ = "ttflat"

    changed: int
    count: int
    largest_error: float | None
    correlation: float | None
    not_finite: int

    def __str__(self) -> str:
        changed = f"{self.changed:,} of {self.count:,} values changed"
        if self.not_finite:
            return f"{changed}, {self.not_finite:,} of them not finite"
        correlation = "undefined" if self.correlation is None else f"{self.correlation:.6f}"
        return f"{changed}, largest error {self.largest_error:.6g}, correlation {correlation}"


@dataclasses.dataclass(frozen=True)
class FieldDifference:
    """One field that differs between two files.

    `path` leads to the field. `a` and `b` are its two values as text, or None where it is absent.
    For the values of a constant, they give the first changed element, and `values` says how much
    changed.
    """

    __module__ = "ttflat"

    path: str
    a: str | None
    b: str | None
    values: ValueDifference | None = None

    def __str__(self) -> str:
        if self.values:
            return f"{self.path}: {self.values} (first: {self.a} -> {self.b})"
        return f"{self.path}: {self.a or 'absent'} -> {self.b or 'absent'}"


@dataclasses.dataclass(frozen=True)
class Difference:
    """One difference that `diff` found. `str()` gives the line that `ttflat diff` prints.

    `kind` is "added", "removed" or "changed", and `fields` lists what changed. For an operation,
    `name` is its name, `program` is the name of its program, and `location` is its source location.
    `a` and `b` are the operation's positions in the first and in the second file.

    For a whole program, only `program` is set. For a field outside any program, `name` is the
    field's path. Whatever does not apply is None.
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
        operation = " ".join(filter(None, (f"{self.program}[{places}]", self.name, self.location)))
        return f"{mark} {operation}{fields and ': '}{fields}"
