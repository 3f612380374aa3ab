"""Puts ttflat in the place of `ttnn.from_torch`, and counts the calls."""

from __future__ import annotations

import collections
import functools
import os
import sys
import threading
import time
import warnings
from collections.abc import Callable
from types import ModuleType
from typing import Any

from ttflat._acceleration import comparison
from ttflat._acceleration.conversion import Call, LeftToTtnn
from ttflat._acceleration.importing import AfterImport
from ttflat.files import size_text


class Acceleration:
    """The result of `accelerate`, which counts the calls of `ttnn.from_torch` until it is stopped.

    `taken` is the number of calls that ttflat did. `nbytes` is the size of their input, and
    `seconds` the time that they took. `left` counts the calls that went to ttnn, by reason.
    """

    __module__ = "ttflat"

    def __init__(self) -> None:
        self.taken = 0
        self.nbytes = 0
        self.seconds = 0.0
        self.left: collections.Counter[str] = collections.Counter()

    def __repr__(self) -> str:
        return f"<ttflat.Acceleration: {self.summary()[0]}>"

    def __enter__(self) -> Acceleration:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def stop(self) -> None:
        """Give `from_torch` back to ttnn, unless another `accelerate` is still in force."""
        _STAND_IN.remove(self)

    def summary(self) -> list[str]:
        """Return the lines that `ttflat run` ends with."""
        calls = self.taken + self.left.total()
        if not calls:
            return ["saw no call of ttnn.from_torch in this process"]
        lines = [f"took over {self.taken:,} of {calls:,} calls of ttnn.from_torch"]
        if self.taken:
            lines[0] += f": {size_text(self.nbytes)} in {self.seconds:.2f} s"
        return lines + [f"left {n:,} to ttnn: {reason}" for reason, n in self.left.most_common()]


def _first_line(error: Exception) -> str:
    return f"{type(error).__name__}: {error}".splitlines()[0]


class _StandIn:
    """The one replacement of `from_torch` in this process, which every `Acceleration` shares."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._active: list[Acceleration] = []
        self._finder = AfterImport("ttnn", self._install)
        # ttnn's `from_torch` object, its own function, and what replaces that function.
        self._installed: tuple[Any, Callable[..., Any], Callable[..., Any]] | None = None
        # Whether small conversions gave ttnn's results, or None until they have been tried.
        self._agrees: bool | None = None

    def reset_lock(self) -> None:
        """Replace the lock after a fork, since the thread that held it is not in the child."""
        self._lock = threading.RLock()

    def add(self, acceleration: Acceleration) -> None:
        with self._lock:
            self._active.append(acceleration)
            if "ttnn" in sys.modules:
                self._install(sys.modules["ttnn"])
            elif self._finder not in sys.meta_path:
                sys.meta_path.insert(0, self._finder)

    def remove(self, acceleration: Acceleration) -> None:
        with self._lock:
            self._active = [other for other in self._active if other is not acceleration]
            if self._active:
                return
            if self._finder in sys.meta_path:
                sys.meta_path.remove(self._finder)
            if self._installed is not None:
                operation, original, replacement = self._installed
                # If someone has wrapped the replacement, it stays, and passes each call on.
                if operation.function is replacement:
                    operation.function = original
                self._installed = None

    def _install(self, ttnn: ModuleType) -> None:
        """Replace the function inside `from_torch`, which also reaches names bound earlier."""
        with self._lock:
            if self._installed is not None or not self._active:
                return
            operation = getattr(ttnn, "from_torch", None)
            # ttnn's other class of operations, for its slow mode, has bound its function for good.
            if type(operation).__name__ != "FastOperation" or not hasattr(operation, "function"):
                _stand_aside("this ttnn, or its slow mode, has no way to replace from_torch")
                return
            original = operation.function  # type: ignore[union-attr]

            @functools.wraps(original)
            def replacement(*arguments: Any, **options: Any) -> Any:
                if self._installed is not None and self._installed[2] is replacement:
                    result = self._convert(original, arguments, options)
                    if result is not None:
                        return result
                return original(*arguments, **options)

            operation.function = replacement  # type: ignore[union-attr]
            self._installed = operation, original, replacement
            self._agrees = None

    def _convert(
        self, original: Callable[..., Any], arguments: tuple[Any, ...], options: dict[str, Any]
    ) -> Any:
        """Return the result of a call, or None if ttnn is to do it."""
        try:
            call = Call.parse(arguments, options)
        except Exception as error:
            return self._leave(error)
        if not self._compare_once(original):
            return self._leave(
                LeftToTtnn("ttflat could not confirm that it has this ttnn's results")
            )
        start = time.perf_counter()
        try:
            result = call.run(original)
        except Exception as error:
            # If the call is at fault, ttnn will raise its own error for it.
            return self._leave(error)
        seconds = time.perf_counter() - start
        with self._lock:
            for acceleration in self._active:
                acceleration.taken += 1
                acceleration.nbytes += call.tensor.nbytes
                acceleration.seconds += seconds
        return result

    def _leave(self, cause: Exception) -> Any:
        reason = str(cause) if isinstance(cause, LeftToTtnn) else _first_line(cause)
        with self._lock:
            for acceleration in self._active:
                acceleration.left[reason] += 1

    def _compare_once(self, original: Callable[..., Any]) -> bool:
        """Whether ttflat's results are ttnn's.

        This is not settled in advance, because a conversion makes ttnn look for its devices.
        """
        with self._lock:
            if self._agrees is None:
                try:
                    difference = comparison.first_difference(original)
                    problem = difference and f"its result for {difference} is not this ttnn's"
                except Exception as error:
                    problem = f"it could not compare its results with ttnn's ({_first_line(error)})"
                self._agrees = problem is None
                if problem is not None:
                    _stand_aside(problem)
            return self._agrees


def _stand_aside(reason: str) -> None:
    warnings.warn(f"ttflat leaves every conversion to ttnn, since {reason}", stacklevel=2)


_STAND_IN = _StandIn()
if sys.platform != "win32":
    os.register_at_fork(after_in_child=_STAND_IN.reset_lock)


def accelerate() -> Acceleration:
    """Make `ttnn.from_torch`, and so `ttnn.as_tensor`, convert floats with ttflat's kernels.

    This lasts to the end of a `with` block or, without one, of the process. It holds in every
    thread, and ttnn may be imported before or after.

    The results are ttnn's, byte for byte. A call goes to ttnn if ttflat cannot be sure of that, if
    ttnn is quick at it, or if anything fails, so that the errors are ttnn's too. Before the first
    call that it takes, ttflat compares small conversions with the installed ttnn. If they differ,
    it warns and takes none.
    """
    acceleration = Acceleration()
    try:
        _STAND_IN.add(acceleration)
    except BaseException:
        # A warning that was made an error leaves the caller with nothing to stop.
        acceleration.stop()
        raise
    return acceleration
