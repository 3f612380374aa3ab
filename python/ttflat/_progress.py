"""Turns the argument `progress=` into a function that long work reports to."""

import contextlib
from collections.abc import Callable, Iterator
from typing import TypeAlias

Progress: TypeAlias = bool | Callable[[int, int], object] | None


@contextlib.contextmanager
def reporter(progress: Progress, unit: str) -> Iterator[Callable[[int, int], object]]:
    """Yield the function that passes the amount done and the total on to `progress`."""
    if callable(progress):
        yield progress
    elif progress:
        from tqdm import tqdm

        def report(done: int, total: int) -> None:
            if total != bar.total:
                bar.reset(total)
            bar.update(done - bar.n)
            if done == total:
                # Warnings come after the work, and would otherwise share the bar's line.
                bar.close()

        # Without `nrows`, tqdm shows nothing on a terminal that reports no size.
        with tqdm(
            unit=unit, unit_scale=unit == "B", unit_divisor=1024, leave=False, nrows=20
        ) as bar:
            yield report
    else:
        yield lambda done, total: None
