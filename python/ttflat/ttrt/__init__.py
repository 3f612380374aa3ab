"""The read-only part of the vendor's `ttrt`, for files of any known revision.

A script changes only its import: `from ttflat import ttrt`, then `ttrt.binary.load_from_path(...)`.
Everything in `ttrt.binary` is also available directly from `ttrt`.
"""

from ttflat.ttrt import binary
from ttflat.ttrt.binary import (
    Binary,
    Flatbuffer,
    GoldenTensor,
    SystemDesc,
    fbb_as_dict,
    json_string_as_dict,
    load_binary_from_path,
    load_from_path,
    load_system_desc_from_path,
    mlir_as_dict,
    program_inputs_as_dict,
    program_ops_as_dict,
    program_outputs_as_dict,
    stats,
    system_desc_as_dict,
)

__all__ = [
    "Binary",
    "Flatbuffer",
    "GoldenTensor",
    "SystemDesc",
    "binary",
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
