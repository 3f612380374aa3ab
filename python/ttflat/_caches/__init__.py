"""Checkpoints, and the weight caches that are made from them."""

from ttflat._caches.cache import audit, unpack_checkpoint
from ttflat._caches.packing import PackedFile, pack_checkpoint
from ttflat._caches.source import load_checkpoint

__all__ = ["PackedFile", "audit", "load_checkpoint", "pack_checkpoint", "unpack_checkpoint"]
