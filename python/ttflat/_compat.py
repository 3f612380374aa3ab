"""Keeps the pickles of earlier releases loading, since a pickle names a function by its module."""

import sys

from ttflat._caches import source
from ttflat._programs import binary
from ttflat._tensors import tensor

sys.modules["ttflat._binary"] = binary
sys.modules["ttflat._checkpoint.source"] = source
sys.modules["ttflat._tensor"] = tensor
