"""A replacement for the classes and functions of Tenstorrent's `ttrt.binary` that read files."""

from __future__ import annotations

import itertools
import json
import re
from typing import Any

import ttflat
from ttflat._types import Path
from ttflat.ttrt import stats

__all__ = [
    "Binary",
    "Flatbuffer",
    "GoldenTensor",
    "SystemDesc",
    "fbb_as_dict",
    "json_string_as_dict",
    "load_binary_from_path",
    "load_from_path",
    "load_system_desc_from_path",
    "mlir_as_dict",
    "program_inputs_as_dict",
    "program_ops_as_dict",
    "program_outputs_as_dict",
    "stats",
    "system_desc_as_dict",
]

_binary_ids = itertools.count()

# flatc prints floats that are not finite as bare words. The pattern matches whole strings too,
# so that the same words inside a string are left alone.
_STRING_OR_WORD = re.compile(r'"(?:[^"\\]|\\.)*"|-?\bnan\b|\binf\b')
_PYTHON_WORDS = {"nan": "NaN", "-nan": "NaN", "inf": "Infinity"}


def _json(table: ttflat.Table | None) -> str:
    """Return a table as JSON, with floats that are not finite as Python's `json` reads them."""
    if table is None:
        return ""
    text = table.to_json()
    # ttflat's own JSON has those floats as strings, which a reader would take for text.
    has_words = any(word in text for word in ('"inf"', '"-inf"', '"nan"'))
    return json.dumps(_as_dict(table), indent=2) if has_words else text


def _json_list(tables: Any) -> str:
    return "[" + ",\n".join(map(_json, tables)) + "]"


class Flatbuffer:
    """An open `.ttnn`, `.ttm` or `.ttsys` file, as `load_from_path` returns it."""

    def __init__(self, binary: ttflat.Binary) -> None:
        self._binary = binary
        self._root = binary.root

    def __repr__(self) -> str:
        return f"<ttflat.ttrt.{type(self).__name__} of {self._binary!r}>"

    @property
    def version(self) -> str:
        """The compiler's version, such as "0.0.3669"."""
        return ".".join(map(str, self._root.version or (0, 0, 0)))

    @property
    def schema_hash(self) -> str:
        """The file's schema hash, or an empty string for a file from before 2025-06-09."""
        return getattr(self._root, "schema_hash", None) or ""

    @property
    def ttmlir_git_hash(self) -> str:
        """The compiler's commit."""
        return self._root.ttmlir_git_hash or ""

    @property
    def file_identifier(self) -> str:
        """The four characters that identify the kind of file, such as "TTNN"."""
        return self._binary._native.identifier

    def check_schema_hash(self) -> bool:
        """Return whether the file's revision is known, so that all of the file can be read."""
        return self._binary.exact

    def as_json(self) -> str:
        """Return the whole file as JSON."""
        return _json(self._root)

    def store(self, path: Path) -> None:
        """Write the file's bytes to `path`."""
        self._binary.save(path)


class SystemDesc(Flatbuffer):
    """An open `.ttsys` file, which holds a system descriptor."""


class GoldenTensor:
    """An expected result on one device, with its `name`, `shape`, `stride` and `dtype`."""

    def __init__(self, table: Any) -> None:
        self._table = table
        self.name: str = table.name or ""
        self.shape: list[int] = list(table.shape or ())
        self.stride: list[int] = list(table.stride or ())
        self.dtype: str = table.dtype

    def __repr__(self) -> str:
        return f"<ttflat.ttrt.GoldenTensor {self.name!r} {self.dtype}{self.shape}>"

    def get_data_buffer(self) -> bytearray:
        """Return a copy of the tensor's bytes."""
        return bytearray(b"" if self._table.data is None else self._table.data)


class Binary(Flatbuffer):
    """An open `.ttnn` or `.ttm` file. Its methods take a program by its index."""

    def __init__(self, binary: ttflat.Binary) -> None:
        super().__init__(binary)
        self._id = next(_binary_ids)

    @property
    def id(self) -> int:
        """A number that no other Binary of this process has."""
        return self._id

    def _programs(self) -> Any:
        # The earliest .ttm files have no programs, so each command queue stands in for a program.
        field = "programs" if "programs" in self._root else "command_queues"
        return getattr(self._root, field) or ()

    def get_num_programs(self) -> int:
        """Return the number of programs in the file."""
        return len(self._programs())

    def get_program_name(self, index: int) -> str:
        """Return the name of a program."""
        return self._programs()[index].name or ""

    def is_program_private(self, index: int) -> bool:
        """Return whether a program can be called only by other programs of the file."""
        return getattr(self._programs()[index], "private", False)

    def get_program_mesh_shape(self, index: int) -> tuple[int, int]:
        """Return a program's mesh as (y, x), or (1, 1) if the file does not say."""
        y, x = getattr(self._programs()[index], "mesh_shape", None) or (1, 1)
        return y, x

    def _steps(self, index: int) -> Any:
        program = self._programs()[index]
        if "operations" in program:
            return program.operations or ()
        queues: list[Any] = []
        for device in getattr(program, "device_programs", None) or ():
            queues.extend(device.command_queues or ())
        commands: list[Any] = []
        for queue in queues or [program]:
            commands.extend(getattr(queue, "commands", None) or ())
        return commands

    def _tensors(self, index: int, side: str) -> Any:
        return getattr(self._programs()[index], side, None) or ()

    def _in_debug_info(self, field: str) -> list[Any]:
        infos = (getattr(program, "debug_info", None) for program in self._programs())
        return list(filter(None, dict.fromkeys(getattr(info, field, None) for info in infos)))

    def _mlir(self) -> Any:
        # Earlier revisions keep the MLIR module with each program.
        return getattr(self._root, "mlir", None) or next(iter(self._in_debug_info("mlir")), None)

    def get_program_ops_as_json(self, index: int) -> str:
        """Return a program's operations, or the commands of all its queues, as a JSON list."""
        return _json_list(self._steps(index))

    def get_program_inputs_as_json(self, index: int) -> str:
        """Return a program's inputs as a JSON list."""
        return _json_list(self._tensors(index, "inputs"))

    def get_program_outputs_as_json(self, index: int) -> str:
        """Return a program's outputs as a JSON list."""
        return _json_list(self._tensors(index, "outputs"))

    def get_system_desc_as_json(self) -> str:
        """Return the file's system descriptor as JSON."""
        return _json(self._root.system_desc)

    def get_mlir_as_json(self) -> str:
        """Return the name and source of the file's MLIR module as JSON."""
        return _json(self._mlir())

    def get_debug_info_golden(self, loc: str) -> dict[int, GoldenTensor]:
        """Map each device number to its golden for the location `loc`. Empty if there is none."""
        for info in self._in_debug_info("golden_info"):
            for entry in info.golden_map or ():
                if entry.key != loc or entry.value is None:
                    continue
                if isinstance(entry.value, ttflat.Table):
                    return {0: GoldenTensor(entry.value)}
                return {held.device: GoldenTensor(held.value) for held in entry.value if held.value}
        return {}


def load_from_path(path: Path) -> Flatbuffer:
    """Open a file. A `.ttsys` gives a `SystemDesc`, and a `.ttnn` or `.ttm` gives a `Binary`."""
    binary = ttflat.open(path)
    return SystemDesc(binary) if binary.kind == "ttsys" else Binary(binary)


def load_binary_from_path(path: Path) -> Binary:
    """Open a `.ttnn` or `.ttm` file."""
    loaded = load_from_path(path)
    if not isinstance(loaded, Binary):
        raise ttflat.FormatError(f"{path}: expected a .ttnn or .ttm file, found a .ttsys file")
    return loaded


def load_system_desc_from_path(path: Path) -> SystemDesc:
    """Open a `.ttsys` file."""
    loaded = load_from_path(path)
    if not isinstance(loaded, SystemDesc):
        raise ttflat.FormatError(f"{path}: expected a .ttsys file, found a file of programs")
    return loaded


def _like_json(value: Any) -> Any:
    """Turn bytes into lists of numbers, because ttrt's dicts are parsed from JSON."""
    if isinstance(value, dict):
        return {key: _like_json(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [_like_json(inner) for inner in value]
    return list(value) if isinstance(value, bytes) else value


def _as_dict(table: ttflat.Table | None) -> dict[str, Any]:
    return {} if table is None else dict(_like_json(table.to_dict()))


def json_string_as_dict(json_string: str) -> Any:
    """Parse JSON from any `*_as_json` method or from flatc, which leaves `inf` and `nan` unquoted.

    An empty string gives an empty dict.
    """
    if not json_string:
        return {}
    text = _STRING_OR_WORD.sub(lambda found: _PYTHON_WORDS.get(found[0], found[0]), json_string)
    return json.loads(text)


def fbb_as_dict(b: Flatbuffer) -> dict[str, Any]:
    """Return the whole file as a dict."""
    return _as_dict(b._root)


def system_desc_as_dict(b: Flatbuffer) -> dict[str, Any]:
    """Return a file's system descriptor as a dict."""
    return _as_dict(b._root.system_desc)


def mlir_as_dict(b: Binary) -> dict[str, Any]:
    """Return the name and source of a file's MLIR module as a dict."""
    return _as_dict(b._mlir())


def program_ops_as_dict(b: Binary, index: int) -> list[Any]:
    """Return the operations of the program at `index`, as a list of dicts."""
    return list(map(_as_dict, b._steps(index)))


def program_inputs_as_dict(b: Binary, index: int) -> list[Any]:
    """Return the inputs of the program at `index`, as a list of dicts."""
    return list(map(_as_dict, b._tensors(index, "inputs")))


def program_outputs_as_dict(b: Binary, index: int) -> list[Any]:
    """Return the outputs of the program at `index`, as a list of dicts."""
    return list(map(_as_dict, b._tensors(index, "outputs")))
