"""Makes a request to terminate stop a command as Ctrl-C does, so that it cleans up."""

import contextlib
import signal
import threading
from collections.abc import Iterator

# Windows has no SIGHUP.
TERMINATING = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP")]


class Terminated(KeyboardInterrupt):
    """A signal asked the process to end."""

    def __init__(self, number: int) -> None:
        super().__init__(number)
        self.number = number


def _raise(number: int, _frame: object) -> None:
    raise Terminated(number)


def exit_status(interrupt: KeyboardInterrupt) -> int:
    """The status that a shell reports for a process that this signal ended."""
    return 128 + (interrupt.number if isinstance(interrupt, Terminated) else signal.SIGINT)


@contextlib.contextmanager
def termination_as_interrupt() -> Iterator[None]:
    """Raise `Terminated` on SIGTERM and SIGHUP, unless they are ignored, as under `nohup`."""
    handled = []
    if threading.current_thread() is threading.main_thread():
        handled = [number for number in TERMINATING if signal.getsignal(number) == signal.SIG_DFL]
    for number in handled:
        signal.signal(number, _raise)
    try:
        yield
    finally:
        for number in handled:
            signal.signal(number, signal.SIG_DFL)
