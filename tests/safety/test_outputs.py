"""Every command and function that writes a file keeps the same promises."""

import os
import pathlib
import shutil
import stat
import threading

import numpy as np
import pytest

import ttflat
from support.checkpoints import contents
from support.commands import cli_line

pytestmark = pytest.mark.usefixtures("workspace")

# Each command up to its output, and the suffix of what it writes.
COMMANDS = {
    "build m.json -o": "ttnn",
    "convert m.ttnn -o": "ttnn",
    "convert w.tensorbin --mesh 1x2 -o": "tensorbin",
    "dump m.ttnn -o": "json",
    "graph m.ttnn -o": "dot",
    "memory m.ttnn --plot": "svg",
    "schema export -o": "fbs",
    "slice m.ttnn 0:2 -o": "ttnn",
    "strip m.ttnn -o": "ttnn",
    "system n300 -o": "ttsys",
    "unpack cache -o": "safetensors",
    "unpack w.tensorbin": "safetensors",
}
REWRITES = [line for line in COMMANDS if line.split()[0] in ("convert", "slice", "strip")]

FUNCTIONS = {
    "Binary.save": (lambda path: ttflat.open("m.ttnn").save(path), "ttnn"),
    "save": (lambda path: ttflat.save(path, ttflat.TTNNProgram()), "ttnn"),
    "Tensor.save": (lambda path: ttflat.load_tensor("w.tensorbin").save(path), "tensorbin"),
    "unpack_checkpoint": (lambda path: ttflat.unpack_checkpoint("cache", path), "safetensors"),
}

FILES = ["m.ttnn", "m.ttsys", "m.json", "w.tensorbin", "k.safetensors", "a.npy"]

every_command = pytest.mark.parametrize("line", COMMANDS)
every_function = pytest.mark.parametrize("function", FUNCTIONS)


def expected_bytes(line):
    path = pathlib.Path(f"expected.{COMMANDS[line]}")
    cli_line(line, str(path))
    return path.read_bytes()


@every_command
def test_a_command_keeps_a_file_of_another_kind(line, workspace):
    scripts = ["train.py", "train"]
    for name in scripts:
        pathlib.Path(name).write_text("import torch\n")
    others = [name for name in FILES + scripts if not name.endswith(COMMANDS[line])]
    before = contents(workspace)
    for name in others:
        # Only the suffix is sure to be named, since `build` takes its kind from the suffix.
        assert os.path.splitext(name)[1] in cli_line(line, name, status=1).stderr
    assert contents(workspace) == before


@every_function
def test_a_function_keeps_a_file_of_another_kind(function, workspace):
    write, suffix = FUNCTIONS[function]
    before = contents(workspace)
    for name in FILES:
        if not name.endswith(suffix):
            with pytest.raises(ValueError, match=name):
                write(name)
    assert contents(workspace) == before


@every_function
def test_a_function_keeps_a_script_whatever_its_name(function, workspace):
    write, _ = FUNCTIONS[function]
    for name in ("train.py", "train"):
        pathlib.Path(name).write_text("import os\n")
        before = contents(workspace)
        with pytest.raises(ttflat.OverwriteError, match=f"{name}: this is text"):
            write(name)
        assert contents(workspace) == before


def test_extract_refuses_before_its_first_file(workspace):
    p = ttflat.TTNNProgram()
    p.output(p.constant(np.ones(2)), p.constant(np.zeros(2)))
    binary = ttflat.save("two.ttnn", p)
    first, last = binary.extract("contents")
    first.unlink()
    shutil.copy("m.ttnn", last)
    before = contents(workspace)
    with pytest.raises(ttflat.OverwriteError):
        binary.extract("contents")
    assert contents(workspace) == before


@pytest.mark.parametrize("link", [os.link, os.symlink])
@pytest.mark.parametrize(
    ("line", "victim"),
    [
        ("build m.json -o", "m.json"),
        ("dump m.ttnn -o", "m.ttnn"),
        ("graph m.ttnn -o", "m.ttnn"),
        ("memory m.ttnn --plot", "m.ttnn"),
        ("unpack w.tensorbin", "w.tensorbin"),
        ("unpack cache -o", "cache/ttflat-manifest.json"),
        ("convert m.ttnn --like other.ttnn -o", "other.ttnn"),
        ("system n300 --like m.ttsys -o", "m.ttsys"),
    ],
)
def test_a_command_keeps_its_input_under_any_name(line, victim, link, workspace):
    shutil.copy("m.ttnn", "other.ttnn")
    link(victim, "alias")
    before = contents(workspace)
    for name in (victim, f"cache/../{victim}", "alias"):
        cli_line(line, name, status=1)
    assert contents(workspace) == before


def test_unpack_keeps_the_second_match_of_a_pattern(workspace):
    before = contents(workspace)
    matches = sorted(map(str, pathlib.Path("cache").glob("*.tensorbin")))
    cli_line("unpack", *matches[:2], status=1)
    assert contents(workspace) == before


def test_converting_a_folder_keeps_the_inputs_that_lie_in_its_output(workspace):
    os.makedirs("top/inner/inner")
    shutil.copy("w.tensorbin", "top/inner/w.tensorbin")
    ttflat.pack([1.0], "bfloat16").save("top/inner/inner/w.tensorbin")
    before = contents(workspace)
    cli_line("convert top/inner -o top", status=1)
    assert contents(workspace) == before


@pytest.mark.parametrize("line", ["convert cache -o out", "pack k.safetensors out"])
def test_writing_a_folder_keeps_a_file_of_another_kind_and_writes_no_other(line):
    os.mkdir("out")
    victim = pathlib.Path("out", next(pathlib.Path("cache").glob("positions*")).name)
    shutil.copy("m.ttnn", victim)
    cli_line(line, status=1)
    assert contents(victim.parent) == {victim.name: pathlib.Path("m.ttnn").read_bytes()}


def test_extract_keeps_its_input_behind_a_link(workspace):
    first = ttflat.open("m.ttnn").extract("contents")[0]
    first.unlink()
    first.symlink_to(workspace / "m.ttnn")
    before = pathlib.Path("m.ttnn").read_bytes()
    cli_line("extract m.ttnn contents", status=1)
    assert pathlib.Path("m.ttnn").read_bytes() == before


@pytest.mark.parametrize("line", REWRITES)
def test_a_rewrite_may_replace_its_own_input(line):
    expected = expected_bytes(line)
    source = line.split()[1]
    cli_line(line, source)
    assert pathlib.Path(source).read_bytes() == expected


@every_command
def test_a_command_replaces_its_own_output_a_damaged_one_and_an_empty_file(line):
    expected = expected_bytes(line)
    suffix = COMMANDS[line]
    for name, old in [("old", expected), (f"damaged.{suffix}", b"\0\1"), ("empty.py", b"")]:
        pathlib.Path(name).write_bytes(old)
        assert "warning" not in cli_line(line, name).stderr
        assert pathlib.Path(name).read_bytes() == expected


@every_command
@pytest.mark.parametrize("name", ["-", "/dev/stdout"])
def test_standard_output_gets_the_bytes_alone_and_appends(line, name):
    expected = expected_bytes(line)
    log = pathlib.Path("log")
    log.write_bytes(b"earlier\n")
    with log.open("ab") as appending:
        cli_line(line, name, stdout=appending)
    assert log.read_bytes() == b"earlier\n" + expected
    assert not os.path.exists("-")


@every_command
def test_a_named_pipe_gets_the_bytes(line):
    expected = expected_bytes(line)
    os.mkfifo("pipe")
    received = []
    reader = threading.Thread(
        target=lambda: received.append(pathlib.Path("pipe").read_bytes()), daemon=True
    )
    reader.start()
    cli_line(line, "pipe")
    reader.join(60)
    assert received == [expected]


def test_another_descriptor_is_appended_to():
    expected = expected_bytes("graph m.ttnn -o")
    with open("log", "ab", buffering=0) as log:
        log.write(b"earlier\n")
        cli_line("graph m.ttnn -o", f"/dev/fd/{log.fileno()}")
    assert pathlib.Path("log").read_bytes() == b"earlier\n" + expected


def test_standard_output_is_not_appended_to_an_input():
    before = pathlib.Path("m.ttnn").read_bytes()
    with open("m.ttnn", "ab") as appending:
        cli_line("strip m.ttnn -o -", stdout=appending, status=1)
    assert pathlib.Path("m.ttnn").read_bytes() == before


@pytest.mark.parametrize("line", ["convert cache -o", "pack k.safetensors", "extract m.ttnn -o"])
def test_a_folder_cannot_go_to_standard_output(line):
    cli_line(line, "-", status=2)
    assert not os.path.exists("-")


@every_command
def test_a_replaced_file_keeps_its_owner_its_permissions_and_its_links(line):
    expected = expected_bytes(line)
    real = pathlib.Path(f"real.{COMMANDS[line]}")
    real.touch()
    real.chmod(0o640)
    if os.geteuid() == 0:
        os.chown(real, 1234, 5678)
    before = real.stat()
    os.symlink(real, "link")
    cli_line(line, "link")
    after = real.stat()
    assert real.read_bytes() == expected
    assert (after.st_uid, after.st_gid) == (before.st_uid, before.st_gid)
    assert stat.S_IMODE(after.st_mode) == 0o640


@every_command
def test_a_write_that_fails_halfway_loses_nothing(line, workspace):
    resource = pytest.importorskip("resource")
    expected_bytes(line)
    before = contents(workspace)
    done = cli_line(
        line,
        f"expected.{COMMANDS[line]}",
        status=1,
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
    )
    assert "File too large" in done.stderr
    assert contents(workspace) == before


def test_saving_over_an_open_file_leaves_its_values():
    ones = np.ones((512, 512), np.float32)
    ttflat.pack(ones, "float32").save("large.tensorbin")
    opened = ttflat.load_tensor("large.tensorbin")
    ttflat.pack(ones[:32] * 2, "float32").save("large.tensorbin")
    assert np.array_equal(opened.to_numpy(), ones)
