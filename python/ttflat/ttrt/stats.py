"""The names of the vendor's `ttrt.binary.stats`: a list of operations and their tensors."""

from __future__ import annotations

import json
import re
from typing import Any, Protocol

__all__ = ["as_dict", "collect_op_stats", "construct_op_stats_json"]

_WORD_START = re.compile(r"(?<=.)(?=[A-Z])")


class _Binary(Protocol):
    @property
    def file_identifier(self) -> str: ...
    def as_json(self) -> str: ...
    def get_num_programs(self) -> int: ...
    def get_program_ops_as_json(self, index: int) -> str: ...


def as_dict(bin: _Binary) -> Any:
    """Return all of a file."""
    return json.loads(bin.as_json())


def _tensor(reference: dict[str, Any]) -> dict[str, Any]:
    memory = reference["desc"]["layout"]["memory_desc"]
    facts = {"shape": reference["desc"]["shape"], "data_type": memory["data_type"]}
    # Only earlier revisions have a size.
    facts |= {key: memory[key] for key in ("size", "memory_config") if key in memory}
    shards = memory.get("memory_config", {}).get("shard_spec", {})
    if "core_range_set" in shards:
        facts["core_range_set"] = shards["core_range_set"]
    return facts


def _tensors(value: Any) -> list[dict[str, Any]]:
    """The tensors that a field holds, if any."""
    items = value if isinstance(value, list) else [value]
    return [_tensor(item) for item in items if isinstance(item, dict) and "desc" in item]


def _operation(operation: dict[str, Any]) -> dict[str, Any]:
    inputs = []
    outputs = []
    for field, value in operation.get("type", {}).items():
        if field.startswith(("out", "result")) or field.endswith("_out"):
            outputs += _tensors(value)
        else:
            inputs += _tensors(value)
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
    """Return, as the text of a Python list, each program's operations with their tensors."""
    if bin.file_identifier != "TTNN":
        raise ValueError(f"expected a .ttnn file, found the identifier {bin.file_identifier}")
    programs = []
    for index in range(bin.get_num_programs()):
        operations = json.loads(bin.get_program_ops_as_json(index))
        programs.append([_operation(operation) for operation in operations])
    return str(programs)


def construct_op_stats_json(frontend: str, model: str, bin: _Binary) -> str:
    """Return `collect_op_stats` in a JSON document that names a frontend and a model."""
    document = {"frontend": frontend, "model": model, "operations": collect_op_stats(bin)}
    return json.dumps(document, indent=4)
