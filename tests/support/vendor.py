"""Loads Tenstorrent's ttnn package, set up to convert tensors with no card and no network."""

import atexit
import ctypes
import functools
import importlib
import os
import pathlib
import shutil
import tempfile

import numpy as np

MOCK_CLUSTER = pathlib.Path(__file__).with_name("mock_n150.yaml")

# These settings start no inspector server, keep MPI inside the process, and turn logs off.
OFFLINE_ENVIRONMENT = {
    "TT_METAL_INSPECTOR": "0",
    "TT_METAL_INSPECTOR_RPC": "0",
    "OMPI_MCA_btl": "self",
    "OMPI_MCA_pml": "ob1",
    "TT_LOGGER_LEVEL": "off",
    "LOGURU_LEVEL": "ERROR",
}


@functools.cache
def load():
    scratch = pathlib.Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, scratch, ignore_errors=True)
    os.environ.update(
        OFFLINE_ENVIRONMENT,
        TT_METAL_MOCK_CLUSTER_DESC_PATH=str(MOCK_CLUSTER),
        TT_METAL_LOGS_PATH=str(scratch),
    )
    return importlib.import_module("ttnn")


class Bfloat16Bits:
    """Offers uint16 bit patterns as bfloat16 over DLPack, as torch would."""

    TYPE_CODE_OFFSET, BFLOAT = 20, 4

    def __init__(self, bits):
        self.bits = bits

    def __dlpack_device__(self):
        return self.bits.__dlpack_device__()

    def __dlpack__(self, **_):
        capsule = self.bits.__dlpack__()
        signature = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
        address = signature(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, b"dltensor")
        ctypes.memset(address + self.TYPE_CODE_OFFSET, self.BFLOAT, 1)
        return capsule


def pack(
    array,
    dtype,
    *,
    layout="tile",
    tile=(32, 32),
    transpose_tile=False,
    pad_value=0,
    memory_config=None,
    mesh=None,
    shard_dims=None,
    distribution=None,
):
    """Make ttnn's own tensor from the arguments that `ttflat.pack` takes."""
    ttnn = load()
    array = np.array(array, order="C")
    options = {
        "data_type": getattr(ttnn, dtype),
        "layout": getattr(ttnn, f"{layout.upper()}_LAYOUT"),
    }
    if layout == "tile":
        options.update(tile=ttnn.Tile(list(tile), transpose_tile), pad_value=pad_value)
    if memory_config:
        options["mem_config"] = _memory_config(memory_config)
    if mesh:
        placements = [
            ttnn.PlacementReplicate() if d is None else ttnn.PlacementShard(d) for d in shard_dims
        ]
        config = ttnn.MeshMapperConfig(
            placements, distribution and ttnn.MeshShape(list(distribution))
        )
        options["mesh_mapper"] = ttnn.create_mesh_mapper(ttnn.MeshShape(list(mesh)), config)
    source = Bfloat16Bits(array.view(np.uint16)) if array.dtype.name == "bfloat16" else array
    return ttnn.Tensor(tensor=source, **options)


def file_bytes(tensor, folder):
    path = folder / "vendor.tensorbin"
    load().dump_tensor(str(path), tensor)
    return path.read_bytes()


def shards(path):
    """Load a tensor file with ttnn, and return each device's shard as an array."""
    ttnn = load()
    tensor = ttnn.load_tensor(str(path))
    if tensor.dtype == ttnn.bfloat16:
        tensor = ttnn.to_dtype(tensor, ttnn.float32)
    return [np.array(shard.to_numpy()) for shard in ttnn.get_device_tensors(tensor)]


def core_ranges(grid):
    ttnn = load()
    return ttnn.CoreRangeSet(
        [ttnn.CoreRange(ttnn.CoreCoord(*r[:2]), ttnn.CoreCoord(*r[2:])) for r in grid]
    )


def _memory_config(config):
    ttnn = load()
    buffer = getattr(ttnn.BufferType, config.buffer_type.upper())
    layout = getattr(ttnn.TensorMemoryLayout, config.memory_layout.upper())
    spec = config.shard_spec or config.nd_shard_spec
    if spec is None:
        return ttnn.MemoryConfig(layout, buffer)
    grid, order = core_ranges(spec.grid), getattr(ttnn.ShardOrientation, spec.orientation.upper())
    if config.shard_spec:
        return ttnn.MemoryConfig(layout, buffer, ttnn.ShardSpec(grid, list(spec.shape), order))
    strategy = getattr(ttnn.ShardDistributionStrategy, spec.strategy.upper())
    return ttnn.MemoryConfig(
        buffer, ttnn.NdShardSpec(ttnn.Shape(list(spec.shard_shape)), grid, order, strategy)
    )
