"""The options that say what messages hold: `--table`, `--revision`, `--schema` and `--framing`."""

import argparse
import contextlib
import dataclasses
import os
import pathlib
from collections.abc import Collection, Iterator
from typing import Any

import ttflat
from ttflat import files
from ttflat._cli.common import UsageError, reads

FRAMINGS = ("plain", "size_prefixed", "u32le", "u32be")

# The framing of a batch file's rows, and by default of the catalog's messages.
SIZE_PREFIXED = "size_prefixed"

# Maps each option that does not apply to messages to the reason.
NOT_WITH_MESSAGES = {
    "--kind": "the table says what is built",
    "--against": "only tensor files are compared with a checkpoint",
    "--keep-quantized": "only tensor files are compared with a checkpoint",
}

# Maps each module of the catalog's classes to its namespace in the schemas.
NAMESPACES = {"ttnn": "tt.target.ttnn", "metal": "tt.target.metal", "common": "tt.target"}


def add_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("messages")
    group.add_argument(
        "--table",
        metavar="NAME",
        help="the table of each message, such as ttnn.Operation, which needs --revision too "
        "(default with --schema: the root_type)",
    )
    group.add_argument("--schema", metavar="FILE", help="the messages' own .fbs or .bfbs")
    group.add_argument(
        "--framing",
        type=lambda text: text.lower().replace("-", "_"),
        choices=FRAMINGS,
        help="how a message says where it ends (default: size_prefixed, or plain with --schema)",
    )
    group.add_argument(
        "-I",
        "--include",
        action="append",
        metavar="FOLDER",
        help="also look here for included schemas; may be repeated",
    )
    reads(parser, "schema")


@dataclasses.dataclass(frozen=True)
class MessageType:
    """A table, where its layout comes from, and the framing of its messages.

    Whole files have neither a `revision` nor a `schema` if each names its own revision.
    """

    table: type[ttflat.Table]
    revision: ttflat.Revision | None
    schema: ttflat.Schema | None
    framing: str

    @classmethod
    def of(cls, batch: "ttflat.Batch[Any]") -> "MessageType":
        return cls(batch.table, batch.revision, batch.schema, SIZE_PREFIXED)

    @property
    def name(self) -> str:
        """The table's qualified name."""
        if self.schema is not None:
            return next(name for name in self.schema if self.schema[name] is self.table)
        return f"{NAMESPACES[self.table.__module__.rpartition('.')[2]]}.{self.table.__name__}"

    @property
    def origin(self) -> str:
        """Where the layout comes from, in words that can follow "of"."""
        if self.revision is not None:
            return f"revision {self.revision.id}"
        return "each file's own revision" if self.schema is None else "a loaded schema"

    def decoder(self) -> "ttflat.Decoder[Any]":
        return ttflat.Decoder(self.table, revision=self.revision, framing=self.framing)

    def no_rows(self) -> "ttflat.Batch[Any]":
        return self.table.loads_many(b"", revision=self.revision)


class Options:
    """What a command's arguments say about messages. A batch file needs none of it."""

    def __init__(self, arguments: argparse.Namespace) -> None:
        def is_given(option: str) -> bool:
            return getattr(arguments, option[2:].replace("-", "_"), None) not in (None, False)

        self._arguments = arguments
        self._table: str | None = getattr(arguments, "table", None)
        self._framing: str | None = getattr(arguments, "framing", None)
        self._schema: ttflat.Schema | None = None
        self.given = list(filter(is_given, ("--schema", "--table", "--framing")))
        if is_given("--include") and not is_given("--schema"):
            raise UsageError("--include needs --schema, whose included files it helps to find")
        for option in filter(is_given, NOT_WITH_MESSAGES if self.given else ()):
            reason = NOT_WITH_MESSAGES[option]
            raise UsageError(f"{option} does not go with {self.given[0]}, as {reason}")
        if is_given("--schema"):
            if is_given("--revision"):
                reason = "the schema takes the place of a revision"
                raise UsageError(f"--revision does not go with --schema, as {reason}")
            path = pathlib.Path(arguments.schema)
            self._schema = ttflat.load_schema(path, include=arguments.include or ())
        self._revision: ttflat.Revision | None = None

    @property
    def revision(self) -> ttflat.Revision | None:
        # A revision may be the path of a pipe, which can be read only once.
        if self._revision is None and self._arguments.revision is not None:
            self._revision = ttflat.revision(self._arguments.revision)
        return self._revision

    def message_type(self, why_revision: str, is_batch: bool = False) -> MessageType:
        """Return the type that the options name. `why_revision` explains a missing `--revision`."""
        if is_batch and self._framing not in (None, SIZE_PREFIXED):
            reason = f"its rows are always {SIZE_PREFIXED}"
            raise UsageError(
                f"--framing {self._framing} does not go with a batch file, as {reason}"
            )
        if self._schema is not None:
            table = self._loaded_table(self._schema)
            framing = self._framing or (SIZE_PREFIXED if is_batch else "plain")
            return MessageType(table, None, self._schema, framing)
        if self._table is None:
            reason = "without one, a file's kind sets its table and framing"
            raise UsageError(f"--framing needs --schema or --table; {reason}")
        table = _catalog_table(self._table)
        chosen = MessageType(table, self.revision, None, self._framing or SIZE_PREFIXED)
        try:
            chosen.no_rows()
        except TypeError:
            # The library takes no revision only for the root table of a file.
            raise UsageError(f"--table {self._table} needs --revision: {why_revision}") from None
        return chosen

    def _loaded_table(self, schema: ttflat.Schema) -> type[ttflat.Table]:
        path, name = self._arguments.schema, self._table
        if name is not None and name not in schema:
            found = _matching(name, schema)
            name = found[0] if len(found) == 1 else name
        try:
            table: type | None = schema.root if name is None else schema[name]
        except KeyError as error:
            raise UsageError(f"{path}: {error.args[0]}") from error
        if table is None:
            raise UsageError(f"{path}: there is no root_type; name a table with --table")
        if not issubclass(table, ttflat.Table):
            raise UsageError(f"{path}: {self._table} is not a table")
        return table

    def confirm(self, batch: "ttflat.Batch[Any]") -> None:
        """Raise `RevisionError` if an option contradicts what a batch file says of itself."""
        own = MessageType.of(batch)
        if option := self._contradiction(own):
            raise ttflat.RevisionError(
                f"this batch file holds {own.name} of {own.origin}, {option}; "
                "it says what it holds, so leave the option out"
            )

    def _contradiction(self, own: MessageType) -> str | None:
        if self._framing not in (None, SIZE_PREFIXED):
            return f"with the framing {SIZE_PREFIXED} and not --framing {self._framing}"
        if self._table is not None:
            names = _catalog_names() if own.schema is None else {name: name for name in own.schema}
            if own.name not in (names[name] for name in _matching(self._table, names)):
                return f"not --table {self._table}"
        if self._schema is not None:
            is_declared = own.schema is not None and own.name in list(self._schema)
            table: Any = self._schema[own.name] if is_declared else object
            is_table = issubclass(table, ttflat.Table)
            if not (is_table and _agree(dataclasses.replace(own, table=table), own)):
                return f"which is not its layout in --schema {self._arguments.schema}"
        if self.revision is not None and (
            own.schema is not None
            or not _agree(dataclasses.replace(own, revision=self.revision), own)
        ):
            return f"which is not its layout in --revision {self._arguments.revision}"
        return None


def _agree(wanted: MessageType, found: MessageType) -> bool:
    """Whether both have one layout, which is the rule for joining their batches."""
    try:
        ttflat.Batch.concat([wanted.no_rows(), found.no_rows()])
    except ttflat.RevisionError:
        return False
    return True


def _matching(wanted: str, names: Collection[str]) -> list[str]:
    """Return the dotted names that end in `wanted`. The best kind of match hides the others."""
    wanted = wanted.strip()
    for spell in (str, str.lower):
        whole = [name for name in names if spell(name) == spell(wanted)]
        if found := whole or [name for name in names if spell(name).endswith(spell(f".{wanted}"))]:
            return found
    return []


def _catalog_names() -> dict[str, str]:
    """Map both names of each table, such as "ttnn.Operation", to its qualified name."""
    names = {}
    for module, namespace in NAMESPACES.items():
        types = set(dir(getattr(ttflat, module)))
        for table in sorted(name for name in types if f"{name}Builder" in types):
            names[f"{module}.{table}"] = names[f"{namespace}.{table}"] = f"{namespace}.{table}"
    return names


def _catalog_table(wanted: str) -> type[ttflat.Table]:
    names = _catalog_names()
    modules = {namespace: module for module, namespace in NAMESPACES.items()}
    parts = (names[name].rpartition(".") for name in _matching(wanted, names))
    found = sorted({(modules[namespace], table) for namespace, _, table in parts})
    if len(found) > 1:
        choices = " or ".join(f"{module}.{table}" for module, table in found)
        raise UsageError(f"--table {wanted} could be {choices}; name one of them")
    if not found:
        # Imported here, because only this error needs it.
        import difflib

        short = {name.lower(): name for name in names if name.count(".") == 1}
        close = difflib.get_close_matches(wanted.lower(), short, 1, cutoff=0.7)
        guess = f" (did you mean {short[close[0]]}?)" if close else ""
        raise UsageError(
            f"the catalog has no table {wanted}{guess}; for a table of your own, "
            "--table needs --schema"
        )
    module, name = found[0]
    table: type[ttflat.Table] = getattr(getattr(ttflat, module), name)
    return table


def advice(path: str | None) -> str:
    """Return what to add to the error for a file that was read with no table or schema."""
    if path is None or files.kind_by_name(path) or not files.holds_messages(path):
        return ""
    return "; for bare messages, give --table and --revision, or --schema for another schema"


@contextlib.contextmanager
def advising(path: str) -> Iterator[None]:
    """Add `advice` to a `FormatError` about the file at `path`."""
    try:
        yield
    except ttflat.FormatError as error:
        if error.file == path and (text := advice(path)):
            raise ttflat.FormatError(f"{error}{text}") from error
        raise


def protect_includes(arguments: argparse.Namespace) -> None:
    """Refuse an output that is a file that the schema includes."""
    # Finding the includes reads the schema again, which a pipe does not allow.
    if all(path and os.path.isfile(path) for path in (arguments.output, arguments.schema)):
        included = files.included_files(arguments.schema, include=arguments.include or ())
        files.check_output(arguments.output, inputs=included)
