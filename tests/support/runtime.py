"""Asks a real tt-mlir runtime, running on a mock card, whether it accepts `.ttnn` files."""

import os
import pathlib
import subprocess
import tempfile

import ttflat
from support import needs


def compiler_python():
    """Return the path of the Python interpreter that has the real compiler and runtime."""
    return os.environ.get("TTFLAT_COMPILER_PYTHON") or needs.missing(
        "compiler", "TTFLAT_COMPILER_PYTHON does not name a Python with jax-tt-plugin 0.1.3"
    )


def verdicts(paths):
    """Each file's verdict: "accepted", or "rejected", "crashed" or "untried" with a reason.

    Starting the runtime takes long, so a test gives all its files in one call.
    """
    command = [compiler_python(), needs.shared("vendor/runtime/accepts"), *paths]
    needs.program("flatc")
    with tempfile.TemporaryDirectory() as folder:
        # Link only ttflat into PYTHONPATH, so that the compiler's Python does not see the other
        # packages of this environment.
        pathlib.Path(folder, "ttflat").symlink_to(pathlib.Path(ttflat.__file__).parent)
        environment = os.environ | {"PYTHONPATH": folder}
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
    lines = done.stdout.splitlines()
    assert len(lines) == len(paths), done.stderr
    return {path: line.removeprefix(f"{path}: ") for path, line in zip(paths, lines, strict=True)}
