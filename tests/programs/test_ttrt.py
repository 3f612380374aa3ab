"""The names of `ttrt.binary` that need no table of their own."""

import ast
import json
import math

import ttflat
import ttflat.ttnn as fb
from support.authored import bf16, program_of
from ttflat import ttrt


def test_json_with_flatcs_floats_is_parsed_and_its_strings_are_left_alone():
    parsed = ttrt.binary.json_string_as_dict(r'{"a": [inf, -inf, nan], "inf": "nan \" inf"}')
    assert parsed["a"][:2] == [math.inf, -math.inf]
    assert math.isnan(parsed["a"][2])
    assert (parsed["inf"], ttrt.json_string_as_dict("")) == ('nan " inf', {})


def test_each_binary_has_its_own_id(tmp_path):
    ttflat.save(tmp_path / "a.ttnn", program_of(lambda p: p.matmul(bf16(p), bf16(p, (32, 8)))))
    first, second = (ttrt.binary.load_binary_from_path(tmp_path / "a.ttnn") for _ in range(2))
    assert first.id == first.id != second.id


def test_stats_list_each_operation_with_its_tensors(tmp_path):
    ttflat.save(tmp_path / "a.ttnn", program_of(lambda p: p.matmul(bf16(p), bf16(p, (32, 8)))))
    first = ttrt.binary.load_binary_from_path(tmp_path / "a.ttnn")
    assert ttrt.binary.stats.as_dict(first) == ttrt.json_string_as_dict(first.as_json())
    report = json.loads(ttrt.stats.construct_op_stats_json("jax", "toy", first))
    ((matmul,),) = ast.literal_eval(report["operations"])
    assert (report["model"], matmul["op_name"]) == ("toy", "ttnn.matmul")
    assert [tensor["shape"] for tensor in matmul["inputs"]] == [[32, 32], [32, 8]]
    assert matmul["outputs"][0]["data_type"] == "BFloat16"


def test_stats_know_results_whose_fields_have_unusual_names(tmp_path):
    p = ttflat.TTNNProgram(strict=False)
    results = {"dispatched": p.tensor((1, 32)), "metadata": p.tensor((2, 32))}
    p.op(fb.AllToAllDispatchOp, input_tensor=p.input((3, 32)), **results)
    ttflat.save(tmp_path / "a.ttnn", p)
    stats = ttrt.stats.collect_op_stats(ttrt.load_binary_from_path(tmp_path / "a.ttnn"))
    ((operation,),) = ast.literal_eval(stats)
    assert [tensor["shape"] for tensor in operation["inputs"]] == [[3, 32]]
    assert [tensor["shape"] for tensor in operation["outputs"]] == [[1, 32], [2, 32]]
