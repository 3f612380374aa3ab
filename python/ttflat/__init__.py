"""Build, read, check and convert FlatBuffers, above all Tenstorrent's, with no hardware.

Tenstorrent's formats are tt-mlir's `.ttnn`, `.ttm` and `.ttsys`, and ttnn's `.tensorbin`. The
classes of their tables are in `ttflat.ttnn`, `ttflat.metal` and `ttflat.common`, and `load_schema`
gives the classes of any other schema. Helpers for writing tools are in `ttflat.files`. This is not
a Tenstorrent product.
"""

from ttflat import _core, common, files, metal, ttnn
from ttflat import _old_pickles as _old_pickles
from ttflat._acceleration.accelerate import Acceleration, accelerate
from ttflat._caches import (
    PackedFile,
    PackedFiles,
    TensorDifference,
    cache_info,
    convert_cache,
    load_checkpoint,
    pack_checkpoint,
    preset_recipe,
    unpack_checkpoint,
)
from ttflat._core import (
    ArrowSchema,
    ArrowTable,
    Batch,
    Builder,
    Decoder,
    Handle,
    Offset,
    Revision,
    Schema,
    Table,
    TableBuilder,
    Vector,
)
from ttflat._errors import (
    Error,
    FormatError,
    LimitError,
    OverwriteError,
    RevisionError,
    SettingsError,
)
from ttflat._files import check, diff, diff_summary
from ttflat._finding import Finding
from ttflat._programs.binary import Binary, dumps, from_json, loads, open
from ttflat._programs.metal_program import Kernel, MetalProgram
from ttflat._programs.ops_table import find_programs, ops, save_ops
from ttflat._programs.payloads import Constant, Golden
from ttflat._programs.pictures import Graph, Plot
from ttflat._programs.records import Change, Difference, FieldDifference, ValueDifference
from ttflat._programs.rewrite import convert, strip, system_desc
from ttflat._programs.save import save
from ttflat._programs.ttnn_program import TTNNProgram
from ttflat._tables.batches import BatchWriter, open_batch
from ttflat._tables.loaded import load_schema
from ttflat._tables.revisions import add_schema, remove_schema, revision, revisions
from ttflat._tensors.memory import MemoryConfig, NdShardSpec, ShardSpec
from ttflat._tensors.quantize import dequantize, quantization_params, quantize, requantize
from ttflat._tensors.tensor import Tensor, load_tensor, pack, tilize, untilize

__version__: str = _core.VERSION

__all__ = [
    "Acceleration",
    "ArrowSchema",
    "ArrowTable",
    "Batch",
    "BatchWriter",
    "Binary",
    "Builder",
    "Change",
    "Constant",
    "Decoder",
    "Difference",
    "Error",
    "FieldDifference",
    "Finding",
    "FormatError",
    "Golden",
    "Graph",
    "Handle",
    "Kernel",
    "LimitError",
    "MemoryConfig",
    "MetalProgram",
    "NdShardSpec",
    "Offset",
    "OverwriteError",
    "PackedFile",
    "PackedFiles",
    "Plot",
    "Revision",
    "RevisionError",
    "Schema",
    "SettingsError",
    "ShardSpec",
    "TTNNProgram",
    "Table",
    "TableBuilder",
    "Tensor",
    "TensorDifference",
    "ValueDifference",
    "Vector",
    "accelerate",
    "add_schema",
    "cache_info",
    "check",
    "common",
    "convert",
    "convert_cache",
    "dequantize",
    "diff",
    "diff_summary",
    "dumps",
    "files",
    "find_programs",
    "from_json",
    "load_checkpoint",
    "load_schema",
    "load_tensor",
    "loads",
    "metal",
    "open",
    "open_batch",
    "ops",
    "pack",
    "pack_checkpoint",
    "preset_recipe",
    "quantization_params",
    "quantize",
    "remove_schema",
    "requantize",
    "revision",
    "revisions",
    "save",
    "save_ops",
    "strip",
    "system_desc",
    "tilize",
    "ttnn",
    "unpack_checkpoint",
    "untilize",
]
