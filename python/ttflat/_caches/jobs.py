"""Runs the jobs of `pack_checkpoint` on an executor that the user gave."""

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
    token: _core.Token | None,
    version: str,
    run_id: str,
) -> _core.PackOutcome:
    """Pack one file on a worker. If `folder` is None, as in a dry run, nothing is written.

    `run_id` is unused. It makes the arguments differ between runs, because Dask would otherwise
    return the cached result of an earlier run and write no file.
    """
    if version != _core.VERSION:
        raise Error(f"expected ttflat {version} on every worker, found {_core.VERSION}")
    return job.run(folder, transform, token)


def _is_local(executor: concurrent.futures.Executor) -> bool:
    """Whether the executor's workers are threads of this process."""
    return type(executor).submit is concurrent.futures.ThreadPoolExecutor.submit


def check_executor(executor: object, is_in_memory: bool) -> None:
    if not isinstance(executor, concurrent.futures.Executor):
        hint = "; call its get_executor()" if hasattr(executor, "get_executor") else ""
        raise TypeError(f"expected a concurrent.futures.Executor, found {executor!r}{hint}")
    if is_in_memory and not _is_local(executor):
        raise TypeError("only threads can pack a state dict; save it as safetensors for others")


def run_on_executor(
    run: _core.PackRun,
    transform: Transform | None,
    executor: concurrent.futures.Executor,
    report: Callable[[int], object],
) -> None:
    """Run the jobs of `run` on `executor`, and record each result as it arrives.

    `report` is called with the number of bytes done. The first failure stops the other jobs.
    """
    # The token can cancel a job in the middle of a tensor, but cannot be sent to another process.
    token = _core.Token() if _is_local(executor) else None
    task = functools.partial(
        work,
        folder=run.target,
        transform=transform,
        token=token,
        version=_core.VERSION,
        run_id=os.urandom(8).hex(),
    )
    done = 0
    pending: dict[Future, int] = {}
    ended: queue.SimpleQueue[Future] = queue.SimpleQueue()
    try:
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
                done += pending.pop(future)
                run.record(future.result())
            report(done)
    finally:
        _stop_pending(run, pending, token)


def _stop_pending(
    run: _core.PackRun, pending: dict[Future, int], token: _core.Token | None
) -> None:
    """Stop the jobs that are left after a failure, and record those that did finish."""
    running = [future for future in pending if not future.cancel()]
    if token:
        token.cancel()
        concurrent.futures.wait(running)
    for future in running:
        if future.done() and not future.cancelled() and future.exception() is None:
            # If the disk is full, recording fails too, and must not hide the first error.
            with contextlib.suppress(OSError):
                run.record(future.result())
