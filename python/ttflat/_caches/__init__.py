"""Checkpoints, and the weight caches that are made from them."""

from ttflat._caches.cache import unpack_checkpoint
from ttflat._caches.packing import pack_checkpoint
from ttflat._caches.records import PackedFile, TensorDifference
from ttflat._caches.source import load_checkpoint

__all__ = [
    "PackedFile",
    "TensorDifference",
    "load_checkpoint",
    "pack_checkpoint",
    "unpack_checkpoint",
]
