"""The peak of live tensors, its picture, and whether a program fits."""

import json
import random
import re
from xml.etree import ElementTree

import pytest

import ttflat
from support import l1_programs, needs, runtime, samples
from support.commands import cli
from support.outlines import COMPILED, compiled, from_text, tensor_type

TILE_BYTES = 32 * 32 * 4


def empty(result, tiles, memory="dram"):
    return f'%{result} = "ttnn.empty"() : () -> {tensor_type(32, 32 * tiles, memory)}'


def free(operand, tiles):
    return f'"ttnn.deallocate"(%{operand}) : ({tensor_type(32, 32 * tiles)}) -> ()'


def call(result, callee):
    return f"%{result} = func.call @{callee}() : () -> {tensor_type(32, 32)}"


def texts(svg):
    return [element.text for element in ElementTree.fromstring(svg).findall("{*}text")]


@pytest.fixture
def model(tmp_path):
    p = ttflat.TTNNProgram("main")
    x = p.input((33, 1), "float32")
    wide = p.empty((32, 320), "float32")
    p.deallocate(wide)
    spec = ttflat.ShardSpec(grid=[(0, 0, 2, 0)], shape=(64, 32))
    p.empty((160, 32), "float32", memory=ttflat.MemoryConfig("height_sharded", "l1", spec))
    p.output(p.relu(x))
    ttflat.save(tmp_path / "model.ttnn", p, system="n150")
    return ttflat.open(tmp_path / "model.ttnn")


def test_an_input_that_is_listed_twice_is_freed_as_one(tmp_path):
    p = ttflat.TTNNProgram("main")
    x = p.input((32, 320), "float32")
    p.empty((32, 32), "float32")
    p.deallocate(x)
    p.output(p.empty((32, 64), "float32"))
    ttflat.save(tmp_path / "model.ttnn", p)
    tree = ttflat.open(tmp_path / "model.ttnn").root.to_dict()
    tree["programs"][0]["inputs"] *= 2
    report = ttflat.loads(ttflat.dumps(tree)).memory(free_inputs=True)
    assert report["main"]["dram"]["peak"] == 11 * TILE_BYTES


def test_the_peak_counts_padded_tiles_and_names_its_operation(model):
    dram = model.memory()["main"]["dram"]
    assert (dram["peak"], dram["name"], dram["live_tensors"]) == (12 * TILE_BYTES, "ttnn.empty", 2)
    assert dram["operation"] == model.ops(name="empty")["index"][0]
    assert [
        (tensor["shape"], tensor["bytes"], tensor["defined_by"]) for tensor in dram["tensors"]
    ] == [
        ([32, 320], 10 * TILE_BYTES, dram["operation"]),
        ([33, 1], 2 * TILE_BYTES, None),
    ]


def test_l1_counts_whole_shards_against_the_machine(model):
    l1 = model.memory()["main"]["l1"]
    chip = model.root.system_desc.chip_descs[0]
    room = chip.l1_size - chip.l1_unreserved_base
    assert (l1["peak"], l1["capacity"]) == (3 * 2 * TILE_BYTES, 64 * room)
    assert (l1["fullest_core"]["peak"], l1["fullest_core"]["capacity"]) == (2 * TILE_BYTES, room)
    assert l1["tensors"][0]["shard_spec"] == "height_sharded 64x32 on (0,0)-(2,0)"


def test_a_called_program_counts_while_it_runs():
    helper = [empty(0, 10), free(0, 10), empty(1, 1)]
    reports = from_text(empty(0, 3), call(1, "helper"), empty(2, 5), helper=helper).memory()
    dram = reports["main"]["dram"]
    assert (dram["peak"], dram["operation"]) == (13 * TILE_BYTES, 1)
    assert (reports["main"]["called"], reports["helper"]["called"]) == (False, True)


def test_programs_that_call_each_other_are_measured_once():
    binary = from_text(empty(0, 2), call(1, "other"), other=[empty(0, 4), call(1, "main")])
    assert binary.memory("main")["main"]["dram"]["peak"] == 7 * TILE_BYTES
    assert not from_text(call(0, "main")).memory()["main"]["called"]


def test_the_command_prints_the_same_figures(model):
    assert json.loads(cli("memory", model.path, "--json").stdout) == model.memory()
    text = cli("memory", model.path).stdout
    assert "DRAM: 48.0 KiB of " in text
    assert "fullest core: 8.0 KiB of 1.3 MiB" in text
    assert "not counted: operations' scratch" in text
    assert "called program" in cli("memory", COMPILED / "loop.ttnn").stdout


def test_the_plot_has_a_chart_for_each_memory_in_use(model, tmp_path):
    cli("memory", model.path, "--plot", tmp_path / "use.svg")
    svg = (tmp_path / "use.svg").read_text()
    assert svg == model.memory_plot()
    headings = [text.partition(" of ")[0] for text in texts(svg) if "peak" in text]
    assert headings == ["DRAM: peak 48.0 KiB", "L1, fullest core: peak 8.0 KiB"]
    assert "this is the input" in cli("memory", model.path, "--plot", model.path, status=1).stderr


def test_the_picture_in_the_manual_is_current():
    assert (needs.ROOT / "docs/memory.svg").read_text() == compiled("attention").memory_plot()


def test_the_peak_is_divided_by_purpose_with_the_padding_of_each():
    dram = compiled("branches").memory()["main"]["dram"]
    matrix = 256 * 256 * 4
    assert dram["inputs"] == {"bytes": matrix + 4, "in_calls": 0, "tensors": 2, "padding": 0}
    assert dram["cached"] == {"bytes": 4096, "in_calls": 0, "tensors": 1, "padding": 4092}
    activations = {"bytes": 3 * matrix + 2048, "in_calls": matrix, "tensors": 3, "padding": 2046}
    assert dram["activations"] == activations
    assert (dram["padding"], dram["source"]) == (4092 + 2046, "jit(branches)/cond")
    first = dram["tensors"][0]
    assert (first["purpose"], first["name"], first["padding"]) == ("input", "x", 0)
    assert {"inputs 256.0 KiB", "cached results 4.0 KiB", "activations 770.0 KiB"} < set(
        texts(compiled("branches").memory_plot())
    )


@pytest.mark.parametrize(
    ("dtype", "layout", "padding"),
    [
        ("bfloat8_b", "tile", 1088 - 17),
        ("bfloat16", "tile", 2048 - 32),
        ("bfloat16", "row_major", 0),
    ],
)
def test_padding_is_what_holds_no_element(dtype, layout, padding):
    p = ttflat.TTNNProgram()
    p.input((1, 16), dtype, layout=layout)
    assert ttflat.save(None, p).memory()["main"]["dram"]["padding"] == padding


def test_a_real_model_is_mostly_padding_and_its_inputs_have_names():
    path = needs.corpus_file("programs/wide_resnet50.ttnn")
    dram = ttflat.open(path).memory()["main"]["dram"]
    cached = dram["cached"]
    assert round(cached["bytes"] / 2**20) in (266, 267)
    assert round((cached["bytes"] - cached["padding"]) / 2**20, 2) == 0.26
    text = cli("memory", path).stdout
    assert "cached results  212 tensors with 266.5 KiB of data" in text
    assert "input l__self___fc_weight" in text
    assert "DRAM: 282.6 MiB" in cli("memory", path, "--free-inputs").stdout


def test_a_name_stays_text_in_the_plot():
    svg = samples.binary([], [], [], name="<script>&\x00\uffff").memory_plot()
    assert texts(svg)[0].startswith("Live tensors of <script>&")


def random_tensor(rng, memory):
    """The arguments of a tensor that takes up to half of a chip's L1, or of an n150's DRAM."""
    share = rng.uniform(0.05, 0.5)
    if memory == "dram":
        return {"shape": (32 * 1024, 32 * int(6000 * share)), "memory": memory}
    return rng.choice(
        [
            l1_programs.interleaved(share),
            l1_programs.narrow_rows(share),
            l1_programs.sharded(share, core=0),
        ]
    )


def random_allocations(seed, memory, strict):
    rng = random.Random(seed)
    p = ttflat.TTNNProgram(strict=strict)
    live = []
    for _ in range(9):
        if live and rng.random() < 0.4:
            p.deallocate(live.pop(rng.randrange(len(live))))
        elif live and rng.random() < 0.3:
            live.append(p.to_layout(x := rng.choice(live), x.layout))
        else:
            make = p.input if memory == "l1" and rng.random() < 0.2 else p.empty
            live.append(make(dtype="bfloat16", **random_tensor(rng, memory)))
    return p


@pytest.mark.parametrize(("system", "memory"), [("n150", "dram"), ("n150", "l1"), ("p150", "l1")])
def test_authoring_refuses_exactly_the_programs_that_do_not_fit(system, memory, tmp_path):
    def strict_error(seed):
        try:
            ttflat.save(tmp_path / "b.ttnn", random_allocations(seed, memory, strict=True), system)
        except ValueError as error:
            return str(error)
        return None

    outcomes = set()
    for seed in range(40):
        lenient = random_allocations(seed, memory, strict=False)
        findings = ttflat.check(ttflat.save(tmp_path / "a.ttnn", lenient, system))
        error = strict_error(seed)
        assert len(findings) == (error is not None)
        if error is None:
            outcomes.add("saved")
        elif "even on a p150" not in error:
            assert findings[0].message in error
            outcomes.add("refused at save")
    assert outcomes == {"saved", "refused at save"}


@pytest.mark.parametrize(
    ("memory", "shape", "unit"), [("l1", (8192, 5000), "MiB"), ("dram", (1 << 16, 90_000), "GiB")]
)
def test_a_call_is_refused_with_the_figures_of_the_report(memory, shape, unit, tmp_path):
    def build(strict):
        p = ttflat.TTNNProgram(strict=strict)
        p.deallocate(p.input((4096, 4096), "bfloat16", memory=memory))
        p.input((1024, 1024), "bfloat16", memory=memory)
        for _ in range(2):
            p.empty(shape, "bfloat16" if memory == "l1" else "float32", memory=memory)
        return p

    report = ttflat.save(tmp_path / "a.ttnn", build(strict=False), "p150").memory()["main"]
    fullest = report[memory]["fullest_core"]
    share = f"which is {100 * fullest['peak'] / fullest['capacity']:.1f}% of"
    with pytest.raises(ValueError, match=f"even on a p150.*{unit}.*{re.escape(share)}"):
        build(strict=True)


def test_a_tensor_of_one_page_counts_against_one_dram_bank(tmp_path):
    p = ttflat.TTNNProgram()
    for _ in range(2):
        p.empty((1, 150_000_000), layout="row_major")
    with pytest.raises(ValueError, match=r"cannot fit in DRAM.*fullest bank"):
        ttflat.save(tmp_path / "a.ttnn", p, "n150")


def test_save_warns_of_inputs_that_fit_only_over_several_chips(tmp_path):
    p = ttflat.TTNNProgram()
    p.input((1 << 17, 1 << 17))
    with pytest.warns(UserWarning, match="spread over several chips"):
        ttflat.save(tmp_path / "a.ttnn", p, "n300")
    with pytest.raises(ValueError, match="cannot fit in DRAM: "):
        ttflat.save(tmp_path / "a.ttnn", p, "n150")


def test_check_and_the_runtime_agree_within_two_percent_of_the_limit_of_l1(tmp_path):
    binaries = {name: l1_programs.save(tmp_path, name) for name in l1_programs.CASES}
    expected = {name: fits for name, (_, fits) in l1_programs.CASES.items()}
    rules = {
        name: [found.rule for found in ttflat.check(binary)] for name, binary in binaries.items()
    }
    assert rules == {name: [] if fits else ["memory"] for name, fits in expected.items()}
    verdicts = runtime.verdicts([tmp_path / f"{name}.ttnn" for name in binaries])
    assert {path.stem: text == "accepted" for path, text in verdicts.items()} == expected
