"""What the benchmarks share: a row of the table, and a fair way to time two calls."""

from __future__ import annotations

import dataclasses
import math
import time
import timeit
from collections.abc import Callable

Call = Callable[[], object]

# A sample loops its call until it lasts this long, so that the clock's own cost does not count.
SAMPLE_SECONDS = 0.005
RACE_SECONDS = 0.4
MIN_ROUNDS = 5


@dataclasses.dataclass(frozen=True)
class Row:
    """One comparison, in seconds a call.

    `target` is the least ratio that we aim for: 1 for "no slower", 1 / 1.5 for "within 1.5x", and
    None for a row that only informs.
    """

    work: str
    against: str
    ours: float
    theirs: float
    target: float | None

    @property
    def ratio(self) -> float:
        return self.theirs / self.ours

    @property
    def met(self) -> bool:
        return self.target is None or self.ratio >= self.target


def agree(work: str, first: object, *others: object) -> None:
    if any(other != first for other in others):
        raise AssertionError(f"{work}: the answers differ")


def _sampler(call: Call) -> Callable[[], float]:
    """Warm `call` up, and return a function that takes one sample of it."""
    timer, loops = timeit.Timer(call), 1
    while timer.timeit(loops) < SAMPLE_SECONDS:
        loops *= 4
    return lambda: timer.timeit(loops) / loops


def best(*calls: Call) -> list[float]:
    """The best time of each call, in seconds.

    The calls take turns, so that a busy moment costs them alike. Freeing a result counts as part
    of its call, and the cycle collector is off.
    """
    samplers = [_sampler(call) for call in calls]
    times = [math.inf] * len(calls)
    rounds, deadline = 0, time.perf_counter() + RACE_SECONDS
    while rounds < MIN_ROUNDS or time.perf_counter() < deadline:
        times = [min(seconds, sample()) for seconds, sample in zip(times, samplers, strict=True)]
        rounds += 1
    return times


def race(ours: Call, theirs: Call) -> tuple[float, float]:
    """The best seconds a call of `ours` and of `theirs`."""
    our_time, their_time = best(ours, theirs)
    return our_time, their_time
