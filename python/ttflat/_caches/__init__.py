"""Checkpoints, and the weight caches that are made from them."""

from ttflat._caches.cache import cache_info, convert_cache, unpack_checkpoint
from ttflat._caches.packing import pack_checkpoint
from ttflat._caches.preset import preset_recipe
from ttflat._caches.records import PackedFile, TensorDifference
from ttflat._caches.source import load_checkpoint

__all__ = [
    "PackedFile",
    "TensorDifference",
    "cache_info",
    "convert_cache",
    "load_checkpoint",
    "pack_checkpoint",
    "preset_recipe",
    "unpack_checkpoint",
]
