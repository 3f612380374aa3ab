"""`ttflat run`."""

import signal
import subprocess
import sys

import pytest

from support import needs
from support.commands import cli

SHOW = """
import atexit, os, pickle, signal, sys, warnings
import helper
print(__name__, __file__, __package__, sys.argv, sys.path, signal.getsignal(signal.SIGTERM))
warnings.warn("its own warning")
print({"numpy", "ttnn"} & set(sys.modules), os.environ["PYTHONPATH"], os.environ["CUSTOMIZED"])
def late(): print(pickle.dumps(late))
atexit.register(late)
"""

CONVERT = f"""
import sys
sys.path.append({str(needs.ROOT / "tests")!r})
from support import vendor
ttnn = vendor.load()
import torch
torch.manual_seed(0)
weight = torch.randn(64, 64).T
ttnn.as_tensor(weight, ttnn.bfloat8_b, layout=ttnn.TILE_LAYOUT, cache_file_name=sys.argv[1])
ttnn.from_torch(torch.arange(4))
"""


@pytest.fixture
def program(tmp_path):
    (tmp_path / "app").mkdir()
    return tmp_path / "app/main.py"


def python(*arguments, cwd):
    return subprocess.run([sys.executable, *arguments], cwd=cwd, capture_output=True, text=True)


@pytest.mark.parametrize("target", [["app/main.py"], ["-m", "app.main"], ["--", "app/main.py"]])
def test_the_program_sees_what_it_would_see_under_python(target, program, tmp_path, monkeypatch):
    program.write_text(SHOW)
    (tmp_path / "site").mkdir()
    customize = "import os, sys; os.environ['CUSTOMIZED'] = str(sys.argv)"
    (tmp_path / "site/sitecustomize.py").write_text(customize)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"), prepend=":")
    for folder in (tmp_path, program.parent):
        (folder / "helper.py").touch()
    arguments = [*target, "-m", "--help", "--", "x y"]
    done = cli("run", *arguments, cwd=tmp_path)
    assert done.stdout == python(*arguments, cwd=tmp_path).stdout != ""
    assert "main.py:5: UserWarning: its own warning" in done.stderr
    assert done.stderr.endswith("ttflat: the program did not import ttnn in this process\n")


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("raise SystemExit(7)", 7),
        ("raise ValueError('its own')", 1),
        ("raise KeyboardInterrupt", -signal.SIGINT),
    ],
)
def test_the_status_and_the_error_are_the_programs(text, status, program, tmp_path):
    program.write_text(text)
    done = python("-m", "ttflat", "run", program, cwd=tmp_path)
    *errors, last = done.stderr.splitlines()
    assert (done.returncode, last[:7]) == (status, "ttflat:")
    assert errors == python(program, cwd=tmp_path).stderr.splitlines()


def test_the_closing_line_stays_out_of_the_output_if_standard_error_is_closed(program):
    program.write_text("print('its own')")
    line = ["sh", "-c", '"$@" 2>&-', "sh", sys.executable, "-m", "ttflat", "run", program]
    assert subprocess.run(line, capture_output=True, text=True).stdout == "its own\n"


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ([], 2, "name a script"),
        (["typo.py"], 1, "typo.py"),
        (["-m", "typo"], 1, "No module named typo"),
    ],
)
def test_a_program_that_is_not_there_is_named(arguments, status, message, tmp_path):
    said = cli("run", *arguments, status=status, cwd=tmp_path).stderr
    assert message in said.splitlines()[0]


def test_the_program_imports_ttnn_itself_and_gets_the_same_cache(ttnn, program, tmp_path):
    needs.module("torch")
    program.write_text(CONVERT)
    said = cli("run", program, "ours/w", cwd=tmp_path).stderr.splitlines()
    assert said[-2].startswith("ttflat: took over 1 of 2 calls of ttnn.from_torch: 16.0 KiB in ")
    assert said[-1] == "ttflat: left 1 to ttnn: from torch.int64"
    assert python(program, "theirs/w", cwd=tmp_path).returncode == 0
    ours, theirs = sorted(tmp_path.glob("*/w_*"))
    assert ours.read_bytes() == theirs.read_bytes()
