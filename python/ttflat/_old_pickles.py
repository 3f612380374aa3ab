"""Keeps the pickles of earlier releases loading, since a pickle names a function by its module."""

import sys

from ttflat._programs import binary
from ttflat._tensors import tensor

# Pickles take only public names from these modules, so the package itself can stand for them.
_MOVED = (
    "_check",
    "_checkpoint",
    "_checkpoint.packing",
    "_checkpoint.cache",
    "_checkpoint.source",
    "_convert",
    "_inspect",
    "_memory",
    "_metal_program",
    "_quantize",
    "_revisions",
    "_save",
)

sys.modules.update({f"ttflat.{name}": sys.modules["ttflat"] for name in _MOVED})
# These also have a private `_restore`.
sys.modules["ttflat._binary"] = binary
sys.modules["ttflat._tensor"] = tensor
