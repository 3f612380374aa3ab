"""What binaries, batches, tensors, graphs and plots show in a notebook."""

import base64
import pickle
import re
from xml.etree import ElementTree

import numpy as np
import pytest

import ttflat
import ttflat.ttnn as fb
from support import needs, samples
from support.outlines import compiled

HOSTILE = "<script>alert(1)</script>&\x1b"


def page(value):
    """The value's HTML, parsed strictly, so that unescaped text fails or shows as an element."""
    root = ElementTree.fromstring(re.sub(r"(<img [^>]*)>", r"\1/>", value._repr_html_()))
    assert root.find(".//script") is None
    return root


def rows(root):
    return [[cell.text or "" for cell in row] for row in root.iter("tr")]


def picture(root):
    return base64.b64decode(root.find(".//img").get("src").partition(",")[2]).decode()


def test_a_binary_shows_its_machine_its_operations_and_its_memory():
    binary = compiled("mlp")
    root = page(binary)
    assert ["ttnn.matmul", "2"] in rows(root)
    assert ["chips", "1 Wormhole_b0"] in rows(root)
    assert picture(root) == binary.memory_plot()
    assert ["chips", "2 Wormhole_b0"] in rows(page(ttflat.system_desc("n300")))
    tree = samples.tree(name=HOSTILE) | {"ttmlir_git_hash": HOSTILE}
    assert "<script>" in "".join(page(ttflat.loads(ttflat.dumps(tree, "ttnn"))).itertext())


def test_a_batch_shows_its_first_rows():
    columns = {"callee_name": [HOSTILE] * 25, "program_idx": range(25), "inputs": [[{}]] * 25}
    data = fb.LoadCachedOp.dumps_many(columns, revision="newest")
    batch = fb.LoadCachedOp.loads_many(data, revision="newest")
    heading, *cells = rows(page(batch))
    last = dict(zip(heading, cells[-1], strict=True))
    assert (len(cells), last["program_idx"], last["inputs"]) == (10, "9", "1 item")
    assert last["callee_name"].startswith("<script>")
    assert "and 15 more" in batch._repr_html_()
    assert len(rows(page(batch[:0]))) == 1


def test_a_tensor_shows_a_heat_map():
    root = page(ttflat.pack(np.array([[2, -2, 0, np.nan]], np.float32), "bfloat16"))
    fills = [cell.get("fill") for cell in ElementTree.fromstring(picture(root))]
    assert fills == ["#ff2828", "#2828ff", "#ffffff", "#000"]
    assert "Values from -2 to 2. Not finite: 1." in "".join(root.itertext())


@pytest.mark.parametrize("shape", [(), (0, 4), (5,), (3, 100, 200)])
@pytest.mark.parametrize("dtype", ["bfloat8_b", "uint8"])
def test_a_tensor_of_any_shape_shows_itself(shape, dtype):
    root = page(ttflat.pack(np.zeros(shape, np.uint8), dtype))
    if 0 in shape:
        assert "not drawn" in "".join(root.itertext())
    else:
        assert 0 < len(ElementTree.fromstring(picture(root))) <= 32 * 64


def test_graphs_and_plots_are_text_that_draws_itself():
    needs.program("dot")
    binary = compiled("mlp")
    for text, word in ((binary.graph(), "ttnn.tanh"), (binary.memory_plot(), "activations")):
        assert word in "".join(ElementTree.fromstring(text._repr_svg_()).itertext())
        assert isinstance(text, str)
        assert pickle.loads(pickle.dumps(text)) == text


def test_a_graph_escapes_what_xml_does_not_allow():
    needs.program("dot")
    p = ttflat.TTNNProgram()
    p.relu(p.input((32, 32)), name=HOSTILE + "\uffff")
    drawn = ElementTree.fromstring(ttflat.save(None, p).graph()._repr_svg_())
    assert r"\u{ffff}" in "".join(drawn.itertext())


def test_a_graph_that_cannot_be_drawn_says_why(monkeypatch):
    p = ttflat.TTNNProgram()
    x = p.input((32, 32))
    for _ in range(500):
        x = p.relu(x)
    binary = ttflat.save(None, p)
    assert binary.graph()._repr_svg_() is None
    assert re.search("501 nodes.*range=", repr(binary.graph()))
    monkeypatch.setenv("PATH", "")
    assert binary.graph(range=(0, 3))._repr_svg_() is None
    assert "install Graphviz" in repr(binary.graph(range=(0, 3)))
