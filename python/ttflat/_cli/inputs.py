"""Opens an input that may be a file, a pipe or standard input, and shows how much of it is read."""

import contextlib
import io
import os
import stat
import sys
import warnings
from collections.abc import Callable, Iterator
from typing import Any, cast

import ttflat
from ttflat import files

# The most bytes that are read at once.
CHUNK_SIZE = 1 << 20

# This many bytes tell an input's kind. No message with a length is shorter, so waiting for them
# never holds back the first message of a pipe.
HEAD_SIZE = 16

# The most bytes that are copied from a pipe, unless it brings a batch file.
MAX_SPOOLED = 4 << 30


class Input:
    """An open input, which is read either once with `chunks`, or by the library at `path()`."""

    def __init__(
        self, argument: str, stream: io.BufferedReader, stack: contextlib.ExitStack, progress: bool
    ) -> None:
        self.argument = argument
        self.name = name_of(argument)
        # The size is that of a file, or else what has been read from the pipe so far.
        self.size = 0
        self._stream = stream
        self._stack = stack
        self._shows_progress = progress and sys.stderr.isatty() and not stream.isatty()
        self._bar: Any = None
        self._path = _path_of_file(argument, stream)
        self._is_file = self._path is not None
        self.head = stream.read(HEAD_SIZE)
        if self._path is not None:
            self.size = os.path.getsize(self._path)
            # On macOS, /dev/stdin shares its position with the library's own descriptor.
            stream.seek(0, os.SEEK_END)
            stream.seek(0)

    @property
    def is_arrow(self) -> bool:
        """Whether the input is meant as a batch file. `open_batch` refuses other Arrow files."""
        return files.kind_by_start(self.head) == "arrow"

    def chunks(self) -> Iterator[bytes]:
        """Yield the bytes as they arrive."""
        advance = self.progress(self.size if self._is_file else None, "B")
        chunk = self._stream.read1(CHUNK_SIZE) if self._is_file else self.head
        while chunk:
            yield chunk
            advance(len(chunk))
            if not self._is_file:
                self.size += len(chunk)
            chunk = self._stream.read1(CHUNK_SIZE)

    def path(self, is_hopeless: Callable[[str], bool] = lambda _: False) -> str:
        """Return the path of a file with the input's bytes. A pipe is copied to a temporary file.

        The copy ends early if `is_hopeless` is true of its start, since a pipe may never end.
        """
        if self._path is None:
            # Imported here, so that commands on files start faster.
            import tempfile

            folder = tempfile.TemporaryDirectory(prefix="ttflat-", ignore_cleanup_errors=True)
            name = os.path.basename(self.argument)
            self._path = os.path.join(self._stack.enter_context(folder), name)
            self._spool(self._path, is_hopeless)
        return self._path

    def _spool(self, path: str, is_hopeless: Callable[[str], bool]) -> None:
        with open(path, "wb") as copy:
            for chunk in self.chunks():
                if self.size + len(chunk) > MAX_SPOOLED and not self.is_arrow:
                    limit = f"a pipe may bring at most {MAX_SPOOLED} bytes; save it to a file"
                    raise ttflat.LimitError(f"{self.name}: {limit}")
                copy.write(chunk)
                if self.size <= HEAD_SIZE:
                    copy.flush()
                    if is_hopeless(path):
                        return

    def progress(self, total: int | None, unit: str) -> Callable[[int], object]:
        """Start a progress bar in place of any earlier one, and return what advances it."""
        if not self._shows_progress:
            return lambda _: None
        if self._bar is not None:
            self._bar.close()
        self._bar = self._stack.enter_context(progress_bar(total, unit))
        return cast(Callable[[int], object], self._bar.update)

    def warn(self, show: Callable[..., None], message: Warning | str, *details: object) -> None:
        """Show a warning on a line that it does not share with the progress bar."""
        if self._bar is not None:
            self._bar.clear()
        show(self.renamed(str(message)), *details)

    def renamed(self, text: str) -> str:
        """Put the input's name in place of the path by which the library knows it."""
        if self._path in (None, self.argument):
            return text
        for spelling in (self._path, files.printable(self._path)):
            text = text.replace(spelling, self.name)
        return text


def progress_bar(total: int | None, unit: str) -> Any:
    """Return a bar that shows only if standard error is a terminal, and is erased at its end."""
    # Imported here, so that commands that show no bar start faster.
    from tqdm import tqdm

    scale: dict[str, Any] = {
        "unit_scale": unit != "file",
        "unit_divisor": 1024 if unit == "B" else 1000,
    }
    # Without `nrows`, tqdm shows nothing on a terminal that reports no size.
    return tqdm(total=total, unit=unit, leave=False, disable=None, nrows=20, **scale)


def name_of(argument: str) -> str:
    """Return what errors call an input."""
    return "standard input" if argument == "-" else argument


@contextlib.contextmanager
def named_in_errors(argument: str) -> Iterator[None]:
    """Name an input in errors about bytes that the library sees only as a buffer."""
    try:
        yield
    except (ttflat.FormatError, ttflat.LimitError, ttflat.RevisionError) as error:
        place = f"{name_of(argument)}: "
        if error.file is None and not str(error).startswith(place):
            error.args = (f"{place}{error}",)
        raise


def _path_of_file(argument: str, stream: io.BufferedReader) -> str | None:
    """Return a path at which the whole input can be opened again, if there is one."""
    if not stream.seekable() or not stat.S_ISREG(os.fstat(stream.fileno()).st_mode):
        return None
    if argument != "-":
        return argument
    link = f"/proc/self/fd/{stream.fileno()}"
    return link if stream.tell() == 0 and os.access(link, os.R_OK) else None


@contextlib.contextmanager
def opened(argument: str, progress: bool = True) -> Iterator[Input]:
    """Open a path, or standard input for `-`. Progress shows only if standard error is a terminal.

    Errors and warnings in the `with` block name the input, and never a temporary copy of it.
    """
    with contextlib.ExitStack() as stack:
        if argument == "-":
            stream = cast(io.BufferedReader, sys.stdin.buffer)
        elif stat.S_ISCHR(os.stat(argument).st_mode):
            raise ttflat.FormatError(f"{argument}: expected a file or a pipe, found a device")
        else:
            stream = stack.enter_context(open(argument, "rb"))
        source = Input(argument, stream, stack, progress)
        show = warnings.showwarning
        stack.callback(setattr, warnings, "showwarning", show)
        warnings.showwarning = lambda message, *rest, **_: source.warn(show, message, *rest)
        try:
            yield source
        except ttflat.Error as error:
            error.args = (source.renamed(str(error)),)
            raise
