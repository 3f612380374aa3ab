"""Checkpoints, and the weight caches that are made from them."""

from ttflat._caches.cache import TensorDifference, cache_info, convert_cache, unpack_checkpoint
from ttflat._caches.packing import PackedFile, PackedFiles, pack_checkpoint, preset_recipe
from ttflat._caches.source import load_checkpoint

__all__ = [
    "PackedFile",
    "PackedFiles",
    "TensorDifference",
    "cache_info",
    "convert_cache",
    "load_checkpoint",
    "pack_checkpoint",
    "preset_recipe",
    "unpack_checkpoint",
]
