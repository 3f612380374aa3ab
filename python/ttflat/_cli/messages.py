"""What `dump`, `build`, `info` and `check` do with `--schema`: files of messages of any schema."""

import argparse
import contextlib
import dataclasses
import itertools
import json
import os
import pathlib
import re
import sys
import warnings
from collections.abc import Iterator
from typing import Any

import ttflat
from ttflat import files
from ttflat._cli.common import UsageError, describe, plural, reads

FRAMINGS = ("plain", "size_prefixed", "u32le", "u32be")

# Maps each option that does not apply to a schema of the user's to the reason.
NOT_WITH_SCHEMA = {
    "--revision": "the schema takes the place of a revision",
    "--kind": "the schema's table says what is built",
    "--against": "only tensor files are compared with a checkpoint",
    "--keep-quantized": "only tensor files are compared with a checkpoint",
}

# `info` cuts the text of a field's value to this many characters.
VALUE_WIDTH = 60

# At most this many zeros after a plain buffer count as its padding.
MAX_PADDING = 64


def add_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("messages of any schema")
    group.add_argument("--schema", metavar="FILE", help="the messages' .fbs or .bfbs")
    group.add_argument(
        "--table", metavar="NAME", help="the table of each message (default: the root_type)"
    )
    group.add_argument(
        "--framing",
        type=lambda text: text.lower().replace("-", "_"),
        choices=FRAMINGS,
        help="how a message says where it ends (default: plain)",
    )
    group.add_argument(
        "-I",
        "--include",
        action="append",
        metavar="FOLDER",
        help="also look here for included schemas; may be repeated",
    )
    reads(parser, "schema")


def chosen_type(arguments: argparse.Namespace) -> "MessageType | None":
    """Return the type of message that the options name, or None if there is no `--schema`."""

    def is_given(option: str) -> bool:
        return getattr(arguments, option[2:].replace("-", "_"), None) not in (None, False)

    if arguments.schema is None:
        if given := list(filter(is_given, ("--table", "--framing", "--include"))):
            reason = "without it, a file's kind sets its table and framing"
            raise UsageError(f"{given[0]} needs --schema; {reason}")
        return None
    if given := list(filter(is_given, NOT_WITH_SCHEMA)):
        raise UsageError(f"{given[0]} does not go with --schema, as {NOT_WITH_SCHEMA[given[0]]}")
    schema = ttflat.load_schema(pathlib.Path(arguments.schema), include=arguments.include or ())
    return MessageType(schema, _table(schema, arguments), arguments.framing or "plain")


def _table(schema: ttflat.Schema, arguments: argparse.Namespace) -> type[ttflat.Table]:
    try:
        table: type | None = schema.root if arguments.table is None else schema[arguments.table]
    except KeyError as error:
        raise UsageError(f"{arguments.schema}: {error.args[0]}") from error
    if table is None:
        raise UsageError(f"{arguments.schema}: there is no root_type; name a table with --table")
    if not issubclass(table, ttflat.Table):
        raise UsageError(f"{arguments.schema}: {arguments.table} is not a table")
    return table


def schema_advice(path: str | None) -> str:
    """Return what to add to the error for a file that was read without `--schema`."""
    if path is None or files.kind_by_name(path) or not files.holds_messages(path):
        return ""
    return "; for a FlatBuffer of another schema, give --schema"


@contextlib.contextmanager
def advising_schema(path: str) -> Iterator[None]:
    """Add `schema_advice` to a `FormatError` about the file at `path`."""
    try:
        yield
    except ttflat.FormatError as error:
        if error.file == path and (advice := schema_advice(path)):
            raise ttflat.FormatError(f"{error}{advice}") from error
        raise


def protect_includes(arguments: argparse.Namespace) -> None:
    """Refuse an output that is a file that the schema includes."""
    # Finding the includes reads the schema again, which a pipe does not allow.
    if arguments.output and os.path.exists(arguments.output) and os.path.isfile(arguments.schema):
        included = files.included_files(arguments.schema, include=arguments.include or ())
        files.check_output(arguments.output, inputs=included)


def _read(path: str) -> Any:
    return sys.stdin.buffer.read() if path == "-" else files.read(path)


def _cause(error: ttflat.Error) -> str:
    """Return an error's text without its file."""
    return str(error).removeprefix(f"{files.printable(error.file)}: " if error.file else "")


@contextlib.contextmanager
def _in_file(path: str) -> Iterator[None]:
    """Name `path` in errors about its contents, which the library sees only as a buffer."""
    try:
        yield
    except (ttflat.FormatError, ttflat.LimitError) as error:
        name = "standard input" if path == "-" else path
        raise type(error)(f"{name}: {_cause(error)}") from error


def _with_options(text: str) -> str:
    """Reword the library's advice on framings, which names Python's arguments and functions."""
    text = re.sub(
        r'(, which only loads takes)?; joining plain buffers .* framing="size_prefixed"',
        ", in which a file has only one message",
        text,
    )
    text = text.replace("may be a plain buffer", 'may need framing="plain"')
    return re.sub(r'framing="(\w+)"', r"--framing \1", text)


def _trailing_bytes(view: ttflat.Table, data: Any) -> int:
    """Count the bytes of `data` that follow the plain buffer of `view`, unless they are padding."""
    rest = memoryview(data)[files.used_size(view) :]
    return len(rest) if len(rest) > MAX_PADDING or any(rest) else 0


def _describe_trailing(count: int) -> str:
    return f"{plural(count, 'byte')} after the message are no part of it in this schema"


class _Discard:
    """A binary stream that keeps nothing."""

    def write(self, data: bytes) -> int:
        return len(data)


@dataclasses.dataclass(frozen=True)
class MessageType:
    """A table of a loaded schema, and the framing of its messages."""

    schema: ttflat.Schema
    table: type[ttflat.Table]
    framing: str

    def dump(self, path: str, output: str | None, indent: int | None, max_expansion: int) -> None:
        """Write a plain buffer as JSON, or a stream as JSON Lines."""
        with _in_file(path):
            if self.framing == "plain":
                (view,) = self._views(data := _read(path))
                if count := self._trailing(view, data):
                    warnings.warn(f"{path}: {_describe_trailing(count)}", stacklevel=1)
                destination = output or sys.stdout.buffer
                view.write_json(destination, indent=indent, max_expansion=max_expansion)
                return
            lines = (
                f"{view.to_json(indent=None, max_expansion=max_expansion)}\n".encode()
                for view in self._views(sys.stdin.buffer if path == "-" else files.read(path))
            )
            if output:
                files.write(output, lines)
            else:
                sys.stdout.buffer.writelines(lines)

    def build(self, path: str, output: str) -> None:
        """Write JSON as one message, or JSON Lines as a message for each line."""
        self._protect_trailing_bytes(output)
        with _in_file(path):
            text = memoryview(_read(path))
            try:
                built: bytes | Iterator[bytes] = self.table.from_json(text, framing=self.framing)
            except ttflat.FormatError as error:
                built = self._build_lines(text, error)
            files.write(output, built)

    def info(self, path: str) -> dict[str, Any]:
        """Return the report of `ttflat info`. Its "fields" describe the first message."""
        with _in_file(path):
            data = _read(path)
            views = self._views(data)
            first = next(views, None)
            count = 0 if first is None else 1 + sum(1 for _ in views)
            trailing = 0 if first is None else self._trailing(first, data)
            fields = {} if first is None else {name: _summary(first[name]) for name in first}
        identifier = self.schema.identifier if self.table is self.schema.root else None
        return {
            "kind": "messages",
            "size": len(data),
            "table": next(name for name in self.schema if self.schema[name] is self.table),
            "framing": self.framing,
            "identifier": identifier and identifier.decode("utf-8", "backslashreplace"),
            "messages": count,
            "trailing_bytes": trailing,
            "fields": fields,
        }

    def check(self, path: str) -> list[ttflat.Finding]:
        """Verify each message and read all its values, up to the first bad message."""
        nowhere: Any = _Discard()
        count = 0
        try:
            for view in self._views(data := _read(path)):
                try:
                    view.write_json(nowhere, indent=None)
                except ttflat.Error as error:
                    if self.framing == "plain":
                        raise
                    raise type(error)(f"messages[{count}]: {error}") from error
                count += 1
                if trailing := self._trailing(view, data):
                    text = _describe_trailing(trailing)
                    return [ttflat.Finding("warning", "trailing", text, path)]
        except (ttflat.FormatError, ttflat.LimitError) as error:
            rule = "limit" if isinstance(error, ttflat.LimitError) else "format"
            return [ttflat.Finding("error", rule, _cause(error), path)]
        except PermissionError as error:
            return [ttflat.Finding("error", "unreadable", error.strerror or describe(error), path)]
        return [] if count else [ttflat.Finding("warning", "empty", "there is no message", path)]

    def _trailing(self, view: ttflat.Table, data: Any) -> int:
        """Count the bytes after a plain buffer. Fails if they start with another message."""
        if self.framing != "plain" or not (count := _trailing_bytes(view, data)):
            return 0
        rest = memoryview(data)[len(data) - count :]
        # A buffer starts at a multiple of 4, with a root offset that is not zero.
        words = range(-(len(data) - count) % 4, min(count, MAX_PADDING), 4)
        start = next((at for at in words if any(rest[at : at + 4])), count)
        try:
            self.table.loads(rest[start:], framing="plain")
        except (ttflat.FormatError, ttflat.LimitError):
            return count
        raise ttflat.FormatError(
            f"another message starts at byte {len(data) - count + start}, but joining plain "
            "buffers does not make a stream; write them with --framing size_prefixed"
        )

    def _protect_trailing_bytes(self, output: str) -> None:
        """Refuse to replace a plain buffer that other data follows, which JSON does not carry."""
        if files.is_standard_output(output) or not os.path.isfile(output):
            return
        data = files.read(output)
        try:
            count = _trailing_bytes(self.table.loads(data, framing="plain"), data)
        except (ttflat.FormatError, ttflat.LimitError):
            return
        if count:
            advice = "remove the file first, or choose another output"
            raise ttflat.OverwriteError(f"{output}: {_describe_trailing(count)}; {advice}")

    def _views(self, data: Any) -> Iterator[ttflat.Table]:
        try:
            if self.framing == "plain":
                yield self.table.loads(data, framing="plain")
            else:
                yield from self.table.iter_loads(data, framing=self.framing)
        except ttflat.FormatError as error:
            raise ttflat.FormatError(_with_options(str(error))) from error

    def _build_lines(self, text: memoryview, error: ttflat.FormatError) -> Iterator[bytes]:
        """Return the messages of `text`, which failed with `error` as a single JSON object.

        The text is JSON Lines if its first line is a whole message. Otherwise `error` stands.
        """
        messages = self._messages_by_line(text)
        try:
            first = next(messages)
        except (ttflat.Error, StopIteration):
            raise error from None
        if self.framing == "plain" and next(messages, None) is not None:
            raise ttflat.FormatError(
                "there are several messages, but a plain buffer holds only one; "
                "give --framing size_prefixed, u32le or u32be"
            )
        return itertools.chain([first], messages)

    def _messages_by_line(self, text: memoryview) -> Iterator[bytes]:
        for number, line in enumerate(re.finditer(rb"[^\n]*\n?", text), 1):
            if not line[0].removeprefix(b"\xef\xbb\xbf").strip():
                continue
            try:
                yield self.table.from_json(line[0].rstrip(), framing=self.framing)
            except (ttflat.FormatError, ttflat.LimitError) as error:
                # The library counts from the start of the line that it was given.
                cause = str(error).removesuffix(f" (line 1, byte {error.offset})")
                place = f"line {number}, byte {line.start() + (error.offset or 0)}"
                raise type(error)(f"{cause} ({place})") from error


def _summary(value: Any) -> str | None:
    """Describe a field's value in a few words, or return None if it is absent."""
    if value is None:
        return None
    if isinstance(value, ttflat.Table):
        return f"<{type(value).__name__}>"
    if isinstance(value, ttflat.Vector) or hasattr(value, "nbytes"):
        return plural(len(value), "item")
    if type(value) in (str, bool):
        shown = value[:VALUE_WIDTH] if isinstance(value, str) else value
        text = json.dumps(shown, ensure_ascii=False)
    else:
        text = str(value)
    return text if len(text) <= VALUE_WIDTH else f"{text[: VALUE_WIDTH - 3]}..."
