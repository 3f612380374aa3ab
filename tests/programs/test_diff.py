"""Comparing programs."""

import json

import numpy as np

import ttflat
from support import needs
from support.commands import cli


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
        ("changed", "ttnn.constant", ["input[2]"])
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
