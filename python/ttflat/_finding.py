"""The `Finding` class, in which `check` reports each problem."""

import dataclasses


@dataclasses.dataclass(frozen=True)
class Finding:
    """One problem that `check` found. `str()` gives the line that `ttflat check` prints.

    `severity` is "error", "warning" or "note". `rule` is the name of the rule that was broken, and
    `message` describes the problem.

    The other fields locate the problem, and are None where they do not apply: the path of the
    `file`, the name of the `program`, the position of the `operation` in that program, the
    operation's `name`, and its source `location`.
    """

    __module__ = "ttflat"

    severity: str
    rule: str
    message: str
    file: str | None = None
    program: str | None = None
    operation: int | None = None
    name: str | None = None
    location: str | None = None

    def __str__(self) -> str:
        operation = None if self.operation is None else f"operation {self.operation} ({self.name})"
        place = [part for part in (self.file, self.program, operation, self.location) if part]
        return ": ".join([*place, self.severity, f"{self.message} [{self.rule}]"])
