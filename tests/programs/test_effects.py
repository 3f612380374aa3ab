"""What operations free, share and write, as `memory` and `check` count it."""

import pytest

import ttflat
import ttflat.ttnn as fb
from support import needs, outlines, samples
from support.outlines import compiled, from_text, tensor_type
from support.samples import operation, tensor

MIB = 1 << 20
TILE_BYTES = 32 * 32 * 4
TILE = tensor_type(32, 32)


def peak(binary, memory="dram", **options):
    return binary.memory(**options)["main"][memory]["peak"]


def test_inputs_stay_unless_the_caller_gives_them_up():
    binary = compiled("mlp")
    weights = (32 * 64 + 2 * 64 * 256) * 2
    kept, freed = (binary.memory(free_inputs=own)["main"]["dram"] for own in (False, True))
    assert kept["inputs"]["bytes"] == weights > freed["inputs"]["bytes"]
    assert kept["peak"] > freed["peak"]
    assert binary.memory_plot() != binary.memory_plot(free_inputs=True)


def test_save_refuses_a_program_that_fits_only_if_its_inputs_are_freed():
    p = ttflat.TTNNProgram()
    p.deallocate(p.input((6400, 8192), "bf16", memory="l1"))
    p.empty((6400, 8192), "bf16", memory="l1")
    with pytest.raises(ValueError, match=r"cannot fit in L1.*if its caller retains them"):
        ttflat.save(None, p, system="p150")


def test_a_trace_counts_in_its_caller_and_its_slots_stay():
    binary = compiled("traced")
    reports = {name: report["dram"] for name, report in binary.memory().items()}
    assert reports["main"]["peak"] == reports["run_and_capture_trace_0_main"]["peak"]
    assert reports["main"]["cached"]["bytes"] == reports["allocate_slots_trace_0_main"]["peak"]


def test_the_largest_branch_counts_in_its_caller():
    reports = compiled("branches").memory()
    assert [name for name, report in reports.items() if not report["called"]] == ["main"]
    assert reports["main"]["dram"]["peak"] // (256 * 256 * 4) == 4


def test_the_cached_results_of_a_called_program_stay_after_its_first_call():
    cached = f"%0 = ttcore.load_cached(@weights, []) : () -> {tensor_type(32, 320)}"
    call = "func.call @layer() : () -> ()"
    last = f'%0 = "ttnn.empty"() : () -> {TILE}'
    binary = from_text(call, call, last, layer=[cached], weights=[])
    assert peak(binary) == 11 * TILE_BYTES


def test_a_call_that_returns_a_view_of_its_input_takes_no_memory():
    def binary(shape):
        x, y, a, b = tensor(1, (32, 32)), tensor(2, shape), tensor(3, (32, 32)), tensor(4, shape)
        call = operation("LoadCachedOp", inputs=[x], outputs=[y], program_idx=1)
        tree = samples.tree([call], [x], [y])
        reshape = operation("ReshapeOp", out=b, shape=shape, **{"in": a})
        tree["programs"] += samples.tree([reshape], [a], [b], name="weights")["programs"]
        return ttflat.loads(ttflat.dumps(tree, kind="ttnn"))

    assert (peak(binary((1, 32, 32))), peak(binary((64, 16)))) == (TILE_BYTES, 3 * TILE_BYTES)


def call(p, callee, *operands):
    p.op(fb.FuncCallOp, program_id=callee, inputs=operands, outputs=[])


def freeing_function():
    """Holds one tile, frees its input of eight, and then holds four."""
    function = ttflat.TTNNProgram("function", private=True)
    x = function.input((32, 256))
    function.empty((32, 32))
    function.deallocate(x)
    function.empty((32, 96))
    return function


@pytest.mark.parametrize(
    ("make", "free_inputs", "tiles"),
    [("empty", False, 9), ("input", True, 9), ("input", False, 14)],
)
def test_a_called_program_frees_an_operand_that_nobody_retains(make, free_inputs, tiles):
    p = ttflat.TTNNProgram()
    call(p, 1, getattr(p, make)((32, 256)))
    p.empty((32, 192))
    binary = ttflat.save(None, [p, freeing_function()])
    assert peak(binary, free_inputs=free_inputs) == tiles * TILE_BYTES


@pytest.mark.parametrize(("make", "rules"), [("empty", ["use-after-free"]), ("input", [])])
def test_reading_what_a_called_program_freed_is_an_error(make, rules):
    p = ttflat.TTNNProgram(strict=False)
    call(p, 1, x := getattr(p, make)((32, 256)))
    p.relu(x)
    p.deallocate(x)
    assert [own.rule for own in ttflat.check(ttflat.save(None, [p, freeing_function()]))] == rules


def load_cached(p, callee, digest):
    names = {"callee_name": "weights", "program_idx": callee, "program_hash": digest}
    p.op(fb.LoadCachedOp, inputs=[], outputs=[p.tensor((32, 32))], **names)


def weights():
    function = ttflat.TTNNProgram("weights", private=True)
    function.output(function.empty((32, 32)))
    return function


@pytest.mark.parametrize("how", ["by force", "with its view", "before it loads"])
def test_what_a_called_program_frees_makes_room(how):
    p, function = ttflat.TTNNProgram(), ttflat.TTNNProgram("function", private=True)
    x, own = p.empty((32, 32)), function.input((32, 32))
    if how == "with its view":
        function.output(function.reshape(own, (32, 32)))
        p.deallocate(p.op(fb.FuncCallOp, program_id=1, inputs=[x], outputs=[p.tensor((32, 32))]))
    elif how == "by force":
        p.reshape(x, (32, 32))
    function.deallocate(own, force=how == "by force")
    if how != "with its view":
        call(p, 1, x)
    if how == "before it loads":
        load_cached(function, 2, "a")
    else:
        p.empty((32, 32))
    assert peak(ttflat.save(None, [p, function, weights()])) == TILE_BYTES


def test_a_cached_result_counts_once_on_all_paths_of_calls():
    depth = 40
    programs = [ttflat.TTNNProgram(f"f{n}" if n else "main", private=n > 0) for n in range(depth)]
    for n, p in enumerate(programs):
        for callee in range(n + 1, min(n + 3, depth)):
            call(p, callee)
        for digest in ("a", "a", "b"):
            load_cached(p, depth, digest)
    report = ttflat.save(None, [*programs, weights()]).memory()["main"]["dram"]
    assert (report["peak"], report["cached"]["bytes"]) == (2 * TILE_BYTES, 2 * TILE_BYTES)


@pytest.mark.parametrize(
    "place", [{"memory": "dram"}, {"grid": (2, 4)}, {"grid": (2, 4), "layout": "row_major"}]
)
def test_a_metal_buffer_is_measured_in_elements(place):
    p = ttflat.MetalProgram()
    p.buffer((128, 256), "float32", **place)
    (tensor,) = ttflat.save(None, p).memory()["main"][place.get("memory", "l1")]["tensors"]
    assert (tensor["shape"], tensor["bytes"], tensor["padding"]) == ([128, 256], 128 * 1024, 0)


def test_an_input_that_is_already_sharded_counts_with_one_chips_share():
    whole, share = tensor_type(32, 256), tensor_type(32, 32)

    def binary(kind):
        attributes = f"shard_type = #ttcore.shard_type<{kind}>"
        shard = f'%1 = "ttnn.mesh_shard"(%0) <{{{attributes}}}> : ({whole}) -> {share}'
        return from_text(f'%0 = "ttnn.empty"() : () -> {whole}', shard)

    assert (peak(binary("identity")), peak(binary("devices"))) == (TILE_BYTES, 9 * TILE_BYTES)


@pytest.mark.parametrize(
    ("shape", "layout", "result", "is_view"),
    [
        ((64, 32), "tile", lambda p, x: p.reshape(x, (2, 32, 32)), True),
        ((2, 30, 32), "tile", lambda p, x: p.reshape(x, (1, 2, 30, 32)), True),
        ((6, 32), "row_major", lambda p, x: p.reshape(x, (2, 3, 32)), True),
        ((48, 32), "tile", lambda p, x: p.reshape(x, (2, 24, 32)), False),
        ((64, 32), "tile", lambda p, x: p.reshape(x, (32, 64)), False),
        ((64, 32), "tile", lambda p, x: p.reshape(x, (2, 32, 32), memory="dram"), False),
        ((1, 1, 32, 32), "tile", lambda p, x: p.permute(x, (1, 0, 2, 3)), True),
        ((1, 1, 32, 32), "tile", lambda p, x: p.transpose(x, 0, 1), True),
        ((32, 32), "tile", lambda p, x: p.permute(x, (1, 0)), False),
        ((32, 32), "tile", lambda p, x: p.transpose(x, -1, 0), False),
        ((32, 32), "tile", lambda p, x: p.typecast(x, "float32"), False),
        (
            (32, 32),
            "tile",
            lambda p, x: p.op(
                fb.AnnotateOp, operand=x, annotation="", result=p.tensor(x.shape, memory="l1")
            ),
            True,
        ),
    ],
)
def test_a_view_takes_no_memory(shape, layout, result, is_view):
    p = ttflat.TTNNProgram()
    p.output(result(p, p.input(shape, layout=layout, memory="l1")))
    report = ttflat.save(None, p).memory()["main"]
    assert report["l1"]["live_tensors"] + report["dram"]["live_tensors"] == (1 if is_view else 2)


def test_a_call_that_fails_leaves_no_view_behind():
    p = ttflat.TTNNProgram()
    x = p.empty((5120, 5120), memory="l1")
    with pytest.raises(ValueError, match="cannot run"):
        p.to_layout(x, "tile", dtype="int8")
    p.deallocate(x)
    p.output(p.empty((5120, 5120), memory="l1"))
    assert ttflat.check(ttflat.save(None, p, "p150")) == []


def convolve(p, x, table=fb.Conv2dOp, frees=True):
    """A 1x1 convolution of 32 channels."""
    sizes = {"input_height": 32, "input_width": x.shape[2] // 32, "kernel_size": [1, 1]}
    sizes |= {"stride": [1, 1], "padding": [0, 0], "dilation": [1, 1]}
    if table is fb.ConvTranspose2dOp:
        sizes["output_padding"] = [0, 0]
    return p.op(
        table,
        input=x,
        weight=p.input((1, 1, 32, 32), "bfloat16"),
        out=p.tensor(x.shape, "bfloat16", memory=x.memory),
        in_channels=32,
        out_channels=32,
        batch_size=1,
        groups=1,
        conv2d_config={"deallocate_activation": frees},
        **sizes,
    )


@pytest.mark.parametrize("table", [fb.Conv2dOp, fb.ConvTranspose2dOp])
@pytest.mark.parametrize(
    ("memory", "frees", "tensors"), [("l1", True, 2), ("l1", False, 5), ("dram", True, 5)]
)
def test_a_convolution_frees_its_input_in_l1_if_its_config_says_so(table, memory, frees, tensors):
    p = ttflat.TTNNProgram()
    x = p.input((1, 1, 131072, 32), "bfloat16", memory=memory)
    for _ in range(4):
        x = convolve(p, x, table, frees)
    p.output(x)
    binary = ttflat.save(None, p)
    assert (peak(binary, memory) // (8 * MIB), ttflat.check(binary)) == (tensors, [])
    assert len(binary.slice(1, 3).root.programs[0].outputs) == 1


def test_a_convolution_in_an_outline_frees_its_input():
    l1 = tensor_type(32, 32, "l1")
    config = (
        "conv2d_config = #ttnn.conv2d_config<weights_dtype = bf16, deallocate_activation = true>"
    )
    lines = [f'%{n + 1} = "ttnn.conv2d"(%{n}) <{{{config}}}> : ({l1}) -> {l1}' for n in range(3)]
    assert peak(from_text(f'%0 = "ttnn.empty"() : () -> {l1}', *lines), "l1") == 2 * TILE_BYTES


@pytest.mark.parametrize(
    ("use", "message"),
    [
        (lambda p, x, view: [convolve(p, x), p.relu(x)], r"%1, which operation \d freed"),
        (lambda p, x, view: [convolve(p, view), p.relu(x)], r"%1, whose memory .* freed with %2"),
        (lambda p, x, view: [p.output(x), convolve(p, x)], r"outputs uses tensor %1"),
        (lambda p, x, view: [p.deallocate(x, force=True), p.relu(view)], r"%2, whose memory"),
    ],
)
def test_reading_a_buffer_that_was_freed_by_force_is_an_error(use, message):
    def save(strict):
        p = ttflat.TTNNProgram(strict=strict)
        x = p.empty((1, 1, 1024, 32), "bfloat16", memory="l1")
        use(p, x, p.reshape(x, x.shape))
        return ttflat.save(None, p)

    assert [finding.rule for finding in ttflat.check(save(strict=False))] == ["use-after-free"]
    with pytest.raises(ValueError, match=message):
        save(strict=True)


def test_deallocating_what_a_convolution_freed_is_harmless():
    p = ttflat.TTNNProgram()
    p.output(convolve(p, x := p.input((1, 1, 1024, 32), "bfloat16", memory="l1")))
    p.deallocate(x)
    assert ttflat.check(ttflat.save(None, p)) == []


@pytest.mark.parametrize(
    ("table", "fields", "written", "tensors"),
    [
        (
            "BatchNormTrainingOp",
            {"input": 1, "running_mean": 2, "running_var": 3, "out": 4},
            [2, 3, 4],
            4,
        ),
        ("PointToPointOp", {"in": 1, "optional_output_tensor": 2, "out": 4}, [2, 4], 3),
        ("PointToPointOp", {"in": 1, "out": 4}, [4], 4),
        ("DistributedRMSNormOp", {"input": 1, "residual": 2, "stats": 3, "out": 4}, [2, 3, 4], 4),
        ("GenericOp", {"io_tensors": [1, 2, 3]}, [3], 3),
    ],
)
def test_a_slice_returns_the_operands_that_are_written(table, fields, written, tensors):
    def reference(ids):
        return list(map(reference, ids)) if isinstance(ids, list) else tensor(ids, (32, 32))

    step = operation(table, **{name: reference(ids) for name, ids in fields.items()})
    binary = samples.binary([step], reference([1, 2, 3]), [])
    assert [out.global_id for out in binary.slice(0, 1).root.programs[0].outputs] == written
    assert peak(binary) == tensors * TILE_BYTES


def test_written_operands_are_found_in_text_by_their_segments():
    def writers(segments):
        empties = [f'%{n} = "ttnn.empty"() : () -> {TILE}' for n in range(3)]
        sizes = f"operandSegmentSizes = array<i32: {segments}>"
        types = ", ".join([TILE] * 3)
        norm = f'"ttnn.distributed_rms_norm"(%0, %1, %2) <{{{sizes}}}> : ({types}) -> ()'
        readers = [f'%{n + 3} = "ttnn.relu"(%{n}) : ({TILE}) -> {TILE}' for n in range(3)]
        dot = from_text(*empties, norm, *readers).graph()
        return [f"op3 -> op{n + 4}" in dot for n in range(3)]

    assert (writers("1, 1, 0, 1"), writers("1, 0, 1, 1")) == ([0, 0, 1], [0, 1, 1])


def test_only_the_model_that_cannot_fit_its_chip_has_an_error():
    names = needs.corpus(lambda entry: entry.get("kind") in ("ttnn", "ttm"))
    found = {name: ttflat.check(outlines.open_quietly(needs.corpus_file(name))) for name in names}
    errors = [(name, own.rule) for name in names for own in found[name] if own.severity == "error"]
    assert errors == [("newer/llama_80l.ttnn", "memory")]
