"""Carries out the jobs of a run on an executor."""

import concurrent.futures
import contextlib
import functools
import os
import queue
from collections.abc import Callable
from typing import TypeAlias

from ttflat import _core
from ttflat._errors import Error
from ttflat._types import Transform

Future: TypeAlias = concurrent.futures.Future[_core.PackOutcome]

PROGRESS_SECONDS = 0.1


def work(
    job: _core.PackJob,
    *,
    folder: str | None,
    transform: Transform | None,
    control: _core.Control | None,
    version: str,
    run_id: str,
) -> _core.PackOutcome:
    """Make one file, in any process. No folder is a dry run.

    Dask answers a call that it has seen before from memory, so `run_id` makes each run's differ.
    """
    if version != _core.VERSION:
        raise Error(f"expected ttflat {version} on every worker, found {_core.VERSION}")
    control = control or _core.Control()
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


def _is_local(executor: concurrent.futures.Executor) -> bool:
    """Whether its workers are threads of this process."""
    return type(executor).submit is concurrent.futures.ThreadPoolExecutor.submit


def check_executor(executor: object, is_in_memory: bool) -> None:
    if not isinstance(executor, concurrent.futures.Executor):
        hint = "; call its get_executor()" if hasattr(executor, "get_executor") else ""
        raise TypeError(f"expected a concurrent.futures.Executor, found {executor!r}{hint}")
    if is_in_memory and not _is_local(executor):
        raise TypeError("only threads can pack a state dict; save it as safetensors for others")


def carry_out(
    run: _core.PackRun,
    transform: Transform | None,
    executor: concurrent.futures.Executor | None,
    report: Callable[[int], object],
) -> None:
    """Record each job as it ends, and `report` the bytes done. The first failure stops the rest."""
    finished = 0
    pending: dict[Future, int] = {}
    ended: queue.SimpleQueue[Future] = queue.SimpleQueue()
    with contextlib.ExitStack() as stack:
        if executor is None:
            pool = concurrent.futures.ThreadPoolExecutor(_core.default_workers(), "ttflat")
            executor = stack.enter_context(pool)
        # Only threads can share a control, and so be watched and stopped within a tensor.
        control = _core.Control() if _is_local(executor) else None
        task = functools.partial(
            work,
            folder=run.target,
            transform=transform,
            control=control,
            version=_core.VERSION,
            run_id=os.urandom(8).hex(),
        )
        stack.callback(_abandon, run, pending, control)
        for job in run.jobs():
            future = executor.submit(task, job)
            pending[future] = job.size
            future.add_done_callback(ended.put)
        while pending:
            try:
                future = ended.get(timeout=PROGRESS_SECONDS)
            except queue.Empty:
                pass
            else:
                finished += pending.pop(future)
                run.record(future.result())
            report(max(finished, control.done if control else 0))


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
