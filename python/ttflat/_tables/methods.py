"""Finds the codec of a table class."""

from ttflat import _core


def codec(table: type[_core.Table]) -> _core.Codec:
    if not hasattr(table, "_codec"):
        raise TypeError("use the class of a table, such as ttflat.ttnn.MemoryDesc")
    return table._codec
