"""Authoring and `check` go by one set of rules: what is converted, refused and reported."""

import contextlib
import itertools
import re
import warnings

import numpy as np
import pytest

import ttflat
import ttflat.ttnn as fb
from support import authored
from support.authored import TILE, bf16, program_of
from ttflat import metal


@pytest.fixture
def save(tmp_path):
    def saved(build, system="p150"):
        return ttflat.save(tmp_path / "a.ttnn", program_of(build), system=system)

    return saved


def names(binary):
    found = [name.removeprefix("ttnn.") for name in binary.ops()["name"]]
    return " ".join(name for name in found if name != "get_device")


def rules(binary):
    return [finding.rule for finding in ttflat.check(binary) if finding.severity == "error"]


def test_every_method_has_a_sample_program():
    public = {
        name for name, value in authored.METHODS.items() if callable(value) and name[0] != "_"
    }
    assert public - set(authored.BY_METHOD) == {"load_tensor"}


@pytest.mark.parametrize("name", [*authored.BY_METHOD, *authored.NEED_HELP])
def test_each_method_writes_what_check_passes(name, save):
    assert ttflat.check(save((authored.BY_METHOD | authored.NEED_HELP)[name])) == []


X = np.zeros((2, 6, 4))
SHAPES = [
    (lambda p, x: p.reshape(x, (-1, 3)), X.reshape(-1, 3), "reshape"),
    (lambda p, x: p.permute(x, (-1, 0, 1)), X.transpose(2, 0, 1), "permute"),
    (lambda p, x: p.transpose(x, 0, -1), X.swapaxes(0, -1), "transpose"),
    (lambda p, x: p.concat(iter([x, x, x]), -2), np.concatenate([X] * 3, 1), "concat"),
    (lambda p, x: p.slice(x, (0, -5, 1), (2, 6, -1), (1, 2, 1)), X[:, -5::2, 1:-1], "slice_static"),
    (lambda p, x: p.sum(x), X.sum(), "sum"),
    (lambda p, x: p.mean(x, -1, keepdim=True), X.mean(-1, keepdims=True), "mean"),
    (lambda p, x: p.max(x, (0, 2)), X.max((0, 2)), "max"),
    (lambda p, x: p.min(x, np.int64(1)), X.min(1), "min"),
    (lambda p, x: p.linear(x, p.input((4, 7)), p.input((7,))), X @ np.ones((4, 7)), "linear"),
    (lambda p, x: p.linear(x, p.input((7, 4)), transpose_b=True), X @ np.ones((4, 7)), "linear"),
    (lambda p, x: p.softmax(x, 1), X, "softmax"),
    (lambda p, x: p.layer_norm(x, bias=p.input((4,))), X, "layer_norm"),
    (lambda p, x: p.rms_norm(x, p.input((4,))), X, "rms_norm"),
]


@pytest.mark.parametrize(("call", "expected", "name"), SHAPES)
def test_a_model_operation_has_numpys_shape_and_mlirs_name(call, expected, name, save):
    binary = save(lambda p: call(p, p.input(X.shape)))
    assert binary.root.programs[0].outputs[0].desc.shape == list(expected.shape)
    assert (names(binary), ttflat.check(binary)) == (name, [])


def test_softmax_is_stable_the_norms_have_the_dialects_epsilon_and_a_compute_config_is_written(
    save,
):
    def build(p):
        x = p.rms_norm(p.op(fb.LayerNormOp, input=p.layer_norm(bf16(p))))
        return p.softmax(x, -1, compute_config={"math_fidelity": "lofi", "packer_l1_acc": False})

    *norms, softmax = (op.type for op in save(build).root.programs[0].operations)
    assert [norm.epsilon for norm in norms] == [np.float32(1e-12)] * 3
    assert (norms[2].compute_config, softmax.numeric_stable) == (None, True)
    assert save(raw(fb.SoftmaxOp)).select(fb.SoftmaxOp)[0].numeric_stable
    config = softmax.compute_config
    assert (config.math_fidelity, config.packer_l1_acc) == ("LoFi", False)
    assert config.fp32_dest_acc_en is None


def sharded(p):
    spec = ttflat.ShardSpec((0, 0, 0, 0), TILE)
    return bf16(p, memory=ttflat.MemoryConfig("height_sharded", "l1", spec))


def uint8_vector(p):
    return p.input((32,), "uint8")


HELP = authored.NEED_HELP
INSERTED = [
    (HELP["matrix_times_batch"], "reshape repeat_interleave matmul"),
    (HELP["vector_times_batch"], "reshape repeat_interleave matmul reshape"),
    (HELP["crossed_batches"], "repeat_interleave repeat_interleave matmul"),
    (lambda p: p.matmul(bf16(p, (2, 32, 32)), bf16(p)), "matmul"),
    (HELP["integer_divide"], "typecast typecast divide"),
    (HELP["int32_sign"], "clamp_scalar"),
    (HELP["uint32_sign"], "full ne"),
    (HELP["mixed_integers"], "typecast add"),
    (HELP["where_of_integers"], "full typecast where"),
    (lambda p: p.where(bf16(p), *[p.input(TILE, "int32")] * 2), "full ne typecast where"),
    (HELP["uint8_add"], "typecast full add typecast"),
    (HELP["uint32_neg"], "full subtract"),
    (lambda p: p.repeat_interleave(uint8_vector(p), 2, 0), "typecast repeat_interleave typecast"),
    (lambda p: p.transpose(bf16(p, (64,)), 0, -1), "permute"),
    (HELP["row_major_add"], "to_layout add to_layout"),
    (lambda p: p.maximum(bf16(p), p.input(TILE)), "typecast maximum typecast"),
    (lambda p: p.add(bf16(p), p.input(TILE)), "add"),
    (lambda p: p.rms_norm(sharded(p)), "to_memory_config rms_norm"),
    (lambda p: p.linear(bf16(p), bf16(p), bf16(p)), "matmul add"),
    (authored.BY_METHOD["embedding"], "typecast to_layout to_layout embedding"),
]


@pytest.mark.parametrize(("build", "expected"), INSERTED)
def test_what_a_compiler_would_insert_is_inserted(build, expected, save):
    binary = save(build)
    assert (names(binary), ttflat.check(binary)) == (expected, [])


def test_load_tensor_declares_what_the_file_holds_and_converts_it(save, tmp_path):
    path = tmp_path / "w.tensorbin"
    ttflat.pack(np.ones((32, 64), "f4"), "bfloat16", layout="row_major").save(path)
    assert names(save(lambda p: p.load_tensor(path))) == "load_tensor"
    binary = save(lambda p: p.load_tensor(path, (64, 32), "float32", memory="l1"))
    assert names(binary) == "load_tensor to_layout typecast reshape to_memory_config"
    loaded = binary.root.programs[0].operations[1].type.out.desc
    memory = loaded.layout.memory_desc
    assert (loaded.shape, memory.data_type, memory.tile_shape) == ([32, 64], "BFloat16", (1, 1))
    assert names(save(lambda p: p.load_tensor(tmp_path / "later", TILE, "bf16"))) == "load_tensor"


def test_a_uint32_fill_is_stored_as_its_bits(save):
    binary = save(lambda p: p.full((1,), 2**32 - 3, "uint32"))
    assert binary.root.programs[0].operations[1].type.fill_value.value == -3


def raw(table, out=TILE, **fields):
    """An `op` of one bfloat16 tile."""
    return lambda p: p.op(table, in_=bf16(p), out=p.tensor(out, "bf16"), **fields)


def raw_binary(dtype, layout="tile", **fields):
    def build(p):
        x = p.input(TILE, dtype, layout=layout)
        return p.op(fb.EltwiseBinaryOp, lhs=x, rhs=x, out=p.tensor(TILE, dtype), **fields)

    return build


def relabelled(table, dtype="bf16", layout="tile", **fields):
    """An `op` whose result is declared as bfloat16 tiles, whatever its operand is."""
    return lambda p: p.op(
        table, in_=p.input(TILE, dtype, layout=layout), out=p.tensor(TILE, "bf16"), **fields
    )


def row_sums_declared_as_tiles(p):
    return p.op(fb.ReductionOp, in_=bf16(p, layout="row_major"), out=p.tensor((), "bf16"))


def raw_repeat(p):
    x = uint8_vector(p)
    return p.op(fb.RepeatInterleaveOp, input=x, repeats=2, out=p.tensor((64,), "uint8"))


def misshapen_repeat(p):
    return p.op(fb.RepeatInterleaveOp, input=bf16(p), repeats=2, out=p.tensor(TILE, "bf16"))


def quantization_by_zero(p):
    params = {
        "scale_type": "PerTensorScale",
        "scale": {"scale": 0},
        "zero_point_type": "PerTensorZeroPoint",
        "zero_point": {"zero_point": 0},
    }
    return p.op(
        fb.EltwiseQuantizationOp,
        in_=p.input(TILE),
        out=p.tensor(TILE, "int32"),
        params_type="QuantizeDequantizeOpParams",
        params=params,
    )


def raw_matmul(p):
    return p.op(fb.MatmulOp, a=bf16(p), b=bf16(p, (2, 32, 32)), out=p.tensor((2, 32, 32), "bf16"))


CANNOT_RUN = [
    ("type", "no tensors of float16", lambda p: p.input(TILE, "float16")),
    ("type", "no tensors of int8", lambda p: p.quantize(p.input(TILE), 0.5, dtype="int8")),
    ("type", "only int32", lambda p: p.quantize(p.input(TILE), 0.5, axis=0, dtype="uint8")),
    (
        "type",
        "neg takes only",
        lambda p: p.op(fb.EltwiseUnaryOp, type="Neg", in_=p.input(TILE, "uint32")),
    ),
    ("type", "max takes only", lambda p: p.max(p.input(TILE, "uint32"), 1)),
    ("type", "needs a typecast", lambda p: p.pow(p.input(TILE, "int32"), 2)),
    ("type", "add takes only", raw_binary("uint8")),
    ("type", "divide takes only", raw_binary("int32", type="Divide")),
    ("layout", "needs tiles", raw_binary("bfloat16", "row_major")),
    ("layout", "needs tiles", relabelled(fb.CumSumOp, layout="row_major")),
    ("layout", "gives row_major", relabelled(fb.EltwiseUnaryOp, layout="row_major")),
    ("layout", "gives row_major", relabelled(fb.TransposeOp, layout="row_major", dim1=1)),
    ("layout", "gives row_major", row_sums_declared_as_tiles),
    ("type", "gives float32", relabelled(fb.SoftmaxOp, "float32")),
    ("type", "gives float32", relabelled(fb.ToLayoutOp, "float32", "row_major")),
    ("type", "no vector of uint8", raw_repeat),
    ("axis", "dimension 2", raw(fb.SoftmaxOp, dimension=2)),
    ("axis", "twice", raw(fb.PermuteOp, permutation=[0, 0])),
    ("shape", "cannot take the shape", raw(fb.ReshapeOp, (3, 3), shape=[3, 3])),
    ("shape", "to have the shape", raw(fb.ReductionOp, dim_arg=[0])),
    (
        "shape",
        "no vector in tiles",
        lambda p: p.op(fb.TransposeOp, in_=bf16(p, (64,)), out=p.tensor((64,), "bf16")),
    ),
    ("shape", "repeat them first", raw_matmul),
    ("repeat", "[64, 32]", misshapen_repeat),
    (
        "repeat",
        "to have the shape",
        lambda p: p.op(fb.RepeatOp, in_=bf16(p), repeat_dims=[2, 1], out=p.tensor(TILE, "bf16")),
    ),
    ("quantization", "scale other than 0", quantization_by_zero),
    ("missing-field", "needs shape", raw(fb.ReshapeOp)),
    ("missing-field", "needs permutation", raw(fb.PermuteOp)),
    ("missing-field", "EltwiseOpWithFloatParams", raw(fb.EltwiseUnaryOp, type="LeakyRelu")),
    ("missing-field", "kernel_size of 2", raw(fb.Pool2dOp, kernel_size=[3])),
    ("missing-field", "needs memory_config", raw_binary("bfloat16", memory_config=None)),
    ("memory-config", "dram or l1", lambda p: p.empty(TILE, memory="l1_small")),
    (
        "memory-config",
        "needs a shard spec",
        raw(fb.EltwiseUnaryOp, memory_config={"tensor_memory_layout": "WidthSharded"}),
    ),
    ("memory", "L1", lambda p: p.empty((8192, 8192), memory="l1")),
]


@pytest.mark.parametrize(("rule", "message", "build"), CANNOT_RUN)
def test_what_cannot_run_raises_at_its_call_or_is_an_error_of_check(rule, message, build, tmp_path):
    with pytest.raises(ValueError, match=f"{re.escape(message)}.*strict=False"):
        program_of(build)
    program = program_of(build, strict=False)
    (finding,) = ttflat.check(ttflat.save(tmp_path / "a.ttnn", program, system="p150"))
    assert (finding.severity, finding.rule) == ("error", rule)
    assert message in finding.message


def test_a_refusal_leaves_the_program_as_it_was(tmp_path):
    p = ttflat.TTNNProgram()
    x = p.input(TILE, layout="row_major")
    with pytest.raises(ValueError, match="int8"):
        p.quantize(x, [0.5] * 32, axis=0, dtype="int8")
    p.output(p.relu(p.full(TILE, 1)))
    binary = ttflat.save(tmp_path / "a.ttnn", p)
    assert binary.ops()["name"] == ["ttnn.get_device", "ttnn.full", "ttnn.relu"]
    assert ttflat.check(binary) == []


def test_what_only_this_machine_cannot_hold_raises_at_save(save, tmp_path):
    def build(p):
        return p.empty((8192, 8192), "bfloat16", memory="l1")

    with pytest.raises(ValueError, match=r"cannot run.*L1"):
        save(build, "n150")
    assert list(tmp_path.iterdir()) == []
    assert ttflat.check(save(build, "p150")) == []
    assert rules(ttflat.save(tmp_path / "b.ttnn", program_of(build, strict=False))) == ["memory"]


def test_a_call_to_a_program_that_the_file_lacks_raises_at_save(tmp_path):
    p = ttflat.TTNNProgram()
    p.op(fb.FuncCallOp, program_id=1, inputs=[], outputs=[])
    with pytest.raises(ValueError, match="missing-program"):
        ttflat.save(tmp_path / "a.ttnn", p)
    assert ttflat.check(ttflat.save(tmp_path / "a.ttnn", [p, ttflat.TTNNProgram("callee")])) == []


@pytest.mark.parametrize(
    ("narrow", "wide"), [("uint8", "int32"), ("uint16", "uint32"), ("uint8", "uint16")]
)
def test_integers_of_two_types_give_the_wider_in_either_order(narrow, wide):
    p = ttflat.TTNNProgram()
    for a, b in itertools.permutations([p.input(TILE, narrow), p.input(TILE, wide)]):
        results = [p.add(a, b), p.maximum(a, b), p.where(bf16(p), a, b), p.concat([a, b], 0)]
        assert {result.dtype for result in results} == {wide}


def test_no_result_is_narrowed_or_rounded_unasked():
    p = ttflat.TTNNProgram()
    signed, unsigned = p.input(TILE, "int32"), p.input(TILE, "uint32")
    assert (p.divide(signed, unsigned).dtype, p.divide(signed, 2.5).dtype) == ("float32",) * 2
    assert p.sum(p.input(TILE, "uint8")).dtype == "int32"
    for call in (
        lambda: p.add(signed, unsigned),
        lambda: p.concat([unsigned, signed], 0),
        lambda: p.embedding(signed, p.input(TILE, "float32")),
    ):
        with pytest.raises(ValueError, match="typecast"):
            call()


@pytest.mark.parametrize("dtype", ["uint8", "uint16", "int32", "uint32"])
def test_no_method_takes_integers_through_floats_and_back(dtype, tmp_path):
    calls = {name: 1 for name in [*authored.UNARY, "sum", "max", "min"]}
    written = 0
    for name, count in (calls | dict.fromkeys(authored.BINARY, 2)).items():
        p = ttflat.TTNNProgram()
        with contextlib.suppress(ValueError):
            p.output(getattr(p, name)(*[p.input(TILE, dtype)] * count))
            written += 1
        ops = ttflat.save(tmp_path / "a.ttnn", p).ops()
        for before, after in zip(ops["input_dtypes"], ops["output_dtypes"], strict=True):
            assert not ("Float" in "".join(before) and "Int" in "".join(after)), name
    assert written > 20


def test_load_tensor_refuses_a_file_that_cannot_give_what_is_declared(tmp_path):
    p, path = ttflat.TTNNProgram(), tmp_path / "w.tensorbin"
    ttflat.pack(np.ones(TILE), "bfloat16").save(path)
    with pytest.raises(ValueError, match=r"w\.tensorbin: it holds the shape \[32, 32\]"):
        p.load_tensor(path, (64, 64), "bf16")
    ttflat.pack(np.ones((32, 64)), "bfloat16", mesh=(1, 2), shard_dims=1).save(path)
    for declared in [(), (TILE, "bf16")]:
        with pytest.raises(ValueError, match="not for one device"):
            p.load_tensor(path, *declared)
    path.write_bytes(b"damaged")
    with pytest.raises(ttflat.FormatError, match=r"w\.tensorbin"):
        p.load_tensor(path, TILE, "bf16")


def test_a_random_program_is_refused_just_if_check_would_fail(tmp_path):
    def findings(program):
        return ttflat.check(ttflat.save(tmp_path / "a.ttnn", program, system="p150"))

    outcomes = set()
    for seed in range(300):
        program, was_refused = authored.random_program(seed)
        assert findings(program) == [], seed
        assert bool(findings(authored.random_program(seed, strict=False)[0])) == was_refused, seed
        outcomes.add(was_refused)
    assert outcomes == {False, True}


def test_faults_that_only_an_edit_can_make(save):
    binary = save(lambda p: p.relu(p.add(bf16(p), 1)))
    program = binary.root.programs[0]
    device, full, add, _ = program.operations
    call = {"type_type": "FuncCallOp", "type": {"inputs": [], "outputs": []}, "loc_info": ""}
    for edit, rule in [
        ({add: {"loc_info": None}}, "missing-field"),
        ({device.type: {"mesh": None}}, "missing-field"),
        ({add.type: {"rhs": None}}, "missing-field"),
        ({full.type: {"device": None}}, "placement"),
        ({program: {"inputs": [*program.inputs] * 2}}, "signature"),
        ({program: {"operations": [*program.operations, call]}}, "signature"),
        ({program: {"outputs": None}}, "missing-field"),
    ]:
        assert rules(binary.replace(edit)) == [rule], edit


def test_quantization_with_no_output_dtype_gives_ttnns_default(save):
    def rules_without_dtype(build):
        binary = save(build)
        body = binary.root.programs[0].operations[-1].type
        return rules(binary.replace({body: {"output_dtype": None}}))

    assert rules_without_dtype(lambda p: p.quantize(bf16(p), 0.5)) == []
    assert rules_without_dtype(lambda p: p.quantize(bf16(p), 0.5, dtype="uint8")) == ["type"]
    assert rules_without_dtype(lambda p: p.dequantize(p.input(TILE, "int32"), 0.5)) == ["type"]


@pytest.mark.parametrize(
    ("rule", "call"),
    [
        ("queue", lambda p, b: p.queue("second")),
        ("address", lambda p, b: p.buffer(TILE, address=0)),
        (
            "kernel-argument",
            lambda p, b: p.launch(ttflat.Kernel("", rt_args=[("accessor", b)]), [b]),
        ),
        ("undefined-tensor", lambda p, b: p.command(metal.EventSynchronizeCommand, ref={})),
        ("missing-field", lambda p, b: p.command(metal.EnqueueProgramCommand)),
        ("placement", lambda p, b: p.command(metal.MemrefCopyCommand, src=b, dst=b)),
    ],
)
def test_what_the_metal_runtime_refuses_raises_or_is_an_error_of_check(rule, call, tmp_path):
    strict, lenient = ttflat.MetalProgram(), ttflat.MetalProgram(strict=False)
    with pytest.raises(ValueError, match=re.escape(f"[{rule}]")):
        call(strict, strict.buffer(TILE))
    assert rules(ttflat.save(tmp_path / "a.ttm", strict)) == []
    call(lenient, lenient.buffer(TILE))
    assert rules(ttflat.save(tmp_path / "a.ttm", lenient)) == [rule]


def test_a_huge_constant_is_refused_before_it_is_copied():
    huge = np.broadcast_to(np.float32(1), (1 << 20, 1 << 20))
    for program in (ttflat.TTNNProgram(), ttflat.MetalProgram()):
        with pytest.raises(ttflat.LimitError, match="2 GiB"):
            program.constant(huge)


def test_equal_constants_and_descriptors_are_stored_once(tmp_path):
    weights = np.arange(1 << 16, dtype="f4")
    programs = [program_of(lambda p: p.add(p.constant(weights), p.constant(weights))) for _ in "ab"]
    for some in (programs[:1], programs):
        binary = ttflat.save(tmp_path / "a.ttnn", some)
        assert binary.nbytes < weights.nbytes + 4096
    _, first, second, add = binary.root.programs[1].operations
    assert first.type.out.desc == second.type.out.desc == add.type.out.desc


def goldens_of(binary):
    return {golden.location: golden.array for golden in binary.goldens()}


def test_goldens_have_their_tensors_types_and_the_keys_of_ttrt(tmp_path):
    p = ttflat.TTNNProgram()
    x = bf16(p, (2,))
    p.output(counts := p.typecast(x, "uint16"), p.typecast(x, "bfloat8_b"))
    goldens = {x: [1.0, 2.0], counts: [1, 2], "output_1": np.array([1.0, 2.0])}
    stored = goldens_of(ttflat.save(tmp_path / "a.ttnn", p, goldens=goldens))
    types = {key: stored[key].dtype.name for key in ("input_0", "output_0", "output_1")}
    assert types == {"input_0": "bfloat16", "output_0": "uint16", "output_1": "float32"}
    assert stored['loc("main.typecast_0")'].tolist() == stored["output_0"].tolist() == [1, 2]


def test_only_goldens_that_ttrt_can_use_get_its_keys(tmp_path):
    p = ttflat.TTNNProgram()
    a, b = p.input((2,), "int32"), p.input((2,), "int32")
    p.output(first := p.add(a, b), second := p.neg(a))

    def keys(*given, value=(1, 2)):
        stored = goldens_of(
            ttflat.save(tmp_path / "a.ttnn", p, goldens=dict.fromkeys(given, value))
        )
        return sorted(key for key in stored if not key.startswith("loc("))

    assert keys(a, b, first) == ["input_0", "input_1", "output_0"]
    with pytest.warns(UserWarning, match="output_0 has no golden"):
        assert keys(a, b, second) == ["input_0", "input_1"]
    with pytest.warns(UserWarning, match="input_1 has no golden"):
        assert keys(a, first) == []
    for key, value, cause in [
        ("output_1", (1, 2), "without one for output_0"),
        ("input_0", (1, 2), "without one for input_1"),
        ("output_2", (1, 2), "no program has that tensor"),
        ("output_0", (1, 2, 3), r"its tensor has \[2\]"),
        (first, (1, 1e12), "golden of .*int32"),
        (first, (1, 1.5), "has fractions"),
    ]:
        with pytest.raises(ValueError, match=cause):
            keys(key, value=value)


def test_shape_rules_apply_to_the_text_of_an_outline(tmp_path):
    def tensor(shape):
        memory = "memref<1x1x!ttcore.tile<32x32, f32>, #ttnn.buffer_type<dram>>, <interleaved>"
        return f"tensor<{shape}xf32, #ttnn.ttnn_layout<(d0, d1) -> (d0, d1), <1x1>, {memory}>>"

    def findings(shape):
        binary = ttflat.save(tmp_path / "a.ttnn", program_of(lambda p: p.relu(p.input((4, 8)))))
        call = '%0 = "ttnn.permute"(%arg0) <{permutation = array<i64: 1, 0>}>'
        text = f"{call} : ({tensor('4x8')}) -> {tensor(shape)}"
        program = binary.root.programs[0]
        edits = {program.operations[0]: {"debug_info": text}, program: {"outputs": []}}
        data = binary.replace(edits).to_bytes().replace(binary.root.schema_hash.encode(), b"7" * 64)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return rules(ttflat.loads(data))

    assert (findings("8x4"), findings("4x8")) == ([], ["shape"])


def shape_errors(table, revision, operand, result, **fields):
    """The rules that a program of one operation breaks, in a file of `revision`."""
    x, y = (
        {
            "global_id": n,
            "desc": {"shape": shape, "layout": {"memory_desc": {"data_type": "Float32"}}},
        }
        for n, shape in ((1, operand), (2, result))
    )
    step = {"type_type": table, "type": {"in": x, "out": y, **fields}}
    tree = {"programs": [{"name": "main", "inputs": [x], "outputs": [y], "operations": [step]}]}
    found = rules(ttflat.loads(ttflat.dumps(tree, "ttnn", revision), revision=revision))
    return [rule for rule in found if rule in ("shape", "axis")]


@pytest.mark.parametrize(
    ("revision", "padded"), [("4cac2f821b", []), ("2025-02-03", []), ("2025-02-04", ["shape"])]
)
def test_a_reduction_could_be_padded_until_the_dialect_forbade_it(revision, padded):
    def errors(dim):
        fields = {"type": "Sum", "dim_arg": [dim], "keep_dim": True}
        return shape_errors("ReductionOp", revision, (512, 1024), (512, 32), **fields)

    assert (errors(-1), errors(2)) == (padded, ["axis"])


@pytest.mark.parametrize(
    ("revision", "rows", "found"),
    [("2024-11-01", 1, []), ("2024-11-01", 2, ["shape"]), ("2025-01-10", 1, ["shape"])],
)
def test_a_broadcast_could_be_dropped_for_some_months(revision, rows, found):
    assert shape_errors("SoftmaxOp", revision, (rows, 64), (32, 64), dimension=1) == found


@pytest.mark.parametrize(
    ("begin", "end", "step", "length", "found"),
    [(128, 128, 8, 0, []), (9, 2, -3, 3, []), (9, 2, -3, 2, ["shape"]), (0, 128, 8, 16, ["shape"])],
)
def test_a_slice_may_be_empty_anywhere_or_run_backward(begin, end, step, length, found):
    params = {"params_type": "SliceStaticOpParams", "params": {"begins": [begin], "ends": [end]}}
    fields = {"type": "SliceStaticOp", "step": [step], **params}
    assert shape_errors("SliceOp", "newest", (64,), (length,), **fields) == found


def test_the_length_of_an_arange_follows_from_its_range():
    def arange(length, start, end, step):
        p = ttflat.TTNNProgram()
        return p.op(fb.ArangeOp, start=start, end=end, step=step, out=p.tensor((length,))).shape

    fitting = [(64, 0, 64, 1), (3, 0, 10, 3), (4, 0, 10, 3), (5, 10, 0, -2)]
    assert [arange(*case) for case in fitting] == [case[:1] for case in fitting]
    with pytest.raises(ValueError, match=r"shape \[64\], found \[32\]"):
        arange(32, 0, 64, 1)
