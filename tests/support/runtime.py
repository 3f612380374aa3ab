"""The verdict of a real tt-mlir runtime, on a mock card, on `.ttnn` files."""

import os
import subprocess

from support import needs


def verdicts(paths):
    """Each file's verdict: "accepted", or "rejected", "crashed" or "untried" with a reason.

    Starting the runtime takes long, so a test gives all its files in one call.
    """
    python = os.environ.get("TTFLAT_COMPILER_PYTHON")
    tool = needs.SHARED / "vendor/runtime/accepts"
    if not python or not tool.exists():
        needs.missing("runtime", "it needs TTFLAT_COMPILER_PYTHON and the reference files")
    needs.program("flatc")
    done = subprocess.run([python, tool, *paths], capture_output=True, text=True)
    lines = done.stdout.splitlines()
    assert len(lines) == len(paths), done.stderr
    return {path: line.removeprefix(f"{path}: ") for path, line in zip(paths, lines, strict=True)}
