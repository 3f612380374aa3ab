"""Comparing programs."""

import json

import numpy as np
import pytest

import ttflat
from support import needs
from support.commands import cli
from support.outlines import compiled, from_text, tensor_type


def chain(tmp_path, names, name="a", unused=0, weight=1.0, swap=False):
    p = ttflat.TTNNProgram("main")
    for _ in range(unused):
        p.tensor((1,))
    x = first = p.input((4, 4))
    for step in names:
        x, previous = getattr(p, step)(x), x
        if previous is not first:
            p.deallocate(previous)
    w = p.constant(np.full((4, 4), weight))
    p.output(p.subtract(*((w, x) if swap else (x, w))))
    return ttflat.save(tmp_path / f"{name}.ttnn", p)


def brief(a, b):
    return [(d.kind, d.name, [field.path for field in d.fields]) for d in ttflat.diff(a, b)]


def test_renumbered_ids_are_no_difference(tmp_path):
    a, b = chain(tmp_path, ["relu", "exp"]), chain(tmp_path, ["relu", "exp"], "b", unused=7)
    assert a.ops()["outputs"] != b.ops()["outputs"]
    assert ttflat.diff(a, b) == []


def test_an_inserted_operation_is_one_difference_beside_its_deallocation(tmp_path):
    a = chain(tmp_path, ["relu"] * 3 + ["exp"] * 3)
    b = chain(tmp_path, ["relu"] * 3 + ["neg"] + ["exp"] * 3, "b")
    assert brief(a, b) == [("added", "ttnn.neg", []), ("added", "ttnn.deallocate", [])]
    assert [d.kind for d in ttflat.diff(b, a)] == ["removed"] * 2
    paths = tmp_path / "a.ttnn", tmp_path / "b.ttnn"
    assert cli("diff", *paths, status=1).stdout.startswith("+ main[5] ttnn.neg")
    assert json.loads(cli("diff", *paths, "--json", status=1).stdout)[0]["b"] == 5
    assert cli("diff", paths[0], paths[0]).stdout == ""


def test_a_changed_field_payload_or_wire_is_named(tmp_path):
    a = chain(tmp_path, ["relu"])
    assert brief(a, chain(tmp_path, ["exp"], "b")) == [("changed", "ttnn.exp", ["type"])]
    assert brief(a, chain(tmp_path, ["relu"], "b", weight=2.0)) == [
        ("changed", "ttnn.constant", ["input"])
    ]
    assert brief(a, chain(tmp_path, ["relu"], "b", swap=True)) == [
        ("changed", "ttnn.subtract", ["lhs", "rhs"])
    ]


def test_each_removal_from_a_real_program_is_one_difference():
    binary = ttflat.open(needs.corpus_file("programs/wide_resnet50.ttnn"))
    program = max(binary.root.programs, key=lambda program: len(program.operations))
    operations = list(program.operations)
    for index in range(1, len(operations), 97):
        edited = binary.replace(
            {program: {"operations": operations[:index] + operations[index + 1 :]}}
        )
        (difference,) = ttflat.diff(edited, binary)
        assert (difference.kind, difference.name) == ("added", operations[index].name)


def test_real_programs_equal_themselves_without_their_debug_text():
    binary = ttflat.open(needs.corpus_file("programs/zimage_conv.ttnn"))
    assert ttflat.diff(binary, ttflat.convert(ttflat.strip(binary))) == []


def test_swapped_operands_are_not_described_alike():
    differences = ttflat.diff(compiled("x_minus_y"), compiled("y_minus_x"))
    (subtract,) = (found for found in differences if found.name == "ttnn.subtract")
    assert [field.a != field.b for field in subtract.fields] == [True, True]


def with_constant(values, dtype=None):
    p = ttflat.TTNNProgram()
    p.output(p.constant(values, dtype))
    return ttflat.save(None, p)


@pytest.mark.parametrize("dtype", ["float32", "int32", "uint32", "uint8"])
def test_a_changed_constant_is_described_by_its_values(dtype):
    rng = np.random.default_rng(0)
    old = rng.integers(0, 100, (700, 500)).astype(dtype)
    new = old + (rng.random(old.shape) < 0.1) * rng.integers(1, 90, old.shape).astype(dtype)
    new[:600] = old[:600]
    ((field,),) = (found.fields for found in ttflat.diff(with_constant(old), with_constant(new)))
    values = field.values
    assert (values.changed, values.count) == ((old != new).sum(), old.size)
    assert values.largest_error == (new - old).max()
    assert values.correlation == pytest.approx(np.corrcoef(old.ravel(), new.ravel())[0, 1])
    first = np.argwhere(old != new)[0].tolist()
    assert (field.a, field.b) == tuple(f"{own[tuple(first)]} at {first}" for own in (old, new))


def test_constants_of_two_types_or_with_no_spread_or_not_finite():
    def text(*sides):
        (difference,) = ttflat.diff(*(with_constant(*side) for side in sides))
        return str(difference)

    ones = np.ones((32, 32), np.float32)
    assert text((ones, "bf16"), (2 * ones, "bf16")).endswith(
        "input: 1,024 of 1,024 values changed, largest error 1, correlation undefined "
        "(first: 1.0 at [0, 0] -> 2.0 at [0, 0])"
    )
    assert "1 of 2 values changed, largest error 0.001" in text(([1, 1.001],), ([1, 1.001], "bf16"))
    assert "1 of them not finite (first" in text(([1.0, 2.0],), ([1.0, np.inf],))
    assert "input: 8 bytes -> 12 bytes" in text(([1.0, 2.0],), ([1.0, 2.0, 3.0],))


def test_a_constant_that_became_nan_has_no_error_or_correlation():
    (difference,) = ttflat.diff(with_constant([1.0, 2.0]), with_constant([np.nan, 2.0]))
    assert difference.fields[0].values == ttflat.ValueDifference(1, 2, None, None, 1)


def test_wide_integers_are_compared_exactly_or_not_by_their_values():
    def changed(*sides):
        (difference,) = ttflat.diff(*(with_constant(*side) for side in sides))
        return [field.values.changed for field in difference.fields if field.values]

    assert changed(([5, 2**24 + 1], "int32"), ([6, 2**24], "uint32")) == [2]
    assert changed(([5, 7], "uint8"), ([6, 2**31], "uint32")) == [2]
    assert changed(([5, -1], "int32"), ([6, 2**31], "uint32")) == []


def test_the_summary_gives_the_constant_with_the_largest_error(tmp_path):
    for name, scale in [("a", 1), ("b", 2)]:
        p = ttflat.TTNNProgram()
        p.output(*(p.constant(scale * np.float32([0, step])) for step in (1, 7, 3)))
        ttflat.save(tmp_path / f"{name}.ttnn", p)
    shown = cli("diff", tmp_path / "a.ttnn", tmp_path / "b.ttnn", "--summary", status=1).stdout
    assert "at worst 1 of 2 values changed, largest error 7, correlation 1.000000" in shown


def test_the_constants_of_outlines_are_described_by_their_values():
    (difference,) = ttflat.diff(compiled("weight_1"), compiled("weight_2"))
    values = difference.fields[0].values
    assert (values.changed, values.count, values.largest_error) == (1023, 1024, 1)
    assert values.correlation == pytest.approx(1)

    def small(literal):
        value = f"value = dense<{literal}> : tensor<1x2xf32>"
        return from_text(f'%0 = "ttnn.constant"() <{{{value}}}> : () -> {tensor_type(1, 2)}')

    (difference,) = ttflat.diff(small("1.0e+00"), small("[[1.0e+00, 0xFF800000]]"))
    assert (difference.fields[0].b, difference.fields[0].values.changed) == ("-inf at [0, 1]", 1)
