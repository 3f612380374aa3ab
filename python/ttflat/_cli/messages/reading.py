"""Reads a batch file or bare messages a window at a time, for `dump`, `info` and `check`."""

import abc
import dataclasses
import json
import re
import sys
import warnings
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

import ttflat
from ttflat import files
from ttflat._cli.common import KINDS, UsageError, plural
from ttflat._cli.inputs import Input
from ttflat._cli.messages.options import MessageType, Options
from ttflat._cli.outputs import write_pieces

E = TypeVar("E", bound=ttflat.Error)

# `info` cuts the text of a field's value to this many characters.
VALUE_WIDTH = 60

# At most this many zeros after a plain buffer count as its padding.
MAX_PADDING = 64

# `dump` writes its lines in pieces of about this many characters.
PIECE_SIZE = 256 << 10

WHY_REVISION = (
    "bare messages do not record their revision, and under a wrong one they can verify and still "
    "be misread"
)


def open_messages(source: Input, options: Options) -> "Messages | None":
    """Return the messages of an input, or None for a file of another kind or of none."""
    if source.is_arrow:
        return BatchFile(source, ttflat.open_batch(source.path()), options)
    if not options.given:
        return None
    chosen = options.message_type(WHY_REVISION)
    return (PlainBuffer if chosen.framing == "plain" else Stream)(source, chosen)


def refuse_folder(path: str, options: Options) -> None:
    """Refuse options for messages with a folder, in which bare messages would be passed over."""
    if options.given:
        raise UsageError(f"{path}: {options.given[0]} does not go with a folder; name its files")


def cause(error: ttflat.Error) -> str:
    """Return an error's text without its file."""
    return str(error).removeprefix(f"{files.printable(error.file)}: " if error.file else "")


def _renumbered(text: str, first: int) -> str:
    """Make the row that `text` starts with count from the start of the stream, not of a window."""
    return re.sub(r"^rows\[(\d+)\]", lambda row: f"messages[{first + int(row[1])}]", text)


class Messages(abc.ABC):
    """The messages of one input."""

    def __init__(self, source: Input, message_type: MessageType) -> None:
        self.source = source
        self.type = message_type

    @abc.abstractmethod
    def dump(self, output: str | None, indent: int | None, max_expansion: int) -> None:
        """Write a plain buffer as JSON, and other messages as JSON Lines."""

    @abc.abstractmethod
    def info(self) -> dict[str, Any]:
        """Return the report of `ttflat info`."""

    @abc.abstractmethod
    def check(self) -> Iterator[ttflat.Finding]:
        """Verify each message and read its values. The first bad message may raise an error."""

    def _report(self, kind: str) -> dict[str, Any]:
        revision = self.type.revision
        return {
            "kind": kind,
            "size": self.source.size,
            "table": self.type.name,
            "revision": revision and revision.id,
            "revision_date": (revision and revision.date) or None,
            "loaded_schema": self.type.schema is not None,
        }

    def _bare_report(self, count: int, first: dict[str, Any], trailing: int = 0) -> dict[str, Any]:
        schema = self.type.schema
        is_root = schema is not None and self.type.table is schema.root
        identifier = schema.identifier if schema is not None and is_root else None
        return self._report("messages") | {
            "framing": self.type.framing,
            "identifier": identifier and identifier.decode("utf-8", "backslashreplace"),
            "messages": count,
            "trailing_bytes": trailing,
            "fields": first,
        }


class Rows(Messages):
    """Messages that come as batches."""

    # What errors call the messages, as in "messages[7]".
    noun = "messages"

    @abc.abstractmethod
    def batches(self) -> Iterator["ttflat.Batch[Any]"]:
        """Yield the rows as batches that are verified, none of them empty."""

    def windows(self) -> Iterator[tuple[int, "ttflat.Batch[Any]"]]:
        """Yield each batch after the index of its first row."""
        first = 0
        for window in self.batches():
            yield first, window
            first += len(window)

    def dump(self, output: str | None, indent: int | None, max_expansion: int) -> None:
        pieces = (
            piece
            for first, window in self.windows()
            for piece in self._json_lines(first, window, max_expansion)
        )
        # The command has already refused an output that is not JSON.
        write_pieces(output, pieces, may_empty=lambda _: True)

    def _json_lines(
        self, first: int, window: Iterable[ttflat.Table], max_expansion: int
    ) -> Iterator[bytes]:
        """Yield the lines of a window in pieces. The rows before a bad one still come."""
        lines: list[str] = []
        size = 0
        for index, view in enumerate(window, first):
            try:
                line = view.to_json(indent=None, max_expansion=max_expansion)
            except ttflat.Error as error:
                yield _joined(lines)
                raise self._in_row(error, index) from error
            lines.append(line)
            size += len(line)
            if size >= PIECE_SIZE:
                yield _joined(lines)
                lines, size = [], 0
        yield _joined(lines)

    def _in_row(self, error: E, index: int) -> E:
        return type(error)(f"{self.noun}[{index}]: {cause(error)}")

    def check(self) -> Iterator[ttflat.Finding]:
        for first, window in self.windows():
            findings = self._findings(first, window)
            yield from findings
            # A row that cannot be read ends the check, and a program that breaks a rule does not.
            if any(finding.rule in ("format", "limit") for finding in findings):
                return

    def _findings(self, first: int, window: "ttflat.Batch[Any]") -> list[ttflat.Finding]:
        return ttflat.check(window)


def _joined(lines: list[str]) -> bytes:
    return "\n".join([*lines, ""]).encode()


class BatchFile(Rows):
    """The rows of a batch file."""

    noun = "rows"

    def __init__(self, source: Input, batch: "ttflat.Batch[Any]", options: Options) -> None:
        options.confirm(batch)
        super().__init__(source, MessageType.of(batch))
        self.batch = batch

    def batches(self) -> Iterator["ttflat.Batch[Any]"]:
        advance = self.source.progress(len(self.batch), "row")
        for window in self.batch.windows():
            yield window
            advance(len(window))

    def info(self) -> dict[str, Any]:
        return self._report("batch") | {
            "rows": len(self.batch),
            "nbytes": self.batch.nbytes,
            "compression": self.batch.compression,
        }


class Stream(Rows):
    """Bare messages, each after its length."""

    def batches(self) -> Iterator["ttflat.Batch[Any]"]:
        self._refuse_other_kinds()
        decoder = self.type.decoder()
        try:
            for chunk in self.source.chunks():
                # A decoder reports a bad message in the call after the good ones. The call with no
                # bytes gets that error without waiting for the pipe.
                while window := decoder.feed(chunk):
                    yield window
                    chunk = b""
            decoder.close()
        except ttflat.FormatError as error:
            raise _with_options(error) from error

    def _refuse_other_kinds(self) -> None:
        """Refuse JSON, whose start reads as a huge length, and a program, which may verify."""
        kind = files.kind_by_start(self.source.head)
        if kind == "json":
            raise ttflat.FormatError("expected messages, found JSON text; see `ttflat build`")
        roots = (ttflat.ttnn.TTNNBinary, ttflat.metal.TTMetalBinary, ttflat.common.SystemDescRoot)
        is_inner_table = self.type.schema is None and self.type.table not in roots
        if is_inner_table and kind in KINDS:
            raise ttflat.FormatError(
                f"expected messages of {self.type.name}, found a program or descriptor; "
                "leave --table out"
            )

    def info(self) -> dict[str, Any]:
        count, fields = 0, {}
        for window in self.batches():
            if not count:
                fields = _fields(window[0])
            count += len(window)
        return self._bare_report(count, fields)

    def check(self) -> Iterator[ttflat.Finding]:
        yield from super().check()
        if not self.source.head:
            yield ttflat.Finding("warning", "empty", "there is no message")

    def _findings(self, first: int, window: "ttflat.Batch[Any]") -> list[ttflat.Finding]:
        if self.type.schema is None:
            return [
                dataclasses.replace(found, message=_renumbered(found.message, first))
                for found in ttflat.check(window)
            ]
        for index, view in enumerate(window, first):
            try:
                _read_all(view)
            except ttflat.Error as error:
                raise self._in_row(error, index) from error
        return []


class PlainBuffer(Messages):
    """One bare message with no length, which other data may follow."""

    def _load(self) -> tuple[ttflat.Table, int]:
        """Return the message, and the number of bytes after it."""
        data = files.read(self.source.path())
        try:
            view = load_plain(self.type, data)
        except ttflat.FormatError as error:
            raise _with_options(error) from error
        if count := trailing_bytes(view, data):
            self._refuse_second_message(memoryview(data), count)
        return view, count

    def _refuse_second_message(self, data: memoryview, count: int) -> None:
        end = len(data) - count
        # A buffer starts at a multiple of 4, with a root offset that is not zero.
        words = range(end + -end % 4, end + min(count, MAX_PADDING), 4)
        start = next((at for at in words if any(data[at : at + 4])), len(data))
        try:
            load_plain(self.type, data[start:])
        except (ttflat.FormatError, ttflat.LimitError):
            return
        raise ttflat.FormatError(
            f"another message starts at byte {start}, but joining plain buffers does not make a "
            "stream; write them with --framing size_prefixed"
        )

    def dump(self, output: str | None, indent: int | None, max_expansion: int) -> None:
        view, trailing = self._load()
        if trailing:
            warnings.warn(f"{self.source.name}: {describe_trailing(trailing)}", stacklevel=1)
        view.write_json(output or sys.stdout.buffer, indent=indent, max_expansion=max_expansion)

    def info(self) -> dict[str, Any]:
        view, trailing = self._load()
        return self._bare_report(1, _fields(view), trailing)

    def check(self) -> Iterator[ttflat.Finding]:
        view, trailing = self._load()
        _read_all(view)
        if trailing:
            yield ttflat.Finding("warning", "trailing", describe_trailing(trailing))


def load_plain(message_type: MessageType, data: Any) -> ttflat.Table:
    return message_type.table.loads(data, revision=message_type.revision, framing="plain")


def trailing_bytes(view: ttflat.Table, data: Any) -> int:
    """Count the bytes of `data` that follow the plain buffer of `view`, unless they are padding."""
    rest = memoryview(data)[files.used_size(view) :]
    return len(rest) if len(rest) > MAX_PADDING or any(rest) else 0


def describe_trailing(count: int) -> str:
    return f"{plural(count, 'byte')} after the message are no part of it in this schema"


def _with_options(error: ttflat.FormatError) -> ttflat.FormatError:
    """Reword the library's advice on framings, which names Python's arguments and functions."""
    text = re.sub(
        r'(, which only loads takes)?; joining plain buffers .* framing="size_prefixed"',
        ", in which a file has only one message",
        str(error),
    )
    text = text.replace("may be a plain buffer", 'may need framing="plain"')
    return ttflat.FormatError(re.sub(r'framing="(\w+)"', r"--framing \1", text))


class _Discard:
    """A binary stream that keeps nothing."""

    def write(self, data: bytes) -> int:
        return len(data)


def _read_all(view: ttflat.Table) -> None:
    """Raise the error that `dump` would raise for a message, if there is one."""
    nowhere: Any = _Discard()
    view.write_json(nowhere, indent=None)


def _fields(view: ttflat.Table) -> dict[str, str | None]:
    return {name: _summary(view[name]) for name in view}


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
