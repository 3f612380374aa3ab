"""`ops`, `size`, `graph`, `extract`, `strip`, `replace` and `ttflat.ttrt`."""

import collections
import json
import math
import subprocess
import time

import ml_dtypes
import numpy as np
import pytest

import ttflat
from support import flatc, needs, samples
from support.commands import cli
from ttflat import ttrt

PROGRAMS = needs.corpus(lambda entry: entry.get("exact") and entry["kind"] in ("ttnn", "ttm"))
WEIGHTS = np.arange(12, dtype=ml_dtypes.bfloat16).reshape(3, 4)
EXPECTED = np.linspace(0, 1, 8000).reshape(2000, 4).astype(ml_dtypes.bfloat16)


@pytest.fixture
def model(tmp_path):
    p = ttflat.TTNNProgram("main")
    y = p.matmul(p.input((2000, 3), "bf16"), p.constant(WEIGHTS))
    p.output(p.add(y, -math.inf))
    ttflat.save(tmp_path / "model.ttnn", p, goldens={y: {1: EXPECTED}})
    return ttflat.open(tmp_path / "model.ttnn")


def test_operations_as_columns(model):
    frame = needs.module("pandas").DataFrame(model.ops())
    assert list(frame.name) == [
        f"ttnn.{name}" for name in ("get_device", "constant", "matmul", "full", "add")
    ]
    matmul = frame.iloc[2]
    assert (matmul.inputs, matmul.input_shapes, matmul.output_dtypes) == (
        (1, 2),
        ((2000, 3), (3, 4)),
        ("BFloat16",),
    )
    assert model.ops(program=0, name="Eltwise*")["index"] == [4]


def test_operations_as_lines(model):
    assert cli("ops", model.path, "--name", "MatMul", "--program", "ma*").stdout == (
        "main[2] ttnn.matmul(%1: BFloat16[2000x3], %2: BFloat16[3x4]) -> %3: BFloat16[2000x4]"
        '  loc("main.matmul_2")\n'
    )
    assert json.loads(cli("ops", model.path, "--json").stdout)[2]["outputs"] == [3]
    assert '"main"' in cli("ops", model.path, "--program", "other", status=1).stderr


@pytest.mark.parametrize("name", PROGRAMS)
def test_real_programs(name, tmp_path):
    binary, facts = ttflat.open(needs.corpus_file(name)), needs.manifest("corpus")[name]
    assert len(binary.ops()["name"]) == binary.info()["operations"]
    if "op_names" in facts:
        assert collections.Counter(binary.ops()["name"]) == facts["op_names"]
    before, stripped = binary.size()["categories"], ttflat.strip(binary)
    after = stripped.size()["categories"]
    assert (sum(before.values()), sum(after.values())) == (binary.nbytes, stripped.nbytes)
    assert after["mlir"] == after["debug_strings"] == 0
    assert (after["constants"], after["libraries"]) == (before["constants"], before["libraries"])
    paths = binary.extract(tmp_path)
    assert sum(path.stat().st_size for path in paths if path.suffix == ".mlir") == before["mlir"]
    assert len(binary.constants()) == sum(path.suffix == ".npy" for path in paths)


def test_sizes_name_the_largest_item(model):
    report = json.loads(cli("size", model.path, "--json", "--top", "1").stdout)
    assert (report["categories"]["goldens"], report["categories"]["constants"]) == (16000, 24)
    assert report["largest"] == [
        {
            "size": 16000,
            "category": "goldens",
            "name": 'golden "loc(\\"main.matmul_2\\")" on device 1',
        }
    ]
    assert cli("size", model.path).stdout.splitlines()[1].split()[:2] == ["goldens", "16,000"]


def test_strip_reports_the_bytes_that_it_saved(model, tmp_path):
    assert (
        json.loads(cli("strip", model.path, "-o", tmp_path / "s.ttnn", "--json").stdout)["saved"]
        > 16000
    )


def test_constants_and_goldens_are_arrays_over_the_file(model):
    ((constant,), (golden,)) = model.constants(), model.goldens()
    assert (constant.operation, constant.array.dtype, golden.device) == (1, WEIGHTS.dtype, 1)
    assert np.array_equal(constant.array, WEIGHTS)
    assert np.shares_memory(constant.array, model.root.programs[0].operations[1].type.input)
    assert np.array_equal(golden, EXPECTED)


def test_extract_prints_the_paths_of_the_arrays(model, tmp_path):
    saved = [
        np.load(path) for path in cli("extract", model.path, tmp_path / "out").stdout.splitlines()
    ]
    assert [array.tolist() for array in saved] == [
        WEIGHTS.astype("f4").tolist(),
        EXPECTED.astype("f4").tolist(),
    ]


def golden_binary(array, dtype, strides=(), shape=None):
    shape = array.shape if shape is None else shape
    tensor = {"shape": shape, "stride": strides, "dtype": dtype, "data": array.tobytes()}
    entry = {"key": "g", "value": [{"device": 0, "value": tensor}]}
    return samples.binary([], debug_info={"golden_info": {"golden_map": [entry]}})


@pytest.mark.parametrize("shape", [(), (0, 3), (5,), (2, 3, 4), (1,) * 20, (300_000, 2)])
@pytest.mark.parametrize(
    "dtype", ["Float32", "Float16", "BFloat16", "UInt8", "UInt16", "UInt32", "Int32", "Bool"]
)
def test_an_extracted_array_is_what_numpy_saves(dtype, shape, tmp_path):
    array = (np.arange(math.prod(shape)) % 251).reshape(shape).astype(dtype.lower())
    *_, path = golden_binary(array, dtype).extract(tmp_path)
    np.save(tmp_path / "theirs.npy", array.astype("f4") if dtype == "BFloat16" else array)
    assert path.read_bytes() == (tmp_path / "theirs.npy").read_bytes()


@pytest.mark.parametrize("dtype", ["Int32", "BFloat16"])
def test_an_extracted_array_follows_its_strides(dtype, tmp_path):
    stored = np.arange(12).reshape(3, 4).astype(dtype.lower())
    *_, path = golden_binary(stored, dtype, (1, 4), (3, 3)).extract(tmp_path)
    assert np.load(path).tolist() == stored[:, :3].T.tolist()


def test_a_golden_with_too_many_axes_is_extracted_as_bytes(tmp_path):
    with pytest.warns(UserWarning, match="at most 64 axes"):
        *_, path = golden_binary(np.ones(1, "u1"), "UInt8", shape=[1] * 65).extract(tmp_path)
    assert (path.name, path.read_bytes()) == ("g.bin", b"\x01")


def test_a_golden_with_a_million_axes_is_checked_in_linear_time():
    binary = golden_binary(np.ones(1, "u1"), "UInt8", shape=[1] * 1_000_000)
    start = time.process_time()
    assert "payload-length" not in [finding.rule for finding in ttflat.check(binary)]
    assert time.process_time() - start < 10


def test_a_constant_of_the_wrong_length_is_never_an_array(tmp_path):
    binary = samples.binary([samples.operation("ConstantOp", input=b"abcd", out=samples.tensor(1))])
    with pytest.raises(ttflat.FormatError, match="expected 128 bytes"):
        np.asarray(binary.constants()[0])
    with pytest.warns(UserWarning, match="written as they are"):
        (path,) = binary.extract(tmp_path)
    assert path.read_bytes() == b"abcd"


def test_names_from_a_file_stay_text(tmp_path):
    name = '../../"x\\\x1b[2J&amp;'
    stages = [
        {"name": stage, "source": f"// {n}"} for n, stage in enumerate([name, name.upper(), ".."])
    ]
    binary = samples.binary(name=name, debug_info={"mlir_stages": stages, "cpp": "int x;"})
    paths = binary.extract(tmp_path / "out")
    assert len({str(path).lower() for path in paths}) == 5
    assert {path.resolve().parents[1] for path in paths} == {tmp_path / "out"}
    binary.save(tmp_path / "a.ttnn")
    for command in ("ops", "size", "info", "graph"):
        assert "\x1b" not in cli(command, tmp_path / "a.ttnn").stdout
    assert drawn(binary.graph())["name"].startswith('../../"x')


def drawn(dot):
    return json.loads(
        subprocess.check_output([needs.program("dot"), "-Tdot_json"], input=dot, text=True)
    )


def test_graphviz_reads_the_dataflow(model):
    graph = drawn(cli("graph", model.path).stdout)
    names = [node["name"] for node in graph["objects"]]
    edges = {(names[edge["tail"]], names[edge["head"]]) for edge in graph["edges"]}
    assert edges == {
        ("in0", "op2"),
        ("op1", "op2"),
        ("op2", "op4"),
        ("op3", "op4"),
        ("op4", "out0"),
    }


def test_replace_keeps_a_shared_table_shared():
    binary = samples.binary()
    program = binary.root.programs[0]
    edited = binary.replace(
        {program.inputs[0].desc: {"shape": [9]}, program.operations[0].type: {"repeats": 4}}
    )
    repeat = edited.root.programs[0].operations[0].type
    assert (repeat.repeats, repeat.dim, repeat.input.desc.shape) == (4, 1, [9])
    assert repeat.input == edited.root.programs[0].inputs[0]
    with pytest.raises(ValueError, match="another Binary"):
        edited.replace({program: {}})


def test_ttrt_gives_what_flatc_prints(model):
    loaded = ttrt.binary.load_binary_from_path(str(model.path))
    theirs = flatc.to_tree(flatc.SCHEMAS / "ttnn/program.fbs", model.to_bytes())
    program = theirs["programs"][0]
    program["operations"][3]["type"]["fill_value"]["value"] = -math.inf
    assert json.loads(loaded.as_json()) == theirs
    assert json.loads(loaded.get_program_ops_as_json(0)) == program["operations"]
    assert ttrt.json_string_as_dict(loaded.get_program_ops_as_json(0)) == program["operations"]
    assert ttrt.binary.fbb_as_dict(loaded) == theirs
    for name in ("ops", "inputs", "outputs"):
        assert (
            getattr(ttrt, f"program_{name}_as_dict")(loaded, 0)
            == program[name.replace("ops", "operations")]
        )
    assert (ttrt.system_desc_as_dict(loaded), ttrt.mlir_as_dict(loaded)) == (
        theirs["system_desc"],
        theirs["mlir"],
    )
    assert loaded.version == "0.0.{patch}".format(**theirs["version"])
    assert (loaded.schema_hash, loaded.file_identifier, loaded.check_schema_hash()) == (
        theirs["schema_hash"],
        "TTNN",
        True,
    )
    assert (loaded.get_num_programs(), loaded.get_program_name(0)) == (1, "main")
    assert (loaded.is_program_private(0), loaded.get_program_mesh_shape(0)) == (False, (1, 1))


def test_ttrt_gives_goldens(model):
    loaded = ttrt.load_binary_from_path(str(model.path))
    ((device, golden),) = loaded.get_debug_info_golden('loc("main.matmul_2")').items()
    assert (device, golden.shape, golden.stride, golden.dtype) == (1, [2000, 4], [4, 1], "BFloat16")
    assert golden.get_data_buffer() == EXPECTED.tobytes()


def test_ttrt_stores_a_copy(model, tmp_path):
    ttrt.load_binary_from_path(str(model.path)).store(tmp_path / "copy.ttnn")
    assert (tmp_path / "copy.ttnn").read_bytes() == model.to_bytes()


def test_ttrt_refuses_a_program_as_a_descriptor(model):
    with pytest.raises(ttflat.FormatError, match=r"expected a \.ttsys"):
        ttrt.load_system_desc_from_path(model.path)


@pytest.mark.parametrize("name", PROGRAMS)
def test_ttrt_reads_every_age_of_program(name):
    loaded, facts = (
        ttrt.load_from_path(needs.corpus_file(name)),
        ttflat.open(needs.corpus_file(name)).info(),
    )
    assert loaded.get_num_programs() == facts["programs"]
    assert len(ttrt.program_ops_as_dict(loaded, 0)) == facts["signatures"][0]["operations"]
    assert loaded.version == facts["version"]
    assert isinstance(ttrt.mlir_as_dict(loaded), dict)


def test_a_number_selects_by_position_whatever_the_names(tmp_path):
    programs = [ttflat.TTNNProgram(name) for name in ("1", "0")]
    for p in programs:
        p.output(p.relu(p.input((1,))))
    binary = ttflat.save(tmp_path / "a.ttnn", programs)
    assert set(binary.ops(0)["program"]) == set(binary.ops("1")["program"]) == {"1"}
    with pytest.raises(ValueError, match="no program has the number -1"):
        binary.graph(-1)
