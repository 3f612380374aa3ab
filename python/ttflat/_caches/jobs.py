"""Carries out the jobs of a run on an executor."""

import concurrent.futures
import contextlib
import functools
import os
import queue
from collections.abc import Callable, Iterator
from typing import TypeAlias

from ttflat import _core
from ttflat._caches.packing import Progress, Transform
from ttflat._errors import Error

Future: TypeAlias = concurrent.futures.Future[str]

PROGRESS_SECONDS = 0.1


def work(
    source: str,
    text: str,
    *,
    folder: str | None,
    transform: Transform | None,
    control: _core.Control | None,
    stamp: tuple[str, str],
) -> str:
    """Make one file, in any process, and return its outcome as JSON. No folder is a dry run."""
    if stamp[0] != _core.VERSION:
        raise Error(f"expected ttflat {stamp[0]} on every worker, found {_core.VERSION}")
    job, control = _core.PackJob(source, text), control or _core.Control()
    if transform is None:
        return job.run(None, folder, control)
    try:
        array = transform(job.tensor, job.read(control))
    except Exception as error:
        if hasattr(error, "add_note"):
            error.add_note(f"while transforming the tensor {job.tensor!r}")
        raise
    if array is None:
        raise TypeError(f"transform({job.tensor!r}): expected an array, found None")
    return job.run(array, folder, control)


@contextlib.contextmanager
def _reporter(progress: Progress, total: int) -> Iterator[Callable[[int], object]]:
    if callable(progress):
        yield lambda done: progress(done, total)
    elif progress:
        from tqdm import tqdm

        with tqdm(total=total, unit="B", unit_scale=True, unit_divisor=1024, leave=False) as bar:
            yield lambda done: bar.update(done - bar.n)
    else:
        yield lambda done: None


def check_executor(executor: object) -> None:
    if not isinstance(executor, concurrent.futures.Executor | None):
        hint = "; call its get_executor()" if hasattr(executor, "get_executor") else ""
        raise TypeError(f"expected a concurrent.futures.Executor, found {executor!r}{hint}")


def carry_out(
    run: _core.PackRun,
    folder: str | None,
    transform: Transform | None,
    executor: concurrent.futures.Executor | None,
    progress: Progress,
) -> list[str]:
    """Record each job as it ends, and return the outcomes. The first failure stops the rest."""
    sizes, outcomes, finished = run.sizes(), [], 0
    pending: dict[Future, int] = {}
    ended: queue.SimpleQueue[Future] = queue.SimpleQueue()
    with contextlib.ExitStack() as stack:
        if executor is None:
            pool = concurrent.futures.ThreadPoolExecutor(_core.default_workers(), "ttflat")
            executor = stack.enter_context(pool)
        # Only threads can share a control, and so be watched and stopped within a tensor.
        is_local = type(executor).submit is concurrent.futures.ThreadPoolExecutor.submit
        control = _core.Control() if is_local else None
        # Dask answers a call that it has seen before from memory, so no two runs look alike.
        stamp = _core.VERSION, os.urandom(8).hex()
        task = functools.partial(
            work, folder=folder, transform=transform, control=control, stamp=stamp
        )
        report = stack.enter_context(_reporter(progress, sum(sizes)))
        stack.callback(_abandon, run, pending, control)
        for index, size in enumerate(sizes):
            future = executor.submit(task, *run.job(index))
            pending[future] = size
            future.add_done_callback(ended.put)
        while pending:
            try:
                future = ended.get(timeout=PROGRESS_SECONDS)
            except queue.Empty:
                pass
            else:
                finished += pending.pop(future)
                outcomes.append(future.result())
                run.record(outcomes[-1])
            report(max(finished, control.done if control else 0))
    return outcomes


def _abandon(run: _core.PackRun, pending: dict[Future, int], control: _core.Control | None) -> None:
    """Stop what is left after a failure, and keep what was finished for the next run."""
    running = [future for future in pending if not future.cancel()]
    if control:
        control.stop()
        concurrent.futures.wait(running)
    for future in running:
        if future.done() and not future.cancelled() and future.exception() is None:
            # The disk may be full, and the first error says more.
            with contextlib.suppress(OSError):
                run.record(future.result())
