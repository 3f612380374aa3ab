"""Slices: what comes along, what is refused, and slices as MLIR."""

import json
import os
import subprocess

import numpy as np
import pytest

import ttflat
import ttflat.ttnn as fb
from support import authored, needs, outlines, runtime, samples
from support.authored import program_of
from support.commands import cli
from support.outlines import COMPILED, compiled, from_text, tensor_type
from support.samples import operation, tensor


def corpus(name):
    return outlines.open_quietly(needs.corpus_file(name))


def names(binary):
    return " ".join(name.removeprefix("ttnn.") for name in binary.ops(0)["name"])


def test_every_slice_of_a_block_passes_check(tmp_path):
    block = ttflat.save(tmp_path / "a.ttnn", program_of(authored.transformer_block))
    names = block.ops()["name"]
    for start in range(len(names)):
        for stop in range(start + 1, len(names) + 1, 4):
            piece = block.slice(start, stop, constants=False)
            assert (piece.ops()["name"], ttflat.check(piece)) == (names[start:stop], [])
            assert ttflat.check(block.slice(start, stop)) == []


def test_a_slice_has_inputs_outputs_and_goldens_of_its_own(tmp_path):
    p = ttflat.TTNNProgram()
    a = p.relu(p.input((1,)))
    b = p.exp(a)
    c = p.neg(b)
    p.output(p.add(c, a))
    ttflat.save(tmp_path / "a.ttnn", p, goldens={a: [1.0], b: [2.0], c: [3.0]})
    shown = cli("slice", tmp_path / "a.ttnn", "1:-1", "-o", tmp_path / "b.ttnn", "--json").stdout
    assert json.loads(shown) == {"operations": 2, "inputs": 1, "outputs": 1}
    piece = ttflat.open(tmp_path / "b.ttnn")
    (program,) = piece.root.programs
    assert (program.inputs[0].global_id, program.outputs[0].global_id) == (a.id, c.id)
    assert {golden.location: golden.array[0] for golden in piece.goldens()} == {
        'loc("main.exp_1")': 2,
        'loc("main.neg_2")': 3,
        "input_0": 1,
        "output_0": 3,
    }
    for run in ("3:3", "0:9"):
        failed = cli("slice", tmp_path / "a.ttnn", run, "-o", tmp_path / "c.ttnn", status=1)
        assert "of the 4 operations" in failed.stderr


def test_a_slice_of_a_real_program_takes_the_functions_that_it_calls():
    binary = corpus("programs/zimage_norm.ttnn")
    piece = binary.slice(3, 12, "main", constants=False)
    assert [program.name for program in piece.root.programs] == ["main", "main_const_eval_2"]
    assert [row["program_idx"] for row in piece.ops(name="load_cached")["attributes"]] == [1]
    assert (ttflat.check(piece), piece.root.mlir.source) == ([], "")
    assert binary.slice(0, None, "main_const_eval_0").root.programs[0].private is False


def test_constants_come_along_with_their_conversions_and_goldens(tmp_path):
    p = ttflat.TTNNProgram()
    rows = p.constant(np.eye(32, dtype=np.float32), layout="row_major")
    weight = p.to_layout(rows, "tile")
    p.deallocate(rows)
    p.full((32, 32), 1.0)
    x = p.relu(p.input((32, 32)))
    p.output(y := p.matmul(x, weight))
    values = np.ones((32, 32))
    binary = ttflat.save(tmp_path / "a.ttnn", p, goldens={x: values, y: 2 * values})
    piece = binary.slice(-1, None)
    assert names(piece) == "constant to_layout deallocate matmul"
    assert (piece.constants()[0].array == np.eye(32)).all()
    goldens = {golden.location: golden.array[0, 0] for golden in piece.goldens()}
    assert goldens == {"input_0": 1, "output_0": 2, 'loc("main.matmul_6")': 2}

    cli("slice", tmp_path / "a.ttnn", "6:", "--no-constants", "-o", tmp_path / "b.ttnn")
    bare = ttflat.open(tmp_path / "b.ttnn")
    assert (names(bare), len(bare.root.programs[0].inputs)) == ("matmul", 2)
    assert {own.location for own in bare.goldens()} == {
        'loc("main.relu_5")',
        'loc("main.matmul_6")',
    }


def test_a_loaded_tensor_comes_along(tmp_path):
    ttflat.pack(np.ones((32, 32), np.float32), "bfloat16").save(tmp_path / "w.tensorbin")
    p = ttflat.TTNNProgram()
    p.output(p.relu(p.load_tensor(tmp_path / "w.tensorbin")))
    assert names(ttflat.save(None, p).slice(-1, None)) == "load_tensor relu"


def copy(p, how, source, target):
    """Writes `source` into `target`. A call needs the programs that `with_callees` adds."""
    if how == "by a call":
        p.op(fb.FuncCallOp, program_id=1, inputs=[source, target], outputs=[])
    else:
        view = p.reshape(target, (32, 32)) if how == "through a view" else target
        p.op(fb.CopyOp, src=source, dst=view)


def with_callees(p, **options):
    outer, inner = (ttflat.TTNNProgram(name, private=True) for name in ("outer", "inner"))
    outer.op(fb.FuncCallOp, program_id=2, inputs=two_inputs(outer), outputs=[])
    copy(inner, "through a view", *two_inputs(inner))
    return ttflat.save(None, [p, outer, inner], **options)


def two_inputs(p):
    return [p.input((32, 32)), p.input((32, 32))]


def ids(tensors):
    return [own.global_id for own in tensors]


WRITES = pytest.mark.parametrize("how", ["directly", "through a view", "by a call"])


@WRITES
def test_a_written_tensor_is_no_constant_and_nor_is_its_earlier_copy(how):
    p = ttflat.TTNNProgram()
    x, cache = p.input((32, 32)), p.full((32, 32), 0.0)
    old = p.to_layout(p.to_layout(cache, "row_major"), "tile")
    copy(p, how, x, cache)
    p.output(p.add(cache, old))
    piece = with_callees(p).slice(-1, None)
    assert (names(piece), ids(piece.root.programs[0].inputs)) == ("add", [cache.id, old.id])


@WRITES
def test_a_write_outdates_a_golden_and_makes_an_output(how):
    p = ttflat.TTNNProgram()
    source, target = two_inputs(p)
    copy(p, how, source, target)
    p.output(p.neg(target))
    p.abs(source)
    one = np.ones((32, 32))
    binary = with_callees(p, goldens={"input_0": 7 * one, "input_1": one, "output_0": -7 * one})
    assert binary.slice(-2, -1).goldens() == []
    assert [golden.array[0, 0] for golden in binary.slice(-1, None).goldens()] == [7]
    assert ids(binary.slice(0, -2).root.programs[0].outputs) == [target.id]


def test_a_written_buffer_is_an_output_unless_it_is_freed():
    function = ttflat.TTNNProgram("function", private=True)
    source, target = two_inputs(function)
    copy(function, "directly", source, target)
    function.deallocate(target)
    p = ttflat.TTNNProgram()
    x, kept = two_inputs(p)
    copy(p, "by a call", x, p.relu(x))
    copy(p, "directly", x, view := p.reshape(kept, (32, 32)))
    p.deallocate(view)
    piece = ttflat.save(None, [p, function]).slice(0, None)
    assert (ids(piece.root.programs[0].outputs), ttflat.check(piece)) == ([kept.id], [])


@pytest.mark.parametrize("is_constant", [False, True])
def test_a_cut_between_a_view_and_a_write_through_it_is_refused(is_constant):
    p = ttflat.TTNNProgram()
    x = p.input((32, 32))
    base = p.full((32, 32), 0.0) if is_constant else p.input((32, 32))
    copy(p, "through a view", x, base)
    p.output(p.neg(base))
    binary = ttflat.save(None, p)
    with pytest.raises(ValueError, match="share a buffer that the slice writes"):
        binary.slice(-2, None)
    assert names(binary.slice(-3, None)).endswith("reshape CopyOp neg")


def test_a_golden_stays_with_the_last_operation_at_its_location():
    p = ttflat.TTNNProgram()
    p.output(y := p.neg(p.add(p.input((32, 32)), p.full((32, 32), 1.0))))
    binary = ttflat.save(None, p, goldens={y: np.ones((32, 32))})
    *_, full, _, neg = binary.root.programs[0].operations
    binary = binary.replace({full: {"loc_info": neg.loc_info}})
    assert (len(binary.slice(-2, -1).goldens()), len(binary.slice(-2, None).goldens())) == (0, 1)


def test_a_cached_constant_of_a_real_program_comes_along():
    binary = corpus("programs/zimage_norm.ttnn")
    position = binary.ops("main", "add")["index"][0]
    piece = binary.slice(position, position + 1)
    assert (names(piece), ttflat.check(piece)) == ("ttcore.load_cached add", [])
    assert [program.name for program in piece.root.programs] == ["main", "main_const_eval_0"]


def test_an_early_program_brings_its_device_and_destinations():
    binary = corpus("programs/matmul_2024_09.ttnn")
    (position,) = binary.ops(name="matmul")["index"]
    piece = binary.slice(position, position + 1)
    assert (names(piece).split()[1:], ttflat.check(piece)) == (["empty", "matmul"], [])
    assert names(piece).split()[0].endswith("_device")


def test_a_semaphore_comes_along_or_the_slice_is_refused():
    semaphore = {"global_id": 1}
    create = operation("CreateGlobalSemaphoreOp", core_range_set={"core_ranges": []}, out=semaphore)
    reset = operation("ResetGlobalSemaphoreOp", semaphore=semaphore)
    (program,) = samples.binary([create, reset], [], []).slice(1, 2).root.programs
    assert (len(program.operations), len(program.semaphore_inputs)) == (2, 0)
    with pytest.raises(ValueError, match="could not be submitted: operation 0 uses a semaphore"):
        samples.binary([reset], [], [], semaphore_inputs=[semaphore]).slice(0, 1)


def test_a_slice_holds_a_whole_trace_or_is_refused():
    steps = ["BeginTraceCaptureOp", "EndTraceCaptureOp", "ExecuteTraceOp"]
    binary = samples.binary([operation(name, trace_id=tensor(1, ())) for name in steps], [], [])
    assert len(binary.slice(0, 2).ops()["name"]) == 2
    with pytest.raises(ValueError, match="begins a trace that ends outside it"):
        binary.slice(0, 1)
    with pytest.raises(ValueError, match="uses a trace that begins outside it"):
        binary.slice(2, 3)


def test_a_slice_is_refused_if_only_its_retained_inputs_make_it_too_large():
    def binary(copies):
        p = ttflat.TTNNProgram(strict=False)
        p.deallocate(p.relu(p.input((5120, 5120)), memory="l1"))
        for _ in range(copies):
            p.empty((5120, 5120), memory="l1")
        too_large = ttflat.TTNNProgram("other", strict=False)
        too_large.empty((20_000, 20_000), memory="l1")
        return ttflat.save(None, [p, too_large], "p150")

    with pytest.raises(ValueError, match="could not be submitted: it cannot fit in L1"):
        binary(1).slice(1, None)
    assert [finding.rule for finding in ttflat.check(binary(2).slice(1, None))] == ["memory"]


# Parses each module with no dialect at all, and with those of JAX, which has `func` and so checks
# calls and returns. It prints the operations of each function.
JUDGE = """
import json, sys
from jax.interpreters import mlir
from jaxlib.mlir import ir

def functions(text, context):
    context.allow_unregistered_dialects = True
    module = ir.Module.parse(text, context)
    assert module.operation.verify()
    found = [own.operation for own in module.body if own.operation.name == "func.func"]
    return [[op.operation.name for block in own.regions[0] for op in block] for own in found]

json.dump([[functions(text, make()) for make in (ir.Context, mlir.make_ir_context)]
           for text in json.load(sys.stdin)], sys.stdout)
"""


def parsed(texts):
    """For each module, the names of the operations of each function, as jaxlib parses them."""
    done = subprocess.run(
        [runtime.compiler_python(), "-c", JUDGE],
        input=json.dumps(texts),
        env=os.environ | {"JAX_PLATFORMS": "cpu"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    results = json.loads(done.stdout)
    assert all(bare == with_func for bare, with_func in results)
    return [bare for bare, _ in results]


def assert_slices_parse(binaries, step):
    texts, tails = [], []
    for binary in binaries:
        for program in range(min(binary.info()["programs"], 5)):
            listed = binary.ops(program)["name"]
            for start in range(0, len(listed), max(step, len(listed) // 6)):
                stop = min(start + 9, len(listed))
                texts.append(binary.slice_mlir(start, stop, program))
                tails.append([*listed[start:stop], "func.return"])
    found = [module[0][-len(tail) :] for module, tail in zip(parsed(texts), tails, strict=True)]
    assert found == tails


def test_jaxlib_parses_the_slices_of_outlines():
    assert_slices_parse([compiled(path.stem) for path in sorted(COMPILED.glob("*.ttnn"))], step=1)


def test_jaxlib_parses_the_slices_of_the_corpus():
    small = needs.corpus(lambda entry: entry.get("kind") == "ttnn" and entry["operations"] < 3000)
    assert_slices_parse(map(corpus, small), step=5)


def test_a_slice_as_mlir_has_its_constants_and_its_machine(tmp_path):
    source = compiled("weight_1")
    (position,) = source.ops(name="matmul")["index"]
    output = tmp_path / "piece.MLIR"
    cli("slice", source.path, f"{position}:{position + 1}", "-o", output)
    text = output.read_text()
    assert text == source.slice_mlir(position, position + 1)
    assert np.linspace(0, 1, 1024, dtype=np.float32).tobytes().hex().upper() in text
    assert "#system_desc = " in text
    bare = source.slice_mlir(position, position + 1, constants=False)
    assert parsed([text, bare]) == [
        [
            ["ttcore.load_cached", "ttnn.matmul", "func.return"],
            ["ttnn.get_device", "ttnn.constant", "func.return"],
        ],
        [["ttnn.matmul", "func.return"]],
    ]
    assert (
        "only as MLIR"
        in cli("slice", source.path, "0:1", "-o", tmp_path / "a.ttnn", status=1).stderr
    )
    assert (
        "this is the input"
        in cli("slice", source.path, "0:1", "--mlir", "-o", source.path, status=1).stderr
    )


def test_a_resource_comes_along_and_an_elided_constant_is_refused():
    def binary(name):
        def line(resource):
            value = f"value = dense_resource<{resource}> : tensor<1x1xf32>"
            return f'%1 = "ttnn.constant"() <{{{value}}}> : () -> {tensor_type(1, 1)}'

        module = f'func.func @main() {{\n  {line(name)}\n  return\n}}\n  w: "0x040000000000803F"'
        return from_text(line("__elided__"), module=module)

    text = binary("w").slice_mlir(0, 1)
    assert ("0000803F" in text, parsed([text])) == (True, [[["ttnn.constant", "func.return"]]])
    with pytest.raises(ValueError, match="lacks the values of a constant"):
        binary("__elided__").slice_mlir(0, 1)


def test_a_location_names_no_resource():
    line = f'%0 = "ttnn.empty"() : () -> {tensor_type(1, 1)}'
    module = f'func.func @main() {{\n  {line} loc("\\" dense_resource<w>")\n  return\n}}'
    assert "dense_resource<w>" in from_text(line, module=module).slice_mlir(0, 1)


def test_mlir_that_an_edit_made_stale_is_refused():
    with pytest.raises(ValueError, match='lacks the function "main"'):
        ttflat.save(None, program_of(authored.transformer_block)).slice_mlir(0, 2)
    binary = corpus("programs/zimage_norm.ttnn")
    (position,) = binary.ops("main", "rsqrt")["index"]
    edited = binary.replace({binary.root.programs[0].operations[position].type: {"type": "Exp"}})
    with pytest.raises(ValueError, match=f"lacks operation {position} of"):
        edited.slice_mlir(position, position + 1)
    callee = binary.root.programs[2]
    with pytest.raises(ValueError, match=f'lacks the outputs of "{callee.name}"'):
        binary.replace({callee: {"outputs": [callee.inputs[0]]}}).slice_mlir(1, 2)
