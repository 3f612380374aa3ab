"""Wrong arguments and closed streams: each is named, and none is ignored."""

import os
import subprocess
import sys

import numpy as np
import pytest

import ttflat
from support import samples
from support.commands import cli

ZEROS = np.zeros((32, 32), np.float32)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: ttflat.TTNNProgram().input(32), TypeError, "expected shape as"),
        (lambda: ttflat.MetalProgram().input(32), TypeError, "expected shape as"),
        (lambda: ttflat.TTNNProgram().op("SoftmaxOp"), TypeError, "a table's class"),
        (lambda: ttflat.pack(ZEROS, "bf16", mesh=8), TypeError, "expected mesh as"),
        (lambda: ttflat.pack(ZEROS, "bf16", tile=32), TypeError, "expected tile as"),
        (lambda: ttflat.pack(ZEROS, "bf16").to_numpy("float64"), ValueError, "array of float32"),
        (lambda: ttflat.open(samples.data()), TypeError, "ttflat.loads"),
        (lambda: samples.binary().root.to_json(indent=-1), ValueError, "indent from 0"),
        (lambda: samples.binary().replace([]), TypeError, "found list"),
        (lambda: samples.binary().ops(1.5), TypeError, "name or number"),
        (lambda: ttflat.check(samples.binary(), revision="newest"), ValueError, "already open"),
        (lambda: ttflat.revision("2026-02-29"), ttflat.RevisionError, "unknown revision"),
        (lambda: ttflat.revision("absent.bfbs"), FileNotFoundError, "absent.bfbs"),
    ],
)
def test_a_wrong_argument_is_named(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_save_refuses_a_misleading_suffix(tmp_path):
    with pytest.raises(ValueError, match=r"make a \.ttnn file"):
        ttflat.save(tmp_path / "a.TTM", ttflat.TTNNProgram())
    assert list(tmp_path.iterdir()) == []


def test_options_for_tensors_are_not_ignored_on_a_program(tmp_path, source):
    samples.binary().save(path := tmp_path / "a.ttnn")
    assert (
        "only tensor files are compared" in cli("check", path, "--against", source, status=1).stdout
    )
    assert "for tensor files" in cli("convert", path, "--mesh", "1x2", "-o", path, status=2).stderr


def test_a_bad_thread_count_fails_before_the_cache_is_made(tmp_path, source):
    environment = os.environ | {"TTFLAT_THREADS": "many"}
    done = cli("pack", source, tmp_path / "cache", status=1, env=environment)
    assert "TTFLAT_THREADS" in done.stderr
    assert not (tmp_path / "cache").exists()


@pytest.mark.parametrize("buffering", [[], ["-u"]])
@pytest.mark.parametrize("command", ["diff a b", "diff a b --json", "check bad", "info a bad"])
def test_a_failure_outlasts_its_reader(command, buffering, tmp_path):
    ttflat.system_desc("n150").save(tmp_path / "a")
    ttflat.system_desc("n300").save(tmp_path / "b")
    (tmp_path / "bad").write_bytes(b"bad")
    reading, writing = os.pipe()
    os.close(reading)
    line = [sys.executable, *buffering, "-m", "ttflat", *command.split()]
    with open(writing, "wb") as pipe:
        done = subprocess.run(line, cwd=tmp_path, stdout=pipe, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 1
    assert "pipe" not in done.stderr.lower()


def test_closed_streams_count_as_empty(tmp_path):
    cli("system", "n150", "-o", tmp_path / "a.ttsys", preexec_fn=lambda: os.close(1))
    cli("info", tmp_path / "a.ttsys", preexec_fn=lambda: os.close(1))
    cli("build", "-", "-o", tmp_path / "b.ttsys", status=1, preexec_fn=lambda: os.close(0))


@pytest.mark.parametrize("words", [["dump", "a.ttnn"], ["nothing"], ["pack", "a", "b", "--mesh"]])
def test_a_usage_error_cannot_act_on_the_terminal(words):
    assert "\x1b" not in cli(*words, "b\x1b[31m.ttnn", status=2).stderr
