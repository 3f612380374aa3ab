"""Prepares the interpreter that `ttflat run` starts.

ttflat is imported only after ttnn. It imports NumPy, whose number of threads a program may set
first.
"""

import atexit
import importlib
import os
import pathlib
import runpy
import sys
from collections.abc import Callable
from types import ModuleType

FOLDER = pathlib.Path(__file__).parent


def _restore_paths() -> None:
    """Take this folder off both paths, and import the `sitecustomize` that it was hiding."""
    sys.path.remove(str(FOLDER))
    if rest := os.environ.pop("PYTHONPATH").partition(os.pathsep)[2]:
        os.environ["PYTHONPATH"] = rest
    this = sys.modules.pop(__name__)
    try:
        importlib.import_module(__name__)
    except ModuleNotFoundError as error:
        if error.name != __name__:
            raise
    finally:
        sys.modules.setdefault(__name__, this)


class _Run:
    """The acceleration of this process, and its closing lines."""

    def __init__(self) -> None:
        self._process = os.getpid()
        self._lines: Callable[[], list[str]] = lambda: [
            "the program did not import ttnn in this process"
        ]
        self._print: Callable[[str], None] = lambda line: print(f"ttflat: {line}", file=sys.stderr)

    def start(self, _: ModuleType) -> None:
        import ttflat
        from ttflat._cli.common import print_error

        self._lines, self._print = ttflat.accelerate().summary, print_error

    def report(self) -> None:
        # A forked child inherits this function, and the counts from before the fork. With standard
        # error closed, `print` would write to standard output.
        if os.getpid() == self._process and sys.stderr is not None:
            for line in self._lines():
                self._print(line)


if __name__ == "sitecustomize":
    _run = _Run()
    _importing = runpy.run_path(str(FOLDER.parents[1] / "_acceleration/importing.py"))
    sys.meta_path.insert(0, _importing["AfterImport"]("ttnn", _run.start))
    atexit.register(_run.report)
    _restore_paths()
