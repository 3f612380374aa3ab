"""The names of `ttrt.binary` that need no table of their own."""

import ast
import json
import math

import ttflat
from support.authored import bf16, program_of
from ttflat import ttrt


def test_json_with_flatcs_floats_is_parsed_and_its_strings_are_left_alone():
    parsed = ttrt.binary.json_string_as_dict(r'{"a": [inf, -inf, nan], "inf": "nan \" inf"}')
    assert parsed["a"][:2] == [math.inf, -math.inf]
    assert math.isnan(parsed["a"][2])
    assert (parsed["inf"], ttrt.json_string_as_dict("")) == ('nan " inf', {})


def test_each_binary_has_its_own_id_and_its_operations_have_stats(tmp_path):
    ttflat.save(tmp_path / "a.ttnn", program_of(lambda p: p.matmul(bf16(p), bf16(p, (32, 8)))))
    first, second = (ttrt.binary.load_binary_from_path(tmp_path / "a.ttnn") for _ in range(2))
    assert first.id == first.id != second.id
    assert ttrt.binary.stats.as_dict(first) == ttrt.json_string_as_dict(first.as_json())
    report = json.loads(ttrt.stats.construct_op_stats_json("jax", "toy", first))
    ((matmul,),) = ast.literal_eval(report["operations"])
    assert (report["model"], matmul["op_name"]) == ("toy", "ttnn.matmul")
    assert [tensor["shape"] for tensor in matmul["inputs"]] == [[32, 32], [32, 8]]
    assert matmul["outputs"][0]["data_type"] == "BFloat16"
