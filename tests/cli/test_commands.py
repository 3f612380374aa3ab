"""What the commands print and return, beyond the functions that they call."""

import json
import subprocess
import sys

import numpy as np
import pytest

import ttflat
from support import outlines, samples
from support.commands import cli

TOUCHED = """
import resource, sys
from ttflat._cli import main
for command in ("info", "ops", "check", "size"):
    assert main([command, sys.argv[1]]) == 0
assert "numpy" not in sys.modules
print(next(line.split()[1] for line in open("/proc/self/status") if "VmHWM" in line))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_huge_golden_is_never_touched(tmp_path):
    p = ttflat.TTNNProgram()
    shape = (12_500, 10_000)
    ttflat.save(tmp_path / "big.ttnn", p, goldens={p.input(shape): np.zeros(shape, "f4")})
    output = subprocess.check_output(
        [sys.executable, "-c", TOUCHED, tmp_path / "big.ttnn"], text=True
    )
    (tmp_path / "big.ttnn").unlink()
    assert int(output.split()[-1]) < 60_000


@pytest.mark.parametrize("command", ["ops", "dump", "graph"])
def test_output_piped_into_head_ends_quietly(command, tmp_path):
    p = ttflat.TTNNProgram()
    x = p.input((1,))
    for _ in range(5000):
        x = p.relu(x)
    ttflat.save(tmp_path / "a.ttnn", p)
    line = f'set -o pipefail; "$0" -m ttflat {command} a.ttnn | head -n 1'
    done = subprocess.run(["bash", "-c", line, sys.executable], cwd=tmp_path, capture_output=True)
    assert (done.returncode, done.stderr, done.stdout.count(b"\n")) == (0, b"", 1)


def test_the_catalog_can_be_browsed():
    assert len(cli("schema", "list").stdout.splitlines()) == 1 + len(ttflat.revisions())
    assert "  size u64" in cli("schema", "show", "4b6791a342", "memorydesc").stdout
    assert "no type" in cli("schema", "show", "newest", "Nothing", status=1).stderr
    assert cli("schema", "diff", "newest", "newest").stdout == ""


def test_a_binary_is_compared_with_a_machine(tmp_path):
    program = ttflat.TTNNProgram("main")
    ttflat.save(tmp_path / "a.ttnn", [program], system="n150")
    for name in ("n150", "P150"):
        cli("system", name, "-o", tmp_path / f"{name}.ttsys")
    assert cli("diff", tmp_path / "a.ttnn", tmp_path / "n150.ttsys").stdout == ""
    shown = cli("diff", tmp_path / "a.ttnn", tmp_path / "P150.ttsys", status=1).stdout
    assert 'system_desc.chip_descs[0].arch: "Wormhole_b0" -> "Blackhole"' in shown


def test_an_unknown_system_is_wrong_usage(tmp_path):
    assert "n300" in cli("system", "n151", "-o", tmp_path / "a.ttsys", status=2).stderr
    assert list(tmp_path.iterdir()) == []


def test_memory_takes_its_plot_as_the_output(tmp_path):
    path = outlines.COMPILED / "mlp.ttnn"
    cli("memory", path, "-o", tmp_path / "a.svg")
    assert (tmp_path / "a.svg").read_text() == outlines.compiled("mlp").memory_plot()


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_ops_warns_of_text_that_it_cannot_parse(flags, tmp_path):
    outlines.from_text("// one", "// two").save(tmp_path / "a.ttnn")
    warning = "ttflat: warning: the MLIR text of 2 operations could not be parsed"
    assert cli("ops", tmp_path / "a.ttnn", *flags).stderr.splitlines().count(warning) == 1


def test_diff_prints_the_summary_that_python_returns(cache, tmp_path):
    for name in ("n150", "p150"):
        ttflat.system_desc(name).save(tmp_path / f"{name}.ttsys")
    tensors = sorted(cache.glob("*.tensorbin"))[:2]
    for paths in ([tmp_path / "n150.ttsys", tmp_path / "p150.ttsys"], tensors):
        summary = ttflat.diff_summary(*paths)
        summary.pop("files", None)
        assert json.loads(cli("diff", *paths, "--summary", "--json", status=1).stdout) == summary


def test_diff_refuses_a_program_and_a_tensor_file_as_python_does(cache, tmp_path):
    samples.binary().save(tmp_path / "a.ttnn")
    paths = [tmp_path / "a.ttnn", next(cache.glob("*.tensorbin"))]
    for pair in (paths, paths[::-1]):
        with pytest.raises(ValueError, match=r"a\.ttnn") as caught:
            ttflat.diff(*pair)
        assert cli("diff", *pair, status=1).stderr == f"ttflat: {caught.value}\n"
