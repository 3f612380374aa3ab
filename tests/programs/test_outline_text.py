"""What the MLIR text of an outline gives: operations, a graph, memory, findings and differences."""

import json
import math
import re

import pytest

import ttflat
from support import needs, outlines
from support.commands import cli
from support.outlines import COMPILED, compiled, from_text, tensor_type

OWN = sorted(path.stem for path in COMPILED.glob("*.ttnn"))
NEWER = [name for name in needs.manifest("corpus") if name.startswith("newer/")] or ["no corpus"]
EXACT = needs.corpus(lambda entry: entry.get("exact") and entry["kind"] == "ttnn")
# This file is older than `version.patch`, by which an outline finds the nearest revision.
WITHOUT_VERSION = "programs/first_2024_07.ttnn"
TILE = tensor_type(32, 32)
EMPTY = f'%0 = "ttnn.empty"() : () -> {TILE}'
RELU = f'%1 = "ttnn.relu"(%0) : ({TILE}) -> {TILE}'
FREE = f'"ttnn.deallocate"(%0) <{{force = false}}> : ({TILE}) -> ()'


def row(binary, name):
    """The first operation of this name."""
    return {column: cells[0] for column, cells in binary.ops(name=name).items()}


def errors(binary):
    return [
        (found.rule, found.operation) for found in ttflat.check(binary) if found.severity == "error"
    ]


def assert_is_read_whole(binary, fits=True):
    assert not binary.exact
    assert None not in binary.ops()["inputs"]
    assert [rule for rule, _ in errors(binary)] == ([] if fits else ["memory"])
    reports = binary.memory().values()
    assert {(report["unknown_operations"], report["unknown_tensors"]) for report in reports} == {
        (0, 0)
    }
    assert binary.memory()["main"]["dram"]["peak"] > 0
    assert "-> out0" in binary.graph()


@pytest.mark.parametrize("name", OWN)
def test_every_operation_of_our_own_programs_parses(name):
    assert_is_read_whole(compiled(name))


@pytest.mark.parametrize("name", NEWER)
def test_every_operation_of_a_newer_compiler_parses(name):
    # The 80 layers of this model were compiled for one chip, which cannot hold their weights.
    fits = name != "newer/llama_80l.ttnn"
    assert_is_read_whole(outlines.open_quietly(needs.corpus_file(name)), fits)


def comparable(binary):
    """Its columns and peaks. Text has no ids, so tensors are numbered as they first appear."""
    columns = binary.ops()
    del columns["table"], columns["attributes"]
    numbers = {}
    for side in ("outputs", "inputs"):
        columns[side] = [
            [numbers.setdefault((program, id_), len(numbers)) for id_ in ids]
            for program, ids in zip(columns["program"], columns[side], strict=True)
        ]
    reports = binary.memory()
    for report in reports.values():
        for tensor in report["dram"]["tensors"] + report["l1"]["tensors"]:
            del tensor["id"]
    return columns, reports


@pytest.mark.parametrize("name", [name for name in EXACT if name != WITHOUT_VERSION])
def test_text_and_tables_of_a_real_program_agree(name):
    exact = ttflat.open(needs.corpus_file(name))
    outline = outlines.of(exact)
    assert comparable(outline) == comparable(exact)
    assert outline.graph() == exact.graph()
    assert errors(outline) == []


def test_columns_have_what_the_source_says():
    matmul = row(compiled("mlp"), "matmul")
    assert matmul["table"] is None
    assert matmul["input_shapes"] == ((32, 64), (64, 256))
    assert (matmul["output_shapes"], matmul["output_dtypes"]) == (((32, 256),), ("BFloat16",))
    assert (matmul["output_layouts"], matmul["output_buffer_types"]) == (("tile",), ("DRAM",))
    assert (matmul["output_shard_specs"], matmul["output_bytes"]) == ((None,), (32 * 256 * 2,))
    assert matmul["attributes"]["transpose_b"] is False
    assert row(compiled("mlp_float32"), "matmul")["output_dtypes"] == ("Float32",)


def test_json_has_no_bare_infinity(tmp_path):
    full = '%0 = "ttnn.full"() <{fill_value = 0xFF800000 : f32}> : () -> ' + TILE
    binary = from_text(full)
    assert row(binary, "full")["attributes"] == {"fill_value": -math.inf}
    binary.save(tmp_path / "a.ttnn")
    (listed,) = json.loads(cli("ops", tmp_path / "a.ttnn", "--json").stdout)
    assert listed["attributes"] == {"fill_value": "-inf"}


def test_the_long_listing_has_each_tensor_and_attribute():
    lines = cli("ops", COMPILED / "mlp.ttnn", "--name", "matmul", "--long").stdout.splitlines()
    assert re.fullmatch(r"    %\d+: BFloat16\[32x256\] tile DRAM, 16.0 KiB", lines[3])
    assert "    transpose_a = false" in lines


def test_the_graph_follows_the_operands():
    dot = cli("graph", COMPILED / "x_minus_y.ttnn").stdout
    assert re.findall(r"(\w+) -> (\w+)", dot) == [
        ("in0", "op0"),
        ("in1", "op2"),
        ("op0", "op4"),
        ("op2", "op4"),
        ("op4", "out0"),
    ]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ([EMPTY, RELU, FREE], []),
        ([EMPTY, FREE, RELU], [("use-after-free", 2)]),
        ([RELU], [("undefined-tensor", 0)]),
        ([EMPTY, RELU.replace(TILE, tensor_type(64, 32))], [("conflicting-descriptor", 1)]),
        ([EMPTY, RELU.replace(f"-> {TILE}", f"-> {tensor_type(64, 32)}")], [("shape", 1)]),
        ([EMPTY.replace(TILE, tensor_type(8192, 8192, "l1"))], [("memory", 0)]),
    ],
    ids=["sound", "freed", "undefined", "conflict", "shape", "memory"],
)
def test_check_applies_its_rules_to_the_text(lines, expected):
    assert errors(from_text(*lines)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "",
        EMPTY[:-9],
        EMPTY.replace("32x32xf32", "?x32xf32"),
        EMPTY.replace("()", f"() <{{a = {'[' * 100_000}}}>", 1),
        EMPTY.replace("%0", "%0:99999999999999"),
    ],
    ids=["absent", "cut", "dynamic", "deep", "miscounted"],
)
def test_text_that_cannot_be_parsed_costs_one_operation(text):
    binary = from_text(text, RELU)
    assert binary.ops()["output_shapes"] == [None, ((32, 32),)]
    assert binary.memory()["main"]["unknown_operations"] == 1
    assert "1 of 2 operations could not be parsed" in binary.graph()
    (finding,) = ttflat.check(binary)
    assert finding.message.startswith("1 of its operations were not checked")


def test_commands_count_what_they_could_not_parse(tmp_path):
    from_text(EMPTY[:-9], RELU).save(path := tmp_path / "a.ttnn")
    listing = cli("ops", path)
    assert listing.stdout.splitlines()[0].endswith("ttnn.empty  (not parsed)")
    assert "1 operation could not be parsed" in listing.stderr
    assert json.loads(cli("ops", path, "--json").stdout)[0]["inputs"] is None
    assert "not counted: 1 operation whose" in cli("memory", path).stdout


def test_swapped_operands_are_a_difference():
    differences = ttflat.diff(compiled("x_minus_y"), compiled("y_minus_x"))
    (subtract,) = (found for found in differences if found.name == "ttnn.subtract")
    assert [field.path for field in subtract.fields] == ["operands[0]", "operands[1]"]
    assert ttflat.diff(compiled("attention"), compiled("attention")) == []


def test_the_constants_of_outlines_are_compared_in_their_modules():
    (found,) = ttflat.diff(compiled("weight_1"), compiled("weight_2"))
    assert (found.name, [field.path for field in found.fields]) == ("ttnn.constant", ["value"])
    assert cli("diff", COMPILED / "weight_1.ttnn", COMPILED / "weight_2.ttnn", status=1).stdout
    moved = edited("weight_1", b"jit(", b"JIT(")
    assert ttflat.diff(compiled("weight_1"), moved) == []


def edited(name, old, new):
    data = compiled(name).to_bytes()
    assert old in data
    with pytest.warns(UserWarning, match="outline"):
        return ttflat.loads(data.replace(old, new))


def test_constants_that_follow_the_module_as_resources_are_compared():
    def with_blob(blob):
        def line(value):
            call = f'%1 = "ttnn.constant"() <{{value = dense_resource<{value}>}}>'
            return f"{call} : () -> {tensor_type(1, 1)}"

        module = f'func.func @main() {{\n{line("w")}\n}}\n{{-#\n  w: "0x{blob}",\n#-}}'
        return from_text(line("__elided__"), module=module)

    assert len(ttflat.diff(with_blob("0400"), with_blob("0401"))) == 1


def test_diff_does_not_call_equal_what_it_could_not_compare(tmp_path):
    blind = edited("weight_2", b'dense<"0x', b'dunce<"0x')
    with pytest.raises(ttflat.RevisionError, match="values of 1 constant could not be compared"):
        ttflat.diff(compiled("weight_1"), blind)
    for order in (1, -1):
        p = ttflat.TTNNProgram()
        p.output(p.subtract(*[p.input((32, 32)), p.input((32, 32))][::order]))
        path = tmp_path / f"{order}.ttnn"
        outlines.of(ttflat.strip(ttflat.save(path, p))).save(path)
    for flags in ([], ["--summary"]):
        done = cli("diff", tmp_path / "1.ttnn", tmp_path / "-1.ttnn", *flags, status=1)
        assert "wiring and constants of 1 operation could not be compared" in done.stderr
    cli("diff", path, path)
    assert "error: 1 of its operations were not checked" in cli("check", path, status=1).stdout


def test_the_kernels_of_a_metal_outline_are_not_called_equal(tmp_path):
    def outline(source):
        p = ttflat.MetalProgram()
        p.launch(ttflat.Kernel(source), [p.buffer((32, 32))])
        return outlines.of(ttflat.save(tmp_path / "a.ttm", p))

    with pytest.raises(ttflat.RevisionError, match="kernels"):
        ttflat.diff(outline("// one"), outline("// two"))


def test_a_changed_type_is_named_in_full_and_counted_in_a_summary():
    paths = COMPILED / "mlp.ttnn", COMPILED / "mlp_float32.ttnn"
    full = cli("diff", *paths, status=1).stdout
    assert "results[0].dtype: BFloat16 -> Float32" in full
    assert "..." not in full
    summary = json.loads(cli("diff", *paths, "--summary", "--json", status=1).stdout)
    assert summary["differences"] == len(ttflat.diff(compiled("mlp"), compiled("mlp_float32")))
    assert {"name": "ttnn.matmul", "added": 0, "removed": 0, "changed": 2} in summary["operations"]
    ((_, peaks, _),) = (change.values() for change in summary["memory"])
    assert peaks["b"] == 2 * peaks["a"]
    assert "(+100.0%)" in cli("diff", *paths, "--summary", status=1).stdout


def test_the_summary_of_a_transformer_fits_a_screen():
    paths = [needs.shared(f"faults/files/transformer_{dtype}.ttnn") for dtype in ("bf16", "f32")]
    lines = cli("diff", *paths, "--summary", status=1).stdout.splitlines()
    assert len(lines) <= 24
    assert max(map(len, lines)) <= 100
