"""Runs test code that could abort or hang in a fresh interpreter."""

import multiprocessing

PATIENCE = 120


def run(function, *arguments):
    """Call `function` in a new process, and fail if it raises, crashes or hangs."""
    process = multiprocessing.get_context("spawn").Process(target=function, args=arguments)
    process.start()
    process.join(PATIENCE)
    status = process.exitcode
    process.kill()
    assert status == 0, "it hangs" if status is None else f"it ended with status {status}"
