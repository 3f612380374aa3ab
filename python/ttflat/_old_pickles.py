"""Aliases for modules that have moved, because old pickles name functions by their old modules."""

import sys

from ttflat._programs import binary
from ttflat._tensors import tensor

# Modules that no longer exist. Pickles take only public names from them, so `ttflat` itself can
# stand in for each.
_MOVED = (
    "_check",
    "_checkpoint",
    "_checkpoint.packing",
    "_checkpoint.cache",
    "_checkpoint.source",
    "_convert",
    "_files.check",
    "_files.compare",
    "_inspect",
    "_memory",
    "_metal_program",
    "_quantize",
    "_revisions",
    "_save",
)

sys.modules.update({f"ttflat.{name}": sys.modules["ttflat"] for name in _MOVED})
# Pickles also take the private function `_restore` from each of these two modules.
sys.modules["ttflat._binary"] = binary
sys.modules["ttflat._tensor"] = tensor
