# The types that the fields of tables accept. The generated stubs build on these names.
from collections.abc import Collection, Sequence
from typing import Any, Literal, Protocol, SupportsFloat, SupportsIndex, TypeAlias, TypeVar

import numpy as np
from typing_extensions import Buffer

from ttflat._stubs.tables import Offset
from ttflat._tensors.memory import MemoryConfig as MemoryConfig
from ttflat._types import Array

_T = TypeVar("_T")

Int: TypeAlias = SupportsIndex
Bool: TypeAlias = SupportsIndex | np.bool_
Float: TypeAlias = SupportsFloat | Literal["nan", "inf", "-inf"]
Text: TypeAlias = str | Offset[str]
Vector: TypeAlias = Sequence[_T] | Offset[Sequence[_T]] | Array
Bytes: TypeAlias = Vector[Int] | Buffer
# One string can name several flags, with spaces between them.
Flags: TypeAlias = Collection[_T] | _T | str

# The names and objects that the rest of ttflat has for the members of some of tt-mlir's enums.
DataType: TypeAlias = (
    Literal[
        "bfloat16", "bfloat8_b", "bfloat4_b", "bfloat2_b", "bfloat8_a", "bfloat4_a", "bfloat2_a"
    ]
    | Literal["float16", "float32", "float64", "bf16", "f16", "f32", "f64", "bool"]
    | Literal["int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"]
    | type[np.generic]
    | np.dtype[Any]
)
BufferType: TypeAlias = Literal["dram", "l1", "l1_small", "system_memory", "trace"]
TensorLayout: TypeAlias = Literal["tile", "row_major"]
TensorMemoryLayout: TypeAlias = Literal[
    "interleaved", "height_sharded", "width_sharded", "block_sharded", "nd_sharded"
]
ShardOrientation: TypeAlias = Literal["row_major", "col_major"]
ShardDistributionStrategy: TypeAlias = Literal["round_robin_1d", "grid_2d"]

class FieldOfThisTable:
    """The type that mypy reports as expected when a dict literal does not fit its `TypedDict`."""

class _AnyMapping(Protocol):
    """Matches any mapping, but gives mypy no key or value types to infer a dict literal from."""

    def keys(self) -> object: ...
    # Returning `Any` keeps mypy from simplifying a union of `TypedDict`s and this protocol to the
    # protocol alone.
    def __len__(self) -> Any: ...

class _DisplayContext(Protocol):
    """Makes mypy reject a dict literal that fits no `TypedDict`.

    mypy then expects the literal's values to be `FieldOfThisTable`, which no real value is.
    """

    def __getitem__(self, key: str, /) -> FieldOfThisTable: ...
    def __len__(self) -> int: ...

# A dict that was made elsewhere, such as by `to_dict`, whose keys mypy cannot know. If this were a
# plain `Mapping[str, Any]`, a dict literal with a misspelt key would match it and pass.
UntypedDict: TypeAlias = _AnyMapping | _DisplayContext
