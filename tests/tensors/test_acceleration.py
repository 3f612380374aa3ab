"""`accelerate` and `to_ttnn` against the real ttnn and torch."""

import collections
import gc
import math
import os
import pathlib
import random
import shutil
import signal
import subprocess
import threading

import numpy as np
import pytest

import ttflat
from support import apart, needs, runtime, vendor
from ttflat._acceleration import conversion
from ttflat._tensors import handover

SEEDS = range(*map(int, os.environ.get("TTFLAT_SEEDS", "0:4").split(":")))


@pytest.fixture
def torch(ttnn):
    return needs.module("torch")


def mapper(ttnn, mesh, dims, *options):
    placements = [ttnn.PlacementReplicate() if d is None else ttnn.PlacementShard(d) for d in dims]
    config = ttnn.MeshMapperConfig(placements, *options)
    return ttnn.create_mesh_mapper(ttnn.MeshShape(list(mesh)), config)


def sharded(ttnn, kind, shape, cores=(0, 0, 7, 7), buffer="L1"):
    spec = ttnn.ShardSpec(vendor.core_ranges([cores]), list(shape), ttnn.ShardOrientation.ROW_MAJOR)
    layout = getattr(ttnn.TensorMemoryLayout, f"{kind}_SHARDED")
    return ttnn.MemoryConfig(layout, getattr(ttnn.BufferType, buffer), spec)


def random_tensor(torch, choose, shape):
    dtype = choose.choice([torch.bfloat16, torch.float32, torch.float16])
    generator = torch.Generator().manual_seed(choose.getrandbits(32))
    form = choose.choice(["plain", "transposed", "transposed", "sliced", "expanded", "parameter"])
    stored = {
        "transposed": [*shape[:-2], *shape[-2:][::-1]],
        "sliced": [*shape[:-1], 2 * shape[-1] + 1],
        "expanded": [1, *shape[1:]],
    }.get(form, shape)
    tensor = torch.randn(stored, generator=generator) * 2.0 ** choose.choice([0, -6, 10, -20, -120])
    if choose.random() < 0.3:
        odd = torch.tensor([math.inf, -math.inf, -0.0, 1e-40, 3e38, choose.choice([math.nan, 0])])
        tensor.view(-1)[torch.randint(tensor.numel(), (6,), generator=generator)] = odd
    tensor = tensor.to(dtype)
    if form == "transposed" and len(shape) > 1:
        return tensor.mT
    if form == "parameter":
        return torch.nn.Parameter(tensor)
    return tensor[..., 1::2] if form == "sliced" else tensor.expand(shape)


def random_mapper(ttnn, choose, shape):
    """Return a mapper or None, and the shape of one device's part of a tensor that it splits."""
    mesh = choose.choice([(1, 1), (1, 2), (1, 8), (2, 4), (3, 1)])
    kind = choose.choice(["none", "none", "line", "grid", "grid", "replicas", "part", "folded"])
    axes = [axis - choose.choice([0, len(shape)]) for axis in range(len(shape))] + [None, None]
    dims = choose.sample(axes, 2)
    if kind == "none":
        return None, shape
    if kind == "replicas":
        return ttnn.ReplicateTensorToMeshWrapper(
            mapper(ttnn, mesh, [None], ttnn.MeshShape([math.prod(mesh)]))
        ), shape
    used = {"line": [math.prod(mesh)], "part": [1, min(2, mesh[1])], "folded": mesh[::-1]}.get(
        kind, mesh
    )
    whole = list(shape)
    for dim, devices in zip(dims, used, strict=False):
        if dim is not None:
            whole[dim] *= devices
    return mapper(ttnn, mesh, dims[: len(used)], ttnn.MeshShape(list(used))), whole


def random_call(ttnn, torch, choose):
    """Return a tensor, and the other arguments of a call that ttnn mostly accepts."""
    lengths = [1, 2, 17, 32, 48, 64, 70, 128]
    shard = [choose.randint(1, 2) for _ in range(choose.randint(0, 3))]
    shard += [choose.choice(lengths) for _ in range(2 if shard or choose.random() < 0.8 else 1)]
    mesh_mapper, shape = random_mapper(ttnn, choose, shard)
    blocks = [ttnn.bfloat8_b, ttnn.bfloat4_b]
    dtype = choose.choice([*blocks, *blocks, ttnn.bfloat16, ttnn.float32, None])
    rows = [] if dtype in blocks else [ttnn.ROW_MAJOR_LAYOUT]
    layout = choose.choice([ttnn.TILE_LAYOUT, ttnn.TILE_LAYOUT, None, *rows])
    options = {"dtype": dtype, "layout": layout, "mesh_mapper": mesh_mapper}

    is_tiled = layout == ttnn.TILE_LAYOUT or (layout is None and dtype in blocks)
    tile = [32, 32] if is_tiled else [1, 1]
    if is_tiled and choose.random() < 0.3:
        tile = [choose.choice([1, 2, 4, 8, 16, 32]), choose.choice([16, 32])]
        options["tile"] = ttnn.Tile(tile, tile[0] >= 16 and choose.random() < 0.5)
    if choose.random() < 0.3:
        options["pad_value"] = choose.choice([0, -0.0, 1, -1.0, -math.inf])

    def up(length, multiple):
        return -(-length // multiple) * multiple

    height = math.prod(shard[:-2]) * up([1, *shard][-2], tile[0])
    width = up(shard[-1], tile[1])
    options["memory_config"] = choose.choice(
        [
            None,
            ttnn.DRAM_MEMORY_CONFIG,
            ttnn.L1_MEMORY_CONFIG,
            sharded(ttnn, "WIDTH", (height, 32), (0, 0, 11, 0), "DRAM"),
            sharded(ttnn, "HEIGHT", (32, width)),
            sharded(ttnn, "BLOCK", (up(up(height, 8) // 8, 32), 32)),
        ]
    )
    return random_tensor(torch, choose, shape), options


def outcome(function, *arguments, **options):
    """Return what a call returns, or else the type and first lines of its error."""
    try:
        return function(*arguments, **options)
    except (RuntimeError, TypeError, IndexError, AttributeError) as error:
        return type(error), str(error).partition("backtrace")[0]


def file_or_error(ttnn, folder, *arguments, **options):
    result = outcome(ttnn.from_torch, *arguments, **options)
    return vendor.file_bytes(result, folder) if isinstance(result, ttnn.Tensor) else result


def cached_file_or_error(ttnn, folder, *arguments, **options):
    result = outcome(ttnn.as_tensor, *arguments, cache_file_name=folder / "w", **options)
    if not isinstance(result, ttnn.Tensor):
        return result
    (path,) = folder.glob("w_*")
    contents = path.name, path.read_bytes()
    path.unlink()
    return contents


def has_cast_nan(ttnn, torch, tensor, options):
    config = options["memory_config"]
    stays_wide = options["dtype"] in (None, ttnn.float32) or not (config and config.is_sharded())
    is_cast = tensor.dtype == torch.float16 or (tensor.dtype == torch.float32 and not stays_wide)
    return is_cast and bool(tensor.isnan().any())


def may_be_shared(ttnn, torch, tensor, options, way):
    # `as_tensor` caches a replicated tensor without its mapper.
    is_wrapped = isinstance(options["mesh_mapper"], ttnn.ReplicateTensorToMeshWrapper)
    if way is cached_file_or_error and is_wrapped:
        return False
    kept = {torch.float32: ttnn.float32, torch.bfloat16: ttnn.bfloat16}.get(tensor.dtype)
    is_copy = kept is not None and options["dtype"] in (None, kept) and tensor.is_contiguous()
    return is_copy and options["layout"] != ttnn.TILE_LAYOUT and options["mesh_mapper"] is not None


@pytest.mark.parametrize("seed", SEEDS)
def test_a_sample_of_calls_gives_ttnns_own_files(seed, ttnn, torch, tmp_path, monkeypatch):
    # Small tensors then take the path that large ones do.
    monkeypatch.setattr(conversion, "LEAST_TO_CONVERT", 1)
    monkeypatch.setattr(conversion, "LEAST_TO_COPY", 1)
    choose = random.Random(seed)
    calls = [random_call(ttnn, torch, choose) for _ in range(150)]
    ways = [
        file_or_error
        if {"tile", "pad_value"} & set(options) or number % 2
        else cached_file_or_error
        for number, (_, options) in enumerate(calls)
    ]
    expected = [
        way(ttnn, tmp_path, t, **options) for way, (t, options) in zip(ways, calls, strict=True)
    ]
    taken = collections.Counter()
    with ttflat.accelerate() as acceleration:
        for way, (tensor, options), theirs in zip(ways, calls, expected, strict=True):
            before = acceleration.taken
            case = (tensor.shape, tensor.stride(), tensor.dtype, options)
            assert way(ttnn, tmp_path, tensor, **options) == theirs, case
            is_error = isinstance(theirs[0], type)
            is_left = has_cast_nan(ttnn, torch, tensor, options)
            is_left |= may_be_shared(ttnn, torch, tensor, options, way)
            is_ours = not (is_error or is_left)
            assert acceleration.taken - before == is_ours, (case, acceleration.left)
            taken[way] += is_ours
    assert min(taken.values()) >= 25


def weight(torch, *shape, dtype=None):
    generator = torch.Generator().manual_seed(0)
    return torch.randn(shape or (64, 128), generator=generator).to(dtype or torch.bfloat16)


def left_calls(ttnn, torch):
    """Yield the reason, the tensor and the options of each kind of call that goes to ttnn."""
    usual = weight(torch)
    block = {"dtype": ttnn.bfloat8_b}
    yield "not a plain torch tensor", usual.float().numpy(), block
    yield "not a plain torch tensor", usual.as_subclass(type("Own", (torch.Tensor,), {})), block
    yield "not a plain torch tensor", usual.to("meta"), block
    yield "from torch.float64", usual.double(), block
    yield "from torch.int32", usual.int(), {}
    yield "to uint32", usual.abs(), {"dtype": ttnn.uint32}
    yield "too small to gain", usual.float(), {"dtype": ttnn.bfloat16}
    yield "too small to gain", weight(torch, 1024, 1024), {"layout": ttnn.TILE_LAYOUT}
    yield "too small to gain", usual[0, 0], block
    yield "col_tilize=", usual, block | {"col_tilize": True}
    yield "preserve_nan_values=", usual, block | {"preserve_nan_values": True}
    yield "enable_bfloat_opt=", usual, block | {"enable_bfloat_opt": True}
    spec = ttnn.from_torch(usual, **block).spec
    yield "spec=", usual, {"spec": spec}
    yield "pad_value=", usual[:50], block | {"pad_value": 0.3}
    yield "NaN that torch would cast", usual.half().log(), block
    offset = mapper(ttnn, (2, 4), (None, 1), ttnn.MeshShape(1, 2), ttnn.MeshCoordinate(1, 1))
    yield "a mesh offset", usual, block | {"mesh_mapper": offset}
    shards = ttnn.NdShardSpec(ttnn.Shape([32, 64]), vendor.core_ranges([(0, 0, 1, 1)]))
    config = ttnn.MemoryConfig(ttnn.BufferType.L1, shards)
    yield "an N-D or derived memory config", usual, block | {"memory_config": config}
    yield "unknown arguments", usual, {"dtype": "bfloat8_b"}
    yield "unknown arguments", usual, block | {"memory_config": "dram"}
    yield "unknown arguments", usual, block | {"colour": 1}
    yield "ValueError: bfloat8_b needs", usual, block | {"layout": ttnn.ROW_MAJOR_LAYOUT}
    yield "RuntimeError", usual[:, :63], block | {"mesh_mapper": mapper(ttnn, (2, 2), (None, 1))}


def test_what_ttflat_is_not_sure_of_gets_ttnns_result_or_error(ttnn, torch, tmp_path):
    calls = list(left_calls(ttnn, torch))
    expected = [file_or_error(ttnn, tmp_path, tensor, **options) for _, tensor, options in calls]
    with ttflat.accelerate():
        for (reason, tensor, options), theirs in zip(calls, expected, strict=True):
            with ttflat.accelerate() as inner:
                assert file_or_error(ttnn, tmp_path, tensor, **options) == theirs, reason
            (found,) = inner.left.elements()
            assert (inner.taken, found[: len(reason)]) == (0, reason)


def test_an_error_of_ttnn_does_not_mention_ttflats(ttnn, torch):
    with ttflat.accelerate(), pytest.raises(RuntimeError) as caught:
        ttnn.from_torch(weight(torch), ttnn.bfloat8_b, layout=ttnn.ROW_MAJOR_LAYOUT)
    assert caught.value.__context__ is None


def test_large_tensors_of_plain_types_are_taken(ttnn, torch, tmp_path):
    line = mapper(ttnn, (1, 8), (None, -1))
    calls = [
        (weight(torch, 4096, 4096), {"layout": ttnn.TILE_LAYOUT}),
        (weight(torch, 1024, 1024).T, {"layout": ttnn.TILE_LAYOUT, "mesh_mapper": line}),
        (weight(torch, 1024, 1024, dtype=torch.float32), {"dtype": ttnn.bfloat16}),
        (weight(torch, 4096, 2048).T, {"dtype": ttnn.bfloat8_b, "mesh_mapper": line}),
    ]
    expected = [file_or_error(ttnn, tmp_path, tensor, **options) for tensor, options in calls]
    with ttflat.accelerate() as acceleration:
        found = [file_or_error(ttnn, tmp_path, tensor, **options) for tensor, options in calls]
    assert [ours == theirs for ours, theirs in zip(found, expected, strict=True)] == [True] * 4
    assert (acceleration.taken, acceleration.nbytes) == (4, sum(t.nbytes for t, _ in calls))


def test_it_reaches_a_name_that_was_bound_earlier_and_ends_with_the_last_block(ttnn, torch):
    bound, own = ttnn.from_torch, ttnn.from_torch.function
    with ttflat.accelerate() as outer:
        with ttflat.accelerate() as inner:
            bound(weight(torch), ttnn.bfloat8_b)
        thread = threading.Thread(target=bound, args=(weight(torch), ttnn.bfloat8_b))
        thread.start()
        thread.join()
    bound(weight(torch), ttnn.bfloat8_b)
    assert (inner.taken, outer.taken, ttnn.from_torch.function) == (1, 2, own)


def test_the_comparison_leaves_the_programs_random_numbers_alone(ttnn, torch):
    tensor, before = weight(torch), torch.get_rng_state()
    with ttflat.accelerate() as acceleration:
        ttnn.from_torch(tensor, ttnn.bfloat8_b)
    assert acceleration.taken == 1
    assert torch.equal(torch.get_rng_state(), before)


@pytest.mark.parametrize("change", ["rounds through bfloat16", "fails on meshes"])
def test_it_stands_aside_for_a_ttnn_that_differs(change, ttnn, torch, tmp_path, monkeypatch):
    own = ttnn.from_torch.function

    def other(tensor, *arguments, **options):
        if change == "fails on meshes" and "mesh_mapper" in options:
            raise TypeError("no meshes")
        return own(
            tensor.bfloat16() if change.startswith("rounds") else tensor, *arguments, **options
        )

    monkeypatch.setattr(ttnn.from_torch, "function", other)
    tensor = weight(torch, dtype=torch.float32)
    expected = file_or_error(ttnn, tmp_path, tensor, ttnn.bfloat8_b)
    with ttflat.accelerate() as acceleration:
        with pytest.warns(UserWarning, match="leaves every conversion to ttnn"):
            assert file_or_error(ttnn, tmp_path, tensor, ttnn.bfloat8_b) == expected
        assert file_or_error(ttnn, tmp_path, tensor, ttnn.bfloat8_b) == expected
    assert (acceleration.taken, acceleration.left.total()) == (0, 2)


def test_it_stands_aside_for_a_from_torch_that_it_cannot_replace(ttnn, monkeypatch):
    monkeypatch.setattr(ttnn, "from_torch", ttnn.from_torch.function)
    with pytest.warns(UserWarning, match="no way to replace from_torch"), ttflat.accelerate():
        pass


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"tile": (8, 32)},
        {"mesh": (2, 4), "shard_dims": (None, 1)},
        {"mesh": (1, 2)},
        {"memory_config": "l1"},
    ],
)
def test_to_ttnn_gives_the_tensor_of_the_saved_file(options, ttnn, tmp_path):
    tensor = ttflat.pack(np.arange(50 * 128, dtype="f").reshape(50, 128), "bfloat8_b", **options)
    assert vendor.file_bytes(tensor.to_ttnn(), tmp_path) == tensor.to_bytes()


def test_to_ttnn_refuses_a_type_that_ttnn_lacks(ttnn):
    with pytest.raises(ValueError, match="bfloat2_b"):
        ttflat.pack(np.ones((32, 32), "f"), "bfloat2_b").to_ttnn()


def write_to_a_result():
    ttnn, torch = vendor.load(), needs.module("torch")
    ours = ttflat.pack(np.ones((1024, 1024), "f"), "float32", layout="row_major")
    theirs = ours.to_ttnn()
    torch.from_dlpack(theirs.host_buffer().get_shard(ttnn.MeshCoordinate(0, 0))).zero_()
    assert (theirs.to_numpy().max(), ours.to_numpy().min()) == (0, 1)


def test_a_result_can_be_written_to_like_any_tensor_on_the_host(ttnn, torch):
    apart.run(write_to_a_result)


def convert_and_write_after_a_fork():
    ttnn, torch = vendor.load(), needs.module("torch")
    head, line = torch.ones(32, 1 << 16), mapper(ttnn, (1, 2), [-1], ttnn.MeshShape([2]))
    ours = ttflat.pack(np.ones((32, 32), "f"), "float32", layout="row_major").to_ttnn()
    # This starts OpenMP's threads, which the child then lacks.
    torch.ones(1 << 22).sum()
    if (child := os.fork()) == 0:
        signal.alarm(60)
        torch.from_dlpack(ours.host_buffer().get_shard(ttnn.MeshCoordinate(0, 0))).zero_()
        with ttflat.accelerate() as acceleration:
            ttnn.from_torch(head, ttnn.bfloat8_b, mesh_mapper=line)
        # An exception would end the child with 1.
        os._exit(40 + acceleration.taken)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 41
    assert ours.to_numpy().min() == 1


def test_a_forked_child_converts_and_keeps_its_writes_to_itself(ttnn, torch):
    apart.run(convert_and_write_after_a_fork)


def test_rows_that_ttnn_shares_with_torch_stay_shared(ttnn, torch):
    rows = torch.zeros(2048, 4096, dtype=torch.bfloat16)
    with ttflat.accelerate():
        tensor = ttnn.from_torch(rows, mesh_mapper=mapper(ttnn, (1, 2), [None, None]))
    assert handover.shard_bytes(tensor)[0].ctypes.data == rows.data_ptr()


def test_calls_go_to_ttnn_while_the_process_has_too_many_maps(ttnn, torch, monkeypatch):
    budget = conversion.MapBudget()
    monkeypatch.setattr(conversion, "MAP_BUDGET", budget)
    budget.CALLS_PER_COUNT = 1
    with ttflat.accelerate() as acceleration:
        ttnn.from_torch(weight(torch), ttnn.bfloat8_b)
        budget.limit = lambda: 10
        ttnn.from_torch(weight(torch), ttnn.bfloat8_b)
    assert acceleration.taken == 1
    assert acceleration.left == {"too many memory maps in this process": 1}


def test_a_result_holds_no_descriptor_and_frees_its_memory(ttnn, torch):
    def held():
        with open("/proc/self/maps") as maps:
            return len(os.listdir("/proc/self/fd")), maps.read().count("memfd:ttflat")

    with ttflat.accelerate():
        ttnn.from_torch(weight(torch), ttnn.bfloat8_b)
        gc.collect()
        descriptors, maps = held()
        results = [ttnn.from_torch(weight(torch), ttnn.bfloat8_b) for _ in range(5)]
        assert held() == (descriptors, maps + 5)
        del results
        assert held() == (descriptors, maps)


def convert_for_a_mock_card():
    ttnn, torch = vendor.load(), needs.module("torch")
    cluster = needs.shared("vendor/runtime/mock_p150.yaml")
    os.environ["TT_METAL_MOCK_CLUSTER_DESC_PATH"] = str(cluster)
    device = ttnn.open_mesh_device(ttnn.MeshShape(1, 1))
    calls = [
        {},
        {"memory_config": ttnn.L1_MEMORY_CONFIG, "mesh_mapper": ttnn.ReplicateTensorToMesh(device)},
        {"mesh_mapper": ttnn.ShardTensorToMesh(device, -1), "cq_id": 0},
        {"memory_config": sharded(ttnn, "WIDTH", (64, 32), (0, 0, 3, 0), "DRAM")},
    ]

    def results():
        for options in calls:
            tensor = ttnn.from_torch(weight(torch), ttnn.bfloat8_b, device=device, **options)
            yield tensor.spec, tensor.tensor_topology(), tensor.storage_type()

    expected = list(results())
    with ttflat.accelerate() as acceleration:
        assert list(results()) == expected
        ttnn.from_torch(weight(torch, 512, 512).T, device=device)
        on_device = ttnn.from_torch(weight(torch), ttnn.bfloat8_b, device=device)
        ttnn.copy_device_to_host_tensor(on_device, ttnn.from_torch(weight(torch), ttnn.bfloat8_b))
    ttnn.close_mesh_device(device)
    assert acceleration.taken == len(calls) + 2
    assert acceleration.left == {"a plain type for a device, which may convert it": 1}


def test_block_floats_go_on_to_a_mock_card(ttnn, torch, tmp_path, monkeypatch):
    """A mock card keeps no values. It needs a compiler for its firmware, which the wheel of ttnn
    lacks, and which that of the real tt-mlir compiler unpacks when it starts."""
    needs.shared()
    ttflat.system_desc("p150").save(tmp_path / "p150.ttsys")
    settings = {"JAX_PLATFORMS": "tt", "TT_COMPILE_ONLY_SYSTEM_DESC": "p150.ttsys"}
    environment = os.environ | settings | {"TMPDIR": str(tmp_path)}
    start = [runtime.compiler_python(), "-c", "import jax; jax.devices()"]
    subprocess.run(start, env=environment, cwd=tmp_path, capture_output=True)
    (compiler,) = tmp_path.glob("*/runtime/sfpi")

    package, root = pathlib.Path(ttnn.__file__).parent, tmp_path / "root"
    (root / "runtime").mkdir(parents=True)
    (root / "runtime/sfpi").symlink_to(compiler)
    for path in [*package.iterdir(), package / "runtime/hw"]:
        if path.name != "runtime":
            (root / path.relative_to(package)).symlink_to(path)
    monkeypatch.setenv("TT_METAL_RUNTIME_ROOT", str(root))
    monkeypatch.setenv("TT_METAL_CACHE", str(tmp_path / "kernels"))
    try:
        apart.run(convert_for_a_mock_card)
    finally:
        shutil.rmtree(compiler.parents[1])
