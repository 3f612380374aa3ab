"""Choosing operations by range and location, and what a terminal and a graph show of them."""

import json
import re

import pytest

import ttflat
from support.commands import cli, on_terminal
from support.outlines import COMPILED, compiled, from_text, tensor_type

MLP = COMPILED / "mlp.ttnn"
TILE = tensor_type(32, 32)
LOCATIONS = [
    'loc("net/layers.1/add"(callsite("norm"("src/model.py":7:4 to :9) at "f"("main.py":3:1))))',
    'loc("net/layers.10/add"("src/model.py":70:4))',
    'loc(fused["a+b (c)", "net/head"])',
    "loc(unknown)",
]


def located(locations=LOCATIONS):
    lines = [f'%{n} = "ttnn.empty"() : () -> {TILE}' for n in range(len(locations))]
    return from_text(*lines, locations=locations)


@pytest.mark.parametrize(
    ("pattern", "found"),
    [
        ("layers", [0, 1]),
        (" LAYERS.1 ", [0]),
        ("layers.1*", [0, 1]),
        ("net/*/add", [0, 1]),
        ("layers.1?/", [1]),
        ("model.py", [0, 1]),
        ("model.py:7", [0]),
        ("src/model.py:70", [1]),
        ("main.py:3", [0]),
        ("head", [2]),
        ("a+b (c)", [2]),
        ("net/layers.1/add model.py:7", [0]),
        (LOCATIONS[1], [1]),
        ("callsite", []),
    ],
)
def test_a_location_pattern_finds_scopes_files_and_lines(pattern, found):
    assert located().ops(location=pattern)["index"] == found


@pytest.mark.parametrize(
    "positions", [(2, 5), slice(2, 5), range(2, 5), (-3, None), (9, 10**30), (5, 2)]
)
def test_a_range_is_a_slice_of_the_first_public_program(positions):
    binary = compiled("loop")
    wanted = (
        slice(*positions)
        if isinstance(positions, tuple)
        else slice(positions.start, positions.stop)
    )
    assert binary.ops(range=positions)["name"] == binary.ops("main")["name"][wanted]
    assert len(ttflat.ops(binary, range=positions)) == len(binary.ops("main")["name"][wanted])


@pytest.mark.parametrize("wrong", ["2:5", 3, range(0, 9, 2), (1, 2, 3), (0.5, 2)])
def test_another_kind_of_range_is_refused(wrong):
    with pytest.raises(TypeError):
        compiled("mlp").ops(range=wrong)


def test_the_command_combines_its_filters():
    rows = json.loads(
        cli("ops", MLP, "--range", "3:", "--location", "*dot*", "--name", "matmul", "--json").stdout
    )
    assert [(row["name"], row["index"] >= 3) for row in rows] == [("ttnn.matmul", True)]
    assert len(cli("ops", MLP, "--range=-2:").stdout.splitlines()) == 2


@pytest.mark.parametrize("more", [[], ["--json"], [MLP], ["-o", "ops.arrow"]])
def test_a_pattern_that_matches_nothing_says_so(more, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    done = cli("ops", MLP, *more, "--location", "no such", "--range", ":9")
    assert "no operation matches --range :9 --location 'no such'" in done.stderr
    assert "matches" not in cli("ops", MLP, *more, "--location", "tanh").stderr


def test_a_terminal_hides_deallocations_and_shows_what_conversions_change():
    path = COMPILED / "x_minus_y.ttnn"
    piped, shown = cli("ops", path).stdout.splitlines(), on_terminal("ops", path)
    assert piped[4].endswith('  loc("jit(<lambda>)/sub")')
    assert shown[0].endswith("Float32[32x32]  (row_major -> tile)  x")
    assert shown[2].endswith("]  jit(<lambda>)/sub")
    assert shown[3:] == ["(4 deallocations not shown)"]
    assert len(on_terminal("ops", path, "--all")) == len(piped) == 7
    assert len(on_terminal("ops", path, "--name", "dealloc*")) == 4


def test_a_conversion_names_each_change():
    p = ttflat.TTNNProgram()
    x = p.to_device(p.input((32, 32), memory="host"), "l1")
    p.typecast(x, "bfloat16", memory="dram")
    p.to_layout(x, "tile")
    lines = ttflat.save(None, p).listing(conversions=True)[1:]
    changes = [re.search(r"  \((.*)\)  ", line)[1] for line in lines]
    assert changes == ["host -> L1", "Float32 -> BFloat16, L1 -> DRAM", "no change"]


def labels(dot):
    return dict(re.findall(r'^  (\w+) \[label="(.*?)"', dot, re.MULTILINE))


def test_a_part_of_a_graph_shows_its_neighbours_by_name():
    dot = cli("graph", MLP, "--location", "tanh").stdout
    before, tanh, after = sorted(labels(dot).items(), key=lambda own: int(own[0][2:]))
    assert tanh[1] == r"6: ttnn.tanh\njit(mlp)/tanh"
    assert [own[1].partition(": ")[2] for own in (before, after)] == ["ttnn.matmul"] * 2
    assert re.findall(r"(\w+) -> (\w+)", dot) == [(before[0], "op6"), ("op6", after[0])]
    assert labels(compiled("mlp").graph(range=(0, 1)))["in0"] == r"input 0\nx"
    assert "nothing to draw" in cli("graph", MLP, "--range", "1:2", status=1).stderr


def test_labels_are_whole_words():
    words = [f"word{n}" for n in range(40)]
    long = f'loc("{"/".join(words)}"("{"folder/" * 30}model.py":7:4))'
    title, scope, line = labels(located([long]).graph())["op0"].split(r"\n")
    assert (title, line) == ("0: ttnn.empty", "model.py:7")
    dots, *kept = scope.split("/")
    assert (dots, kept) == ("...", words[-len(kept) :])


@pytest.mark.parametrize(("command", "name"), [("graph", "a.SVG"), ("memory", "a.png")])
def test_the_name_of_another_kind_of_picture_is_refused(command, name, tmp_path):
    assert "the output is a" in cli(command, MLP, "-o", tmp_path / name, status=2).stderr
    assert list(tmp_path.iterdir()) == []


def test_a_missing_file_does_not_stop_the_listing(tmp_path):
    done = cli("ops", tmp_path / "missing.ttnn", MLP, status=1)
    assert ("missing.ttnn" in done.stderr, "ttnn.tanh" in done.stdout) == (True, True)
