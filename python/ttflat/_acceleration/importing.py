"""Runs a function once ttnn has been imported.

ttnn reads its settings from the environment as it is imported, and a program may set those first.
So ttflat must not be the one to import it.
"""

import importlib.machinery
import sys
from collections.abc import Callable, Sequence
from types import ModuleType


class AfterImport:
    """An entry for `sys.meta_path` that calls `then` after the module `name` has been executed."""

    def __init__(self, name: str, then: Callable[[ModuleType], None]) -> None:
        self._name = name
        self._then = then

    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> importlib.machinery.ModuleSpec | None:
        if fullname != self._name:
            return None
        later = sys.meta_path[sys.meta_path.index(self) + 1 :]
        spec = next(
            filter(None, (finder.find_spec(fullname, path, target) for finder in later)), None
        )
        # Such a loader serves only this module, so changing it affects no other.
        if spec is not None and isinstance(spec.loader, importlib.machinery.SourceFileLoader):
            execute = spec.loader.exec_module

            def execute_and_tell(module: ModuleType) -> None:
                execute(module)
                self._then(module)

            spec.loader.exec_module = execute_and_tell  # type: ignore[method-assign]
        return spec
