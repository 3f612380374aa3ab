"""What a power cut or a kill can leave of a cache, as strace shows at each system call."""

import itertools
import pathlib
import re
import shutil
import subprocess
import sys

import pytest

import ttflat
from support import checkpoints as ck
from support import needs
from support.commands import cli

pytestmark = pytest.mark.usefixtures("here")

STATE = {"a": ck.normal(32, 64), "sub/b": ck.normal(32, 64, seed=1)}
RENAMES = "?rename,?renameat,renameat2"


def traced(options, *arguments):
    """Runs Python under strace, and returns its exit status."""
    strace = [needs.program("strace"), "-o", "trace", *options]
    if subprocess.run([*strace, "true"], capture_output=True).returncode > 0:
        needs.missing("strace", "this system does not let strace run")
    return subprocess.run([*strace, sys.executable, "-B", *arguments], timeout=120).returncode


@pytest.mark.parametrize(
    "call",
    [
        "ttflat.pack_checkpoint('m.safetensors', 'new')",
        "ttflat.pack_checkpoint('m.safetensors', 'new', transform=lambda _, x: x)",
        "ttflat._cli.main(['convert', 'cache', '-o', 'new'])",
        "ttflat.pack([1], 'float32').save('new.tensorbin')",
    ],
)
def test_a_tensor_file_is_on_the_disk_before_it_has_its_name(call):
    ttflat.pack_checkpoint(ck.save("m.safetensors", STATE), "cache")
    assert traced(["-fy", "-e", f"fdatasync,{RENAMES}"], "-c", f"import ttflat._cli; {call}") == 0
    trace = pathlib.Path("trace").read_text()
    renames = list(re.finditer(r'rename.*/(\.ttflat-\w+\.part)".*\.tensorbin"', trace))
    assert renames
    for rename in renames:
        assert re.search(f"fdatasync.*{rename[1]}", trace[: rename.start()])


@pytest.mark.parametrize(
    ("source", "output", "has_manifest"),
    [
        ("cache", "cache", True),
        ("cache", "cache", False),
        ("cache", "moved", True),
        ("cache/sub", "cache/sub", True),
        (f"cache/{ck.name('a')}", f"cache/{ck.name('a')}", True),
    ],
)
def test_a_conversion_that_is_killed_at_any_point_resumes(source, output, has_manifest):
    def start_afresh():
        for folder in ("cache", "moved"):
            shutil.rmtree(folder, ignore_errors=True)
        ttflat.pack_checkpoint(STATE, "cache")
        if not has_manifest:
            pathlib.Path("cache", ck.MANIFEST).unlink()

    def result():
        files = ck.contents(pathlib.Path(output.split("/")[0]))
        return {name: data for name, data in files.items() if not name.endswith(".part")}

    command = ["convert", source, "--mesh", "1x2", "--shard-dims=-1", "-o", output]
    start_afresh()
    cli(*command)
    expected = result()
    kills = 0
    for calls in (RENAMES, "?unlink,unlinkat", "fdatasync"):
        for number in itertools.count(1):
            start_afresh()
            kill = ["-e", calls, "-e", f"inject={calls}:signal=KILL:when={number}"]
            if traced(kill, "-m", "ttflat", *command) == 0:
                break
            kills += 1
            cli(*command)
            assert result() == expected, (calls, number)
    assert kills >= 6
