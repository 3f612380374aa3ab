"""What `check` reports."""

import dataclasses


@dataclasses.dataclass(frozen=True)
class Finding:
    """One problem. `severity` is "error", "warning" or "note", and `rule` names what found it.

    `operation` is a position in the program, `name` that operation's name, and `location` where
    in the source it came from. Whatever does not apply is None.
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
        step = None if self.operation is None else f"operation {self.operation} ({self.name})"
        place = [part for part in (self.file, self.program, step, self.location) if part]
        return ": ".join([*place, self.severity, f"{self.message} [{self.rule}]"])
