"""Hands the memory of an immutable object to pickle."""

import operator
import pickle
from typing import SupportsIndex

from ttflat._types import Array


def pickled_bytes(data: Array, protocol: SupportsIndex) -> pickle.PickleBuffer | bytes:
    """Return what stands for the read-only uint8 array `data` in a pickle.

    From protocol 5 on, that is the array's own memory, which can travel out of band. Pickle
    restores a read-only buffer as read-only, so the receiver can borrow it too.
    """
    return pickle.PickleBuffer(data) if operator.index(protocol) >= 5 else data.tobytes()
