"""Builds bare messages or a batch file from JSON Lines, for `build`."""

import contextlib
import io
import itertools
import json
import os
import re
from collections.abc import Iterator
from typing import Any

import ttflat
from ttflat import files
from ttflat._cli import inputs
from ttflat._cli.messages import reading
from ttflat._cli.messages.options import FRAMINGS, MessageType, Options
from ttflat._cli.outputs import is_terminal, write_pieces

# The most bytes of one line of JSON Lines, which is held in memory.
MAX_LINE = 1 << 30

# Matches a line that is blank or a comment, with or without a byte order mark.
NO_MESSAGE = re.compile(rb"(\xef\xbb\xbf)?\s*(//[^\r]*\r?)?")

# Matches the errors for a list of objects, and for several objects of many lines each.
SEVERAL_OBJECTS = r"expected the end of the text, found '\{'|expected a JSON object, found '\['"
ONE_A_LINE = "JSON Lines has one whole object on each line, ended by LF or CRLF, as from `jq -c`"

WHY_REVISION = (
    "JSON Lines does not record its revision, and another one would fill in the fields that the "
    "rows lack; `ttflat info` shows the revision of a batch file, and `newest` is one too"
)


def is_batch_name(output: str) -> bool:
    return output.lower().endswith(".arrow")


def build(path: str, output: str, options: Options, compression: str | None) -> None:
    """Write JSON as one message, or JSON Lines as a message for each line."""
    chosen = options.message_type(WHY_REVISION, is_batch=is_batch_name(output))
    _protect_trailing_bytes(output, chosen)
    with (
        inputs.opened(path, progress=not is_terminal(output)) as source,
        inputs.named_in_errors(path),
    ):
        if source.is_arrow:
            raise ttflat.FormatError("expected JSON, found an Arrow file; see `ttflat dump`")
        pieces = _messages(source.chunks(), chosen)
        if not is_batch_name(output):
            write_pieces(output, pieces, may_empty=lambda path: _starts_with(chosen, path))
            return
        table, revision = chosen.table, chosen.revision
        with ttflat.BatchWriter(
            output, table, revision=revision, compression=compression
        ) as writer:
            for piece in pieces:
                writer.write(table.loads_many(piece, revision=revision, verify=False))


def _starts_with(chosen: MessageType, path: str) -> bool:
    """Whether the file at `path` starts with a message of this table, in any framing."""
    if not files.holds_messages(path):
        return False
    data, table, revision = files.read(path), chosen.table, chosen.revision
    for framing in FRAMINGS:
        with contextlib.suppress(ttflat.Error):
            if framing == "plain":
                reading.load_plain(chosen, data)
            else:
                next(table.iter_loads(data, revision=revision, framing=framing))
            return True
    return False


def _protect_trailing_bytes(output: str, chosen: MessageType) -> None:
    """Refuse to replace a plain buffer that other data follows, which JSON does not carry."""
    if files.is_standard_output(output) or not os.path.isfile(output):
        return
    # The catalog's tables have no identifier, so a stream of them could pass for a plain buffer.
    if chosen.schema is None and chosen.framing != "plain":
        return
    data = files.read(output)
    try:
        count = reading.trailing_bytes(reading.load_plain(chosen, data), data)
    except (ttflat.FormatError, ttflat.LimitError):
        return
    if count:
        advice = "remove the file first, or choose another output"
        raise ttflat.OverwriteError(f"{output}: {reading.describe_trailing(count)}; {advice}")


def _messages(chunks: Iterator[bytes], chosen: MessageType) -> Iterator[bytes]:
    """Yield the messages of a text in pieces, each of which has whole messages.

    The text is JSON Lines once two of its lines are messages. Until then it is kept, because it may
    be one object of many lines, or one with comments around it.
    """
    kept: list[bytes] = []
    first: list[bytes] = []

    def keeping() -> Iterator[bytes]:
        for chunk in chunks:
            if len(first) < 2:
                kept.append(chunk)
            yield chunk

    messages = _messages_by_line(keeping(), chosen)
    try:
        while len(first) < 2 and (group := next(messages, None)) is not None:
            first += group
    except _LineError as failure:
        # A row is final without the rest of the text, which a pipe may never bring.
        if _is_json(failure.line):
            raise _advised(failure.error, chosen) from None
        try:
            yield _from_json(chosen, _ChunkReader(itertools.chain(kept, chunks)))
        except ttflat.Error as error:
            raise (failure.error if first else _advised(error, chosen)) from None
        return
    kept.clear()
    if chosen.framing == "plain" and len(first) != 1:
        raise ttflat.FormatError(
            "there are several messages, but a plain buffer holds only one; "
            "give --framing size_prefixed, u32le or u32be"
            if first
            else "expected a JSON object, found the end of the text"
        )
    try:
        yield from map(b"".join, itertools.chain([first], messages))
    except _LineError as failure:
        raise failure.error from None


class _LineError(Exception):
    """A line is no message."""

    def __init__(self, error: ttflat.Error, line: bytes) -> None:
        self.error = error
        self.line = line


def _advised(error: ttflat.Error, chosen: MessageType) -> ttflat.Error:
    if chosen.framing != "plain" and re.search(SEVERAL_OBJECTS, str(error)):
        return type(error)(f"{error}; {ONE_A_LINE}")
    return error


def _is_json(line: bytes) -> bool:
    """Whether a line is a whole value. A long line is cut, as its tree would take much memory."""
    try:
        json.loads(line[: inputs.CHUNK_SIZE].decode("utf-8-sig"))
    except (ValueError, RecursionError):
        return False
    return True


def _from_json(chosen: MessageType, source: Any) -> bytes:
    return chosen.table.from_json(source, revision=chosen.revision, framing=chosen.framing)


def _messages_by_line(chunks: Iterator[bytes], chosen: MessageType) -> Iterator[list[bytes]]:
    """Yield the messages of the lines that each chunk completes."""
    from_json, revision, framing = chosen.table.from_json, chosen.revision, chosen.framing
    for number, position, lines in _lines(chunks):
        messages: list[bytes] = []
        for index, line in enumerate(lines):
            try:
                messages.append(from_json(line, revision=revision, framing=framing))
            except ttflat.Error as error:
                if NO_MESSAGE.fullmatch(line):
                    continue
                yield messages
                # The library counts from the start of the line that it was given.
                offset = position + sum(map(len, lines[:index])) + index + (error.offset or 0)
                cause = str(error).removesuffix(f" (line 1, byte {error.offset})")
                located = type(error)(f"{cause} (line {number + index}, byte {offset})")
                raise _LineError(located, line) from error
        yield messages


def _lines(chunks: Iterator[bytes]) -> Iterator[tuple[int, int, list[bytes]]]:
    """Yield the lines that each chunk completes, after the number and position of the first."""
    number, position = 1, 0
    unfinished = bytearray()
    for chunk in itertools.chain(chunks, [b"\n"]):
        *lines, rest = chunk.split(b"\n")
        if len(unfinished) + len(lines[0] if lines else rest) > MAX_LINE:
            text = f"a line may have at most {MAX_LINE} bytes (line {number}, byte {position})"
            raise _LineError(ttflat.LimitError(text), b"")
        if lines:
            size = len(unfinished) + len(chunk) - len(rest)
            lines[0] = b"".join((unfinished, lines[0]))
            unfinished.clear()
            yield number, position, lines
            number, position = number + len(lines), position + size
        unfinished += rest


class _ChunkReader(io.RawIOBase):
    """A binary file that reads chunks in turn."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = chunks
        self._rest = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._rest = self._rest or memoryview(next(self._chunks, b""))
        size = min(len(buffer), len(self._rest))
        buffer[:size], self._rest = self._rest[:size], self._rest[size:]
        return size
