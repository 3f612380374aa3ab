"""Builds the peers that use the C++ which flatc generates."""

from __future__ import annotations

import ctypes
import pathlib
import subprocess
import tempfile

import numpy as np

import ttflat
from support import flatc, needs


def compiled(name: str, revision: ttflat.Revision) -> ctypes.CDLL:
    """The library that `NAME.cpp` makes for one revision. Its functions return sizes."""
    headers = pathlib.Path(needs.program("flatc")).resolve().parents[1] / "include"
    with tempfile.TemporaryDirectory() as temporary:
        folder = pathlib.Path(temporary)
        schema, library = folder / "peer.fbs", folder / "peer.so"
        schema.write_text(revision.to_fbs())
        flatc.run("--cpp", "--scoped-enums", "--gen-object-api", "-o", folder, schema)
        source = pathlib.Path(__file__).with_name(f"{name}.cpp")
        flags = ["-std=c++17", "-O3", "-DNDEBUG", "-shared", "-fPIC", "-I", headers, "-I", folder]
        # Otherwise each generated function is called through a table, and is never inlined.
        flags += ["-fvisibility-inlines-hidden", "-fno-semantic-interposition"]
        subprocess.run(["c++", *flags, source, "-o", library], check=True)
        return ctypes.CDLL(str(library))


def call(function: ctypes._NamedFuncPointer, *arguments: np.ndarray | int) -> int:
    """Call a function whose arguments are pointers and sizes, as is its result."""
    function.restype = ctypes.c_size_t
    words = (value if isinstance(value, int) else value.ctypes.data for value in arguments)
    return function(*map(ctypes.c_size_t, words))
