"""Checkpoints, and the weight caches that are made from them."""

from ttflat._checkpoint.cache import audit, unpack_checkpoint
from ttflat._checkpoint.packing import PackedFile, pack_checkpoint
from ttflat._checkpoint.source import load_checkpoint

__all__ = ["PackedFile", "audit", "load_checkpoint", "pack_checkpoint", "unpack_checkpoint"]
