"""The read-only part of the vendor's `ttrt`, for files of any known revision.

A script changes only its import: `from ttflat import ttrt`, then `ttrt.binary.load_from_path(...)`.
The names of `ttrt.binary` are also here directly.
"""

from ttflat.ttrt import binary
from ttflat.ttrt.binary import *  # noqa: F403

__all__ = ["binary"]
__all__ += binary.__all__
