"""Runs part of a test in a fresh interpreter, because it could abort or hang."""

import multiprocessing

PATIENCE = 120


def run(function, *arguments):
    """Call a function of a test module, and fail unless it returns."""
    process = multiprocessing.get_context("spawn").Process(target=function, args=arguments)
    process.start()
    process.join(PATIENCE)
    status = process.exitcode
    process.kill()
    assert status == 0, "it hangs" if status is None else f"it ended with status {status}"
