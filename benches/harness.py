"""What the benchmarks share: a row of the table, and a fair way to time two calls."""

from __future__ import annotations

import dataclasses
import gc
import math
import time
import timeit
from collections.abc import Callable

Call = Callable[[], object]

# A sample loops its call until it lasts this long, so that the clock's own cost does not count.
SAMPLE_SECONDS = 0.005
# A turn takes samples for this long, so that the quicker side also meets the quiet moments.
TURN_SECONDS = 0.02
# A neighbour on a shared machine can halve our speed for seconds on end.
RACE_SECONDS = 4
MIN_ROUNDS = 7


@dataclasses.dataclass(frozen=True)
class Row:
    """One comparison, in seconds a call."""

    work: str
    against: str
    ours: float
    theirs: float

    @property
    def ratio(self) -> float:
        return self.theirs / self.ours


def agree(work: str, first: object, *others: object) -> None:
    if any(other != first for other in others):
        raise AssertionError(f"{work}: the answers differ")


def sampler(call: Call) -> Callable[[], float]:
    """Warm `call` up, and return a function that gives its best time in one turn."""
    timer, loops = timeit.Timer(call, setup=gc.enable), 1
    while timer.timeit(loops) < SAMPLE_SECONDS:
        loops *= 4

    def turn() -> float:
        seconds, deadline = math.inf, time.perf_counter() + TURN_SECONDS
        while seconds == math.inf or time.perf_counter() < deadline:
            seconds = min(seconds, timer.timeit(loops) / loops)
        return seconds

    return turn


def best(*calls: Call) -> list[float]:
    """The best time of each call, in seconds.

    The calls take turns, so that a busy moment costs them alike. Freeing a result counts as part
    of its call, and the cycle collector is on.
    """
    samplers = [sampler(call) for call in calls]
    rounds, deadline = [], time.perf_counter() + RACE_SECONDS
    while len(rounds) < MIN_ROUNDS or time.perf_counter() < deadline:
        rounds.append([turn() for turn in samplers])
    return [min(times) for times in zip(*rounds, strict=True)]


def race(ours: Call, theirs: Call) -> tuple[float, float]:
    """The best seconds a call of `ours` and of `theirs`."""
    our_time, their_time = best(ours, theirs)
    return our_time, their_time
