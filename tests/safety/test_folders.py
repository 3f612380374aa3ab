"""Every command that takes a folder finds the same files in it."""

import os
import pathlib
import shutil

import pytest

import ttflat
from support import checkpoints
from support.commands import cli_line

pytestmark = pytest.mark.usefixtures("workspace")

SIDECAR = b"\0\5\x16\7\0\2\0\0Mac OS X        ".ljust(4096, b"\0")

COMMANDS = [
    "check plain",
    "convert plain --mesh 1x2 -o moved",
    "diff plain plain",
    "info plain",
    "unpack plain back.safetensors",
]


def tensor_files(folder):
    return sorted(name for name in checkpoints.contents(folder) if name.endswith(".tensorbin"))


@pytest.fixture
def plain(workspace):
    """A cache without a manifest, as ttnn writes them."""
    (workspace / "plain").mkdir()
    shutil.copy("w.tensorbin", "plain/a.tensorbin")
    return workspace / "plain"


@pytest.fixture
def disk(workspace):
    (workspace / "disk").mkdir()
    shutil.copy("w.tensorbin", "disk/b.tensorbin")
    return workspace / "disk"


@pytest.mark.parametrize("line", COMMANDS)
def test_sidecars_are_ignored(line, plain):
    for name in ("._a.tensorbin", "._m.ttnn", "._ttflat-manifest.json"):
        (plain / name).write_bytes(SIDECAR)
    done = cli_line(line)
    assert "._" not in done.stdout + done.stderr


def test_the_sidecars_of_a_checkpoint_are_ignored():
    os.mkdir("model")
    shutil.copy("k.safetensors", "model/weights.safetensors")
    for name in ("._weights.safetensors", "._model.safetensors.index.json"):
        pathlib.Path("model", name).write_bytes(SIDECAR)
    assert sorted(ttflat.load_checkpoint("model")) == sorted(checkpoints.small_model())


@pytest.mark.parametrize("line", COMMANDS)
def test_loops_of_links_end(line, plain):
    (plain / "self").symlink_to(".")
    (plain / "up").symlink_to("..")
    cli_line(line)


def test_a_linked_folder_is_checked(plain, disk):
    (plain / "linked").symlink_to(disk)
    assert ttflat.check(plain) == []
    os.truncate(disk / "b.tensorbin", 1000)
    (disk / "bad.ttnn").write_text("bad")
    named = {finding.file for finding in ttflat.check("plain")}
    assert named == {"plain/linked/b.tensorbin", "plain/linked/bad.ttnn"}


def test_a_linked_folder_is_converted_and_unpacked(plain, disk, workspace):
    (plain / "linked").symlink_to(disk)
    cli_line("convert plain --mesh 1x2 -o moved")
    assert tensor_files(workspace / "moved") == ["a.tensorbin", "linked/b.tensorbin"]
    assert ttflat.unpack_checkpoint(plain, "back.safetensors") == 2


@pytest.mark.parametrize("line", COMMANDS)
def test_a_link_to_a_missing_disk_is_an_error(line, plain, workspace):
    (plain / "unmounted").symlink_to("nowhere")
    before = checkpoints.contents(workspace)
    done = cli_line(line, status=0 if line.startswith("info") else 1)
    assert "unmounted: " in done.stdout + done.stderr
    assert checkpoints.contents(workspace) == before


def test_check_names_what_it_cannot_read_once_and_does_not_wait_for_a_pipe(plain):
    os.mkfifo(plain / "pipe.ttnn")
    os.mkfifo(plain / "pipe.tensorbin")
    (plain / "gone.ttsys").symlink_to("nowhere")
    (plain / "unmounted").symlink_to("nowhere")
    found = [(os.path.basename(f.file), f.severity) for f in ttflat.check(plain)]
    assert sorted(found) == [
        ("gone.ttsys", "error"),
        ("pipe.tensorbin", "error"),
        ("pipe.ttnn", "error"),
        ("unmounted", "error"),
    ]


def test_an_output_folder_inside_the_input_is_not_input(plain):
    for _ in range(2):
        cli_line("convert plain --mesh 1x2 -o plain/moved")
    assert tensor_files(plain) == ["a.tensorbin", "moved/a.tensorbin"]


def test_a_folder_with_no_tensor_to_compare_fails():
    os.mkdir("programs")
    shutil.copy("m.ttnn", "programs")
    cli_line("check programs")
    cli_line("check programs --against k.safetensors", status=1)
