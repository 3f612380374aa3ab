"""A replacement for Tenstorrent's `ttrt.binary.stats`, which lists operations and their tensors."""

from __future__ import annotations

import json
import re
from typing import Any, Protocol

import ttflat
from ttflat import _core

__all__ = ["as_dict", "collect_op_stats", "construct_op_stats_json"]

_WORD_START = re.compile(r"(?<=.)(?=[A-Z])")


class _Binary(Protocol):
    _binary: ttflat.Binary

    @property
    def file_identifier(self) -> str: ...
    def as_json(self) -> str: ...
    def get_program_ops_as_json(self, index: int) -> str: ...


def as_dict(bin: _Binary) -> Any:
    """Return the whole file as a dict."""
    return json.loads(bin.as_json())


def _tensor(reference: dict[str, Any]) -> dict[str, Any]:
    memory = reference["desc"]["layout"]["memory_desc"]
    facts = {"shape": reference["desc"]["shape"], "data_type": memory["data_type"]}
    # Only earlier revisions have the field "size".
    facts |= {key: memory[key] for key in ("size", "memory_config") if key in memory}
    shards = memory.get("memory_config", {}).get("shard_spec", {})
    if "core_range_set" in shards:
        facts["core_range_set"] = shards["core_range_set"]
    return facts


def _tensors(value: Any) -> list[dict[str, Any]]:
    """Describe each tensor in a field's `value`. A field without tensors gives an empty list."""
    items = value if isinstance(value, list) else [value]
    return [_tensor(item) for item in items if isinstance(item, dict) and "desc" in item]


def _operation(operation: dict[str, Any], result_fields: list[str]) -> dict[str, Any]:
    inputs = []
    outputs = []
    for field, value in operation.get("type", {}).items():
        if field in result_fields:
            outputs += _tensors(value)
        else:
            inputs += _tensors(value)
    # Scripts for ttrt expect an operation to be named after its table. For example, every unary
    # operation is "ttnn.eltwise_unary".
    table = operation.get("type_type", "").removesuffix("Op")
    return {
        "op_name": "ttnn." + _WORD_START.sub("_", table).lower(),
        "framework_op_name": "",
        "dialect_op_name": "",
        "ttir_op_name": "",
        "inputs": inputs,
        "outputs": outputs,
        "attributes": {},
    }


def collect_op_stats(bin: _Binary) -> str:
    """Return the operations of each program of a `.ttnn` file, as the text of a Python list.

    Each operation is a dict with its "op_name", and the shape, type and memory config of its
    "inputs" and "outputs". `ast.literal_eval` parses the text.
    """
    if bin.file_identifier != "TTNN":
        raise ValueError(f"expected a .ttnn file, found the identifier {bin.file_identifier}")
    programs = []
    for index, result_fields in enumerate(_core.result_fields(bin._binary._native)):
        operations = json.loads(bin.get_program_ops_as_json(index))
        programs.append(list(map(_operation, operations, result_fields)))
    return str(programs)


def construct_op_stats_json(frontend: str, model: str, bin: _Binary) -> str:
    """Return a JSON document with `frontend`, `model` and the text of `collect_op_stats`."""
    document = {"frontend": frontend, "model": model, "operations": collect_op_stats(bin)}
    return json.dumps(document, indent=4)
