"""Hands a `.tensorbin` that lies in memory to ttnn, which maps it."""

import errno
import importlib
import mmap
import os
from collections.abc import Callable
from typing import Any

from ttflat._types import Array

# Linux has this flag on x86-64 and on Arm, but the module `mmap` does not name it.
MAP_FIXED = 0x10


def shard_bytes(tensor: Any) -> list[Array]:
    """Return a view of the packed bytes of each shard of a ttnn tensor on the host."""
    import numpy as np

    buffer = tensor.host_buffer()
    shards = map(buffer.get_shard, tensor.tensor_topology().mesh_coords())
    return [np.from_dlpack(shard) for shard in shards if shard is not None]


def _make_writable(tensor: Any, descriptor: int) -> None:
    """Allow writes to `tensor`, which ttnn has loaded from the file at `descriptor`.

    ttnn maps a file read-only. Any other tensor on the host can be written to, as by
    `ttnn.copy_device_to_host_tensor`, and a write to a read-only map would end the process.
    """
    import ctypes

    addresses = [shard.ctypes.data for shard in shard_bytes(tensor) if shard.nbytes]
    if not addresses:
        return
    start = min(addresses) - 8 - int.from_bytes(os.pread(descriptor, 8, 0), "little")
    if start % mmap.PAGESIZE:
        # This ttnn has copied the shards, and so they are writable.
        return
    libc = ctypes.CDLL(None, use_errno=True)
    libc.mmap.restype = ctypes.c_size_t
    pages = ctypes.c_void_p(start), ctypes.c_size_t(os.fstat(descriptor).st_size)
    writable = mmap.PROT_READ | mmap.PROT_WRITE
    if libc.mprotect(*pages, writable) == 0:
        return
    # Only the shared map of a read-only file refuses in this way. So these pages are ttnn's map of
    # the file, and another map of the file can take their place. That map is private, so that a
    # forked child's writes stay its own.
    if ctypes.get_errno() == errno.EACCES:
        flags = mmap.MAP_PRIVATE | MAP_FIXED
        if libc.mmap(*pages, writable, flags, descriptor, ctypes.c_long(0)) == start:
            return
    raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


def load(write: Callable[[], int]) -> Any:
    """Return the ttnn tensor of the file whose descriptor `write` returns, and close that file."""
    ttnn = importlib.import_module("ttnn")
    descriptor = write()
    try:
        # `ttnn.load_tensor` would insist on the suffix `.tensorbin`.
        tensor = ttnn._ttnn.tensor.load_tensor_flatbuffer(f"/proc/self/fd/{descriptor}", None)
        _make_writable(tensor, descriptor)
    finally:
        os.close(descriptor)
    return tensor
